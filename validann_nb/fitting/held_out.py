"""What the folds' models made of the rows that they had not seen."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.folds import replicates_of
from ..data.response import Response
from ..data.rows import FittedRows
from ..data.scheme import Fold
from ..stats.predictions import Predictions
from .predictor import FittedPredictor


@dataclass(frozen=True)
class HeldOut:
    folds_in_words: str
    folds: tuple[Fold, ...]
    predictors: tuple[FittedPredictor, ...]
    outputs: dict[str, Array]  # per row of the scores table: (outputs, tested rows)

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

    @property
    def first_replicate(self) -> list[tuple[FittedPredictor, Array]]:
        """Each fold's predictor, and the rows that it held out."""
        folds = self.folds[: self.replicates.count(0)]
        return [(fitted, fold.test) for fitted, fold in zip(self.predictors, folds, strict=False)]

    def mirrored(self) -> "HeldOut":
        predictors = tuple(fitted.mirrored() for fitted in self.predictors)
        outputs = {name: 1 - values for name, values in self.outputs.items()}
        return replace(self, predictors=predictors, outputs=outputs)

    def predictions(self, which: str, response: Response, rows: FittedRows) -> Predictions:
        thresholds: Any = 0.5
        if which == "held_out":
            thresholds = np.array([fold.threshold for fold in self.predictors])[self.fold_numbers]
        decided = response.decide(self.outputs[which], thresholds)
        return predictions_for(response, rows, self.tested, "held-out", *decided)


def predictions_for(
    response: Response, rows: FittedRows, at: Any, source: str, pred: Array, prob: Array | None
) -> Predictions:
    time = None if rows.time is None else rows.time[at]
    known = (rows.weights[at], rows.index[rows.kept[at]], rows.kept[at], rows.steps[at], time)
    return Predictions(response, source, rows.y[at], pred, prob, *known)
