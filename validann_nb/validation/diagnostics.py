"""Everything known about one model on one set of rows. Results and views read it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.folds import MOST_DEALS
from ..families.scores import interval_table, score_table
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
    replicate: int = 0  # of the folds, whose held-out rows are `pairs`
    on_new: Structure | None = None  # for what is worked out row by row
    # Scales the evidence that a finding needs, to tell a close call. Each rule raises it to a power
    # that suits how much its statistic varies between deals.
    bar: float = 1.0
    own_groups: pd.Series | None = None  # of the model's own rows
    names_groups: bool = False  # whether the user asked for scores by group

    @cached_property
    def pairs(self) -> Predictions | None:
        """The rows that views lead with: those given, or else held-out ones, or else training."""
        if self.given is not None:
            pairs: Predictions | None = self.given.pairs
        elif self.model and self.model.validation and self.replicate:
            tests = self.model.validation.tests_of(self.replicate)
            pairs = self.model.cross_validated["held_out"].take(tests)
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
        return self.model.rows.values[number, self._own_rows]

    @property
    def _own_rows(self) -> Array:
        assert self.model is not None and self.model.rows is not None and self.pairs is not None
        return self.model.rows.kept.searchsorted(self.pairs.positions)

    @property
    def coordinates(self) -> Array | None:
        """Of the rows of `pairs`."""
        if self.given is not None:
            return self.given.coordinates
        places = self.model and self.model.rows and self.model.rows.coordinates
        return places[:, self._own_rows] if isinstance(places, np.ndarray) else None

    @property
    def groups(self) -> pd.Series | None:
        """The name of each pair's group."""
        if (given := self.given) is not None:
            return (
                None if given.group_labels is None else pd.Series(given.group_labels[given.groups])
            )
        return None if self.own_groups is None else self.own_groups.iloc[self._own_rows]

    @property
    def replicates(self) -> list[Diagnostics]:
        """The same for each deal of the folds, or the first two dozen."""
        validation = self.model.validation if self.model and self.given is None else None
        deals = validation.replicates[-1] + 1 if validation else 1
        return [self, *(replace(self, replicate=n) for n in range(1, min(deals, MOST_DEALS)))]

    @cached_property
    def scores(self) -> pd.DataFrame | None:
        """With intervals: of the rows given, or else the model's own. The first line leads."""
        model, given = self.model, self.given
        if given is None:
            if model is None or not model.tested_rows:
                return None
            return model.scores.drop("training").join(model.score_intervals)
        lines, pairs = {"given": given.pairs}, given.pairs
        past = model.past if model else None
        last = None if past is None or self.is_classes else self.predictor_of_pairs(past)
        if last is not None:
            lines["persistence"] = replace(pairs, pred=np.where(np.isnan(last), pairs.pred, last))
        return score_table(lines).join(interval_table({"given": (pairs, given.clusters)}))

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
            f"Expected a model from committee, ann, svem, esm_net, estimator or load, not a "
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
    """What it learned is shown on its own rows where they are known, whatever others are given."""
    on_new = None
    if new is not None:
        model, y = new.model, None
        if given is not None:
            y = np.full(len(new.index), np.nan)
            y[given.pairs.positions] = given.pairs.obs
        on_new = Structure(
            model, new.values, new.index, np.arange(len(new.index)), y, source="new", grid=grid
        )
    structure: Structure | None
    if (rows := model.rows) is not None:
        known = rows.values, rows.index[rows.kept], rows.kept, rows.y, rows.weights
        structure = model.judged.setdefault(grid, Structure(model, *known, grid=grid))
    elif model.digest:
        structure = Structure(model, is_rounded=True)
    else:
        # With neither rows nor weights there is nothing to look into.
        structure = on_new or (Structure(model) if model.networks else None)
    networks = model.networks
    n_weights = networks.arch.n_weights if networks and networks.is_single else None
    return Diagnostics(model, given, new, structure, n_weights, on_new=on_new)


def diagnose_on(
    model: FittedModel,
    newdata: Any,
    obs: Any = None,
    time: Any = None,
    grid: str = "range",
    groups: Any = None,
) -> Diagnostics:
    return diagnose(model, *predicted_rows(model, newdata, "newdata", obs, time, groups), grid)
