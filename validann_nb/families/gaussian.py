"""A number, judged by squared error."""

import numpy as np

from ..arrays import Array
from ..stats.metrics import error_scores
from ..stats.moments import centred, mean, standard_deviation
from ..stats.predictions import Predictions
from .family import Family, Margin, Targets

OUTPUT_RANGES = {"sigmoid": (0.0, 1.0), "tanh": (-1.0, 1.0), "exp": (0.0, np.inf)}


class Gaussian(Family):
    loss, possible_range, baseline_decay = "squared_error", None, 1e-6
    error_name, skill_name = "RMSE", "CE"
    no_skill = 0.0
    error_in_words, regression_in_words, constant_in_words = "RMSE", "linear regression", "the mean"
    scores_in_words = (
        "RMSE (root mean squared error) and MAE (mean absolute error) are in the response's units, "
        "and lower is better. ME is the mean of observed minus predicted. CE (coefficient of "
        "efficiency) is the share of variance explained: 1 is perfect, and 0 is no better than the "
        "mean."
    )

    @property
    def inverse_link(self) -> str:
        return "linear"

    def targets(self, y: Array, weights: Array, act_out: str, scale: bool) -> Targets:
        offset, unit = _scaling(y, weights, act_out) if scale else (0.0, 1.0)
        return Targets((y[None] - offset) / unit, offset, unit)

    def constant(self, y: Array, weights: Array) -> Array:
        return np.array([mean(y, weights)])

    def persistence(self, past: Array, known_past: Array, y: Array, weights: Array) -> Array:
        return past[None]

    def skill_interval(self, pairs: Predictions, margin_of: Margin) -> tuple[float, float]:
        """On the logarithm of the share of variance that is left."""
        losses, squares = self.losses(pairs), np.square(centred(pairs.obs, pairs.weights))
        loss, variance = mean(losses, pairs.weights), mean(squares, pairs.weights)
        if not variance:
            return np.nan, np.nan
        reach = np.exp(margin_of(losses / loss - squares / variance)) if loss else 1
        return 1 - loss / variance * reach, 1 - loss / variance / reach

    def output_losses(self, outputs: Array, y: Array) -> Array:
        return np.square(outputs[..., 0, :] - y)

    def losses(self, pairs: Predictions) -> Array:
        return np.square(pairs.residuals)

    def scores(self, pairs: Predictions) -> dict[str, float]:
        return error_scores(pairs)

    def mean_loss(self, error: float) -> float:
        return np.square(error)

    def error(self, mean_loss: Array) -> Array:
        return np.sqrt(mean_loss)

    def error_per_loss(self, first: float, second: float) -> float:
        return 1 / (first**0.5 + second**0.5 or 1)  # as a² - b² = (a - b)(a + b)


def _scaling(y: Array, weights: Array, act_out: str) -> tuple[float, float]:
    if act_out == "linear":
        return mean(y, weights), standard_deviation(y, weights) or 1.0
    lowest, width = y.min(), np.ptp(y) or 1.0
    if act_out == "exp":
        offset = 0.0 if lowest >= 0 else lowest - 0.1 * width
        return offset, mean(y - offset, weights) or 1.0
    # The response fills the middle 80% of the unit's range, so both ends can be reached.
    low, high = OUTPUT_RANGES[act_out]
    unit = width / (0.8 * (high - low))
    return lowest - unit * (low + 0.1 * (high - low)), unit
