"""Observations and predictions that the user supplies, checked and paired."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import LARGEST_NUMBER, LARGEST_PREDICTION, within_limit
from ..data.gap_codes import codes_in, without_gap_codes
from ..data.labels import (
    check_spelling,
    unseen_labels,
)
from ..data.response import Response
from ..data.table import (
    as_column,
    as_table,
    column_of,
    column_or_values,
    has_names,
    is_counted,
    is_name,
    is_numeric,
    line_up,
    own_index,
    steps_in_time,
    time_of,
)
from ..models.model import Model
from ..stats.predictions import Predictions
from ..words import quoted


@dataclass(frozen=True)
class Given:
    """Complete pairs, with the positions that they had among all the rows given."""

    pairs: Predictions
    kept: Array
    dropped: int


def complete_pairs(
    response: Response,
    source: str,
    columns: tuple[Array, Array, Array | None],
    index: pd.Index,
    time: Array | None = None,
) -> Given:
    obs, pred, prob = columns
    rows = len(obs)
    weights, steps = np.ones(rows), steps_in_time(time, rows)
    pairs = Predictions(response, source, obs, pred, prob, weights, index, steps, time)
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
        return Given(pairs.take(kept), kept, rows - len(kept))
    # Results are worked out on first use, by when the user may have changed the arrays given.
    own = replace(pairs, obs=obs.copy(), pred=pred.copy(), time=copy(time))
    # Without times the two are equal, and keeping one spares an array as long as the data.
    return Given(own, steps if time is None else kept, 0)


def beside_obs(obs: Any, values: Any, shaped: Any, argument: str) -> Any:
    """In the order of obs. Where both name their rows, as by date, the shared ones are paired."""
    index, theirs = as_column(obs, "obs").index, own_index(values)
    by_label = own_index(obs) is not None and theirs is not None
    named = by_label and not any(is_counted(i) or not i.is_unique for i in (index, shaped.index))
    if named and not index.equals(theirs) and index.isin(theirs).any():
        return shaped.reindex(index)
    return line_up(shaped, argument, "obs", index, by_label)


def title_of(column: pd.Series, fallback: str) -> str:
    return fallback if column.name is None else str(column.name)


def given_series(
    obs: Any, sim: Any, time: Any, gap_codes: bool, response: Response | None = None
) -> Given:
    """Observed and simulated values of one response."""
    observed = as_column(obs, "obs")
    simulated = beside_obs(obs, sim, as_column(sim, "sim"), "sim")
    if gap_codes:
        observed, simulated = (
            without_gap_codes("obs", observed)[0],
            without_gap_codes("sim", simulated)[0],
        )
    values = Response("obs").encode(observed), Response("sim").encode(simulated)
    indexed = own_index(obs) is not None
    times, _ = time_of(pd.DataFrame(index=observed.index), time, indexed)
    response = response or Response(title_of(observed, "the response"))
    return complete_pairs(response, "given", (*values, None), observed.index, times)


@dataclass(frozen=True)
class NewRows:
    """Predictors of rows that a model is to be judged or explained on."""

    values: Array
    index: pd.Index


def new_rows(model: Model, data: Any, argument: str) -> NewRows:
    table = model.encoding.select(data, argument)
    if not len(table):
        raise ValueError(f"{argument} has no rows.")
    return NewRows(model.encoding.read(table, len(table)), table.index)


def observed_column(model: Model, table: pd.DataFrame) -> str:
    """The column of new data that holds the response."""
    spare = table.columns.difference(model.predictors)
    unnamed = model.method == "imported" and model.settings["response"] is None
    if unnamed and len(spare) == 1:
        return str(spare[0])
    role = "the model's response; name another with obs="
    return str(column_of(table, model.response.name, role).name)


def predicted_rows(
    model: Model, data: Any, argument: str, obs: Any, time: Any
) -> tuple[NewRows, Given]:
    """The model's predictions for new rows, beside what was observed there."""
    table, indexed = as_table(data, argument), own_index(data) is not None
    obs = observed_column(model, table) if obs is None else obs
    observed = column_or_values(table, obs, "obs", indexed)
    if is_name(obs) and has_names(data) and str(obs) not in model.predictors:
        data = table.drop(columns=str(obs))
    rows = new_rows(model, data, argument)
    outputs = model.ensemble.outputs(model.encoding, rows.values)
    pred, prob = model.response.decide(outputs, model.ensemble.threshold)
    response = model.response
    if response.is_classes and is_numeric(observed):
        codes = set(codes_in(observed)).union(response.gap_codes.seen).difference(response.levels)
        observed = observed.mask(observed.isin(codes))
    if prob is not None and (unseen := unseen_labels(observed, response.levels)):
        if len(unseen) == observed.nunique():
            raise ValueError(
                f"The observed classes ({quoted(unseen)}) are none of the model's "
                f"({quoted(response.levels)}). Spell them as in the data that it was fitted to."
            )
        # Classes that only the new rows have are errors that the model must answer for.
        within_limit("classes", len(unseen), "Check that obs holds classes.")
        check_spelling([*response.levels, *unseen], response.name)
        response = Response(response.name, "nominal", (*response.levels, *unseen))
        prob = np.pad(prob, ((0, len(unseen)), (0, 0)))
    if time is None and isinstance(model.settings.get("time"), str):
        time = model.settings["time"] if model.settings["time"] in table.columns else None
    if response.gap_codes.span is None and is_numeric(observed) and not response.is_classes:
        observed = without_gap_codes(response.name, observed)[0]
    columns = response.gap_codes.blank(response.name, response.encode(observed)), pred, prob
    return rows, complete_pairs(
        response, "new", columns, table.index, time_of(table, time, indexed)[0]
    )
