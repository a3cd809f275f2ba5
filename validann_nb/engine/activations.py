"""Activation functions. Each works in place, and its slope is written in terms of its output."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array


class Activation(NamedTuple):
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]


def _sigmoid(sums: Array) -> Array:
    # A rescaled tanh is faster than exp and cannot overflow.
    sums *= 0.5
    np.tanh(sums, out=sums)
    sums *= 0.5
    sums += 0.5
    return sums


def _sigmoid_slope(output: Array) -> Array:
    output -= 0.5
    return np.subtract(0.25, np.square(output, out=output), out=output)


def _unit_slope(output: Array) -> Array:
    output.fill(1)
    return output


def softmax(sums: Array) -> Array:
    """Turn (..., classes, rows) sums into probabilities, in place."""
    sums -= sums.max(axis=-2, keepdims=True)
    np.exp(sums, out=sums)
    sums /= sums.sum(axis=-2, keepdims=True)
    return sums


ACTIVATIONS = {
    "tanh": Activation(
        lambda sums: np.tanh(sums, out=sums),
        lambda output: np.subtract(1, np.square(output, out=output), out=output),
    ),
    "sigmoid": Activation(_sigmoid, _sigmoid_slope),
    "linear": Activation(lambda sums: sums, _unit_slope),
    "exp": Activation(lambda sums: np.exp(sums, out=sums), lambda output: output),
    # These two are several times as fast as np.maximum and np.sign.
    "relu": Activation(
        lambda sums: sums.clip(0, np.inf, out=sums),
        lambda output: np.greater(output, 0, out=output),
    ),
}
HIDDEN_ACTIVATIONS = tuple(ACTIVATIONS)
OUTPUT_ACTIVATIONS = ("linear", "sigmoid", "tanh", "exp", "softmax")
