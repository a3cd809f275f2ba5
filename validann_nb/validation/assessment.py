"""Assessing a classifier."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..checks import spell_checked, whole_number
from ..data.labels import Label
from ..data.response import positive_class
from ..models.model import Model
from ..stats.classes import by_class, confusion_counts, overall
from ..stats.predictions import Predictions
from .evaluation import Evaluation, checked_model, evaluate, evaluate_on
from .given_classes import given_classes
from .result import Result


@dataclass(frozen=True)
class Shown:
    """Which parts an assessment displays."""

    summary: bool = True
    confusion: bool = True
    importance: bool = True
    top_importance: int = 20


class Assessment(Result):
    def __init__(
        self,
        evaluation: Evaluation,
        shown: Shown | None = None,
        fitid: int | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(evaluation)
        assert evaluation.pairs is not None
        self.pairs: Predictions = evaluation.pairs
        self.shown, self.fitid, self.name = shown or Shown(), fitid, name

    @property
    def source(self) -> str:
        """Which rows were assessed: "held-out", "new", "given" or "training"."""
        return self.pairs.source

    @property
    def positive(self) -> Label | None:
        response = self.pairs.response
        return response.levels[response.positive] if response.is_binary else None

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Predicted classes in rows, observed classes in columns."""
        levels = list(self.pairs.response.levels)
        axes = (pd.Index(levels, name=name) for name in ("Predicted", "Observed"))
        return pd.DataFrame(confusion_counts(self.pairs), *axes)

    @cached_property
    def overall(self) -> pd.Series:
        return overall(self.pairs)

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """Each class against the rest."""
        return by_class(self.pairs)

    @property
    def frequencies(self) -> pd.Series:
        return self.confusion.sum().rename("rows")

    @cached_property
    def importance(self) -> pd.Series | None:
        """Permutation importance with the strongest at 100, cut at `top_importance`."""
        structure = self.evaluation.structure
        if structure is None or structure.loss_rises is None:
            return None
        rises = np.maximum(structure.loss_rises, 0)
        scaled = pd.Series(rises / (rises.max() or 1) * 100, structure.model.predictors)
        return scaled.iloc[structure.ranking[: self.shown.top_importance]].rename("importance")

    @property
    def info(self) -> pd.Series:
        """The model's id, name and sizes, the correct classification rate (CCR) and kappa."""
        model = self.model
        facts = {
            "id": self.fitid,
            "name": self.name,
            "variables": model and len(model.predictors),
            "training rows": len(model.rows) if model and model.rows else None,
            "validation rows": len(self.pairs) if self.source != "training" else 0,
            "positive class": self.positive,
            "CCR": self.overall["Accuracy"],
            "Kappa": self.overall["Kappa"],
        }
        return pd.Series(
            {key: fact for key, fact in facts.items() if fact is not None}, dtype=object
        )


@spell_checked
def assess(
    model: Model | None = None,
    *,
    fitid: int | None = None,
    fits: Any = None,
    newdata: Any = None,
    obs: Any = None,
    pred: Any = None,
    prob: Any = None,
    positive: Any = None,
    top_importance: int = 20,
    summary: bool = True,
    confusion: bool = True,
    importance: bool = True,
) -> Assessment:
    """Assess a classifier on its held-out rows or on `newdata`, or assess any model's predictions.

    fitid, fits: a stored fit's id, and its database (a Fits or a path).
    obs, pred, prob: observed labels, predicted labels, and probabilities: a column for each
        class, or for two classes only the positive one's. With newdata, `obs` is its response.
    positive: the positive one of two classes; by default the model's, or the later.
    summary, confusion, importance: whether the display shows those parts.
    """
    top = whole_number("top_importance", top_importance, 1)
    shown, name = Shown(bool(summary), bool(confusion), bool(importance), top), None
    if fitid is not None:
        if model is not None or fits is None:
            raise ValueError("fitid needs fits=, the database that holds it, and no model.")
        from ..store.fits import existing_fits

        database = existing_fits(fits)
        model, name = database[fitid], database.name(fitid)
    if model is None:
        if obs is None or (pred is None and prob is None) or newdata is not None:
            raise ValueError("Give a model, a fitid with fits, or obs with pred or prob.")
        return Assessment(Evaluation(given=given_classes(obs, pred, prob, positive)), shown)

    if not checked_model(model).response.is_classes:
        raise ValueError(
            f"assess is for classifiers, and '{model.response.name}' is continuous. Use validann, "
            "or fit with kind='nominal' if its numbers are classes."
        )
    if pred is not None or prob is not None or (newdata is None and obs is not None):
        raise ValueError("A model makes its own predictions: pass newdata, or leave out the model.")
    if newdata is None and model.rows is None:
        raise ValueError("An imported network has no rows of its own. Pass newdata to assess it.")
    if positive is not None:
        model = model.with_positive(positive_class(model.levels, positive, model.response.name))
    evaluation = evaluate(model) if newdata is None else evaluate_on(model, newdata, obs)
    return Assessment(evaluation, shown, fitid, name)
