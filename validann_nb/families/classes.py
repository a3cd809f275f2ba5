"""Classes, judged by log loss. Two of them take one output, and more take one each."""

import numpy as np
from scipy import special

from ..arrays import Array
from ..stats.classes import agreement, confusion_counts
from ..stats.moments import mean
from ..stats.predictions import Predictions
from ..stats.ranking import placements
from .family import Family, Margin, Targets


class Classes(Family):
    # A trace of decay keeps separable classes from running away.
    loss, possible_range, baseline_decay = "cross_entropy", (0.0, 1.0), 0.05
    error_name, skill_name = "LogLoss", "AUC"
    no_skill = 0.5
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

    @property
    def is_ordered(self) -> bool:
        return self.response.kind == "ordinal" and self.response.outputs > 2

    @property
    def explained_scores(self) -> str:
        if not self.response.has_background:
            return self.scores_in_words
        return (
            "This AUC is the chance that a presence ranks above a background site. 0.5 is "
            "guessing, and even a perfect model stays below 1."
        )

    def targets(self, y: Array, weights: Array, act_out: str, scale: bool) -> Targets:
        """Unless ordered, by first appearance, so that the spelling of labels cannot matter."""
        if self.response.outputs == 1:
            return Targets(y[None] == y[0], sign=1 if y[0] == self.response.positive else -1)
        y_first = y[:0] if self.is_ordered else y
        seen = np.append(y_first, np.arange(self.response.outputs)).astype(int)
        classes = np.argsort(np.unique(seen, return_index=True)[1])
        return Targets(y == classes[:, None], classes=classes)

    def constant(self, y: Array, weights: Array) -> Array:
        shares = np.bincount(y.astype(int), weights, len(self.response.levels)) / weights.sum()
        return shares[[self.response.positive]] if self.response.outputs == 1 else shares

    def persistence(self, past: Array, known_past: Array, y: Array, weights: Array) -> Array:
        """How often each class followed this one, drawn a little towards the constant."""
        outputs, overall = (
            np.full((self.response.outputs, len(past)), np.nan),
            self.constant(y, weights),
        )
        for value in np.unique(known_past[~np.isnan(known_past)]):
            after = known_past == value
            shares = after.sum() * self.constant(y[after], weights[after]) + overall
            outputs[:, past == value] = shares[:, None] / (after.sum() + 1)
        return outputs

    def skill_interval(self, pairs: Predictions, margin_of: Margin) -> tuple[float, float]:
        """On the log odds of the AUC."""
        scored = np.flatnonzero(~np.isnan(pairs.aucs))
        if not len(scored):
            return np.nan, np.nan
        area, influence = pairs.aucs[scored].mean(), np.zeros(len(pairs))
        for code in scored:
            own = pairs.obs == code
            share = mean(own, pairs.weights)
            places = placements(pairs.ranking[code], own, pairs.weights) - pairs.aucs[code]
            influence += places / np.where(own, share, 1 - share) / len(scored)
        if not 1e-9 < area < 1 - 1e-9:  # no row varies, but few rows can rank perfectly by luck
            fewest = min(np.count_nonzero(pairs.obs == code) for code in scored)
            luck = (1 - 0.05 ** (1 / fewest)) / 2
            return max(0, area - luck), min(1, area + luck)
        reach = margin_of(influence) / (area * (1 - area))
        lower, upper = special.expit(special.logit(area) + np.array([-reach, reach]))
        return lower, upper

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
