"""Which rows are held out from which fit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import whole_number, within_limit
from ..words import count, quoted
from .model_frame import ModelFrame
from .rows import FittedRows
from .scheme import Fold, Scheme
from .split_columns import labelled_splits
from .table import column_of
from .typed_table import TypedTable

SMALL_TABLE, LARGE_TABLE = 200, 50_000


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
    if not isinstance(cv, str) or (cv == "auto" and cv not in table.columns):
        return ()
    if cv in table.columns:
        return (cv,)
    numbered = tuple(name for name in table.columns if re.fullmatch(rf"{re.escape(cv)}\d+", name))
    return numbered or (str(column_of(table, cv, "cv").name),)


def make_folds(
    table: TypedTable,
    data: ModelFrame,
    scheme: Scheme,
    cv: Any,
    rng: np.random.Generator,
    usual: int | None,
) -> tuple[list[Fold], str]:
    """Folds as positions among the rows used, and how they were made, in words."""
    if is_off(cv):
        return [], ""
    _check_classes_can_be_held_out(data)
    cv = reusable(cv)
    columns = partition_columns(table.frame, cv)
    if not columns and isinstance(cv, str | Real):
        return _dealt_folds(scheme, cv, rng, usual)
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
    scheme: Scheme, cv: Any, rng: np.random.Generator, usual: int | None
) -> tuple[list[Fold], str]:
    rows, in_sequence = scheme.rows, scheme.in_sequence
    units = scheme.units(np.arange(len(rows)))
    available = int(units.max()) + 1
    if cv == "auto" or cv is True:
        wanted = max(2, min(usual or (10 if available <= SMALL_TABLE else 5), available))
    else:
        wanted = whole_number("cv", cv, 2)
    what = "row" if available == len(rows) else "distinct row"
    what = "group" if rows.groups is not None else what
    if wanted > available or len(rows) - np.ceil(len(rows) / wanted) < 2:
        fewer = f"cv={available} or fewer, or " if available > 2 else "more rows, or "
        raise ValueError(
            f"cv={wanted} needs a {what} for each fold and 2 rows left to fit, but there "
            f"{'is' if available == 1 else 'are'} only {count(available, what)}. "
            f"Use {fewer}cv=None to skip cross-validation."
        )
    _check_size(wanted, len(rows))
    held = scheme.deal(np.arange(len(rows)), units, wanted, rng)
    holdout = cv == "auto" and available > LARGE_TABLE
    folds = [
        scheme.checked(Fold(np.flatnonzero(~tested), np.flatnonzero(tested)))
        for tested in (held[-1:] if holdout else held)
    ]
    if holdout:
        how = "the last fifth of the rows" if in_sequence else "a random fifth of the rows"
    elif in_sequence:
        how = f"{wanted} blocks of consecutive rows"
    else:
        how = f"{wanted} {'stratified' if scheme.stratified else 'random'} folds"
    return folds, how + (", groups kept whole" if rows.groups is not None else "")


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
    tested, numbers, number = np.zeros(rows, bool), [], 0
    for fold in folds:
        if tested[fold.test].any():
            tested[:], number = False, number + 1
        tested[fold.test] = True
        numbers.append(number)
    return numbers
