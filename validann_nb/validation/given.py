"""Observations and predictions that the user supplies, checked and paired."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import LARGEST_NUMBER, LARGEST_PREDICTION, within_limit
from ..data.blocks import read_coordinates
from ..data.gap_codes import codes_in, without_gap_codes
from ..data.labels import (
    check_spelling,
    unseen_labels,
)
from ..data.response import Response
from ..data.scheme import stretches
from ..data.table import (
    as_column,
    column_of,
    is_counted,
    is_name,
    is_numeric,
    line_up,
    own_index,
)
from ..data.times import steps_in_time, time_of
from ..data.typed_table import TypedTable
from ..fitting.model import FittedModel
from ..stats.predictions import Predictions
from ..words import quoted

_FEWEST_CLUSTERS = 5


@dataclass(frozen=True)
class PairedRows:
    """The complete pairs among the rows given."""

    pairs: Predictions
    dropped: int
    groups: Array | None = None  # of each pair
    coordinates: Array | None = None
    group_labels: pd.Index | None = None  # by code

    def of_positions(self, positions: Array) -> PairedRows:
        """Only the pairs of these rows of the table; the others count as dropped."""
        kept = self.pairs.positions.searchsorted(positions)
        return PairedRows(
            self.pairs.take(kept),
            self.dropped + len(self.pairs) - len(kept),
            None if self.groups is None else self.groups[kept],
            None if self.coordinates is None else self.coordinates[:, kept],
            self.group_labels,
        )

    @property
    def clusters(self) -> Array:
        """Codes for the pairs whose errors cannot be taken as independent."""
        pairs = self.pairs
        if self.groups is not None and len(np.unique(self.groups)) >= _FEWEST_CLUSTERS:
            return self.groups
        if pairs.time is None:
            return np.arange(len(pairs))
        return stretches(np.unique(pairs.time, return_inverse=True)[1])


def complete_pairs(
    response: Response,
    source: str,
    columns: tuple[Array, Array, Array | None],
    index: pd.Index,
    time: Array | None = None,
    labels: pd.Series | None = None,
) -> PairedRows:
    """`labels` name each row's group."""
    obs, pred, prob = columns
    groups, names = (None, None) if labels is None else pd.factorize(labels, use_na_sentinel=False)
    rows = len(obs)
    weights, steps = np.ones(rows), steps_in_time(time, groups, rows)
    # Without times the two are equal, and keeping one spares an array as long as the data.
    positions = steps if time is None and groups is None else np.arange(rows)
    pairs = Predictions(response, source, obs, pred, prob, weights, index, positions, steps, time)
    if 0 < np.fmax.reduce(np.abs(obs), initial=0) < 1 / LARGEST_NUMBER:
        raise ValueError("The observed values are too small to compute with. Change their units.")
    if (overflowed := np.abs(pred) > LARGEST_PREDICTION).any():
        raise ValueError(
            f"The prediction for row {index[overflowed.argmax()]} overflows. Check that the "
            "predictors are in the units that the network was trained on."
        )
    usable = ~np.isnan(obs) & ~np.isnan(pred)
    if prob is not None:
        usable &= ~np.isnan(prob).any(axis=0)
    kept = np.flatnonzero(usable)
    if not len(kept):
        raise ValueError(
            "There is nothing to judge: no row has both an observed value and a prediction. "
            "Check the data for empty columns."
        )
    if len(kept) < rows:
        return PairedRows(pairs, 0, groups, None, names).of_positions(kept)
    # Results are worked out on first use, by when the user may have changed the arrays given.
    own = replace(pairs, obs=obs.copy(), pred=pred.copy(), time=copy(time))
    return PairedRows(own, 0, groups, None, names)


def beside_obs(obs: Any, values: Any, shaped: Any, argument: str) -> Any:
    """In the order of obs. Where both name their rows, as by date, the shared ones are paired."""
    index, theirs = as_column(obs, "obs").index, own_index(values)
    by_label = own_index(obs) is not None and theirs is not None
    named = by_label and not any(is_counted(i) or not i.is_unique for i in (index, shaped.index))
    if named and not index.equals(theirs) and index.isin(theirs).any():
        return shaped.reindex(index)
    return line_up(shaped, argument, "obs", index, by_label)


def _groups_in(table: TypedTable, groups: Any) -> pd.Series | None:
    return None if groups is None or groups is False else table.column(groups, "groups")


def own_groups(model: FittedModel, groups: Any) -> pd.Series | None:
    """The group of each row that a model was fitted to, by name or from values."""
    if (rows := model.rows) is None or groups is None or groups is False:
        return None
    if not is_name(groups):
        return TypedTable(pd.DataFrame(index=rows.index)).column(groups, "groups").iloc[rows.kept]
    codes = rows.hidden.codes if rows.groups is None and rows.hidden else rows.groups
    if groups == model.settings.get("groups") and rows.group_labels and codes is not None:
        return pd.Series(np.array(rows.group_labels, object)[codes])
    for predictor, line in zip(model.encoding.predictors, rows.values, strict=True):
        if predictor.name == groups:
            names = np.array(predictor.level_names, object)
            return pd.Series(names[line.astype(int)] if predictor.levels else line)
    raise ValueError(
        f"The model kept no column '{groups}'. Pass its values, as in groups=data[{groups!r}]."
    )


def title_of(column: pd.Series, fallback: str) -> str:
    return fallback if column.name is None else str(column.name)


def given_series(
    obs: Any, sim: Any, time: Any, groups: Any, gap_codes: bool, response: Response | None = None
) -> PairedRows:
    """Observed and simulated values of one response."""
    observed = as_column(obs, "obs")
    simulated = beside_obs(obs, sim, as_column(sim, "sim"), "sim")
    if gap_codes:
        observed, simulated = (
            without_gap_codes("obs", observed)[0],
            without_gap_codes("sim", simulated)[0],
        )
    values = Response("obs").encode(observed), Response("sim").encode(simulated)
    no_columns = pd.DataFrame(index=observed.index)
    table = TypedTable(no_columns if own_index(obs) is not None else no_columns.to_numpy())
    response = response or Response(title_of(observed, "outcome"))
    return complete_pairs(
        response,
        "given",
        (*values, None),
        observed.index,
        time_of(table, time).values,
        _groups_in(table, groups),
    )


@dataclass(frozen=True)
class NewRows:
    """Predictors of rows that a model is to be judged or explained on."""

    model: FittedModel  # in the form that understands the values
    values: Array
    index: pd.Index


def new_rows(model: FittedModel, data: Any, argument: str) -> NewRows:
    rows = NewRows(*model.reading(data, argument))
    if not len(rows.index):
        raise ValueError(f"{argument} has no rows.")
    return rows


def observed_column(model: FittedModel, table: pd.DataFrame) -> str:
    """The column of new data that holds the response."""
    spare = table.columns.difference(model.predictors)
    if model.settings["response"] is None and len(spare) == 1:
        return str(spare[0])
    role = "the model's response; name another with obs="
    return str(column_of(table, model.response.name, role).name)


def predicted_rows(
    model: FittedModel, data: Any, argument: str, obs: Any, time: Any, groups: Any = None
) -> tuple[NewRows, PairedRows]:
    """The model's predictions for new rows, beside what was observed there."""
    typed = TypedTable(data, argument)
    table = typed.frame
    obs = observed_column(model, table) if obs is None else obs
    observed = typed.column(obs, "obs")
    if is_name(obs) and typed.has_names and str(obs) not in model.predictors:
        data = table.drop(columns=str(obs))
    rows = new_rows(model, data, argument)
    pred, prob = rows.model.decide(rows.values)
    response = model.response
    if response.is_classes and is_numeric(observed):
        codes = set(codes_in(observed)).union(response.gap_codes.seen).difference(response.levels)
        observed = observed.mask(observed.isin(codes))
    if response.is_classes and (unseen := unseen_labels(observed, response.levels)):
        if len(unseen) == observed.nunique():
            raise ValueError(
                f"The observed classes ({quoted(unseen)}) are none of the model's "
                f"({quoted(response.levels)}). Spell them as in the data that it was fitted to."
            )
        # Classes that only the new rows have are errors that the model must answer for.
        within_limit("classes", len(unseen), "Check that obs holds classes.")
        check_spelling([*response.levels, *unseen], response.name)
        response = Response(response.name, "nominal", (*response.levels, *unseen))
        prob = None if prob is None else np.pad(prob, ((0, len(unseen)), (0, 0)))
    if time is None and isinstance(model.settings.get("time"), str):
        time = model.settings["time"] if model.settings["time"] in table.columns else None
    if response.gap_codes.span is None and is_numeric(observed) and not response.is_classes:
        observed = without_gap_codes(response.name, observed)[0]
    columns = response.gap_codes.blank(response.name, response.encode(observed)), pred, prob
    if groups is None:
        named = [
            model.settings.get("groups"),
            *(p.name for p in model.encoding.predictors if p.is_id),
        ]
        named.append(model.rows and model.rows.hidden and model.rows.hidden.column)
        groups = next((name for name in named if isinstance(name, str) and name in table), None)
    times = time_of(typed, time, [observed.name]).values
    given = complete_pairs(response, "new", columns, table.index, times, _groups_in(typed, groups))
    if (coords := model.settings.get("coords")) and set(coords) <= set(table):
        given = replace(
            given, coordinates=read_coordinates(typed, coords)[:, given.pairs.positions]
        )
    return rows, given
