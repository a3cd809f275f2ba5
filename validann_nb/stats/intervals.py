"""Prediction intervals from held-out errors (cross-conformal)."""

import numpy as np

from ..checks import real_number
from ..words import count
from .predictions import Predictions


def highest_level(rows: int) -> float:
    """A new row is one more draw beside the held-out ones, and may be the worst of them all."""
    return rows / (rows + 1)


def conformal_margin(errors: Predictions, rows: int, level: float) -> float:
    """`rows` counts distinct held-out rows; `errors` may hold each once for every replicate."""
    needed = real_number("level", level, 0.01, 0.9999) / highest_level(rows)
    if needed > 1 + 1e-9:
        raise ValueError(
            f"{count(rows, 'held-out row')} cannot support level={level:g}. "
            f"Use a level of {np.floor(100 * highest_level(rows)) / 100:g} or less."
        )
    sizes = np.abs(errors.residuals)
    return float(np.quantile(sizes, min(needed, 1), weights=errors.weights, method="inverted_cdf"))
