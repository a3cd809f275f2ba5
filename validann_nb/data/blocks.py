"""Square blocks of sites, large enough that a held-out site has few neighbours in training."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..words import two_digits
from .table import as_numbers, is_numeric, names_of
from .typed_table import TypedTable

_LONGITUDE, _LATITUDE = r"(decimal_?)?(lon|long|lng|longitude)", r"(decimal_?)?(lat|latitude)"
_PAIRS = ((_LONGITUDE, _LATITUDE), ("easting", "northing"), ("x", "y"))
_FEWEST_BLOCKS, _MOST_BLOCKS = 10, 40
_SITES_SAMPLED = 1000


class Blocks(NamedTuple):
    codes: Array
    size: float


def coordinate_names(coords: Any) -> list[str]:
    names = names_of([] if coords is None else coords)
    if len(names) not in (0, 2):
        raise ValueError(f"coords must name two columns, x and y, not {coords!r}.")
    return names


def read_coordinates(table: TypedTable, names: Sequence[str]) -> Array:
    return np.array([as_numbers(table.column(name, "coords"), name) for name in names])


def are_swapped(names: Sequence[str]) -> bool:
    """By their names alone."""
    return any(
        all(re.fullmatch(p, name, re.IGNORECASE) for p, name in zip(pair, names[::-1], strict=True))
        for pair in _PAIRS[:2]
    )


def likely_coordinates(table: pd.DataFrame, surely: bool = True) -> list[str]:
    numeric = [name for name in table if is_numeric(table[name])]
    for patterns in _PAIRS:
        found = [[n for n in numeric if re.fullmatch(p, n, re.IGNORECASE)] for p in patterns]
        names = [names[0] for names in found if names]
        # x and y can be anything, unless they are as large as metres on a map.
        if len(names) == 2 and (
            patterns[0] != "x" or not surely or table[names].abs().max().min() > 50_000
        ):
            return names
    return []


def on_a_plane(coordinates: Array, names: Sequence[str]) -> Array:
    """Degrees of longitude are shrunk to the length of those of latitude."""
    for across, up in ((0, 1), (1, 0)):
        latitudes = np.abs(coordinates[up][np.isfinite(coordinates[up])])
        named = re.fullmatch(_LONGITUDE, names[across], re.IGNORECASE)
        if named and len(latitudes) and latitudes.max() <= 90:
            coordinates = coordinates.copy()
            coordinates[across] *= np.cos(np.radians(np.median(latitudes)))
    return coordinates


def spatial_blocks(
    places: Array, y: Array, is_classes: bool, folds: int = 5, size: float | None = None
) -> Blocks:
    """Sites without coordinates make one block more."""
    known = np.isfinite(places).all(axis=0)
    if not known.any() or not np.ptp(places[:, known], axis=1).any():
        raise ValueError("The coordinates are empty or all the same, so they give no blocks.")
    places = places[:, known] - places[:, known].min(axis=1, keepdims=True)
    strata = y[known].astype(int) if is_classes else np.zeros(known.sum(), int)
    some = _sample(places, strata)
    distances = np.hypot(*(line[some, None] - line[some] for line in places))
    if size is None:
        reach = _reach(distances, y[known][some], is_classes)
        size = _size(places[:, some], strata[some], reach, folds)
    # Of several grids, the one that parts the fewest close sites of a class.
    close = (distances < size / 4) & (strata[some, None] == strata[some])
    first, second = np.nonzero(close)
    worth = 1 / (close.sum(axis=1) * np.bincount(strata[some])[strata[some]])[first]

    def merit(shift: tuple[float, ...]) -> tuple[bool, float]:
        cells = _cells(places[:, some], size, shift)
        return _can_be_dealt(cells, strata[some], folds), worth @ (cells[first] == cells[second])

    codes = np.full(len(y), -1)
    codes[known] = _cells(places, size, max(product(np.arange(8) / 8, repeat=2), key=merit))
    return Blocks(pd.factorize(codes)[0], size)


def _sample(places: Array, strata: Array) -> Array:
    """Evenly across the map and from each class, so that a rare one has its say."""
    order = np.lexsort(places)
    most = max(1, _SITES_SAMPLED // len(np.unique(strata)))
    members = (order[strata[order] == stratum] for stratum in np.unique(strata))
    return np.concatenate([rows[:: -(-len(rows) // most)] for rows in members])


def _cells(places: Array, size: float, shift: Sequence[float] = (0, 0)) -> Array:
    across, up = np.floor(places / size + np.array(shift)[:, None])
    return pd.factorize(across * (up.max() + 1) + up)[0]


def _reach(distances: Array, y: Array, is_classes: bool) -> float:
    """The distance from which sites' responses are hardly more alike than any two."""
    first, second = np.triu_indices(len(y), 1)
    unlike = y[first] != y[second] if is_classes else np.square(y[first] - y[second])
    order = np.argsort(distances[first, second])
    for band in np.array_split(order, int(np.clip(len(order) // 60, 1, 50))):
        if len(band) and unlike[band].mean() > 0.9 * unlike.mean():
            return float(distances[first[band[0]], second[band[0]]])
    return float(distances.max())


def _can_be_dealt(cells: Array, strata: Array, folds: int) -> bool:
    """Whether there are blocks for all folds, and each fold leaves some of every class to learn."""
    shares = [np.bincount(cells[strata == s]) for s in np.unique(strata)]
    return cells.max() + 1 >= folds and all(
        s.sum() - s.max() >= min(s.sum() - 1, max(2, 0.15 * s.sum())) for s in shares
    )


def _size(places: Array, strata: Array, reach: float, folds: int) -> float:
    """Five times that reach, as far as that leaves neither too few blocks nor needlessly many."""
    fewest, most = max(_FEWEST_BLOCKS, folds), max(_MOST_BLOCKS, 2 * folds)
    sites = len(np.unique(places, axis=1).T)
    for size in map(two_digits, places.max() * 0.9 ** np.arange(1, 90)):
        cells = _cells(places, size)
        blocks = cells.max() + 1
        small_enough = (
            blocks >= fewest and size <= 5 * reach and _can_be_dealt(cells, strata, folds)
        )
        if small_enough or blocks >= min(most, max(fewest, sites // 2), sites):
            break
    return size
