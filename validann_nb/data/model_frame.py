"""From a table and the roles of its columns to checked, numeric rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import LARGEST_NUMBER, one_of, true_or_false, within_limit
from ..words import count, listed, quoted
from .blocks import coordinate_names, read_coordinates
from .encoding import Encoding, Predictor
from .gap_codes import GapCodes, without_gap_codes
from .identifiers import identifiers
from .labels import check_spelling, levels_of
from .response import Response, describe_response
from .roles import MOST_LEVELS, default_predictors
from .rows import FittedRows
from .table import (
    as_numbers,
    column_of,
    is_name,
    is_numeric,
    names_of,
    own_index,
)
from .times import Timeline, time_of
from .typed_table import LABELS, TypedTable

MISSING = ("drop", "informative")


@dataclass(frozen=True)
class ModelFrame:
    response: Response
    encoding: Encoding
    rows: FittedRows
    keeps_gaps: bool
    time_column: str | None = None
    ordered_by: str = ""  # in words
    block_size: float | None = None
    left_out: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Clues:
    """What the table says of how its rows hang together. Arrays cover the whole table."""

    timeline: Timeline
    may_guess_time: bool
    series: Array | None  # codes of the subjects or sites, named or not
    ids: dict[str, Array]
    groups: Any  # the argument
    coords: list[str]


def prepare(
    typed: TypedTable,
    response: Any,
    predictors: Any = None,
    *,
    reserved: tuple[str, ...] = (),
    weights: Any = None,
    groups: Any = None,
    time: Any = None,
    coords: Any = None,
    kind: str | None = None,
    positive: Any = None,
    background: bool = False,
    missing: str = "drop",
    categorical: Any = None,
    gap_codes: bool = True,
) -> tuple[ModelFrame, Clues]:
    """`reserved` names columns with another role, which cannot be predictors by default."""
    table = typed.frame
    if not len(table):
        raise ValueError("The data has no rows. Check the file, or the filter that made the table.")
    _check_enough_rows(len(table), len(table), {})
    within_limit("rows", len(table), "Fit on a random sample of the rows.")
    keeps_gaps = one_of("missing", missing, MISSING) == "informative"
    as_spelt = names_of(() if categorical is None else categorical)
    for name in as_spelt:
        column_of(table, name, "categorical")

    target = typed.column(response, "response")
    target_name = "y" if target.name is None else str(target.name)
    row_weights = _row_weights(typed, weights)
    coords = coordinate_names(coords)
    taken = {*reserved, *coords, _own_column(table, response), _own_column(table, weights)}
    timeline = time_of(typed, time, taken)
    taken.add(timeline.column)
    ids: dict[str, Array] = {}
    if groups is None or groups is True:
        ids = identifiers(typed, _as_a_number(target), taken)
        groups = next(iter(ids), groups) if groups else None
    group = None if groups is None or isinstance(groups, bool) else typed.column(groups, "groups")
    taken.add(group_column := None if group is None else _own_column(table, groups))
    names, left_out = _predictor_names(typed, predictors, taken, keeps_gaps, as_spelt)
    id_names = [name for name in names if name in ids or name == group_column]
    for name in id_names:
        if table[name].nunique() > MOST_LEVELS and len(names) > 1 and name not in as_spelt:
            names.remove(name)
            left_out[name] = "it is an id, with too many values to be a category"
    if _own_column(table, response) in names:
        raise ValueError(f"'{target_name}' is the response, so it cannot be a predictor too.")

    columns = {name: table[name] for name in names}
    categories = [
        name
        for name in names
        if name in as_spelt or name in id_names or typed.type_of(name) == LABELS
    ]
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
    if true_or_false("background", background) and not described.is_binary:
        raise ValueError(f"background=True needs two classes, which '{target_name}' is not.")
    described = replace(described, background=bool(background))
    encoding = Encoding(
        tuple(
            replace(
                _predictor(name, column, name in categories, name in as_spelt, keeps_gaps),
                is_id=name in id_names,
            )
            for name, column in columns.items()
        ),
        unnamed_columns=0 if typed.has_names else table.shape[1],
    )
    cells = len(kept) * len(encoding.input_names)
    within_limit("cells in the encoded table", cells, "Use fewer rows, predictors or categories.")
    rows = FittedRows(
        table.index if typed.has_index or own_index(response) is None else own_index(response),
        kept,
        encoding.read(columns, len(kept)),
        described.encode(target).copy(),
        row_weights[kept],
        kept,
        None,
        None if group is None else pd.factorize(group.iloc[kept])[0],
        gap_counts,
        int(incomplete.sum()),
        read_coordinates(typed, coords)[:, kept] if coords else None,
        group_labels=() if group is None else tuple(map(str, group.iloc[kept].unique())),
    )
    _check_variation(rows, described, encoding)
    described, encoding = with_spans(described, encoding, rows, codes)
    frame = ModelFrame(described, encoding, rows, keeps_gaps, timeline.column, left_out=left_out)
    series = next(iter(ids.values()), None) if group is None else pd.factorize(group)[0]
    return frame, Clues(timeline, time is None, series, ids, groups, coords)


def _as_a_number(target: pd.Series) -> Array:
    """Any response, roughly: its ranks, or whether it is the commonest label."""
    if is_numeric(target):
        return target.astype(float).rank().to_numpy()
    codes = pd.factorize(target)[0]
    return np.where(
        codes < 0, np.nan, codes == np.bincount(codes + 1)[1:].argmax() if codes.max() >= 0 else 0
    )


def with_spans(
    response: Response, encoding: Encoding, rows: FittedRows, codes: Mapping[str, tuple[float, ...]]
) -> tuple[Response, Encoding]:
    """Each column's range and codes, by which the gap codes of new rows are told."""

    def known(column: Any, values: Array) -> Any:
        span = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        spanned = span if span[0] < span[1] and not column.levels else None
        return replace(column, gap_codes=GapCodes(spanned, codes.get(column.name, ())))

    predictors = tuple(map(known, encoding.predictors, rows.values, strict=True))
    return known(response, rows.y), replace(encoding, predictors=predictors)


def _own_column(table: pd.DataFrame, given: Any) -> str | None:
    """The table's column that an argument names, or that it is, as in weights=data['w']."""
    if given is None or is_name(given):
        return None if given is None else str(given)
    name = str(getattr(given, "name", None))
    return name if name in table.columns and table[name].equals(given) else None


def _row_weights(table: TypedTable, weights: Any) -> Array:
    if weights is None:
        return np.ones(len(table))
    numbers = as_numbers(table.column(weights, "weights"), "weights")
    if (numbers < 0).any():
        row = np.argmax(numbers < 0)
        raise ValueError(
            f"weights cannot be negative, but row {table.frame.index[row]} has {numbers[row]:g}. "
            "A weight counts copies of a row; use 0 to leave the row out."
        )
    if not (numbers > 0).any():
        raise ValueError("weights are all zero or missing, which leaves no rows to fit.")
    return numbers


def _predictor_names(
    table: TypedTable, predictors: Any, taken: set[Any], keeps_gaps: bool, as_spelt: list[str]
) -> tuple[list[str], dict[str, str]]:
    left_out: dict[str, str] = {}
    if predictors is None:
        names, left_out = default_predictors(table, taken, keeps_gaps, as_spelt)
    else:
        names = list(dict.fromkeys(names_of(predictors)))
        for name in names:
            if table.column(name, "predictors").isna().all():
                raise ValueError(f"The predictor '{name}' is empty. Leave it out of predictors.")
    if not names:
        reasons = listed(f"'{name}' ({reason})" for name, reason in left_out.items())
        raise ValueError(
            "There are no predictors. Name at least one column in predictors."
            + (f" Left out by default: {reasons}." if reasons else "")
        )
    return names, left_out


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


def _check_variation(rows: FittedRows, response: Response, encoding: Encoding) -> None:
    if rows.y.min() == rows.y.max():
        only = f"one class, {quoted(response.levels)}" if response.is_classes else "one value"
        raise ValueError(
            f"The response '{response.name}' has only {only}, so there is nothing to predict. "
            "Choose another response, or add rows that differ."
        )
    for name, line in zip([*encoding.names, response.name], [*rows.values, rows.y], strict=True):
        if 0 < np.fmax.reduce(line) - np.fmin.reduce(line) < 1 / LARGEST_NUMBER:
            raise ValueError(f"'{name}' is too small to compute with. Change its units.")
