"""Observations and predictions that the user supplies, checked and paired."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import LARGEST_NUMBER, LARGEST_PREDICTION, within_limit
from ..data.labels import (
    check_spelling,
    codes_of,
    levels_of,
    plain_label,
    sort_labels,
    unseen_labels,
)
from ..data.response import Response, positive_class
from ..data.table import (
    as_column,
    as_table,
    column_of,
    column_or_values,
    has_names,
    is_name,
    line_up,
    own_index,
    steps_in_time,
    time_of,
)
from ..models.model import Model
from ..stats.predictions import Predictions
from ..words import count, quoted


@dataclass(frozen=True)
class Given:
    """Complete pairs, with the positions that they had among all the rows given."""

    pairs: Predictions
    kept: Array
    dropped: int


def _complete(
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


def _beside(obs: Any, values: Any, shaped: Any, argument: str) -> Any:
    by_label = own_index(obs) is not None and own_index(values) is not None
    return line_up(shaped, argument, "obs", as_column(obs, "obs").index, by_label)


def _title(column: pd.Series, fallback: str) -> str:
    return fallback if column.name is None else str(column.name)


def given_series(obs: Any, sim: Any, time: Any, response: Response | None = None) -> Given:
    """Observed and simulated values of one response."""
    observed = as_column(obs, "obs")
    simulated = _beside(obs, sim, as_column(sim, "sim"), "sim")
    values = Response("obs").encode(observed), Response("sim").encode(simulated)
    indexed = own_index(obs) is not None
    times, _ = time_of(pd.DataFrame(index=observed.index), time, indexed)
    response = response or Response(_title(observed, "the response"))
    return _complete(response, "given", (*values, None), observed.index, times)


def given_classes(obs: Any, pred: Any, prob: Any, positive: Any) -> Given:
    """Observed classes, with predicted ones, probabilities, or both."""
    observed = as_column(obs, "obs")
    predicted = None if pred is None else _beside(obs, pred, as_column(pred, "pred"), "pred")
    way_out = "assess takes class labels; for numbers use validann, and pass probabilities as prob."
    for column in (observed, predicted):
        within_limit("classes", 0 if column is None else column.nunique(), way_out)
    levels = levels_of(observed)
    others = [] if predicted is None else unseen_labels(predicted, levels)
    if any(isinstance(label, float) for label in others):
        raise ValueError(f"pred holds fractions such as {others[-1]}, not classes. {way_out}")
    if isinstance(prob, pd.DataFrame) and prob.shape[1] > 1 and not _is_numbered(prob, levels):
        others += unseen_labels(pd.Series(list(prob.columns), dtype=object), [*levels, *others])
    ordered = isinstance(observed.dtype, pd.CategoricalDtype) and observed.cat.ordered
    if others:
        declared = [*map(plain_label, observed.cat.categories)] if ordered else []
        levels = sorted(
            sort_labels([*levels, *others]),
            key=lambda label: declared.index(label) if label in declared else len(declared),
        )
    name = _title(observed, "class")
    check_spelling(levels, name)
    if len(levels) < 2:
        raise ValueError(f"obs and pred hold only the class {quoted(levels)}; two are needed.")
    kind = "ordinal" if ordered else "nominal"
    response = Response(name, kind, tuple(levels), positive_class(levels, positive, name))
    chances = None if prob is None else _probabilities(obs, prob, response)
    if predicted is not None:
        codes = response.encode(predicted)
    else:
        assert chances is not None
        codes = response.decide(chances[[response.positive]] if response.is_binary else chances)[0]
    return _complete(response, "given", (response.encode(observed), codes, chances), observed.index)


def _is_numbered(prob: pd.DataFrame, levels: list[Any]) -> bool:
    """Whether the columns are pandas' default 0, 1, 2 ... and not classes."""
    return isinstance(prob.columns, pd.RangeIndex) and not set(levels) <= set(prob.columns)


def _probabilities(obs: Any, prob: Any, response: Response) -> Array:
    table, levels = _beside(obs, prob, as_table(prob, "prob"), "prob"), list(response.levels)
    lines = np.array([Response("prob").encode(column) for _, column in table.items()])
    if ((lines < -1e-9) | (lines > 1 + 1e-9)).any():
        raise ValueError("prob must hold probabilities from 0 to 1, not scores or percentages.")
    labels = pd.Series(list(getattr(prob, "columns", ())), dtype=object)
    if len(lines) == 1 and response.is_binary:
        other = len(labels) and labels[0] in levels and levels.index(labels[0]) != response.positive
        return response.chances(1 - lines if other else lines)
    if isinstance(prob, pd.DataFrame) and not _is_numbered(prob, levels):
        by_class = np.zeros((len(levels), len(table)))
        by_class[codes_of(labels, levels, "prob").astype(int)] = lines
        complete = not unseen_labels(as_column(obs, "obs"), [*map(plain_label, labels)])
        lines = by_class
    else:
        complete = len(lines) == len(levels)
    if not complete:
        raise ValueError(
            f"prob needs a column for each class, named after it or in the order {quoted(levels)}; "
            f"it has {count(table.shape[1], 'column')}."
        )
    return lines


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
    columns = response.encode(observed), pred, prob
    return rows, _complete(response, "new", columns, table.index, time_of(table, time, indexed)[0])
