"""What mistakes cost, and the threshold at which they cost least."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import one_of, real_number
from ..data.response import Response
from ..data.scheme import deal
from ..fitting.held_out import HeldOut, scoring_weights
from ..fitting.model import FittedModel
from ..fitting.predictor import FittedPredictor
from ..stats.moments import mean
from ..stats.predictions import Predictions
from ..stats.ranking import cuts
from ..stats.thresholds import THRESHOLDS, choose_thresholds

# From some rows' probabilities, whether each is positive, and their weights.
type Rule = Callable[[Array, Array, Array], float]


class Costs(NamedTuple):
    false_positive: float
    false_negative: float

    @classmethod
    def of(cls, given: Any, response: Response) -> Costs:
        missed = [str(response.levels[code]) for code in (1 - response.positive, response.positive)]
        if isinstance(given, Mapping):
            named = {str(key): cost for key, cost in given.items()}
            keys = next((k for k in (cls._fields, missed) if set(k) == set(named)), ())
            given = [named[key] for key in keys]
        if not isinstance(given, tuple | list) or len(given) != 2:
            raise ValueError(
                "costs must be like {'false_positive': 1, 'false_negative': 10}, or give the cost "
                f"of missing each class, as in {{{missed[0]!r}: 1, {missed[1]!r}: 10}}."
            )
        return cls(*(real_number("A cost", cost, 1e-12) for cost in given))

    @property
    def break_even(self) -> float:
        """The cheapest threshold, if the probabilities are right."""
        return self.false_positive / (self.false_positive + self.false_negative)

    def per_row(self, called: Any, present: Array) -> Array:
        return np.where(present, self.false_negative, self.false_positive) * (called != present)

    def cheapest(self, scores: Array, present: Array, weights: Array) -> float:
        """Break-even, unless these rows show another to be cheaper beyond chance."""
        if not len(scores):
            return self.break_even
        thresholds, hits, false_alarms = cuts(scores, present, weights)
        best = int((self.false_positive * false_alarms - self.false_negative * hits).argmin())
        found = float(thresholds[best : best + 2].mean())
        usual, other = (self.per_row(scores >= cut, present) for cut in (self.break_even, found))
        saving = (usual - other) * weights
        return found if saving.sum() > 3 * np.linalg.norm(saving) else self.break_even

    def table(self, pairs: Predictions, threshold: float) -> pd.DataFrame:
        positive = pairs.response.positive
        calls = {
            "the model": (threshold, pairs.pred == positive),
            "doing nothing": (np.nan, False),
            "acting on every row": (np.nan, True),
        }
        lines = [
            (cut, mean(self.per_row(called, pairs.obs == positive), pairs.weights))
            for cut, called in calls.values()
        ]
        return pd.DataFrame(lines, list(calls), ["threshold", "cost"])


def rule_of(thr: Any, sens: float) -> Rule:
    if not isinstance(thr, str):
        threshold = real_number("thr", thr, 0, 1)
        return lambda *_: threshold
    position = list(THRESHOLDS).index(one_of("thr", thr, THRESHOLDS))

    def named(scores: Array, present: Array, weights: Array) -> float:
        if not len(scores):
            raise ValueError(
                f"Without its rows, this model cannot choose thr={thr!r}. Give a number."
            )
        return (
            float(choose_thresholds(scores, present, weights, sens)[position])
            if np.ptp(present * 1)
            else 0.5
        )

    return named


def model_by_rule(model: FittedModel, rule: Rule, own: float | None) -> FittedModel:
    """Each fold's threshold comes from its training rows; the model's, unless given, from all."""
    rows, response = model.rows, model.response
    if rows is None:
        own = rule(*np.empty((3, 0))) if own is None else own
        return replace(model, predictor=model.predictor.with_threshold(own))
    present, weights = rows.y == response.positive, scoring_weights(response, rows)

    def chosen(fitted: FittedPredictor, at: Array | slice) -> float:
        scores = response.chances(fitted.outputs(model.encoding, rows.values[:, at]))
        return rule(scores[response.positive], present[at], weights[at])

    def by_rule(held_out: HeldOut) -> HeldOut:
        folds = zip(held_out.predictors, held_out.folds, strict=True)
        fits = tuple(fitted.with_threshold(chosen(fitted, fold.train)) for fitted, fold in folds)
        return replace(
            held_out,
            predictors=fits,
            thresholds={"linear": np.array([fitted.threshold for fitted in fits])},
            new_groups=held_out.new_groups and by_rule(held_out.new_groups),
        )

    own = chosen(model.predictor, slice(None)) if own is None else own
    validation = model.validation and by_rule(model.validation)
    return replace(model, predictor=model.predictor.with_threshold(own), validation=validation)


def pairs_by_rule(pairs: Predictions, rule: Rule) -> tuple[Predictions, float]:
    """Each fifth of the rows is called at the threshold that the others choose."""
    assert pairs.prob is not None
    positive = pairs.response.positive
    known = pairs.prob[positive], pairs.obs == positive, pairs.weights
    folds = deal(np.arange(len(pairs)), pairs.obs, 5, np.random.default_rng(0))
    thresholds = np.array([rule(*(line[folds != fold] for line in known)) for fold in range(5)])
    called = np.where(known[0] >= thresholds[folds], positive, 1 - positive)
    return replace(pairs, pred=called.astype(pairs.pred.dtype)), rule(*known)
