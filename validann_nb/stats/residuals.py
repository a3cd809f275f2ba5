"""Whether errors look like noise: serial correlation, changing spread, and shape."""

import numpy as np
from scipy import special

from ..arrays import Array
from .predictions import Predictions


def standardised(pairs: Predictions) -> Array:
    """Residuals over their standard deviation. They are not centred, so a bias still shows."""
    spread = pairs.residuals.std(ddof=1) if len(pairs) > 1 else 0
    return pairs.residuals / (spread or np.abs(pairs.residuals).max() or 1)


def autocorrelation(pairs: Predictions) -> Array:
    """From lag 1. A gap in the sequence adds nothing, so only true neighbours are paired."""
    series = np.zeros(np.ptp(pairs.steps) + 1)
    series[pairs.steps - pairs.steps.min()] = pairs.residuals - pairs.residuals.mean()
    lags = range(1, min(int(10 * np.log10(len(pairs))), len(pairs) - 1, 40) + 1)
    return np.array([series[lag:] @ series[:-lag] for lag in lags]) / (series @ series or 1)


def partial_autocorrelation(correlations: Array) -> Array:
    """By the Durbin-Levinson recursion."""
    partial, terms = [], np.empty(0)
    for lag, correlation in enumerate(correlations):
        earlier = correlations[:lag]
        newest = (correlation - terms @ earlier[::-1]) / max(1 - terms @ earlier, 1e-12)
        terms = np.append(terms - newest * terms[::-1], newest)
        partial.append(newest)
    return np.array(partial)


def normal_scores(ranks: Array, rows: int) -> Array:
    """Where the values of these ranks, from 0, would lie in a normal sample."""
    return special.ndtri((ranks + 0.625) / (rows + 0.25))


def spread_by_third(residuals: Array, by: Array) -> tuple[Array, float]:
    """The typical error in each third of `by`, and a p-value for their being equal."""
    thirds = np.searchsorted(np.quantile(by, [1 / 3, 2 / 3]), by)
    groups = [residuals[thirds == third] for third in range(3)]
    sizes = [np.abs(group - np.median(group)) for group in groups if len(group) >= 5]
    if len(sizes) < 2:
        return np.ones(1), 1.0
    # The Brown-Forsythe test: an analysis of variance of distances from each group's median.
    means, counts = np.array([s.mean() for s in sizes]), np.array([len(s) for s in sizes])
    between = counts @ np.square(means - counts @ means / counts.sum()) / (len(sizes) - 1)
    freedom = counts.sum() - len(sizes)
    within = sum(size.var() * len(size) for size in sizes) / freedom
    return means, float(special.fdtrc(len(sizes) - 1, freedom, between / within)) if within else 1.0


def robust_distances(residuals: Array) -> Array:
    """Distances from the median, in standard deviations as the bulk of the errors gives them."""
    distances = np.abs(residuals - np.median(residuals))
    return distances / (1.4826 * np.median(distances) or distances.std() or 1)


def straightness(residuals: Array) -> float:
    """The correlation in the normal Q-Q plot: 1 for perfectly normal errors."""
    scores = normal_scores(np.arange(len(residuals)), len(residuals))
    deviations = np.sort(residuals) - residuals.mean()
    scale = np.linalg.norm(scores) * np.linalg.norm(deviations)
    return float(scores @ deviations / scale) if scale else 1.0


def trend(pairs: Predictions) -> tuple[float, float]:
    """The share of the residuals' variance that a cubic in the predictions explains, and its p."""
    total = pairs.residuals.var() * len(pairs)
    powers = np.tile((pairs.pred - pairs.pred.mean()) / (pairs.pred.std() or 1), (3, 1))
    powers[1] *= powers[0]
    powers[2] *= powers[1]
    powers -= powers.mean(axis=1, keepdims=True)
    products = powers @ pairs.residuals
    share = products @ np.linalg.pinv(powers @ powers.T) @ products / (total or 1)
    return float(share), float(special.betaincc(1.5, (len(pairs) - 4) / 2, min(share, 1)))
