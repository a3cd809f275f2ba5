"""How much each predictor matters. Scores are (members, predictors), or one line for the model."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..arrays import Array
from ..data.encoding import Encoding
from ..data.mixture import Mixture
from ..families import Family
from ..fitting.ensemble import Ensemble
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


def from_shuffling(
    judged: Sequence[tuple[Callable[[Array], Array], Array]],
    family: Family | None,
    rows: tuple[Array, Array, Array],
    shuffled_rows: int,
    sets: list[list[int]] | None = None,
    mixture: Mixture | None = None,
) -> Array:
    """The rise in mean loss. Each function is judged on its own positions in (values, y, weights).

    Values are shuffled across all rows, since a fold of a small table may hold only one or two.
    Each of `sets` is shuffled as one; by default each predictor is alone. With no family the
    loss is the squared change in the outputs, which is free of the observations' noise.
    """
    values, y, weights = rows
    tested = sum(len(positions) for _, positions in judged)
    repeats = int(np.clip(shuffled_rows // tested, 1, 20))
    rng = np.random.default_rng(0)
    donors = np.array([rng.permutation(len(y)) for _ in range(repeats)])
    rises, total_weight = 0.0, 0.0
    for outputs, positions in judged:
        repeated = np.tile(positions, repeats)
        table, others = values.take(repeated, axis=1), donors[:, positions].ravel()
        observed, counts = y[repeated], weights[repeated]
        before = outputs(table)
        loss_of = partial(family.output_losses, y=observed) if family else partial(_change, before)
        intact = loss_of(before) @ counts
        losses = []
        for lines in sets or [[number] for number in range(len(values))]:
            table[lines] = values[lines].take(others, axis=1)
            if mixture and set(lines) & set(mixture.parts):
                mixture.keep(table, lines)
                lines = [*lines, *mixture.parts]
            losses.append(loss_of(outputs(table)) @ counts)
            table[lines] = values[lines].take(repeated, axis=1)
        rises += np.transpose(losses - intact)
        total_weight += counts.sum()
    return np.atleast_2d(rises / total_weight)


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
