"""How much each predictor matters. Scores are (members, predictors), or one line for the model."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.encoding import Encoding
from ..data.mixture import Mixture
from ..engine.cores import map_on_cores, one_blas_thread
from ..fitting.changing import changing, rows_at_once
from ..fitting.ensemble import Ensemble
from ..fitting.model import FittedModel
from ..fitting.predictor import FittedPredictor
from ..stats.moments import ranks

IMPORTANCE_METHODS = {
    "Permutation": "the rise in error when the predictor is shuffled",
    "PaD": "partial derivatives: the typical slope of the prediction along the predictor",
    "Profile": "how far the prediction moves over the predictor's range",
    "Garson": "the predictor's share of the absolute weights",
    "CW": "connection weights: input times output weights, with their sign",
    "MCW": "modified connection weights, with the input weights squashed by tanh",
}


def as_shares(scores: Array) -> Array:
    """Absolute values sum to 100 along each line, unless all are 0."""
    totals = np.abs(scores).sum(axis=-1, keepdims=True)
    return 100 * scores / np.where(totals > 0, totals, 1)


def by_predictor(encoding: Encoding, scores: Array) -> Array:
    """Sum over each predictor's inputs. A sign means nothing for a predictor with several."""
    return np.stack(
        [
            scores[..., span.start]
            if span.stop == span.start + 1
            else np.abs(scores[..., span]).sum(-1)
            for span in encoding.spans
        ],
        axis=-1,
    )


def from_weights_alone(ensemble: Ensemble, spreads: Array) -> dict[str, Array]:
    """Per member and input, with input weights counted per standard deviation of the input."""
    arch = ensemble.arch
    hidden_layer, output_layer = arch.layers(ensemble.weights)
    if arch.act_out == "softmax":  # adding one number to every class's weight changes nothing
        output_layer = output_layer - output_layer.mean(axis=1, keepdims=True)
    _, from_hidden, direct = arch.parts(output_layer)
    into = hidden_layer[..., 1:] * spreads
    skipped = direct * spreads if arch.direct else np.zeros(1)
    fractions = as_shares(np.abs(into)) / 100
    scores = {
        "Garson": np.abs(from_hidden) @ fractions + np.abs(skipped),
        "CW": from_hidden @ into + skipped,
    }
    if arch.act_hid == "tanh" and arch.hidden:
        scores["MCW"] = from_hidden @ np.tanh(into) + skipped
    return {
        method: score[:, 0] if arch.outputs == 1 else np.abs(score).sum(axis=1)
        for method, score in scores.items()
    }


def from_derivatives(
    ensemble: Ensemble,
    encoding: Encoding,
    values: Array,
    weights: Array,
    spreads: Array,
    each: bool,
    mixture: Mixture | None,
) -> Array:
    """PaD: the root mean square of the output's slope, per standard deviation of the input."""
    arch, squares = ensemble.arch, 0.0
    block = max(
        16, 4_000_000 // (arch.inputs * arch.outputs * (len(ensemble.weights) if each else 1))
    )
    for first in range(0, len(weights), block):
        some = values[:, first : first + block]
        slopes = ensemble.derivatives(encoding, some, each)
        if mixture:
            mixture.slopes_along(slopes, some, [encoding.spans[n].start for n in mixture.parts])
        slopes *= spreads[:, None]
        squares += np.square(slopes, out=slopes).sum(axis=-3) @ weights[first : first + block]
    return np.sqrt(by_predictor(encoding, np.atleast_2d(squares / weights.sum())))


@one_blas_thread()
def from_shuffling(
    judged: Sequence[tuple[FittedPredictor, Array]],
    model: FittedModel,
    rows: tuple[Array, Array | None, Array],
    shuffled_rows: int,
    sets: list[list[int]] | None = None,
    each: bool = False,
) -> Array:
    """The rise in mean loss. Each predictor is judged on its own positions in (values, y, weights).

    Values are shuffled across all rows, since a fold of a small table may hold only one or two.
    Each of `sets` is shuffled as one; by default each predictor is alone. With no y the loss is
    the squared change in the outputs, which is free of the observations' noise.
    """
    (values, y, weights), family = rows, model.family
    repeats = int(np.clip(shuffled_rows // sum(len(positions) for _, positions in judged), 1, 20))
    rng = np.random.default_rng(0)
    donors = np.array([rng.permutation(len(weights)) for _ in range(repeats)])
    parts = []
    for fitted, positions in judged:
        own, others = np.tile(positions, repeats), donors[:, positions].ravel()
        block = rows_at_once(fitted, each)
        parts += [
            (fitted, own[n : n + block], others[n : n + block]) for n in range(0, len(own), block)
        ]

    def rises_in(part: tuple[FittedPredictor, Array, Array]) -> Array:
        fitted, own, others = part
        with np.errstate(over="ignore", invalid="ignore"):
            outputs = changing(
                fitted, model.encoding, values.take(own, axis=1), model.mixture, each
            )
            before, counts = outputs({}), weights[own]
            loss_of = (
                partial(_change, before) if y is None else partial(family.output_losses, y=y[own])
            )
            losses = [
                loss_of(outputs({number: values[number].take(others) for number in lines})) @ counts
                for lines in sets or [[number] for number in range(len(values))]
            ]
            return np.transpose(losses - loss_of(before) @ counts)

    rises = side_by_side(model, rises_in, parts)
    return np.atleast_2d(sum(rises) / sum(weights[own].sum() for _, own, _ in parts))


def side_by_side(model: FittedModel, work: Callable[[Any], Array], items: list[Any]) -> list[Array]:
    """An estimator from elsewhere may not bear two threads at once."""
    return map_on_cores(work, items) if model.networks else list(map(work, items))


def _change(before: Array, after: Array) -> Array:
    return np.square(after - before).sum(axis=-2)


def moving_together(values: Array, numbers: list[int]) -> list[list[int]]:
    """Sets around the first of these predictors whose rank correlation with it exceeds 0.8."""
    lines = np.array([ranks(np.nan_to_num(values[number])) for number in numbers], ndmin=2)
    lines -= lines.mean(axis=1, keepdims=True) if lines.size else 0
    lines /= np.maximum(np.linalg.norm(lines, axis=1, keepdims=True), 1e-9)
    free, sets = np.ones(len(numbers), bool), []
    for position in range(len(numbers)):
        near = free & (np.abs(lines @ lines[position]) > 0.8)
        if free[position] and near.sum() > 1:
            sets.append(np.array(numbers)[near].tolist())
            free &= ~near
    return sets
