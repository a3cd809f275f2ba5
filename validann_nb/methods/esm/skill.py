"""ESM's weights and thresholds, from its members' out-of-fold predictions."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...fitting.thresholds import statistics_by_set
from ...stats.ranking import auc
from ...stats.thresholds import (
    choose_thresholds,
)


def member_shares(aucs: Array) -> Array:
    """Somers' D, scaled to sum to 1. A failed member (NaN) or one with no skill gets none."""
    skill = np.where(aucs > 0.5 + 1e-9, 2 * (aucs - 0.5), 0)
    return skill / (skill.sum() or 1)


@dataclass(frozen=True)
class OutOfFold:
    outputs: Array  # (members, predictions)
    present: Array
    weights: Array
    sets: list[Array]

    def member_aucs(self) -> Array:
        if not self.sets:
            return np.full(len(self.outputs), np.nan)
        areas = [auc(self.outputs[:, s], self.present[s], self.weights[s]) for s in self.sets]
        return np.mean(areas, axis=0)

    def _suitability(self, shares: Array) -> Array:
        return shares[shares > 0] @ self.outputs[shares > 0]

    def thresholds(self, shares: Array, sens: float) -> Array:
        return choose_thresholds(self._suitability(shares), self.present, self.weights, sens)

    def published_statistics(self, shares: Array, sens: float) -> Array:
        """flexsdm's way: each set is scored at the thresholds that suit it best."""
        scores = self._suitability(shares)
        best = [
            choose_thresholds(scores[s], self.present[s], self.weights[s], sens) for s in self.sets
        ]
        thresholds = np.empty((len(best[0]), len(scores)))
        for rows, chosen in zip(self.sets, best, strict=True):
            thresholds[:, rows] = chosen[:, None]
        return statistics_by_set(scores, self.present, self.weights, thresholds, self.sets)
