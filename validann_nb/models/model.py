"""The one kind of model, whatever recipe made it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import one_of, real_number
from ..data.encoding import Encoding
from ..data.folds import Fold, Splitter
from ..data.labels import Label
from ..data.response import Response
from ..data.rows import Rows
from ..displayed import Displayed, Text
from ..stats.intervals import conformal_margin
from ..stats.predictions import Predictions
from ..stats.scores import score_table
from ..version import versions
from .crossval import CrossValidation, predictions_for
from .ensemble import Ensemble, weight_order
from .equations import equations, weight_names

_OF_THE_POSITIVE_CLASS = ("thresholds", "performance", "published_performance")


@dataclass(frozen=True)
class Variable:
    """Stands in a model's settings for an argument that cannot be written down."""

    name: str

    def __repr__(self) -> str:
        return self.name


@dataclass(eq=False, repr=False)
class Model(Displayed):
    """A fitted or imported network, or an ensemble of them."""

    method: str  # "ann", "svem", "esm" or "imported"
    response: Response
    encoding: Encoding
    ensemble: Ensemble
    settings: dict[str, Any]
    rows: Rows | None = None
    validation: CrossValidation | None = None
    members: pd.DataFrame = field(default_factory=pd.DataFrame)
    value: float = np.nan
    history: Array = field(default_factory=lambda: np.empty(0))
    details: dict[str, Any] = field(default_factory=dict)
    stopped: bool = False
    versions: dict[str, str] = field(default_factory=versions)
    data_code: str = ""  # Python that loads the data, where that is known
    # Why columns were not used. It is neither saved nor reported, as it names them.
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def predictors(self) -> list[str]:
        return self.encoding.names

    @property
    def column_types(self) -> dict[str, tuple[Label, ...]]:
        """By column, its levels, or none for a number."""
        types = {predictor.name: predictor.levels for predictor in self.encoding.predictors}
        return types | {self.response.name: self.response.levels}

    @property
    def levels(self) -> list[Label]:
        return list(self.response.levels)

    @property
    def positive(self) -> Label | None:
        return self.response.levels[self.response.positive] if self.response.is_binary else None

    @property
    def seed(self) -> int | None:
        return self.settings.get("seed")

    @property
    def size(self) -> int:
        return self.ensemble.arch.hidden

    @property
    def decay(self) -> float | None:
        return self.details.get("decay", self.settings.get("decay"))

    @property
    def wts(self) -> Array:
        """The weights in your units and the fit's `order`; for an ensemble, a line per member."""
        order = weight_order(self.ensemble.arch, self.settings.get("order", "validann"))
        weights = self.ensemble.active.weights[:, order]
        return weights[0] if self.ensemble.is_single else weights

    @property
    def named_weights(self) -> pd.DataFrame:
        """A row for each connection, and a column for each member."""
        names = pd.MultiIndex.from_tuples(weight_names(self), names=["from", "to"])
        weights = self.ensemble.active.weights
        columns = ["weight"] if len(weights) == 1 else range(1, 1 + len(weights))
        return pd.DataFrame(weights.T, names, columns)

    @property
    def par_of(self) -> Array:
        return self._detail("par_of", "a fit with objfn")

    @property
    def oob_rase(self) -> float:
        return self._detail("oob_rase", "SVEM")

    @property
    def performance(self) -> pd.DataFrame:
        return self._detail("performance", "ESM with its nested validation")

    @property
    def published_performance(self) -> pd.DataFrame:
        return self._detail("published_performance", "ESM")

    def _detail(self, name: str, owner: str) -> Any:
        if name not in self.details:
            raise AttributeError(f"This model has no {name}, which only {owner} gives.")
        return self.details[name]

    def outputs(self, data: Any) -> tuple[Array, pd.Index]:
        """The output units' values (outputs, rows) for new data, and its index."""
        table = self.encoding.select(data)
        values = self.encoding.read(table, len(table))
        return self.ensemble.outputs(self.encoding, values), table.index

    def predict(self, data: Any, thr: str | float | None = None) -> pd.Series:
        """The response or class for each row; a gap where a needed predictor has one.

        For two classes, `thr` is the probability from which the positive class is predicted:
        a number, or for ESM a threshold's name.
        """
        outputs, index = self.outputs(data)
        return self.response.decode(self.response.decide(outputs, self._threshold(thr))[0], index)

    def _threshold(self, thr: str | float | None) -> float:
        if thr is None:
            return self.ensemble.threshold
        if not self.response.is_binary:
            raise ValueError(f"thr applies to two classes, which '{self.response.name}' is not.")
        if isinstance(thr, str) and "thresholds" in self.details:
            return float(self.details["thresholds"][one_of("thr", thr, self.details["thresholds"])])
        return real_number("thr", thr, 0, 1)

    def predict_proba(self, data: Any) -> pd.DataFrame:
        """The probability of each class, a column each."""
        if not self.response.is_classes:
            raise ValueError(
                f"'{self.response.name}' is continuous, so it has no class probabilities. "
                "Use predict or predict_interval."
            )
        outputs, index = self.outputs(data)
        return pd.DataFrame(self.response.chances(outputs).T, index, self.levels)

    def suitability(self, data: Any) -> pd.Series:
        """The probability of the positive class, such as a species' presence."""
        if not self.response.is_binary:
            raise ValueError(f"Suitability needs two classes, which '{self.response.name}' is not.")
        outputs, index = self.outputs(data)
        return pd.Series(
            self.response.chances(outputs)[self.response.positive], index, name="suitability"
        )

    def predict_interval(self, data: Any, level: float = 0.9) -> pd.DataFrame:
        """Columns `prediction`, `lower` and `upper`, calibrated on the held-out errors."""
        margin, prediction = self.interval_margin(level), self.predict(data)
        return pd.DataFrame(
            {"prediction": prediction, "lower": prediction - margin, "upper": prediction + margin}
        )

    def interval_margin(self, level: float) -> float:
        """How far an interval reaches on each side of a prediction."""
        if self.response.is_classes:
            raise ValueError(f"'{self.response.name}' is classes; use predict_proba instead.")
        if self.tested is None:
            raise ValueError(
                "An interval is calibrated on held-out errors, and this model has none. "
                "Fit it with cross-validation, which is the default."
            )
        return conformal_margin(self.cross_validated["held_out"], len(self.tested), level)

    @cached_property
    def training(self) -> Predictions | None:
        if self.rows is None:
            return None
        outputs = self.ensemble.outputs(self.encoding, self.rows.values)
        decided = self.response.decide(outputs, self.ensemble.threshold)
        return predictions_for(self.response, self.rows, slice(None), "training", *decided)

    @cached_property
    def cross_validated(self) -> dict[str, Predictions]:
        """The model's and the baselines' held-out predictions, over all replicates."""
        if self.validation is None or self.rows is None:
            return {}
        validation, rows = self.validation, self.rows
        return {key: validation.predictions(key, self.response, rows) for key in validation.outputs}

    @cached_property
    def tested(self) -> Predictions | None:
        """One held-out prediction for each row that has any."""
        if self.validation is None:
            return None
        return self.cross_validated["held_out"].take(self.validation.first_tests)

    @cached_property
    def _scores(self) -> pd.DataFrame:
        training = {} if self.training is None else {"training": self.training}
        return score_table(training | self.cross_validated)

    @property
    def scores(self) -> pd.DataFrame:
        """Rows `training`, and with cross-validation `held_out`, `linear` and `constant`."""
        return self._scores.copy()

    @property
    def held_out(self) -> pd.Series | None:
        """Out-of-fold predictions, indexed like the data; None without cross-validation."""
        if self.tested is None or self.rows is None:
            return None
        return self.response.decode(self._over_all_rows(self.tested.pred), self.rows.index)

    @property
    def held_out_proba(self) -> pd.DataFrame | None:
        if self.tested is None or self.tested.prob is None or self.rows is None:
            return None
        return pd.DataFrame(self._over_all_rows(self.tested.prob).T, self.rows.index, self.levels)

    def _over_all_rows(self, values: Array) -> Array:
        assert self.rows is not None and self.validation is not None
        spread = np.full((*values.shape[:-1], len(self.rows.index)), np.nan)
        spread[..., self.rows.kept[self.validation.tested[self.validation.first_tests]]] = values
        return spread

    @property
    def folds(self) -> Splitter | None:
        """The folds that were used. Pass them as cv= to validate another fit on the same ones."""
        if self.validation is None or self.rows is None:
            return None
        kept = self.rows.kept
        return Splitter(tuple(Fold(kept[f.train], kept[f.test]) for f in self.validation.folds))

    def with_positive(self, code: int) -> "Model":
        """The same model, seen with another of its two classes as the positive one."""
        if code == self.response.positive:
            return self
        return replace(
            self,
            response=replace(self.response, positive=code),
            ensemble=self.ensemble.mirrored() if self.response.outputs == 1 else self.ensemble,
            validation=self.validation and self.validation.mirrored(),
            details={k: v for k, v in self.details.items() if k not in _OF_THE_POSITIVE_CLASS},
        )

    def equations(self) -> Text:
        """A single network as lines of arithmetic in your units."""
        return Text(equations(self))

    def summary(self) -> Text:
        """Scores, findings and settings and, for a single network, its weights and equations."""
        from ..views.display import as_text

        return Text(as_text(self, in_full=True))

    def code(self) -> Text:
        """Python that repeats this fit exactly."""
        from .code import code_for

        return Text(code_for(self))

    def suitability_map(self, sites: Any, coords: Any = None) -> Any:
        """An Altair map of suitability at `sites`, whose columns `coords` give x and y."""
        from ..views.sections.species import map_of_sites

        return map_of_sites(self, sites, coords).chart()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model, with the rows that it was fitted to, for `vn.load`."""
        from ..store.model_file import save

        save(self, path)
