"""Where a model's rows lie, in a summary that holds none of them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..data.encoding import Encoding
from ..words import round_step

FAR_OUTSIDE = 1.5
_MOST_ROWS, _MOST_INPUTS, _MOST_CLUSTERS = 3000, 50, 12
# Any statistic of fewer rows would give them away.
_FEWEST_ROWS = 5


@dataclass(frozen=True)
class Territory:
    """Ellipsoids of one shape, around the centres of clusters of rows."""

    inputs: Array  # those that it covers
    origin: Array  # rounded means, which also stand in for gaps
    whitening: Array  # makes each ellipsoid a sphere of radius 1
    centres: Array  # (clusters, whitened inputs)

    def middle(self, encoding: Encoding) -> Array:
        """A typical value of every input."""
        inputs = np.zeros(len(encoding.indicators))
        for predictor, span in zip(encoding.predictors, encoding.spans, strict=True):
            inputs[span.start] = np.mean(predictor.gap_codes.span or 0)
        inputs[self.inputs] = self.origin
        return inputs

    def distances(self, encoding: Encoding, values: Array) -> Array:
        shifted = np.nan_to_num(encoding.expand(values)[self.inputs] - self.origin[:, None])
        return np.sqrt(_squared_distances(self.centres, self.whitening @ shifted).min(axis=0))


def _squared_distances(centres: Array, points: Array) -> Array:
    squares = np.square(points).sum(axis=0) - 2 * centres @ points
    return np.maximum(squares + np.square(centres).sum(axis=1, keepdims=True), 0)


def beyond_ranges(encoding: Encoding, values: Array) -> Array:
    """0 in the middle of every number's range, and 1 at the end of any."""
    furthest = np.zeros(values.shape[1])
    for predictor, line in zip(encoding.predictors, values, strict=True):
        if predictor.gap_codes.span is not None:
            low, high = predictor.gap_codes.span
            np.fmax(
                furthest, np.maximum(line - low, high - line) / (high - low) * 2 - 1, out=furthest
            )
    return furthest


def territory_of(encoding: Encoding, values: Array) -> Territory:
    rng = np.random.default_rng(0)
    lines = encoding.expand(values[:, rng.permutation(values.shape[1])[:_MOST_ROWS]])
    common = np.minimum((lines == 0).sum(axis=1), (lines == 1).sum(axis=1)) >= _FEWEST_ROWS
    varies = np.fmax.reduce(lines, axis=1) > np.fmin.reduce(lines, axis=1)
    usable = np.flatnonzero(varies & ~encoding.of_ids & (common | ~encoding.indicators))
    inputs = np.sort(usable[np.argsort(encoding.indicators[usable], kind="stable")][:_MOST_INPUTS])
    if not len(inputs):
        return Territory(inputs, np.empty(0), np.empty((0, 0)), np.empty((1, 0)))
    lines, (size, rows) = lines[inputs], (len(inputs), lines.shape[1])
    spreads = np.nanstd(lines, axis=1)
    steps = np.array([round_step(spread / 10) for spread in spreads])
    origin = np.round(np.nanmean(lines, axis=1) / steps) * steps
    points = np.nan_to_num(lines - origin[:, None]) / spreads[:, None]
    centres, nearest = _clusters(points, int(np.clip(rows // 40, 1, _MOST_CLUSTERS)))
    within = points - centres[nearest].T
    # With few rows, directions that they happen not to vary in must not seem unknown.
    ridge = 0.002 + 0.3 * size / rows
    variances, axes = np.linalg.eigh(within @ within.T / rows + ridge * np.eye(size))
    whitening = axes.T / np.sqrt(variances)[:, None]
    centres = centres.round(1) @ whitening.T
    distances = np.sqrt(_squared_distances(centres, whitening @ points).min(axis=0))
    # New rows lie further out than those that placed the clusters.
    reach = np.quantile(distances, 0.995, method="higher") * np.sqrt(1.1 + 2 * size / rows)
    return Territory(inputs, origin, whitening / spreads / reach, centres / reach)


def _clusters(points: Array, count: int) -> tuple[Array, Array]:
    """By k-means, from the first rows, which are in random order."""
    centres = points[:, :count].T
    for _ in range(12):
        members = (
            _squared_distances(centres, points).argmin(axis=0) == np.arange(len(centres))[:, None]
        )
        members = members[members.sum(axis=1) >= min(_FEWEST_ROWS, points.shape[1])]
        centres = members @ points.T / members.sum(axis=1, keepdims=True)
    return centres, _squared_distances(centres, points).argmin(axis=0)
