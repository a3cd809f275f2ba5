"""How well scores put the positive rows above the others."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .moments import ratio


def auc(scores: Array, positive: Array, weights: Array) -> Array:
    """The area under the ROC curve of each line of `scores`; ties count half."""
    order = np.argsort(scores, axis=-1)
    ordered = np.take_along_axis(scores, order, axis=-1)
    hits, misses = weights * positive, weights * ~positive
    through = np.cumsum(misses[order], axis=-1)
    rises = ordered[..., 1:] != ordered[..., :-1]
    below, up_to = np.zeros_like(through), through.copy()
    below[..., 1:] = np.where(rises, through[..., :-1], 0)
    up_to[..., :-1] = np.where(rises, through[..., :-1], np.inf)
    beaten = np.maximum.accumulate(below, axis=-1)
    beaten += np.minimum.accumulate(up_to[..., ::-1], axis=-1)[..., ::-1]
    return ratio(np.vecdot(beaten, hits[order]) / 2, hits.sum() * misses.sum())


def auc_noise(codes: Array) -> float:
    """The AUC, above one half, that one ranking in twenty of these classes reaches by luck."""
    sizes = np.bincount(codes.astype(int))
    return float(1.645 * np.sqrt((len(codes) + 1) / (12 * sizes[sizes > 0].min() * sizes.max())))


class Cuts(NamedTuple):
    """At each distinct score, from the highest down: what scores at least that much."""

    thresholds: Array
    true_positives: Array
    false_positives: Array

    def at(self, thresholds: Array) -> Cuts:
        passed = np.searchsorted(-self.thresholds, -thresholds, side="right")
        counts = (np.append(0, line)[passed] for line in self[1:])
        return Cuts(thresholds, *counts)


def cuts(scores: Array, positive: Array, weights: Array) -> Cuts:
    values, codes = np.unique(-scores, return_inverse=True)
    hits, misses = (np.bincount(codes, weights * side).cumsum() for side in (positive, ~positive))
    return Cuts(-values, hits, misses)


def placements(scores: Array, positive: Array, weights: Array) -> Array:
    """For each row, the share of the other side that it is rightly ranked against (DeLong)."""
    codes = np.unique(scores, return_inverse=True)[1]
    hits, misses = (np.bincount(codes, weights * side) for side in (positive, ~positive))
    below = (misses.cumsum() - misses / 2) / misses.sum()
    above = 1 - (hits.cumsum() - hits / 2) / hits.sum()
    return np.where(positive, below[codes], above[codes])
