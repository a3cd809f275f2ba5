"""The rows that a model learns from, as numbers, and which of them copy each other."""

from ast import literal_eval
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array


@dataclass(frozen=True)
class HiddenGroups:
    codes: Array
    in_words: str  # such as "26 groups by 'boy'"
    setting: str  # the argument that would hold them out in every fold
    column: str | None = None

    @property
    def as_settings(self) -> dict[str, Any]:
        name, _, value = self.setting.partition("=")
        return {"cv": "auto", "partition": None} if name == "cv" else {name: literal_eval(value)}


@dataclass(frozen=True)
class FittedRows:
    index: pd.Index  # of the whole table
    kept: Array  # positions in it of the rows used; every array below follows these
    values: Array  # (predictors, rows)
    y: Array
    weights: Array
    steps: Array  # only neighbours are 1 apart
    time: Array | None
    groups: Array | None
    gaps: dict[str, int]  # per column, the gaps for which rows were dropped
    dropped: int
    coordinates: Array | None = None  # (2, rows)
    blocks: Array | None = None  # of sites, where those are held out whole
    hidden: HiddenGroups | None = None
    past: int | None = None  # the predictor that is the response's latest value
    group_labels: tuple[str, ...] = ()  # by code, of the groups that the user named

    def __len__(self) -> int:
        return len(self.kept)

    def in_order(self, positions: Array) -> Array:
        """What sorts these rows by time, or else by their place in the table."""
        return np.argsort((self.kept if self.time is None else self.time)[positions], kind="stable")

    @cached_property
    def fingerprints(self) -> Array:
        return fingerprints(self.values, self.y)


def fingerprints(values: Array, y: Array) -> Array:
    """A number per row, shared only by rows that agree in every predictor and the response."""
    mixed = np.zeros(len(y), np.uint64)
    for line in (*values, y):
        mixed ^= (line + 0.0).view(np.uint64)
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return mixed


def checksum(prints: Array) -> str:
    """Of the rows together, in any order. It tells nothing of any one."""
    return f"{int(prints.sum()):016x}"


def copies_among(rows: FittedRows, positions: Array) -> Array | None:
    """Codes shared by rows that copy each other, or None if no rows do."""
    codes, distinct = pd.factorize(rows.fingerprints[positions])
    if len(distinct) == len(positions):
        return None
    return (
        None if agree_by_chance(rows, positions[np.unique(codes, return_index=True)[1]]) else codes
    )


def agree_by_chance(rows: FittedRows, distinct: Array) -> bool:
    """With only a few discrete values, separate cases can be equal without being copies."""
    some = distinct[:2000]
    variety = np.array([len(np.unique(line[some])) for line in (*rows.values, rows.y)])
    measured = variety.max() > max(4, min(20, len(some) / 2))
    roomy = np.log(variety).sum() >= np.log(10 * len(distinct)) or variety.max() >= 0.9 * len(some)
    return not (measured and roomy)
