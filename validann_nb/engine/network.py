"""The shape of a network, and the forward pass and input derivatives of a stack of them.

Weights are (members, n_weights), in nnet's order. Tables have rows on the last axis and a
first line of ones for the biases, so all members' hidden layers are one matrix product.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .activations import ACTIVATIONS, softmax


@dataclass(frozen=True)
class Architecture:
    inputs: int
    hidden: int
    outputs: int = 1
    act_hid: str = "tanh"
    act_out: str = "linear"
    skip: bool = False

    def __str__(self) -> str:
        return f"{self.inputs}-{self.hidden}-{self.outputs}"

    @property
    def direct(self) -> int:
        """How many inputs feed each output directly."""
        return self.inputs if self.skip or not self.hidden else 0

    @property
    def n_weights(self) -> int:
        return self.hidden * (1 + self.inputs) + self.outputs * (1 + self.hidden + self.direct)

    def layers(self, weights: Array) -> tuple[Array, Array]:
        """Views (members, hidden, bias + inputs) and (members, outputs, bias + hidden + direct)."""
        members, cut = len(weights), self.hidden * (1 + self.inputs)
        return (
            weights[:, :cut].reshape(members, self.hidden, 1 + self.inputs),
            weights[:, cut:].reshape(members, self.outputs, 1 + self.hidden + self.direct),
        )

    def parts(self, output_layer: Array) -> tuple[Array, Array, Array]:
        """Views of an output layer's biases, hidden-unit weights and direct weights."""
        cut = 1 + self.hidden
        return output_layer[..., :1], output_layer[..., 1:cut], output_layer[..., cut:]

    def tie_outputs(self, weights: Array) -> None:
        """Make each class's weights its rank times one line, in place: adjacent-category logits."""
        ranks = (np.arange(self.outputs) - (self.outputs - 1) / 2).astype(weights.dtype)
        fed = self.layers(weights)[1][..., 1:]
        fed[:] = ranks[:, None] * (ranks @ fed)[:, None] / (ranks @ ranks)

    def random_weights(self, rng: np.random.Generator, members: int, rang: float | None) -> Array:
        """Uniform starts; by default narrower with more inputs, so no unit starts saturated."""
        weights = rng.uniform(-1, 1, (members, self.n_weights))
        return weights * (min(0.7, 1.4 / np.sqrt(self.inputs)) if rang is None else rang)


def with_ones(inputs: Array) -> Array:
    return np.concatenate([np.ones((1, inputs.shape[1]), inputs.dtype), inputs])


def project(layer: Array, table: Array, out: Array | None = None) -> Array:
    """(members, units, k) weights times a shared (k, rows) table, or one table per member."""
    if table.ndim == 3:
        return np.matmul(layer, table, out=out)
    members, units, width = layer.shape
    flat = None if out is None else out.reshape(members * units, table.shape[1])
    product = np.matmul(layer.reshape(members * units, width), table, out=flat)
    return product.reshape(members, units, table.shape[1])


def activate_output(arch: Architecture, sums: Array) -> Array:
    return softmax(sums) if arch.act_out == "softmax" else ACTIVATIONS[arch.act_out].apply(sums)


def combine_hidden(arch: Architecture, output_layer: Array, hidden: Array) -> Array:
    """The output units' sums, before any direct inputs are added."""
    bias, from_hidden, _ = arch.parts(output_layer)
    sums: Array = from_hidden @ hidden
    sums += bias
    return sums


def forward(arch: Architecture, weights: Array, table: Array) -> tuple[Array, Array]:
    """Hidden values (members, hidden, rows) and outputs (members, outputs, rows)."""
    hidden_layer, output_layer = arch.layers(weights)
    hidden = ACTIVATIONS[arch.act_hid].apply(project(hidden_layer, table))
    sums = combine_hidden(arch, output_layer, hidden)
    if arch.direct:
        sums += project(arch.parts(output_layer)[2], table[..., 1:, :])
    return hidden, activate_output(arch, sums)


def input_derivatives(arch: Architecture, weights: Array, table: Array) -> Array:
    """d output / d input, as (members, outputs, inputs, rows)."""
    hidden_layer, output_layer = arch.layers(weights)
    _, from_hidden, direct = arch.parts(output_layer)
    hidden, outputs = forward(arch, weights, table)
    paths = from_hidden[:, :, None, :] * hidden_layer[:, None, :, 1:].mT
    slopes: Array = paths @ ACTIVATIONS[arch.act_hid].slope(hidden)[:, None]
    if arch.direct:
        slopes += direct[..., None]
    if arch.act_out == "softmax":
        slopes -= np.einsum("mor,moir->mir", outputs, slopes)[:, None]
    else:
        outputs = ACTIVATIONS[arch.act_out].slope(outputs)
    slopes *= outputs[:, :, None]
    return slopes
