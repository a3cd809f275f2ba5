"""Losses. Each takes the output units' sums, which it overwrites, and the targets.

Each returns the loss per row (members, rows) and its slope in the sums (members, outputs, rows).
"""

import numpy as np

from ..arrays import Array
from .activations import ACTIVATIONS

# Beyond this, exp adds nothing to 1 or is lost beside it, and denormal numbers are slow.
_EXP_LIMIT = 30


def squared_error(sums: Array, target: Array, act_out: str) -> tuple[Array, Array]:
    activation = ACTIVATIONS[act_out]
    output = activation.apply(sums)
    error = output - target
    loss = np.square(error[:, 0])
    error += error
    if act_out != "linear":
        error *= activation.slope(output)
    return loss, error


def cross_entropy(sums: Array, target: Array, act_out: str) -> tuple[Array, Array]:
    return (_many_classes if act_out == "softmax" else _two_classes)(sums, target)


def _two_classes(sums: Array, target: Array) -> tuple[Array, Array]:
    against = 1 - 2 * target
    sums *= against
    odds = np.clip(sums, -_EXP_LIMIT, _EXP_LIMIT)
    np.exp(odds, out=odds)
    total = odds + 1
    odds /= total
    odds *= against
    return np.maximum(np.log(total, out=total), sums, out=total)[:, 0], odds


def _many_classes(sums: Array, target: Array) -> tuple[Array, Array]:
    sums -= sums.max(axis=1, keepdims=True)
    own = np.einsum("mor,mor->mr", sums, np.broadcast_to(target, sums.shape))
    np.exp(np.maximum(sums, -_EXP_LIMIT, out=sums), out=sums)
    total = sums.sum(axis=1)
    sums /= total[:, None]
    sums -= target
    return np.log(total) - own, sums


def poisson(sums: Array, target: Array, act_out: str) -> tuple[Array, Array]:
    """The deviance of counts, through a log link."""
    np.maximum(sums, -_EXP_LIMIT, out=sums)
    loss = target * (np.log(np.maximum(target, 1e-30)) - sums)
    error = np.exp(sums, out=sums)
    error -= target
    loss += error
    return 2 * loss[:, 0], 2 * error


def tweedie(sums: Array, target: Array, act_out: str) -> tuple[Array, Array]:
    """The deviance of amounts whose variance grows as the mean to the power 1.5; 0 is allowed."""
    root = np.exp(0.5 * np.maximum(sums, -_EXP_LIMIT, out=sums), out=sums)
    return (4 * np.square(np.sqrt(target) - root) / root)[:, 0], 2 * (root - target / root)


LOSSES = {loss.__name__: loss for loss in (squared_error, cross_entropy, poisson, tweedie)}
