"""Classes, judged by log loss. Two of them take one output, and more take one each."""

import numpy as np

from ..arrays import Array
from ..stats.classes import agreement, confusion_counts
from ..stats.moments import mean
from ..stats.predictions import Predictions
from .family import Family, Targets


class Classes(Family):
    # A trace of decay keeps separable classes from running away.
    loss, possible_range, baseline_decay = "cross_entropy", (0.0, 1.0), 0.05
    error_name, skill_name = "LogLoss", "Kappa"
    error_in_words, regression_in_words = "log loss", "logistic regression"
    constant_in_words = "the class frequencies"
    scores_in_words = (
        "Accuracy is the share of rows classed rightly. Kappa is agreement beyond chance, from 0 "
        "(none) to 1. AUC (area under the ROC curve) is the chance that a row of a class ranks "
        "above one outside it; 0.5 is guessing. LogLoss punishes sure mistakes, and lower is "
        "better."
    )

    @property
    def inverse_link(self) -> str:
        return "sigmoid" if self.response.outputs == 1 else "softmax"

    def targets(self, y: Array, weights: Array, act_out: str, scale: bool) -> Targets:
        """In order of first appearance, so that the spelling of labels cannot matter."""
        if self.response.outputs == 1:
            return Targets(y[None] == y[0], sign=1 if y[0] == self.response.positive else -1)
        seen = np.append(y, np.arange(self.response.outputs)).astype(int)
        classes = np.argsort(np.unique(seen, return_index=True)[1])
        return Targets(y == classes[:, None], classes=classes)

    def constant(self, y: Array, weights: Array) -> Array:
        shares = np.bincount(y.astype(int), weights, len(self.response.levels)) / weights.sum()
        return shares[[self.response.positive]] if self.response.outputs == 1 else shares

    def output_losses(self, outputs: Array, y: Array) -> Array:
        if outputs.shape[-2] == 1:
            chance = np.where(
                y == self.response.positive, outputs[..., 0, :], 1 - outputs[..., 0, :]
            )
        else:  # outputs that do not sum to 1 could otherwise be high for every class
            chance = outputs[..., y.astype(int), np.arange(len(y))] / np.maximum(outputs.sum(-2), 1)
        # The floor keeps one confident mistake from making the mean infinite.
        return -np.log(np.maximum(chance, 1e-15))

    def losses(self, pairs: Predictions) -> Array:
        if pairs.prob is None:
            return (pairs.obs != pairs.pred).astype(float)
        return self.output_losses(pairs.prob, pairs.obs)

    def scores(self, pairs: Predictions) -> dict[str, float]:
        """AUC is the mean over the classes that occur."""
        accuracy, kappa = agreement(confusion_counts(pairs))
        areas = pairs.aucs[~np.isnan(pairs.aucs)]
        return {
            "Accuracy": float(accuracy),
            "Kappa": float(kappa),
            "AUC": areas.mean() if len(areas) else np.nan,
            "LogLoss": np.nan if pairs.prob is None else mean(self.losses(pairs), pairs.weights),
        }
