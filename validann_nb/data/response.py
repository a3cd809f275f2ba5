"""What is predicted: a number or a class."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import one_of, within_limit
from ..words import quoted
from .gap_codes import NOTHING_KNOWN, GapCodes
from .labels import Label, check_spelling, codes_of, holds_measurements, levels_of, position_of
from .table import as_numbers, is_date

KINDS = ("continuous", "nominal", "ordinal")
PRESENCE, BACKGROUND = "presence", "background"
_OTHER_NAMES = {"regression": "continuous", "classes": "nominal", "classification": "nominal"}


@dataclass(frozen=True)
class Response:
    name: str
    kind: str = "continuous"
    levels: tuple[Label, ...] = ()
    positive: int = 1  # of two classes, the one whose probability the network gives
    gap_codes: GapCodes = NOTHING_KNOWN
    output_per_class: bool = False  # even of two classes, as with nnet's class.ind
    family: str = "gaussian"  # of a continuous response
    background: bool = False  # whether the user said that the other class is background sites

    @property
    def has_background(self) -> bool:
        """Whether presences stand against sites at which nobody looked."""
        spelt = [str(level).lower() for level in self.levels][:: 1 if self.positive else -1]
        return self.background or spelt == [BACKGROUND, PRESENCE]

    @property
    def is_classes(self) -> bool:
        return self.kind != "continuous"

    @property
    def is_binary(self) -> bool:
        return len(self.levels) == 2

    @property
    def outputs(self) -> int:
        return len(self.levels) if len(self.levels) > 2 or self.output_per_class else 1

    @property
    def output_names(self) -> list[str]:
        """What each output unit gives."""
        if not self.is_classes:
            return [self.name]
        levels = [self.levels[self.positive]] if self.outputs == 1 else self.levels
        return [f"P({self.name} = {level})" for level in levels]

    def class_name(self, code: int) -> str:
        """A bare 1 or True would not read as a class in a sentence or a legend."""
        level = self.levels[code]
        return level if isinstance(level, str) else f"class {level}"

    def encode(self, column: pd.Series) -> Array:
        """Numbers, or class codes; NaN for gaps."""
        if self.is_classes:
            return codes_of(column, self.levels, self.name)
        return as_numbers(column, self.name)

    def decide(self, outputs: Array, threshold: float | Array = 0.5) -> tuple[Array, Array | None]:
        """From (outputs, rows): the predictions or class codes, and the (classes, rows) chances."""
        if not self.is_classes:
            return outputs[0], None
        chances = self.chances(outputs)
        if self.is_binary:
            share = (
                outputs[0] if len(outputs) == 1 else chances[self.positive] / chances.sum(axis=0)
            )
            codes = np.where(share >= threshold, self.positive, 1 - self.positive)
        else:
            codes = outputs.argmax(axis=0)
        return np.where(np.isnan(outputs[0]), np.nan, codes), chances

    def chances(self, outputs: Array) -> Array:
        if not self.is_binary or len(outputs) == 2:
            return outputs
        return np.stack([1 - outputs[0], outputs[0]][:: 1 if self.positive else -1])

    def decode(self, values: Array, index: pd.Index) -> pd.Series:
        if not self.is_classes:
            return pd.Series(values, index, name=self.name)
        gaps = np.isnan(values)
        labels = pd.Series(self.levels).take(np.where(gaps, 0, values).astype(int))
        labels = labels.set_axis(index).rename(self.name)
        return labels.mask(gaps) if gaps.any() else labels


def describe_response(
    column: pd.Series, name: str, kind: Any = None, positive: Any = None, as_spelt: bool = False
) -> Response:
    if is_date(column):
        raise ValueError(f"The response '{name}' holds dates. Choose a number or a class.")
    if kind is None:
        measured = not as_spelt and holds_measurements(column, name)
        kind = "continuous" if measured and not _is_two_valued(column, name) else "nominal"
        if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
            kind = "ordinal"
    if one_of("kind", _OTHER_NAMES.get(kind, kind), KINDS) == "continuous":
        if positive is not None:
            raise ValueError(f"positive= names a class, but '{name}' is continuous.")
        return Response(name)
    within_limit(
        "classes",
        column.nunique(),
        f"If '{name}' is a measurement, pass kind='continuous'; otherwise merge its rare classes.",
    )
    levels = levels_of(column)
    if not as_spelt:
        check_spelling(levels, name)
    kind = _OTHER_NAMES.get(kind, kind)
    return Response(name, kind, tuple(levels), positive_class(levels, positive, name))


def _is_two_valued(column: pd.Series, name: str) -> bool:
    if column.dtype.kind == "b":
        return True
    numbers = as_numbers(column, name)
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    return bool(low < high) and not ((numbers > low) & (numbers < high)).any()


def positive_class(levels: list[Label], positive: Any, name: str) -> int:
    if positive is None:
        return 1
    code = position_of(positive, levels)
    if code is None or len(levels) != 2:
        raise ValueError(
            f"positive={positive!r} must name one of exactly two classes, "
            f"but '{name}' has {quoted(levels)}."
        )
    return code
