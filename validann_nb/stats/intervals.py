"""Prediction intervals from held-out errors (cross-conformal)."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import special

from ..arrays import Array
from ..checks import real_number
from ..words import count
from .moments import mean
from .predictions import Predictions

USUAL_LEVEL = 0.9
# The levels whose quantiles are kept. Any other gets those of the next higher one.
LEVELS = np.array([*range(50, 500, 50), *range(500, 1000, 5), 999]) / 1000
# Members whose spread is less than this share of the errors' size do not disagree.
SLIGHT = 0.1
_ROWS_PER_BIN, _PRIOR_ROWS, _ROWS_FOR_SKEW, _WINDOW, _FAR = 50, 8, 100, 250, 100
_HEEDS = (0.1, 0.25, 0.45, 0.7)


def highest_level(rows: int) -> float:
    """A new row is one more draw beside the held-out ones, and may be the worst of them all."""
    return rows / (rows + 1)


def check_level(level: float, rows: int) -> float:
    if real_number("level", level, 0.01, 0.9999) > highest_level(rows) + 1e-9:
        raise ValueError(
            f"{count(rows, 'held-out row')} cannot support level={level:g}. "
            f"Use a level of {np.floor(100 * highest_level(rows)) / 100:g} or less."
        )
    return level


@dataclass(frozen=True)
class Widths:
    """How far intervals reach. An error is a size that follows the prediction, times a stretch
    that follows the members' spread, times a quantile that has the errors' skew.
    """

    knots: Array  # predictions, between which all that follows is interpolated
    sizes: Array
    spreads: Array  # the members' usual one
    heed: float  # the share of the variance that follows their spread
    quantiles: Array  # (LEVELS, lower and upper, knots)
    surface: float = 0.0  # the fitted surface's standard error, over the size
    floor: float | None = None

    def unit(self, predictions: Array, spreads: Array, heed: float | None = None) -> Array:
        heed = self.heed if heed is None else heed
        size, usual = (np.interp(predictions, self.knots, x) for x in (self.sizes, self.spreads))
        ratio = (spreads + SLIGHT * size) / (usual + SLIGHT * size)
        return size * np.sqrt(1 - heed + heed * np.square(ratio))

    def at(self, level: float) -> Array:
        return self.quantiles[min(int(LEVELS.searchsorted(level - 1e-9)), len(LEVELS) - 1)]

    def bounds(
        self, predictions: Array, spreads: Array, novelty: Array, level: float, of: str = "row"
    ) -> Array:
        """(lower and upper, rows)."""
        ends = np.array([np.interp(predictions, self.knots, side) for side in self.at(level)])
        ends *= self.unit(predictions, spreads)
        if of == "mean":
            error = self.surface * self.unit(predictions, spreads, max(self.heed, 0.6))
            reach = np.minimum(special.ndtri(0.5 + level / 2) * error, 0.45 * (ends[1] - ends[0]))
            ends = np.array([-reach, reach])
        ends = predictions + ends * np.maximum(novelty, 1)
        if self.floor is None:
            return ends
        # Where a prediction is itself impossible, the interval starts from the floor.
        return np.maximum(ends + np.maximum(self.floor - predictions, 0), self.floor)


def calibrate(errors: Predictions, spreads: Array) -> Widths:
    """`errors` may hold each row once for every replicate."""
    order = np.argsort(errors.pred, kind="stable")
    pred, residuals, weights = errors.pred[order], errors.residuals[order], errors.weights[order]
    spreads, rows = spreads[order], len(np.unique(errors.positions))
    edges = _edges(rows) * len(pred) // rows
    totals = np.add.reduceat(weights, edges[:-1])

    def by_bin(values: Array) -> Array:
        return np.add.reduceat(values * weights, edges[:-1]) / totals

    knots, sizes = by_bin(pred), by_bin(np.abs(residuals))
    sizes = np.maximum(sizes, 1e-9 * sizes.max() or 1e-100)
    # A bin of few rows is drawn towards the others.
    trust = 1 / (1 + _PRIOR_ROWS * len(pred) / rows / np.diff(edges))
    sizes = np.exp(trust * np.log(sizes) + (1 - trust) * np.log(sizes).mean())
    widths = Widths(knots, sizes, np.sqrt(by_bin(np.square(spreads))), 0, np.empty(0))

    def misfit(heed: float) -> float:
        unit = widths.unit(pred, spreads, heed)
        return np.log(mean(np.abs(residuals) / unit, weights) or 1) + mean(np.log(unit), weights)

    widths = replace(widths, heed=min(_HEEDS, key=misfit))
    standardised = residuals / widths.unit(pred, spreads)
    overall, quantiles = _quantiles(standardised, weights, rows), []
    for first, last in pairwise(edges):
        width = min(max(last - first, _WINDOW * len(pred) // rows), len(pred))
        start = int(np.clip((first + last - width) // 2, 0, len(pred) - width))
        near, count = slice(start, start + width), width * rows // len(pred)
        local = _quantiles(standardised[near], weights[near], count)
        quantiles.append(np.where(((1 - LEVELS) * count >= 8)[:, None], local, overall))
    ordered = np.maximum.accumulate(np.abs(quantiles), axis=1) * [-1, 1]
    return _extended(replace(widths, quantiles=ordered.transpose(1, 2, 0)))


def _edges(rows: int) -> Array:
    """Bins of equal count, of which the last is halved again and again, as a long tail needs."""
    edges = (
        np.linspace(0, rows, 1 + int(np.clip(rows // _ROWS_PER_BIN, 1, 10))).astype(int).tolist()
    )
    while rows - edges[-2] >= 2 * _ROWS_PER_BIN and len(edges) < 18:
        edges.insert(-1, (rows + edges[-2]) // 2)
    return np.array(edges)


def _quantiles(errors: Array, weights: Array, rows: int) -> Array:
    """(LEVELS, lower and upper). Few rows cannot show a skew, so they give a symmetric interval."""
    shares = np.minimum(LEVELS / highest_level(rows), 1)
    if rows < _ROWS_FOR_SKEW:
        return np.outer(
            np.quantile(np.abs(errors), shares, weights=weights, method="inverted_cdf"), [-1, 1]
        )
    tails = np.minimum((1 + LEVELS) / 2 / highest_level(rows), 1)
    lower, upper = (
        np.quantile(s * errors, tails, weights=weights, method="inverted_cdf") for s in (-1, 1)
    )
    return np.transpose([-np.maximum(lower, 0), np.maximum(upper, 0)])


def _extended(widths: Widths) -> Widths:
    """With a far knot, so that errors that grow with the prediction go on growing beyond it."""
    knots, sizes, middle = widths.knots, widths.sizes, len(widths.knots) // 2 - 1
    if len(knots) < 2 or knots[-1] <= knots[middle]:
        return widths
    growth = 1 + _FAR * max(0, 1 - sizes[middle] / sizes[-1])
    return replace(
        widths,
        knots=np.append(knots, knots[-1] + _FAR * (knots[-1] - knots[middle])),
        sizes=np.append(sizes, sizes[-1] * growth),
        spreads=np.append(widths.spreads, widths.spreads[-1] * growth),
        quantiles=np.concatenate([widths.quantiles, widths.quantiles[..., -1:]], axis=-1),
    )
