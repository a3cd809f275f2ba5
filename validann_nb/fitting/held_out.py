"""What the folds' models made of the rows that they had not seen."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.folds import replicates_of
from ..data.response import Response
from ..data.rows import FittedRows
from ..data.scheme import Fold
from ..stats.predictions import Predictions
from .predictor import FittedPredictor, mirrored_threshold


@dataclass(frozen=True)
class HeldOut:
    folds_in_words: str
    folds: tuple[Fold, ...]
    predictors: tuple[FittedPredictor, ...]
    outputs: dict[str, Array]  # per row of the scores table: (outputs, tested rows)
    # Per baseline, each fold's threshold, where the model's is not simply one half.
    thresholds: dict[str, Array] = field(default_factory=dict)
    # Per line, (outputs, folds): the mean output over all rows, where folds differ in prevalence.
    levels: dict[str, Array] = field(default_factory=dict)
    new_groups: HeldOut | None = None  # the same, with the hidden groups held out whole

    @cached_property
    def tested(self) -> Array:
        """Positions of the held-out rows, fold after fold. Replicates repeat them."""
        return np.concatenate([fold.test for fold in self.folds])

    @cached_property
    def fold_numbers(self) -> Array:
        return np.repeat(np.arange(len(self.folds)), [len(fold.test) for fold in self.folds])

    @cached_property
    def first_tests(self) -> Array:
        """Where each held-out row first stands in `tested`, in the order of the rows."""
        return np.unique(self.tested, return_index=True)[1]

    @cached_property
    def replicates(self) -> list[int]:
        """Each fold's replicate, from 0."""
        return replicates_of(self.folds, self.tested.max() + 1)

    def tests_of(self, replicate: int) -> Array:
        """As `first_tests`, for any one replicate."""
        places = np.flatnonzero(np.array(self.replicates)[self.fold_numbers] == replicate)
        return places[np.argsort(self.tested[places])]

    @property
    def first_replicate(self) -> list[tuple[FittedPredictor, Array]]:
        """Each fold's predictor, and the rows that it held out."""
        folds = self.folds[: self.replicates.count(0)]
        return [(fitted, fold.test) for fitted, fold in zip(self.predictors, folds, strict=False)]

    def mirrored(self) -> HeldOut:
        return replace(
            self,
            predictors=tuple(fitted.mirrored() for fitted in self.predictors),
            outputs={name: 1 - values for name, values in self.outputs.items()},
            thresholds={
                name: np.array(list(map(mirrored_threshold, cuts)))
                for name, cuts in self.thresholds.items()
            },
            levels={name: 1 - values for name, values in self.levels.items()},
            new_groups=self.new_groups and self.new_groups.mirrored(),
        )

    def predictions(self, which: str, response: Response, rows: FittedRows) -> Predictions:
        cuts = self.thresholds | {"held_out": np.array([f.threshold for f in self.predictors])}
        thresholds = cuts[which][self.fold_numbers] if which in cuts else 0.5
        decided = response.decide(self.outputs[which], thresholds)
        pairs = predictions_for(response, rows, self.tested, "held-out", *decided)
        if which not in self.levels or pairs.prob is None:
            return pairs
        # A fold that holds out many of a class learns that it is rare, and so scores them low.
        levels = np.maximum(response.chances(self.levels[which]), 1e-9)
        aligned = pairs.prob * (levels.mean(axis=1, keepdims=True) / levels)[:, self.fold_numbers]
        return replace(pairs, aligned=(aligned / aligned.sum(axis=0)).round(12))


def stresses_a_class(response: Response, rows: FittedRows) -> bool:
    """Whether the weights differ, and by class alone."""
    if not response.is_classes or rows.weights.min() == rows.weights.max():
        return False
    of_class = np.zeros(len(response.levels))
    of_class[rows.y.astype(int)] = rows.weights
    return bool((of_class[rows.y.astype(int)] == rows.weights).all())


def scoring_weights(response: Response, rows: FittedRows) -> Array:
    """Weights that only stress a class are no copies of rows, so scores leave them out."""
    return np.ones(len(rows)) if stresses_a_class(response, rows) else rows.weights


def predictions_for(
    response: Response, rows: FittedRows, at: Any, source: str, pred: Array, prob: Array | None
) -> Predictions:
    time, weights = None if rows.time is None else rows.time[at], scoring_weights(response, rows)
    known = (weights[at], rows.index[rows.kept[at]], rows.kept[at], rows.steps[at], time)
    return Predictions(response, source, rows.y[at], pred, prob, *known)
