"""What judging asks of any fitted model."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, Self

import pandas as pd

from ..arrays import Array
from ..data.encoding import Encoding


class FittedPredictor(ABC):
    """Only predictions are required. Weights, derivatives and members are an `Ensemble`'s."""

    threshold: float  # the probability from which the positive class is predicted
    knows_types = True  # whether the encoding says which predictors are numbers

    @abstractmethod
    def outputs(self, encoding: Encoding, values: Array) -> Array:
        """(outputs, rows) from (predictors, rows); NaN where it cannot predict."""

    @abstractmethod
    def mirrored(self) -> FittedPredictor:
        """A model of two classes, made to give the other one's probability."""

    @property
    @abstractmethod
    def accepts_gaps(self) -> bool: ...

    @property
    def gives_chances(self) -> bool:
        """False for a classifier whose outputs only mark the class that it names."""
        return True

    def with_threshold(self, threshold: float) -> Self:
        fitted: Any = self  # every kind is a dataclass
        return replace(fitted, threshold=threshold)

    def read(
        self, encoding: Encoding, table: pd.DataFrame
    ) -> tuple[FittedPredictor, Encoding, Array]:
        """A table's values, with the predictor and the encoding that understand them."""
        return self, encoding, encoding.read(table, len(table))

    def page_form(self, inputs: Array) -> dict[str, Any] | None:
        """What a page's script needs to predict from these inputs, if it can."""
        return None


def mirrored_threshold(threshold: float) -> float:
    """Rows exactly at the threshold must stay in the class that they were in."""
    return math.nextafter(1 - threshold, 2)
