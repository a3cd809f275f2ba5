"""Partition columns that users keep with their data."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import one_of, real_number, spell_checked, whole_number, within_limit
from ..words import count
from .blocks import coordinate_names, on_a_plane, read_coordinates, spatial_blocks
from .labels import holds_measurements
from .roles import PARTITION_NAME
from .scheme import deal, deal_evenly
from .table import as_numbers, as_table, column_or_values
from .typed_table import TypedTable

PARTITIONINGS = ("kfold", "rep_kfold", "loocv", "boot")


@spell_checked
def part_random(
    data: pd.DataFrame,
    response: Any,
    method: str = "kfold",
    folds: int = 5,
    replicates: int | None = None,
    proportion: float = 0.7,
    seed: int | None = None,
) -> pd.DataFrame:
    """Add columns of folds, stratified by the response, in place of any earlier ones.

    Parameters
    ----------
    data : DataFrame
    response : str or array-like
    method : {"kfold", "rep_kfold", "loocv", "boot"}
        The first two number the folds from 1, "loocv" gives each row its own, and "boot" labels
        rows `train` or `test`.
    folds : int
    replicates : int, optional
        By default 5 for "rep_kfold", and otherwise 1.
    proportion : float
        The share of rows that "boot" labels `train`.
    seed : int, optional

    Returns
    -------
    DataFrame
        A copy with a `.part` column, or `.part1`, `.part2` and so on for replicates.
    """
    table = as_table(data)
    one_of("method", method, PARTITIONINGS)
    if replicates is None:
        replicates = 5 if method == "rep_kfold" else 1
    within_limit("folds", whole_number("replicates", replicates, 1), "Use fewer replicates.")
    rng = _stream(seed)
    target = column_or_values(table, response, "response", isinstance(data, pd.DataFrame))
    if len(table) < 2:
        raise ValueError(f"A partition needs at least 2 rows, but the data has {len(table)}.")
    if _is_classes(target):
        strata = pd.factorize(target, use_na_sentinel=False)[0]
    else:
        strata = (_ranks(target) * 3.999).astype(int)  # quarters, from 0 to 3

    rows = np.arange(len(table))
    if method == "loocv":
        parts = [rows + 1]
    elif method == "boot":
        share = real_number("proportion", proportion, 0.01, 0.99)
        parts = [_train_or_test(strata, share, rng) for _ in range(replicates)]
    elif whole_number("folds", folds, 2) > len(table):
        raise ValueError(f"folds={folds} is more than the {count(len(table), 'row')}. Use fewer.")
    else:
        parts = [deal(rows, strata, int(folds), rng) + 1 for _ in range(replicates)]
    return _with_partitions(data, table, parts)


@spell_checked
def part_blocks(
    data: pd.DataFrame,
    response: Any,
    coords: Any,
    folds: int = 5,
    size: float | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Add a column of folds that are made of square blocks of sites, balanced by class.

    Parameters
    ----------
    data : DataFrame
    response : str or array-like
    coords : two str
        The columns of x and y.
    folds : int
    size : float, optional
        A block's side in the coordinates' units; by default it follows how far the response
        stays alike.
    seed : int, optional

    Returns
    -------
    DataFrame
        A copy with a `.part` column, in place of any earlier ones.
    """
    table, names = TypedTable(data), coordinate_names(coords)
    if not names:
        raise ValueError("coords must name two columns, x and y.")
    target, folds = table.column(response, "response"), whole_number("folds", folds, 2)
    is_classes = _is_classes(target)
    y = pd.factorize(target, use_na_sentinel=False)[0] if is_classes else _ranks(target)
    side = None if size is None else real_number("size", size, 1e-100)
    places = on_a_plane(read_coordinates(table, names), names)
    blocks, side = spatial_blocks(places, y, is_classes, folds, side)
    if blocks.max() + 1 < folds:
        raise ValueError(
            f"Blocks {side:g} wide leave only {count(blocks.max() + 1, 'block')} with sites, for "
            f"{folds} folds. Use a smaller size, or fewer folds."
        )
    numbers = deal_evenly(blocks, y if is_classes else None, folds, _stream(seed))
    return _with_partitions(data, table.frame, [numbers + 1])


def _stream(seed: int | None) -> np.random.Generator:
    """A child stream, as the user may have simulated the data from this very seed."""
    return np.random.default_rng(None if seed is None else whole_number("seed", seed)).spawn(1)[0]


def _is_classes(target: pd.Series) -> bool:
    return not holds_measurements(target, str(target.name)) or target.nunique() <= 2


def _ranks(target: pd.Series) -> Array:
    """From 0 to 1."""
    numbers = pd.Series(as_numbers(target, str(target.name)))
    return numbers.rank(method="first", pct=True).fillna(0).to_numpy()


def _with_partitions(data: Any, table: pd.DataFrame, parts: list[Array]) -> pd.DataFrame:
    names = [".part"] if len(parts) == 1 else [f".part{n + 1}" for n in range(len(parts))]
    table = data if isinstance(data, pd.DataFrame) else table
    earlier = [name for name in table.columns if PARTITION_NAME.fullmatch(str(name))]
    return table.drop(columns=earlier).assign(**dict(zip(names, parts, strict=True)))


def _train_or_test(strata: Array, proportion: float, rng: np.random.Generator) -> Array:
    train = np.zeros(len(strata), bool)
    for stratum in np.unique(strata):
        members = rng.permutation(np.flatnonzero(strata == stratum))
        train[members[: max(1, min(round(proportion * len(members)), len(members) - 1))]] = True
    return np.where(train, "train", "test")
