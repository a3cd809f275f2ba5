"""The section in which a reader watches a network learn."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Array
from ...families import family_of
from ...fitting.learning import MOST_WEIGHTS, Learning, rehearsal
from ...stats.moments import correlation
from ...validation.profiles import outline
from ...validation.structure import Structure
from ...words import count, number
from ..blocks import Control, Section
from ..charts.base import padded

_MOST_POINTS = 250


def learning_sections(structure: Structure) -> list[Section]:
    model = structure.model
    plan = (
        None if model.rows is None or structure.hides_rows else model.recipe.rehearsal_plan(model)
    )
    if plan is None or plan.arch.n_weights > MOST_WEIGHTS:
        return []
    explanation = (
        "One network like "
        f"{'this model' if model.networks and model.networks.is_single else 'its members'}, with "
        f"{count(plan.arch.hidden, 'hidden unit')} and a decay of {number(model.decay or 0)}, "
        "trained afresh without about a third of the rows. If its held-out error turns upwards "
        "while its training error still falls, it has begun to learn noise."
    )

    def state() -> dict[str, Any]:
        return learning_state(rehearsal(model, plan), structure.ranking)

    return [
        Section(
            "learning", "Learning", "", [Control("learning", "Watch it learn", explanation, state)]
        )
    ]


def learning_state(learning: Learning, ranking: Array | None = None) -> dict[str, Any]:
    """The page draws the network along the two leading numbers, with the others held still."""
    data, response = learning.data, learning.data.response
    encoding, values, y = data.encoding, data.rows.values, data.rows.y
    outlines = outline(encoding, values[:, np.concatenate([learning.trained, learning.held])])
    order = _by_correlation(learning) if ranking is None else ranking
    shown = sorted([n for n in order.tolist() if np.ptp(outlines[n]) > 0][:2])
    inputs = np.array([encoding.spans[n].start for n in shown], int)
    steps = learning.steps.with_others_held(inputs, encoding.expand(outlines[:, 2:3])[:, 0])
    steps = replace(steps, weights=np.nan_to_num(steps.weights))
    parts = {"training": learning.trained, "held": learning.held}
    parts = {name: rows for name, rows in parts.items() if len(rows)}
    classes = [1 - response.positive, response.positive] if response.is_binary else None

    def points(rows: Array) -> list[list[float]]:
        rows = rows[:: 1 + len(rows) // _MOST_POINTS]
        observed = y[rows] == response.positive if classes else y[rows]
        table = np.vstack([values[shown][:, rows], observed]).T
        return table[np.isfinite(table).all(axis=1)].tolist()

    return {
        "iterations": learning.iterations,
        "network": steps.page_form(inputs),
        "axes": [{"name": encoding.names[n], "ends": outlines[n, ::4].tolist()} for n in shown],
        "othersHeld": len(encoding.names) > len(shown),
        "response": response.output_names[0] if response.outputs == 1 else response.name,
        "range": padded(0, 1) if response.is_classes else padded(y.min(), y.max()),
        "classes": list(map(response.class_name, classes or range(len(response.levels)))),
        "points": {name: points(rows) for name, rows in parts.items()},
        "errorName": family_of(response).error_in_words,
        "errors": {
            name: np.nan_to_num(learning.errors(rows), nan=1e300).clip(max=1e300).tolist()
            for name, rows in parts.items()
        },
    }


def _by_correlation(learning: Learning) -> Array:
    """While it trains, no importance is known yet."""
    rows, some = learning.data.rows, slice(None, None, 1 + len(learning.data.rows) // 2000)
    y = rows.y[some]
    with np.errstate(all="ignore"):
        lines = [correlation(np.nan_to_num(x), y, np.ones(len(y))) for x in rows.values[:, some]]
    return np.argsort(-np.abs(np.nan_to_num(lines)), kind="stable")
