"""A weighted stack of networks, in the user's units. Every model predicts through one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..data.encoding import Encoding
from ..engine.cores import map_on_cores
from ..engine.network import Architecture, forward, input_derivatives, with_ones
from ..engine.objective import CACHE_CELLS, cells_per_row


@dataclass(frozen=True)
class Ensemble:
    arch: Architecture
    weights: Array  # (members, weights)
    # Each member's part in the prediction. Those with none, such as the restarts that were not
    # chosen, stay to show how much the structure could have differed.
    shares: Array
    fill: Array | None = None  # per input, the value that stands in for a gap
    offset: float = 0.0  # prediction = offset + scale * output, for bounded output units
    scale: float = 1.0
    threshold: float = 0.5  # the probability from which the positive class is predicted

    @cached_property
    def active(self) -> "Ensemble":
        return self.take(np.flatnonzero(self.shares))

    @property
    def is_single(self) -> bool:
        return np.count_nonzero(self.shares) == 1

    @cached_property
    def peers(self) -> "Ensemble":
        """The networks whose spread is shown: an ensemble's members, or a network's restarts."""
        return self if self.is_single else self.active

    def take(self, members: Array | slice) -> "Ensemble":
        return replace(self, weights=self.weights[members], shares=self.shares[members])

    def mirrored(self) -> "Ensemble":
        """A model of two classes, made to give the other one's probability."""
        weights = self.weights.copy()
        self.arch.layers(weights)[1][:] *= -1
        # Rows exactly at the threshold must stay in the class that they were in.
        return replace(self, weights=weights, threshold=float(np.nextafter(1 - self.threshold, 2)))

    def outputs(self, encoding: Encoding, values: Array, each: bool = False) -> Array:
        """(outputs, rows), or with `each` (members, outputs, rows)."""

        def run(weights: Array, table: Array) -> Array:
            return self.offset + self.scale * forward(self.arch, weights, table)[1]

        return self._over_rows(run, encoding, values, each, cells_per_row(self.arch))

    def derivatives(self, encoding: Encoding, values: Array, each: bool = False) -> Array:
        """(outputs, inputs, rows), or with `each` a first axis of members."""

        def run(weights: Array, table: Array) -> Array:
            return self.scale * input_derivatives(self.arch, weights, table)

        return self._over_rows(run, encoding, values, each, self.arch.outputs * self.arch.inputs)

    def _over_rows(
        self,
        run: Callable[[Array, Array], Array],
        encoding: Encoding,
        values: Array,
        each: bool,
        cells: int,
    ) -> Array:
        """Work through the rows in blocks, so that memory does not grow with the members."""
        stack = self if each else self.active
        rows = values.shape[1]
        block = max(64, 2 * CACHE_CELLS // (len(stack.weights) * cells + self.arch.inputs))

        def compute(first: int) -> Array:
            table = with_ones(encoding.expand(values[:, first : first + block]))
            if self.fill is not None:
                np.copyto(table[1:], self.fill[:, None], where=np.isnan(table[1:]))
            with np.errstate(over="ignore", invalid="ignore"):
                result = run(stack.weights, table)
                return result if each else np.einsum("m,m...->...", stack.shares, result)

        head = compute(0)
        if rows <= block:
            return head
        whole = np.empty((*head.shape[:-1], rows))
        whole[..., :block] = head

        def store(first: int) -> None:
            whole[..., first : first + block] = compute(first)

        map_on_cores(store, range(block, rows, block))
        return whole


ORDERS = ("validann", "nnet")


def weight_order(arch: Architecture, order: str) -> Array:
    """The positions that pick weights in that order out of the engine's, which is nnet's."""
    positions = np.arange(arch.n_weights)
    if order == "nnet":
        return positions
    # The bias moves from first to last, and the hidden layer is read input by input.
    hidden, output = (np.roll(layer[0], -1, axis=1) for layer in arch.layers(positions[None]))
    return np.append(hidden.T, output)
