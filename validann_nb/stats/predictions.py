"""Observations beside predictions, for some rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.response import Response
from .ranking import auc


@dataclass(frozen=True)
class Predictions:
    """Complete pairs. For classes, `obs` and `pred` are codes and `prob` is (classes, rows)."""

    response: Response
    source: str  # "held-out", "training", "new" or "given"
    obs: Array
    pred: Array
    prob: Array | None
    weights: Array
    index: pd.Index
    positions: Array  # in their table, from 0
    steps: Array  # places in a sequence in which only neighbours are 1 apart
    time: Array | None = None
    aligned: Array | None = None  # `prob`, freed of each fold's own level

    def __len__(self) -> int:
        return len(self.obs)

    @property
    def rows(self) -> str:
        """The rows, as a view names them."""
        return f"{self.source} rows"

    @property
    def dated(self) -> bool:
        return self.time is not None and self.time.dtype.kind == "M"

    @property
    def labels(self) -> list[str]:
        """Each row's name in its table, with its date where it has one."""
        if not self.dated:
            return [str(label) for label in self.index]
        days = pd.Series(self.time).astype(str).tolist()
        if isinstance(self.index, pd.DatetimeIndex | pd.PeriodIndex):
            return days
        return [f"{label} ({day})" for label, day in zip(self.index, days, strict=True)]

    def by_position(self) -> Predictions:
        """Named by place in the table, from 1, since an index can hold people's names."""
        if self.dated and isinstance(self.index, pd.DatetimeIndex | pd.PeriodIndex):
            return self
        return replace(self, index=pd.Index(self.positions + 1))

    @cached_property
    def residuals(self) -> Array:
        return self.obs - self.pred

    @property
    def signed_errors(self) -> Array:
        """Residuals or, for classes, what happened minus its probability."""
        if not self.response.is_classes:
            return self.residuals
        if self.prob is None:
            return (self.obs != self.pred).astype(float)
        if self.response.is_binary:
            return (self.obs == self.response.positive) - self.prob[self.response.positive]
        return 1 - self.prob[self.obs.astype(int), np.arange(len(self))]

    @property
    def ranking(self) -> Array:
        """What the rows are ranked by, as (classes, rows)."""
        assert self.prob is not None
        return self.prob if self.aligned is None else self.aligned

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @cached_property
    def follows(self) -> Array:
        """Of rows in sequence, whether each but the first is the lone neighbour of the last."""
        strides = np.diff(self.steps)
        alone = np.append(True, strides != 0) & np.append(strides != 0, True)
        return (strides == 1) & alone[1:] & alone[:-1]

    @cached_property
    def aucs(self) -> Array:
        """Of each class against the rest."""
        response = self.response
        if self.prob is None:
            return np.full(len(response.levels), np.nan)
        codes = [response.positive] if response.is_binary else range(len(response.levels))
        areas = [auc(self.ranking[code], self.obs == code, self.weights) for code in codes]
        return np.resize(areas, len(response.levels))

    def take(self, rows: Array) -> Predictions:
        return replace(
            self,
            obs=self.obs[rows],
            pred=self.pred[rows],
            prob=None if self.prob is None else self.prob[:, rows],
            weights=self.weights[rows],
            index=self.index[rows],
            positions=self.positions[rows],
            steps=self.steps[rows],
            time=None if self.time is None else self.time[rows],
            aligned=None if self.aligned is None else self.aligned[:, rows],
        )

    def in_sequence(self) -> Predictions:
        ordered = (self.steps[1:] >= self.steps[:-1]).all()
        return self if ordered else self.take(np.argsort(self.steps, kind="stable"))
