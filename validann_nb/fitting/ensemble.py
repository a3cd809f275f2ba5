"""A weighted stack of networks, in the user's units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.encoding import Encoding
from ..engine.cores import map_on_cores, one_blas_thread
from ..engine.network import Architecture, forward, input_derivatives, with_ones
from ..engine.objective import CACHE_CELLS, cells_per_row
from ..words import round_step
from .predictor import FittedPredictor, mirrored_threshold
from .warp import Warp

_MOST_WEIGHTS_IN_A_PAGE = 120_000


@dataclass(frozen=True)
class Ensemble(FittedPredictor):
    arch: Architecture
    weights: Array  # (members, weights)
    # Each member's part in the prediction. Those with none, such as the restarts that were not
    # chosen, stay to show how much the structure could have differed.
    shares: Array
    fill: Array | None = None  # per input, the value that stands in for a gap
    offset: float = 0.0  # prediction = offset + scale * output, for bounded output units
    scale: float = 1.0
    threshold: float = 0.5
    warp: Warp | None = None  # of the inputs, before the first layer
    floor: float | None = None  # the least that a member can predict

    @cached_property
    def active(self) -> Ensemble:
        return self.take(np.flatnonzero(self.shares))

    @property
    def is_single(self) -> bool:
        return np.count_nonzero(self.shares) == 1

    @cached_property
    def peers(self) -> Ensemble:
        """The networks whose spread is shown: an ensemble's members, or a network's restarts."""
        return self if self.is_single else self.active

    @property
    def least(self) -> float:
        """That it can predict."""
        if self.floor is not None:
            return self.floor
        return self.offset if self.arch.act_out == "exp" else -np.inf

    def after_their_mean(self, each: Array) -> Array:
        """The members' outputs, with the prediction put before them."""
        own = np.tensordot(self.shares[self.shares > 0], each[self.shares > 0], 1)
        return np.concatenate([own[None], each])

    def take(self, members: Array | slice) -> Ensemble:
        return replace(self, weights=self.weights[members], shares=self.shares[members])

    def mirrored(self) -> Ensemble:
        weights = self.weights.copy()
        self.arch.layers(weights)[1][:] *= -1
        return replace(self, weights=weights, threshold=mirrored_threshold(self.threshold))

    @property
    def accepts_gaps(self) -> bool:
        return self.fill is not None

    def with_rounded_fill(self, encoding: Encoding) -> Ensemble:
        """An exact mean can give rows away. Where a gap has an indicator, that makes up for it."""
        if self.fill is None:
            return self
        fill, weights = self.fill.copy(), self.weights.copy()
        for predictor, span in zip(encoding.predictors, encoding.spans, strict=True):
            if not predictor.levels:
                low, high = predictor.gap_codes.span or (0, 0)
                step = round_step((high - low) / 100) if high > low else 0
                rounded = round(fill[span.start] / step) * step if step else 0.0
                fill[span.start] = rounded
                exact, stored = self.fed(np.stack([self.fill, fill], axis=1))[1 + span.start]
                for _, into in input_weights(self.arch, weights) if predictor.gap_input else ():
                    into[..., span.start + 1] += (exact - stored) * into[..., span.start]
        return replace(self, weights=weights, fill=fill)

    def with_others_held(self, inputs: Array, at: Array) -> Ensemble:
        """As a function of these inputs alone; the others, at these values, join the biases."""
        weights, held = self.weights.copy(), self.fed(at[:, None])[1:, 0]
        held[inputs] = 0
        for bias, from_inputs in input_weights(self.arch, weights):
            bias += from_inputs @ held
        return replace(self, weights=weights, fill=None)

    def page_form(self, inputs: Array) -> dict[str, Any] | None:
        stack, arch = self.peers, self.arch
        if np.count_nonzero(stack.weights) > _MOST_WEIGHTS_IN_A_PAGE:
            return None
        hidden_layer, output_layer = arch.layers(stack.weights)
        into_outputs = [*range(1 + arch.hidden), *(1 + arch.hidden + inputs[: arch.direct])]
        return {
            "hiddenLayers": hidden_layer[..., [0, *(1 + inputs)]].tolist(),
            "outputLayers": output_layer[..., into_outputs].tolist(),
            "shares": stack.shares.tolist(),
            "actHid": arch.act_hid,
            "actOut": arch.act_out,
            "fill": None if self.fill is None else self.fill[inputs].tolist(),
            "offset": self.offset,
            "scale": self.scale,
            "floor": self.floor,
            "warp": self.warp and np.stack([self.warp.centre, self.warp.width], 1)[inputs].tolist(),
        }

    def outputs(self, encoding: Encoding, values: Array, each: bool = False) -> Array:
        """(outputs, rows), or with `each` (members, outputs, rows)."""

        def run(weights: Array, table: Array) -> Array:
            return self._of_members(weights, self.fed(table))

        return self._over_rows(run, encoding, values, each, cells_per_row(self.arch))

    def _of_members(self, weights: Array, fed: Array) -> Array:
        return self.in_units(forward(self.arch, weights, fed)[1])

    def in_units(self, outputs: Array) -> Array:
        if (self.offset, self.scale) != (0, 1):
            outputs = self.offset + self.scale * outputs
        return outputs if self.floor is None else np.maximum(outputs, self.floor, out=outputs)

    def mean_and_spread(
        self, encoding: Encoding, values: Array, about: Array | None = None
    ) -> Array:
        """(the prediction and its peers' standard deviation, outputs, rows).

        Given typical inputs to measure from, it works in single precision, twice as fast.
        """
        peers, origin, dtype = self.peers, np.zeros((1 + self.arch.inputs, 1)), "f8"
        weights = peers.weights.copy()
        if about is not None:
            origin[1:], dtype = self.fed(about[:, None])[1:], "f4"
            for bias, from_inputs in input_weights(self.arch, weights):
                bias += from_inputs @ origin[1:, 0]
        weights, used = weights.astype(dtype), np.flatnonzero(peers.shares)
        shares = peers.shares[used].astype(dtype)

        def run(_: Array, table: Array) -> Array:
            each = self._of_members(weights, (self.fed(table) - origin).astype(dtype, copy=False))
            own = each if len(used) == len(each) else each[used]
            return np.array([np.tensordot(shares, own, 1), each.std(axis=0)])

        return peers._over_rows(run, encoding, values, True, cells_per_row(self.arch))

    def derivatives(self, encoding: Encoding, values: Array, each: bool = False) -> Array:
        """(outputs, inputs, rows), or with `each` a first axis of members."""

        def run(weights: Array, table: Array) -> Array:
            fed = self.fed(table)
            slopes = self.scale * input_derivatives(self.arch, weights, fed)
            if self.floor is not None:
                slopes *= (self._of_members(weights, fed) > self.floor)[:, :, None]
            return slopes if self.warp is None else slopes * self.warp.slopes(table)

        return self._over_rows(run, encoding, values, each, self.arch.outputs * self.arch.inputs)

    def filled(self, inputs: Array, which: Any = slice(None)) -> Array:
        """`which` are the inputs that the lines are of, here and in `fed`."""
        return (
            inputs
            if self.fill is None
            else np.where(np.isnan(inputs), self.fill[which, None], inputs)
        )

    def fed(self, inputs: Array, which: Any = slice(None)) -> Array:
        warp = self.warp and Warp(self.warp.centre[which], self.warp.width[which])
        return with_ones(inputs if warp is None else warp(inputs))

    @one_blas_thread()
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
        # Smaller blocks would stay in the cache, but threads would queue for the interpreter lock.
        block = max(64, 8 * CACHE_CELLS // (len(stack.weights) * cells + self.arch.inputs))

        def compute(first: int) -> Array:
            table = self.filled(encoding.expand(values[:, first : first + block]))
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


def input_weights(arch: Architecture, weights: Array) -> list[tuple[Array, Array]]:
    """Views of the biases and input weights of each layer that the inputs feed."""
    hidden_layer, output_layer = arch.layers(weights)
    fed = [(hidden_layer[..., 0], hidden_layer[..., 1:])]
    return [*fed, (output_layer[..., 0], arch.parts(output_layer)[2])] if arch.direct else fed
