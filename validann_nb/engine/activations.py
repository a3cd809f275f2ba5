"""Activation functions. Each works in place, and its slope is written in terms of its output."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array


class Activation(NamedTuple):
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]


def _logistic(sums: Array, steepness: int, top: int) -> Array:
    # Without AVX-512, exp takes half the time of np.tanh or less. An overflow rightly gives 0.
    sums *= -steepness
    with np.errstate(over="ignore", under="ignore"):
        np.exp(sums, out=sums)
        sums += 1
        return np.divide(top, sums, out=sums)


def _tanh(sums: Array) -> Array:
    return np.subtract(_logistic(sums, 2, 2), 1, out=sums)


def _rectified(sums: Array) -> Array:
    # Against a whole block of zeros, numpy is several times as fast as against one.
    return np.maximum(sums, _zeros(sums.shape[-2:], sums.dtype), out=sums)


@lru_cache(8)
def _zeros(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    return np.zeros(shape, dtype)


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
        _tanh, lambda output: np.subtract(1, np.square(output, out=output), out=output)
    ),
    "sigmoid": Activation(
        lambda sums: _logistic(sums, 1, 1),
        lambda output: np.multiply(output, 1 - output, out=output),
    ),
    "linear": Activation(lambda sums: sums, _unit_slope),
    "exp": Activation(lambda sums: np.exp(sums, out=sums), lambda output: output),
    "relu": Activation(_rectified, lambda output: np.greater(output, 0, out=output)),
}
HIDDEN_ACTIVATIONS = tuple(ACTIVATIONS)
OUTPUT_ACTIVATIONS = ("linear", "sigmoid", "tanh", "exp", "softmax")
