"""The orders in which R's packages list a network's weights."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..checks import one_of
from ..engine.network import Architecture
from ..words import count

ORDERS = ("validann", "nnet")


def weight_order(arch: Architecture, order: str) -> Array:
    """The positions that pick weights in that order out of the engine's, which is nnet's."""
    positions = np.arange(arch.n_weights)
    if order == "nnet":
        return positions
    # The bias moves from first to last, and the hidden layer is read input by input.
    hidden, output = (np.roll(layer[0], -1, axis=1) for layer in arch.layers(positions[None]))
    return np.append(hidden.T, output)


def finite_vector(values: Any, argument: str) -> Array:
    try:
        vector = np.array(values, dtype=float).ravel()
    except TypeError, ValueError:
        raise ValueError(f"{argument} must be a flat list of numbers.") from None
    if not np.isfinite(vector).all():
        raise ValueError(f"{argument} must be finite numbers, without gaps.")
    return vector


def read_weights(values: Any, arch: Architecture, order: str, argument: str) -> Array:
    """The user's vector in the engine's order."""
    vector = finite_vector(values, argument)
    if len(vector) != arch.n_weights:
        raise ValueError(
            f"{argument} has {count(len(vector), 'weight')}, but a {arch} "
            f"network{' with skip-layer weights' if arch.skip else ''} has "
            f"{arch.n_weights}, biases included. Check the numbers of inputs and hidden units."
        )
    return vector[np.argsort(weight_order(arch, one_of("order", order, ORDERS)))]
