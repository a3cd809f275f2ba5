"""Whether errors look like noise: serial correlation, changing spread, and shape."""

import numpy as np
from scipy import special
lazy from scipy.spatial import KDTree

from ..arrays import Array
from ..data.times import LONGEST_LAG
from .predictions import Predictions


def standardised(pairs: Predictions) -> Array:
    """Residuals over their standard deviation. They are not centred, so a bias still shows."""
    spread = pairs.residuals.std(ddof=1) if len(pairs) > 1 else 0
    return pairs.residuals / (spread or np.abs(pairs.residuals).max() or 1)


def _lagged_products(pairs: Predictions) -> tuple[Array, Array, float]:
    """From lag 1: sums of products over the sum of squares, their pairs, and the moments."""
    places = pairs.steps - pairs.steps.min()
    rows = np.bincount(places)
    # Rows of one moment count as their mean, and a gap adds nothing.
    series = np.bincount(places, pairs.residuals - pairs.residuals.mean()) / np.maximum(rows, 1)
    present = (rows > 0).astype(float)
    lags = range(1, min(int(10 * np.log10(len(pairs))), len(pairs) - 1, LONGEST_LAG) + 1)
    products, counts = (np.array([x[lag:] @ x[:-lag] for lag in lags]) for x in (series, present))
    return products / (series @ series or 1), counts, present.sum()


def autocorrelation(pairs: Predictions) -> Array:
    return _lagged_products(pairs)[0]


def correlation_of_neighbours(pairs: Predictions) -> tuple[Array, Array]:
    """The same, but not shrunk by gaps or short groups; and how many pairs each rests on."""
    correlations, counts, moments = _lagged_products(pairs)
    return np.clip(correlations * moments / np.maximum(counts, 1), -1, 1), counts


def spatial_correlation(residuals: Array, places: Array) -> tuple[float, float]:
    """Moran's I over each site's five nearest neighbours, and its standard error by chance."""
    sites = len(residuals)
    _, nearest = KDTree(places.T).query(places.T, min(6, sites))
    # Among sites at one spot, any may come first.
    others = np.argsort(nearest == np.arange(sites)[:, None], axis=1, kind="stable")[:, :-1]
    nearest, centred = np.take_along_axis(nearest, others, axis=1), residuals - residuals.mean()
    moran = centred @ centred[nearest].mean(axis=1) / (centred @ centred or 1)
    return float(moran), float(np.sqrt(2 / nearest.size))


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
