"""Drawing in the long tails of skewed inputs."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..stats.moments import centred, mean

_LEAST_SKEWNESS, _FEWEST_VALUES = 0.8, 8


@dataclass(frozen=True)
class Warp:
    """Each input becomes asinh((x - centre) / width), or stays as it is if its width is 0."""

    centre: Array
    width: Array

    def __call__(self, inputs: Array) -> Array:
        """Of (inputs, rows)."""
        bent, warped = np.flatnonzero(self.width), inputs.copy()
        warped[bent] = np.arcsinh((inputs[bent] - self.centre[bent, None]) / self.width[bent, None])
        return warped

    def slopes(self, inputs: Array) -> Array:
        bent, slopes = np.flatnonzero(self.width), np.ones_like(inputs)
        slopes[bent] = 1 / np.hypot(inputs[bent] - self.centre[bent, None], self.width[bent, None])
        return slopes


def warp_of(values: Array, weights: Array) -> tuple[float, float]:
    """A centre near the crowded end, and a width from which the rest is nearly logarithmic."""
    if len(np.unique(values[:2000])) < _FEWEST_VALUES:
        return 0.0, 0.0
    deviations = centred(values, weights)
    deviations /= np.sqrt(mean(np.square(deviations), weights))
    skewness = mean(np.square(deviations) * deviations, weights)
    if abs(skewness) < _LEAST_SKEWNESS:
        return 0.0, 0.0
    rising = np.sign(skewness) * deviations
    tenth, half = np.quantile(rising, [0.1, 0.5], weights=weights, method="inverted_cdf")
    centre = mean(values, weights * (rising <= tenth))
    distances = np.abs(values - centre)
    return centre, max(mean(distances, weights * (rising <= half)), 0.15 * mean(distances, weights))
