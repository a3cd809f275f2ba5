"""Everything known about one model on one set of rows. Results and views read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..fitting.digest import Digest
from ..fitting.model import FittedModel
from ..stats.metrics import Metrics, all_metrics
from ..stats.predictions import Predictions
from .given import NewRows, PairedRows, predicted_rows
from .structure import Structure


@dataclass(frozen=True)
class Diagnostics:
    model: FittedModel | None = None
    given: PairedRows | None = None
    new: NewRows | None = None
    structure: Structure | None = None
    n_weights: int | None = None
    row_labels: bool = True  # whether rows go by their index, and not by position

    @cached_property
    def pairs(self) -> Predictions | None:
        """The rows that views lead with: those given, or else held-out ones, or else training."""
        if self.given is not None:
            pairs: Predictions | None = self.given.pairs
        else:
            pairs = None if self.model is None else self.model.tested or self.model.training
        return pairs if pairs is None or self.row_labels else pairs.by_position()

    @property
    def digest(self) -> Digest | None:
        """What a model that was shared without its rows says of itself, if no others are given."""
        return self.model.digest if self.model and self.given is None else None

    @property
    def is_classes(self) -> bool:
        owner = self.pairs or self.model
        return owner is not None and owner.response.is_classes

    def predictor_of_pairs(self, number: int) -> Array | None:
        """One predictor's values in the rows of `pairs`, where they are known."""
        if self.given is not None:
            return None if self.new is None else self.new.values[number, self.given.pairs.positions]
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


def checked_model(model: Any) -> FittedModel:
    if not isinstance(model, FittedModel):
        raise ValueError(
            f"Expected a model from ann, svem, esm_net, estimator or load, not a "
            f"{type(model).__name__}. Pass observations by name, as in obs=..., and convert a "
            "scikit-learn model with from_sklearn."
        )
    return model


def diagnose(
    model: FittedModel,
    new: NewRows | None = None,
    given: PairedRows | None = None,
    grid: str = "range",
) -> Diagnostics:
    """On the model's own rows, unless others are given."""
    structure: Structure | None
    if new is not None:
        model, y = new.model, None
        if given is not None:
            y = np.full(len(new.index), np.nan)
            y[given.pairs.positions] = given.pairs.obs
        structure = Structure(
            model, new.values, new.index, np.arange(len(new.index)), y, source="new", grid=grid
        )
    elif (rows := model.rows) is not None:
        structure = Structure(
            model, rows.values, rows.index[rows.kept], rows.kept, rows.y, rows.weights, grid=grid
        )
    else:
        # With neither rows nor weights there is nothing to look into.
        structure = Structure(model, is_rounded=bool(model.digest)) if model.networks else None
    networks = model.networks
    n_weights = networks.arch.n_weights if networks and networks.is_single else None
    return Diagnostics(model, given, new, structure, n_weights)


def diagnose_on(
    model: FittedModel, newdata: Any, obs: Any = None, time: Any = None, grid: str = "range"
) -> Diagnostics:
    return diagnose(model, *predicted_rows(model, newdata, "newdata", obs, time), grid)
