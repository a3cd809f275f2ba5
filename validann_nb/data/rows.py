"""The rows that a model learns from, checked and reduced to numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import LARGEST_NUMBER, one_of, true_or_false, within_limit
from ..words import count, listed, quoted
from .encoding import Encoding, Predictor
from .gap_codes import GapCodes, without_gap_codes
from .labels import check_spelling, holds_measurements, levels_of
from .response import Response, describe_response
from .roles import default_predictors
from .table import (
    as_numbers,
    as_table,
    column_of,
    column_or_values,
    has_names,
    is_date,
    is_name,
    names_of,
    own_index,
    steps_in_time,
    time_of,
)

MISSING = ("drop", "informative")


@dataclass(frozen=True)
class Rows:
    index: pd.Index  # of the whole table
    kept: Array  # positions in it of the rows used; every array below follows these
    values: Array  # (predictors, rows)
    y: Array
    weights: Array
    steps: Array
    time: Array | None
    groups: Array | None
    gaps: dict[str, int]  # per column, the gaps for which rows were dropped
    dropped: int

    def __len__(self) -> int:
        return len(self.kept)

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


def copies_among(rows: Rows, positions: Array) -> Array | None:
    """Codes shared by rows that copy each other, or None if no rows do."""
    codes, distinct = pd.factorize(rows.fingerprints[positions])
    if len(distinct) == len(positions):
        return None
    return (
        None if agree_by_chance(rows, positions[np.unique(codes, return_index=True)[1]]) else codes
    )


def agree_by_chance(rows: Rows, distinct: Array) -> bool:
    """With only a few discrete values, separate cases can be equal without being copies."""
    some = distinct[:2000]
    variety = np.array([len(np.unique(line[some])) for line in (*rows.values, rows.y)])
    measured = variety.max() > max(4, min(20, len(some) / 2))
    roomy = np.log(variety).sum() >= np.log(10 * len(distinct)) or variety.max() >= 0.9 * len(some)
    return not (measured and roomy)


@dataclass(frozen=True)
class Prepared:
    response: Response
    encoding: Encoding
    rows: Rows
    table: pd.DataFrame
    keeps_gaps: bool
    time_column: str | None = None
    left_out: dict[str, str] = field(default_factory=dict)


def prepare(
    data: Any,
    response: Any,
    predictors: Any = None,
    *,
    reserved: tuple[str, ...] = (),
    weights: Any = None,
    groups: Any = None,
    time: Any = None,
    kind: str | None = None,
    positive: Any = None,
    missing: str = "drop",
    categorical: Any = None,
    gap_codes: bool = True,
) -> Prepared:
    """`reserved` names columns with another role, which cannot be predictors by default."""
    table, indexed = as_table(data), own_index(data) is not None
    if not len(table):
        raise ValueError("The data has no rows. Check the file, or the filter that made the table.")
    _check_enough_rows(len(table), len(table), {})
    within_limit("rows", len(table), "Fit on a random sample of the rows.")
    keeps_gaps = one_of("missing", missing, MISSING) == "informative"
    as_spelt = names_of(() if categorical is None else categorical)
    for name in as_spelt:
        column_of(table, name, "categorical")

    target = column_or_values(table, response, "response", indexed)
    target_name = "y" if target.name is None else str(target.name)
    row_weights = _row_weights(table, weights, indexed)
    group = None if groups is None else column_or_values(table, groups, "groups", indexed)
    times, time_column = time_of(table, time, indexed)
    roles = {"response": response, "weights": weights, "groups": groups}
    taken = {*reserved, time_column, *(_own_column(table, given) for given in roles.values())}
    names, left_out = _predictor_names(table, predictors, taken, keeps_gaps, as_spelt)
    if _own_column(table, response) in names:
        raise ValueError(f"'{target_name}' is the response, so it cannot be a predictor too.")

    columns = {name: table[name] for name in names}
    categories = [n for n in names if n in as_spelt or _is_category(columns[n], n)]
    while target_name in names:  # values given beside a predictor of that name
        target_name = "response" if target_name == "y" else f"{target_name}_response"
    codes: dict[str, tuple[float, ...]] = {}
    if true_or_false("gap_codes", gap_codes):
        for name in (name for name in names if name not in categories):
            columns[name], codes[name] = without_gap_codes(name, columns[name])
        if target_name not in as_spelt and kind in (None, "continuous", "regression"):
            target, codes[target_name] = without_gap_codes(target_name, target)
    gaps = [(target_name, _gaps(target)), ("weights", np.isnan(row_weights))]
    if group is not None:
        gaps.append((str(group.name or "groups"), _gaps(group)))
    if not keeps_gaps:
        gaps += [(name, _gaps(column)) for name, column in columns.items()]
    gap_counts = {name: int(flags.sum()) for name, flags in gaps if flags.any()}
    incomplete = np.logical_or.reduce([flags for _, flags in gaps])
    kept = np.flatnonzero(~incomplete & (row_weights > 0))
    _check_enough_rows(len(kept), len(table), gap_counts)
    if len(kept) < len(table):
        target, columns = target.iloc[kept], {n: c.iloc[kept] for n, c in columns.items()}

    described = describe_response(target, target_name, kind, positive, target_name in as_spelt)
    encoding = Encoding(
        tuple(
            _predictor(name, column, name in categories, name in as_spelt, keeps_gaps)
            for name, column in columns.items()
        ),
        unnamed_columns=0 if has_names(data) else table.shape[1],
    )
    cells = len(kept) * len(encoding.input_names)
    within_limit("cells in the encoded table", cells, "Use fewer rows, predictors or categories.")
    rows = Rows(
        table.index if indexed or own_index(response) is None else own_index(response),
        kept,
        encoding.read(columns, len(kept)),
        described.encode(target).copy(),
        row_weights[kept],
        steps_in_time(times, len(table))[kept],
        None if times is None else times[kept],
        None if group is None else pd.factorize(group.iloc[kept])[0],
        gap_counts,
        int(incomplete.sum()),
    )
    _check_variation(rows, described, encoding)
    described, encoding = with_spans(described, encoding, rows, codes)
    return Prepared(described, encoding, rows, table, keeps_gaps, time_column, left_out)


def with_spans(
    response: Response, encoding: Encoding, rows: Rows, codes: Mapping[str, tuple[float, ...]]
) -> tuple[Response, Encoding]:
    """Each column's range and codes, by which the gap codes of new rows are told."""

    def known(column: Any, values: Array) -> Any:
        span = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        spanned = span if span[0] < span[1] and not column.levels else None
        return replace(column, gap_codes=GapCodes(spanned, codes.get(column.name, ())))

    predictors = tuple(map(known, encoding.predictors, rows.values))
    return known(response, rows.y), replace(encoding, predictors=predictors)


def _own_column(table: pd.DataFrame, given: Any) -> str | None:
    """The table's column that an argument names, or that it is, as in weights=data['w']."""
    if given is None or is_name(given):
        return None if given is None else str(given)
    name = str(getattr(given, "name", None))
    return name if name in table.columns and table[name].equals(given) else None


def _row_weights(table: pd.DataFrame, weights: Any, indexed: bool) -> Array:
    if weights is None:
        return np.ones(len(table))
    numbers = as_numbers(column_or_values(table, weights, "weights", indexed), "weights")
    if (numbers < 0).any():
        row = np.argmax(numbers < 0)
        raise ValueError(
            f"weights cannot be negative, but row {table.index[row]} has {numbers[row]:g}. "
            "A weight counts copies of a row; use 0 to leave the row out."
        )
    if not (numbers > 0).any():
        raise ValueError("weights are all zero or missing, which leaves no rows to fit.")
    return numbers


def _predictor_names(
    table: pd.DataFrame, predictors: Any, taken: set[Any], keeps_gaps: bool, as_spelt: list[str]
) -> tuple[list[str], dict[str, str]]:
    left_out: dict[str, str] = {}
    if predictors is None:
        names, left_out = default_predictors(table, taken, keeps_gaps, as_spelt)
    else:
        names = list(dict.fromkeys(names_of(predictors)))
        for name in names:
            if column_of(table, name, "predictors").isna().all():
                raise ValueError(f"The predictor '{name}' is empty. Leave it out of predictors.")
    if not names:
        reasons = listed(f"'{name}' ({reason})" for name, reason in left_out.items())
        raise ValueError(
            "There are no predictors. Name at least one column in predictors."
            + (f" Left out by default: {reasons}." if reasons else "")
        )
    return names, left_out


def _is_category(column: pd.Series, name: str) -> bool:
    return not (is_date(column) or column.dtype.kind in "mc" or holds_measurements(column, name))


def _gaps(column: pd.Series) -> Array:
    flags: Array = np.asarray(pd.isna(column.array))
    if column.dtype.kind == "f" and isinstance(column.dtype, pd.api.extensions.ExtensionDtype):
        return np.isnan(column.to_numpy(dtype=float, na_value=np.nan))
    if column.dtype.kind in "OU":
        codes, values = pd.factorize(column)
        blank = [isinstance(value, str) and not value.strip() for value in values]
        return flags | np.array([*blank, True])[codes]
    return flags


def _predictor(
    name: str, column: pd.Series, is_category: bool, as_spelt: bool, keeps_gaps: bool
) -> Predictor:
    gap_input = keeps_gaps and bool(_gaps(column).any())
    if not is_category:
        return Predictor(name, gap_input=gap_input, gap_codes=GapCodes((-np.inf, np.inf)))
    within_limit(
        "levels of one category", column.nunique(), f"Leave '{name}' out, or merge its rare levels."
    )
    levels = levels_of(column)
    if not as_spelt:
        check_spelling(levels, name)
    return Predictor(name, tuple(levels), gap_input)


def _check_enough_rows(usable: int, total: int, gaps: dict[str, int]) -> None:
    if usable >= 2:
        return
    where = listed(f"'{name}' ({number:,})" for name, number in gaps.items())
    raise ValueError(
        f"A fit needs at least 2 rows, but the data has {count(usable, 'usable row')}."
        + (
            f" Of its {count(total, 'row')}, the others have gaps in {where}. Leave those "
            "columns out, or pass missing='informative' to keep rows with gaps in predictors."
            if gaps
            else " Add more rows."
        )
    )


def _check_variation(rows: Rows, response: Response, encoding: Encoding) -> None:
    if rows.y.min() == rows.y.max():
        only = f"one class, {quoted(response.levels)}" if response.is_classes else "one value"
        raise ValueError(
            f"The response '{response.name}' has only {only}, so there is nothing to predict. "
            "Choose another response, or add rows that differ."
        )
    for name, line in zip([*encoding.names, response.name], [*rows.values, rows.y], strict=True):
        if 0 < np.fmax.reduce(line) - np.fmin.reduce(line) < 1 / LARGEST_NUMBER:
            raise ValueError(f"'{name}' is too small to compute with. Change its units.")
