"""Trying candidates on folds within one sample, whose own held-out rows play no part."""

import numpy as np

from ..arrays import Array
from ..engine.batch import Batch
from ..engine.network import Architecture, forward
from ..fitting.problem import Draw
from ..fitting.scaled_rows import ScaledRows

MOST_INNER_FOLDS = 5
_MOST_ROWS = 12_000


class InnerSearch:
    def __init__(self, sample: ScaledRows, arch: Architecture, rang: float | None = None) -> None:
        held = sample.inner_folds(MOST_INNER_FOLDS if len(sample) <= 300 else 3)
        if not len(held):
            held = np.zeros((1, len(sample)), bool)
        # On a long table one holdout from a sample settles it, as the best decay hardly moves.
        held = held[-1:] if len(sample) > 3000 else held
        rng = sample.rng(Draw.INNER_STARTS)
        self.rows = np.sort(rng.permutation(len(sample))[:_MOST_ROWS])
        self.held, self.weights = held[:, self.rows], sample.weights[self.rows]
        self.covers_all_rows = bool(held.any(axis=0).all())
        # Within a fold all candidates share a start, so that they do not differ by luck.
        self.starts = arch.random_weights(rng, len(held), rang)

    def __len__(self) -> int:
        return len(self.held)

    def batch(self, sample: ScaledRows, decays: Array, starts: Array | None = None) -> Batch:
        """Each decay on each fold, fold after fold."""
        return Batch(
            sample.table.take(self.rows, axis=1),
            sample.target.take(self.rows, axis=1),
            np.repeat(self.starts, len(decays), axis=0) if starts is None else starts,
            np.tile(decays * sample.usual_weight, len(self)),
            self.weights * ~self.held,
            np.repeat(np.arange(len(self)), len(decays)),
            origin=sample,
        )

    def unseen(self, arch: Architecture, weights: Array, table: Array) -> Array:
        """(candidates, outputs, rows), each row from the fold that held it out, and else 0."""
        outputs = np.zeros((len(weights) // len(self), arch.outputs, table.shape[1]))
        for held, some in zip(self.held, np.split(weights, len(self)), strict=True):
            with np.errstate(all="ignore"):
                outputs[..., held] = forward(arch, some.astype(table.dtype), table[:, held])[1]
        return outputs
