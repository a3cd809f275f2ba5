"""A classifier's statistics on one set of rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..data.labels import Label
from ..decisions.costs import Costs
from ..stats.classes import by_class, confusion_counts, overall
from ..stats.predictions import Predictions
from .diagnostics import Diagnostics
from .judgement import Judgement


@dataclass(frozen=True)
class Shown:
    """Which parts an assessment displays."""

    summary: bool = True
    confusion: bool = True
    importance: bool = True
    top_importance: int = 20


class ClassJudgement(Judgement):
    def __init__(
        self,
        diagnostics: Diagnostics,
        shown: Shown | None = None,
        fitid: int | None = None,
        name: str | None = None,
        mistakes: Costs | None = None,
        threshold: float | None = None,
    ) -> None:
        super().__init__(diagnostics)
        assert diagnostics.pairs is not None
        self.pairs: Predictions = diagnostics.pairs
        self.shown, self.fitid, self.name = shown or Shown(), fitid, name
        self.mistakes, self._threshold = mistakes, threshold

    @property
    def threshold(self) -> float | None:
        """For two classes, the probability from which the positive one is predicted."""
        if not self.pairs.response.is_binary or self.pairs.prob is None:
            return None
        return self.model.predictor.threshold if self.model else self._threshold

    @property
    def costs(self) -> pd.DataFrame | None:
        """The mean `cost` of a row with the model, doing nothing, and acting on every row."""
        threshold = np.nan if self.threshold is None else self.threshold
        return None if self.mistakes is None else self.mistakes.table(self.pairs, threshold)

    @property
    def source(self) -> str:
        """Which rows were assessed: "held-out", "new", "given" or "training"."""
        return self.pairs.source

    @property
    def positive(self) -> Label | None:
        """The positive one of two classes."""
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
        """Accuracy with its interval and tests, and kappa."""
        return overall(self.pairs)

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """Each class against the rest."""
        return by_class(self.pairs)

    @property
    def frequencies(self) -> pd.Series:
        """The rows of each observed class."""
        return self.confusion.sum().rename("rows")

    @cached_property
    def importance(self) -> pd.Series | None:
        """Permutation importance with the strongest at 100, cut at `top_importance`."""
        structure = self.diagnostics.structure
        if structure is None or structure.leading[0] != "Permutation":
            return None
        rises = structure.leading[1]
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
            "training rows": model and (model.fitted_rows or None),
            "validation rows": len(self.pairs) if self.source != "training" else 0,
            "positive class": self.positive,
            "CCR": self.overall["Accuracy"],
            "Kappa": self.overall["Kappa"],
        }
        return pd.Series(
            {key: fact for key, fact in facts.items() if fact is not None}, dtype=object
        )
