"""ESM's weights, thresholds and performance tables, from its members' out-of-fold predictions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Array
from ...stats.moments import ratio
from ...stats.ranking import auc
from ...stats.thresholds import (
    STATISTICS,
    boyce,
    choose_thresholds,
    threshold_statistics,
    threshold_table,
)


def member_shares(aucs: Array) -> Array:
    """Somers' D, scaled to sum to 1. A failed member (NaN) or one with no skill gets none."""
    skill = np.where(aucs > 0.5 + 1e-9, 2 * (aucs - 0.5), 0)
    return skill / (skill.sum() or 1)


def scoring_sets(folds: Array, replicates: Array, present: Array) -> list[Array]:
    """The predictions that are scored together: a fold's, or if any fold lacks a class, as with
    leave-one-out, a replicate's.
    """
    for numbers in (folds, replicates, np.zeros_like(folds)):
        sets = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
        if all(0 < present[rows].sum() < len(rows) for rows in sets):
            return sets
    raise ValueError("The held-out rows must include both presences and absences. Use other folds.")


@dataclass(frozen=True)
class OutOfFold:
    outputs: Array  # (members, predictions)
    present: Array
    weights: Array
    sets: list[Array]

    def member_aucs(self) -> Array:
        areas = [auc(self.outputs[:, s], self.present[s], self.weights[s]) for s in self.sets]
        return np.mean(areas, axis=0)

    def _suitability(self, shares: Array) -> Array:
        return shares[shares > 0] @ self.outputs[shares > 0]

    def thresholds(self, shares: Array, sens: float) -> Array:
        return choose_thresholds(self._suitability(shares), self.present, self.weights, sens)

    def statistics(self, scores: Array, thresholds: Array) -> Array:
        """(sets, thresholds, statistics), given each prediction's own thresholds."""
        statistics = np.array(
            [
                threshold_statistics(scores[s], self.present[s], self.weights[s], thresholds[:, s])
                for s in self.sets
            ]
        )
        # A fold's few presences cannot fill a hundred windows, so the index is of all together.
        sides = ((scores[side], self.weights[side]) for side in (self.present, ~self.present))
        column = list(STATISTICS).index("BOYCE")
        statistics[..., column] = np.nan
        statistics[0, :, column] = boyce(*sides)[0]
        return statistics

    def published_statistics(self, shares: Array, sens: float) -> Array:
        """flexsdm's way: each set is scored at the thresholds that suit it best."""
        scores = self._suitability(shares)
        best = [
            choose_thresholds(scores[s], self.present[s], self.weights[s], sens) for s in self.sets
        ]
        thresholds = np.empty((len(best[0]), len(scores)))
        for rows, chosen in zip(self.sets, best, strict=True):
            thresholds[:, rows] = chosen[:, None]
        return self.statistics(scores, thresholds)


def performance_table(
    statistics: Array, thresholds: Array, present: Array, names: list[str]
) -> pd.DataFrame:
    """Means and standard deviations over the sets in which each statistic is defined."""
    defined = (~np.isnan(statistics)).sum(axis=0)
    means = ratio(np.nansum(statistics, axis=0), defined)
    squares = np.nansum(np.square(statistics - means), axis=0)
    spreads = np.sqrt(ratio(squares, np.maximum(defined - 1, 0)))
    columns = {
        f"{name}_{kind}": values[:, number]
        for number, name in enumerate(STATISTICS)
        for kind, values in (("mean", means), ("sd", spreads))
    }
    return threshold_table(thresholds, present, columns, names)
