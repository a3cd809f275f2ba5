"""Prediction intervals from held-out errors (cross-conformal)."""

import numpy as np

from ..arrays import Array
from ..checks import real_number
from ..words import count
from .predictions import Predictions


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


def conformal_margins(errors: Predictions, rows: int, levels: Array) -> Array:
    """`rows` counts distinct held-out rows; `errors` may hold each once for every replicate."""
    shares, sizes = np.minimum(levels / highest_level(rows), 1), np.abs(errors.residuals)
    return np.quantile(sizes, shares, weights=errors.weights, method="inverted_cdf")
