"""Which rows are held out from which fit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import whole_number, within_limit
from ..words import count, number, quoted
from .model_frame import ModelFrame
from .rows import FittedRows
from .scheme import Fold, Scheme
from .split_columns import labelled_splits
from .table import column_of
from .typed_table import TypedTable

SMALL_TABLE, LARGE_TABLE = 200, 50_000
FORWARD, FIXED = "forward", "fixed"
# Up to each number of rows, how often the folds are dealt, so that no one deal decides the answer.
_REPLICATES = {50: 4, 100: 3, 400: 2}
# On a table of up to so many rows, a close call doubles the deals until there are this many.
_ROWS_TO_DEAL_AGAIN, MOST_DEALS = 1000, 24


@dataclass(frozen=True)
class Splitter:
    """Fixed folds, as positions in the whole table. Pass it as cv= to use the same folds again."""

    folds: tuple[Fold, ...]

    def split(self, *_: Any, **__: Any) -> Iterator[tuple[Array, Array]]:
        return ((fold.train, fold.test) for fold in self.folds)

    def get_n_splits(self, *_: Any, **__: Any) -> int:
        return len(self.folds)


def reusable(cv: Any) -> Any:
    """scikit-learn's (train, test) pairs as a Splitter; a generator of them works only once."""
    cv = list(cv) if isinstance(cv, Iterator) else cv
    if isinstance(cv, list | tuple) and cv and isinstance(cv[0], list | tuple) and len(cv[0]) == 2:
        return Splitter(tuple(Fold(*split) for split in cv))
    return cv


def is_off(cv: Any) -> bool:
    return cv is None or cv is False


def partition_columns(table: pd.DataFrame, cv: Any) -> tuple[str, ...]:
    """The column that cv names, or its numbered replicates."""
    if not isinstance(cv, str) or (cv in ("auto", FORWARD, FIXED) and cv not in table.columns):
        return ()
    if cv in table.columns:
        return (cv,)
    numbered = tuple(name for name in table.columns if re.fullmatch(rf"{re.escape(cv)}\d+", name))
    return numbered or (str(column_of(table, cv, "cv").name),)


def is_forward(table: TypedTable, cv: Any) -> bool:
    return isinstance(cv, str) and cv == FORWARD and cv not in table.frame.columns


def is_auto(table: pd.DataFrame, cv: Any, words: tuple[str, ...] = ("auto",)) -> bool:
    return cv is True or (isinstance(cv, str) and cv in words and cv not in table)


def folds_to_deal(table: TypedTable, cv: Any) -> int | None:
    """How many, at the least; None if the folds are the user's own, or go forward in time."""
    if is_off(cv) or is_auto(table.frame, cv, ("auto", FIXED)):
        return 5
    return whole_number("cv", cv, 2) if isinstance(cv, Real) else None


def may_deal_again(table: TypedTable, cv: Any, data: ModelFrame) -> bool:
    return is_auto(table.frame, cv) and len(data.rows) <= _ROWS_TO_DEAL_AGAIN


def make_folds(
    table: TypedTable,
    data: ModelFrame,
    scheme: Scheme,
    cv: Any,
    rng: np.random.Generator,
    usual: int | None,
    doublings: int = 0,
) -> tuple[list[Fold], str]:
    """Folds as positions among the rows used, and how they were made, in words."""
    if is_off(cv):
        return [], ""
    _check_classes_can_be_held_out(data)
    cv = reusable(cv)
    columns = partition_columns(table.frame, cv)
    if is_forward(table, cv):
        return _forward_folds(data, scheme)
    if not columns and isinstance(cv, str | Real):
        return _dealt_folds(data, scheme, cv, rng, usual, doublings)
    if columns or not hasattr(cv, "split"):
        parts = [table.column(part, "cv") for part in columns or [cv]]
        splits: Iterable[Any] = (
            s for part in parts for s in labelled_splits(part.iloc[data.rows.kept])
        )
    else:
        splits = _from_splitter(cv, data.rows)
    folds: list[Fold] = []
    for train, test in splits:
        if len(test):
            folds.append(scheme.checked(Fold(train, test)))
            _check_size(len(folds), len(data.rows))
    if not folds:
        raise ValueError("cv holds out no rows. Check the partition, or pass a number of folds.")
    return folds, f"{count(len(folds), 'fold')} that you supplied"


def _dealt_folds(
    data: ModelFrame,
    scheme: Scheme,
    cv: Any,
    rng: np.random.Generator,
    usual: int | None,
    doublings: int,
) -> tuple[list[Fold], str]:
    rows = scheme.rows
    units = scheme.units(np.arange(len(rows)))
    available, auto = int(units.max()) + 1, isinstance(cv, str) or cv is True
    if auto:
        small = _distinct_rows(scheme, units) <= SMALL_TABLE and rows.blocks is None
        wanted = max(2, min(usual or (10 if small else 5), available))
    else:
        wanted = whole_number("cv", cv, 2)
    what = "row" if available == len(rows) else "distinct row"
    what = "block" if rows.blocks is not None else "group" if rows.groups is not None else what
    if wanted > available or len(rows) - np.ceil(len(rows) / wanted) < 2:
        fewer = f"cv={available} or fewer, or " if available > 2 else "more rows, or "
        raise ValueError(
            f"cv={wanted} needs a {what} for each fold and 2 rows left to fit, but there "
            f"{'is' if available == 1 else 'are'} only {count(available, what)}. "
            f"Use {fewer}cv=None to skip cross-validation."
        )
    _check_size(wanted, len(rows))
    folds = list(map(scheme.checked, _deals(scheme, units, wanted, auto, rng, doublings)))
    order = f"in the order of {data.ordered_by}" if data.ordered_by else "of consecutive rows"
    if len(folds) == 1:
        how = f"the last fifth, {order}" if scheme.in_runs else "a random fifth of the rows"
    elif data.block_size is not None:
        how = f"{wanted} folds of {available} spatial blocks, each {number(data.block_size)} wide"
    elif scheme.in_runs:
        how = f"{wanted} blocks {order}"
    else:
        evenly = scheme.stratified and rows.groups is None
        how = f"{wanted} {'stratified' if evenly else 'random'} folds"
    if rows.groups is not None:
        how += ", groups kept whole"
    if len(folds) > wanted:
        how += f", {'each fitted' if scheme.in_runs else 'dealt'} {len(folds) // wanted} times"
    return folds, how


def _distinct_rows(scheme: Scheme, units: Array) -> int:
    return len(units) if scheme.in_sequence or scheme.wholes is not None else int(units.max()) + 1


def _deals(
    scheme: Scheme, units: Array, wanted: int, auto: bool, rng: np.random.Generator, doublings: int
) -> list[Fold]:
    rows, times = len(units), 1
    if auto and not scheme.in_runs and units.max() + 1 > 2:
        distinct = _distinct_rows(scheme, units)
        times = next((times for most, times in _REPLICATES.items() if distinct <= most), 1)
    times = min(times << doublings, MOST_DEALS)
    held = np.concatenate([scheme.deal(np.arange(rows), units, wanted, rng) for _ in range(times)])
    if auto and units.max() >= LARGE_TABLE:
        held = held[-1:]
    return [Fold(np.flatnonzero(~tested), np.flatnonzero(tested)) for tested in held]


def new_group_folds(
    scheme: Scheme, folds: list[Fold], rng: np.random.Generator, doublings: int
) -> list[Fold]:
    """Folds that hold the hidden groups out whole, unless these folds do so already."""
    if scheme.rows.hidden is None or not folds:
        return []
    scheme = scheme.of_hidden_groups()
    if not any(map(scheme.mixes, folds)):
        return []
    units = scheme.units(np.arange(len(scheme.rows)))
    dealt = _deals(scheme, units, min(5, int(units.max()) + 1), True, rng, doublings)
    return [
        fold for fold in dealt[: 1 if len(units) > LARGE_TABLE else None] if len(fold.train) > 1
    ]


def _forward_folds(data: ModelFrame, scheme: Scheme) -> tuple[list[Fold], str]:
    rows = scheme.rows
    if rows.time is None:
        raise ValueError(
            "cv='forward' needs the rows' order in time, and no column of dates was found. Name "
            "one as time=, or pass time=True if the rows are in order."
        )
    moments = scheme.units(np.arange(len(rows)))
    if (available := int(moments.max()) + 1) < 3 or np.count_nonzero(moments < available // 2) < 2:
        raise ValueError(f"cv='forward' needs more than {count(available, 'moment')} in time.")
    # From the middle on, so that no fold learns from much less than the final model does.
    starts = np.unique(np.linspace(available // 2, available, 6).astype(int))
    folds = [
        Fold(np.flatnonzero(moments < start), np.flatnonzero((moments >= start) & (moments < end)))
        for start, end in pairwise(starts)
    ]
    blocks = count(len(folds), "block")
    return folds, f"the later half by {data.ordered_by}, in {blocks}, each from the rows before it"


def _from_splitter(splitter: Any, rows: FittedRows) -> Iterator[tuple[Array, Array]]:
    """The splitter sees the whole table, as its user does; dropped rows are then taken out."""
    place = np.full(len(rows.index), -1)
    place[rows.kept] = np.arange(len(rows))
    # One that balances groups or classes would be misled by rows that are not there.
    if re.search("Group|Stratified", type(splitter).__name__):
        place = np.arange(len(rows))
    extra = [] if rows.groups is None else [rows.groups[place]]
    for split in splitter.split(rows.values[:, place].T, rows.y[place], *extra):
        try:
            train, test = (place[np.asarray(side)] for side in split)
        except IndexError:
            raise ValueError(f"cv names rows beyond the {len(place):,} in the data.") from None
        yield train[train >= 0], test[test >= 0]


def _check_size(folds: int, rows: int) -> None:
    within_limit("folds", folds, "Use fewer folds.")
    within_limit("rows over all folds", folds * rows, "Use fewer folds.")


def _check_classes_can_be_held_out(data: ModelFrame) -> None:
    if not data.response.is_classes:
        return
    sizes = np.bincount(data.rows.y.astype(int))
    lone = [level for level, size in zip(data.response.levels, sizes, strict=True) if size == 1]
    if lone:
        raise ValueError(
            f"'{data.response.name}' has only one row of class {quoted(lone)}, which cannot be "
            "both learned and tested. Correct the label, merge or drop that class, or pass cv=None."
        )


def replicates_of(folds: Iterable[Fold], rows: int) -> list[int]:
    """A number per fold, which goes up each time that a row is tested again."""
    tested, numbers, replicate = np.zeros(rows, bool), [], 0
    for fold in folds:
        if tested[fold.test].any():
            tested[:], replicate = False, replicate + 1
        tested[fold.test] = True
        numbers.append(replicate)
    return numbers
