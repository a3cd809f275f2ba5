"""Everything known about one model on one set of rows. Results and views all read from this."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array
from ..models.model import Model
from ..stats.metrics import Metrics, all_metrics
from ..stats.predictions import Predictions
from .given import Given, NewRows, predicted_rows
from .structure import Structure

if TYPE_CHECKING:
    from .finding import Finding


@dataclass(frozen=True)
class Evaluation:
    model: Model | None = None
    given: Given | None = None
    new: NewRows | None = None
    structure: Structure | None = None
    n_weights: int | None = None

    @cached_property
    def pairs(self) -> Predictions | None:
        """The rows that views lead with: those given, or else held-out ones, or else training."""
        if self.given is not None:
            return self.given.pairs
        return None if self.model is None else self.model.tested or self.model.training

    @property
    def is_classes(self) -> bool:
        owner = self.pairs or self.model
        return owner is not None and owner.response.is_classes

    def predictor_of_pairs(self, number: int) -> Array | None:
        """One predictor's values in the rows of `pairs`, where they are known."""
        if self.given is not None:
            return None if self.new is None else self.new.values[number, self.given.kept]
        if self.model is None or self.model.rows is None:
            return None
        validation = self.model.validation
        at = slice(None) if validation is None else validation.tested[validation.first_tests]
        return self.model.rows.values[number, at]

    @cached_property
    def metrics(self) -> Metrics:
        assert self.pairs is not None
        return all_metrics(self.pairs, self.n_weights)

    @cached_property
    def training_metrics(self) -> Metrics | None:
        training = self.model and self.model.training
        return all_metrics(training, self.n_weights) if training else None

    @cached_property
    def findings(self) -> list["Finding"]:
        from .findings import all_findings

        return all_findings(self)


def checked_model(model: Any) -> Model:
    if not isinstance(model, Model):
        raise ValueError(
            f"Expected a model from ann, svem, esm_net, load or from_weights, not a "
            f"{type(model).__name__}. Pass observations by name, as in obs=..., and convert a "
            "scikit-learn network with from_sklearn."
        )
    return model


def evaluate(
    model: Model, new: NewRows | None = None, given: Given | None = None, grid: str = "range"
) -> Evaluation:
    """On the model's own rows, unless others are given."""
    if new is not None:
        y = None
        if given is not None:
            y = np.full(len(new.index), np.nan)
            y[given.kept] = given.pairs.obs
        structure = Structure(model, new.values, new.index, y, source="new", grid=grid)
    elif (rows := model.rows) is not None:
        structure = Structure(
            model, rows.values, rows.index[rows.kept], rows.y, rows.weights, grid=grid
        )
    else:
        structure = Structure(model)
    n_weights = model.ensemble.arch.n_weights if model.ensemble.is_single else None
    return Evaluation(model, given, new, structure, n_weights)


def evaluate_on(
    model: Model, newdata: Any, obs: Any = None, time: Any = None, grid: str = "range"
) -> Evaluation:
    return evaluate(model, *predicted_rows(model, newdata, "newdata", obs, time), grid)
