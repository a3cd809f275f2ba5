"""The penalised loss and its gradient, for all the members of some batches at once."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

import numpy as np

from ..arrays import Array
from .activations import ACTIVATIONS
from .batch import Batch, Plan
from .losses import LOSSES
from .network import Architecture, combine_hidden, forward, project

# Hidden values handled at once: about what the second-level cache holds.
CACHE_CELLS = 200_000
# Long tables are worked through in blocks of rows, and several members share each block's read.
LONGEST_BLOCK = 4096
# A weight's size is rounded off within this of 0, so that it has a slope there.
_ROUNDED_CORNER = 0.02
# The hidden values that take as long as the calls for one more table.
_CELLS_WORTH_A_TABLE = 10_000


def cells_per_row(arch: Architecture) -> int:
    return arch.hidden + arch.outputs


def _padded(values: Array, rows: int) -> Array:
    """Shorter tables are filled out with rows of zeros, which get no weight."""
    if values.shape[-1] == rows:
        return values
    padded = np.zeros((*values.shape[:-1], rows), values.dtype)
    padded[..., : values.shape[-1]] = values
    return padded


def _without_idle_rows(batch: Batch, arch: Architecture) -> list[Batch]:
    """Each run of members with only the rows that it learns from, as an inner fold has fewer."""
    if batch.watch_weights is not None or batch.custom_loss is not None:
        return [batch]
    firsts = np.flatnonzero(np.diff(batch.weighting, prepend=-1))
    used = batch.row_weights[batch.weighting[firsts]] != 0
    idle = used.shape[1] - used.sum(axis=1).max()
    if idle * len(batch) * cells_per_row(arch) < _CELLS_WORTH_A_TABLE * len(firsts):
        return [batch]
    runs = map(slice, firsts, [*firsts[1:], None], strict=True)
    return [
        batch.take(run).of_rows(np.flatnonzero(rows)) for run, rows in zip(runs, used, strict=True)
    ]


class Objective:
    """Call it with (members, weights) for the values, the gradients and the watched losses."""

    def __init__(self, plan: Plan, batches: Sequence[Batch]) -> None:
        self.arch, self.loss = plan.arch, LOSSES[plan.loss]
        self.ordered, self.sparse = plan.ordered, plan.sparse
        batches = [part for batch in batches for part in _without_idle_rows(batch, plan.arch)]
        self.dtype = batches[0].table.dtype
        self.rows = max(batch.table.shape[1] for batch in batches)
        self.owner = np.repeat(np.arange(len(batches)), [len(batch) for batch in batches])
        self.decay = np.concatenate([batch.decay for batch in batches]).astype(self.dtype)
        self.tables = [_padded(batch.table, self.rows) for batch in batches]
        self.targets = np.stack([_padded(batch.target, self.rows) for batch in batches])
        self.row_weights = self._per_member([b.row_weights[b.weighting] for b in batches])
        watched = [b.watch_weights[b.weighting] for b in batches if b.watch_weights is not None]
        self.watch_weights = self._per_member(watched) if watched else None
        own = [batch.table[batch.lines] for batch in batches if batch.lines is not None]
        self.own_tables = self._per_member(own) if own else None
        in_cache = CACHE_CELLS // (len(self.owner) * cells_per_row(self.arch))
        self.block = ceil(self.rows / ceil(self.rows / max(LONGEST_BLOCK, in_cache)))
        self.scratch = np.empty(len(self.owner) * self.arch.hidden * self.block, self.dtype)
        self._arrange()

    def _per_member(self, parts: list[Array]) -> Array:
        return np.concatenate([_padded(part, self.rows) for part in parts], dtype=self.dtype)

    def _arrange(self) -> None:
        self.target = self.targets if len(self.targets) == 1 else self.targets[self.owner]
        if self.own_tables is not None:
            self.groups = [(slice(None), self.own_tables)]
            return
        bounds = pairwise(np.searchsorted(self.owner, np.arange(len(self.tables) + 1)).tolist())
        self.groups = [
            (slice(first, last), table)
            for (first, last), table in zip(bounds, self.tables, strict=True)
            if last > first
        ]

    def keep(self, members: Array) -> None:
        self.owner, self.decay = self.owner[members], self.decay[members]
        self.row_weights = self.row_weights[members]
        if self.watch_weights is not None:
            self.watch_weights = self.watch_weights[members]
        if self.own_tables is not None:
            self.own_tables = self.own_tables[members]
        self._arrange()

    def __call__(self, weights: Array) -> tuple[Array, Array, Array]:
        value, gradient = self._penalty(weights)
        watched = np.zeros(len(weights))
        for first in range(0, self.rows, self.block):
            rows = slice(first, min(first + self.block, self.rows))
            loss = self._backpropagate(weights, gradient, rows)
            value += np.vecdot(loss, self.row_weights[:, rows])
            if self.watch_weights is not None:
                watched += np.vecdot(loss, self.watch_weights[:, rows])
        if self.ordered:  # steps are made of gradients, so tied weights stay tied
            self.arch.tie_outputs(gradient)
        return value, gradient, watched

    def _penalty(self, weights: Array) -> tuple[Array, Array]:
        """The squared weights; if sparse, a unit's incoming sizes are summed and then squared."""
        value, gradient = np.vecdot(weights, weights), 2 * weights
        if self.sparse:
            incoming = self.arch.layers(weights)[0][..., 1:]
            sizes = np.square(incoming)
            value -= np.einsum("mhi->m", sizes)
            sizes += _ROUNDED_CORNER**2
            totals = np.einsum("mhi->mh", np.sqrt(sizes, out=sizes))
            totals -= self.arch.inputs * _ROUNDED_CORNER
            value += 0.5 * np.vecdot(totals, totals)
            slopes = np.divide(incoming, sizes, out=sizes)
            np.multiply(slopes, totals[..., None], out=self.arch.layers(gradient)[0][..., 1:])
        gradient *= self.decay[:, None]
        return (value * self.decay).astype(float), gradient

    def _backpropagate(self, weights: Array, gradient: Array, rows: slice) -> Array:
        """Add these rows' share to the gradient, and return their losses."""
        arch, activation = self.arch, ACTIVATIONS[self.arch.act_hid]
        hidden_layer, output_layer = arch.layers(weights)
        _, from_hidden, direct = arch.parts(output_layer)
        hidden_gradient, output_gradient = arch.layers(gradient)
        bias_gradient, from_hidden_gradient, direct_gradient = arch.parts(output_gradient)
        groups = [(members, table[..., rows]) for members, table in self.groups]

        shape = (len(weights), arch.hidden, rows.stop - rows.start)
        hidden = self.scratch[: shape[0] * shape[1] * shape[2]].reshape(shape)
        for members, table in groups:
            project(hidden_layer[members], table, out=hidden[members])
        sums = combine_hidden(arch, output_layer, activation.apply(hidden))
        if arch.direct:
            for members, table in groups:
                sums[members] += project(direct[members], table[..., 1:, :])

        loss, delta = self.loss(sums, self.target[..., rows], arch.act_out)
        row_weights = self.row_weights[:, None, rows]
        bias_gradient[..., 0] += np.vecdot(delta, row_weights)
        delta *= row_weights
        # A rectified unit is its slope times its sum, so `pulled` gives this for nothing.
        is_homogeneous = arch.act_hid == "relu" and arch.outputs == 1
        if not is_homogeneous:
            from_hidden_gradient += delta @ hidden.mT
        slope = activation.slope(hidden)
        # With one output, its weights can multiply the small result instead of every row.
        slope *= delta if arch.outputs == 1 else from_hidden.mT @ delta
        pulled = np.empty(hidden_layer.shape, self.dtype)
        for members, table in groups:
            project(slope[members], table.mT, out=pulled[members])
            if arch.direct:
                direct_gradient[members] += project(delta[members], table[..., 1:, :].mT)
        if is_homogeneous:
            from_hidden_gradient[:, 0] += np.vecdot(pulled, hidden_layer)
        if arch.outputs == 1:
            pulled *= from_hidden.mT
        hidden_gradient += pulled
        return loss


class CustomObjective(Objective):
    """A user's loss gives no slope, so the gradient is by forward differences."""

    def __init__(self, plan: Plan, batches: Sequence[Batch]) -> None:
        super().__init__(plan, batches)
        self.batches = batches

    def __call__(self, weights: Array) -> tuple[Array, Array, Array]:
        count = self.arch.n_weights
        nudges = 1e-7 * np.maximum(1, np.abs(weights))
        losses = np.array(
            [
                self._losses(self.batches[int(owner)], np.vstack([point, point + np.diag(nudge)]))
                for owner, point, nudge in zip(self.owner, weights, nudges, strict=True)
            ]
        )
        gradient = (losses[:, 1:] - losses[:, :1]) / nudges
        penalised = weights[:, :count]
        gradient[:, :count] += 2 * self.decay[:, None] * penalised
        value = losses[:, 0] + self.decay * np.vecdot(penalised, penalised)
        return value, gradient, np.zeros(len(weights))

    def _losses(self, batch: Batch, points: Array) -> list[float]:
        assert batch.custom_loss is not None
        count = self.arch.n_weights
        at_once = max(1, CACHE_CELLS // (self.rows * cells_per_row(self.arch)))
        losses = []
        for first in range(0, len(points), at_once):
            some = points[first : first + at_once]
            outputs = forward(self.arch, some[:, :count], batch.table)[1][:, 0]
            losses += list(map(batch.custom_loss, outputs, some[:, count:], strict=True))
        return losses
