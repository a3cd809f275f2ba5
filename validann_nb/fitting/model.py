"""A fitted model as plain data, whatever method made it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import one_of, real_number
from ..data.encoding import NEW_GROUP, Encoding
from ..data.labels import Label
from ..data.mixture import Mixture, find_mixture
from ..data.model_frame import ModelFrame
from ..data.response import Response
from ..data.rows import FittedRows
from ..data.scheme import Scheme
from ..engine.batch import Plan
from ..engine.cores import one_blas_thread
from ..families import Family, family_of
from ..families.scores import interval_table, score_table
from ..stats.intervals import USUAL_LEVEL, Widths, check_level, highest_level
from ..stats.predictions import Predictions
from ..stats.thresholds import BALANCED
from ..version import versions
from .digest import Digest
from .ensemble import Ensemble
from .held_out import HeldOut, predictions_for
from .predictor import FittedPredictor
from .problem import DEFAULT_OPTIONS, Problem, threshold_rule
from .territory import Territory, beyond_ranges, territory_of
from .uncertainty import held_out_spread, widths_of, with_spread


@dataclass(frozen=True)
class Variable:
    """Stands in a model's settings for an argument that cannot be written down."""

    name: str

    def __repr__(self) -> str:
        return self.name


class MethodHooks(Protocol):
    """What the layers below the methods may ask of one. `methods.method.Method` documents each."""

    name: str
    ranks_only: bool
    members_are_matched: bool
    profile_title: str

    def title(self, model: FittedModel) -> str: ...
    def in_brief(self, model: FittedModel) -> str: ...
    def facts(self, model: FittedModel) -> dict[str, Any]: ...
    def in_a_comparison(self, model: FittedModel) -> dict[str, float]: ...
    def code(self, model: FittedModel) -> str: ...
    def remedy_for_overfitting(self, model: FittedModel) -> str: ...
    def may_lack_restraint(self, model: FittedModel) -> bool: ...
    def mirrored_details(self, details: Any) -> Any: ...
    def rehearsal_plan(self, model: FittedModel) -> Plan | None: ...
    def findings(self, model: FittedModel) -> Any: ...
    def section(self, structure: Any) -> Any: ...


@dataclass(eq=False, repr=False)
class FittedModel:
    recipe: MethodHooks
    response: Response
    encoding: Encoding
    predictor: FittedPredictor
    settings: dict[str, Any]
    rows: FittedRows | None = None
    validation: HeldOut | None = None
    digest: Digest | None = None  # in place of those two, in a model that was shared
    members: pd.DataFrame = field(default_factory=pd.DataFrame)
    value: float = np.nan
    history: Array = field(default_factory=lambda: np.empty(0))
    details: Any = None  # the method's own
    decay: float | None = None
    thresholds: dict[str, float] = field(default_factory=dict)
    threshold_scores: pd.DataFrame | None = None  # held out, at each of those
    stopped: bool = False
    versions: dict[str, str] = field(default_factory=versions)
    data_code: str = ""  # Python that loads the data, where that is known
    # Why columns were not used. It is neither saved nor reported, as it names them.
    left_out: dict[str, str] = field(default_factory=dict)

    @cached_property
    def judged(self) -> dict[Any, Any]:
        """Where the layers above keep what they have worked out about this very model."""
        return {}

    @property
    def method(self) -> str:
        """The name of the method, such as "ann"."""
        return self.recipe.name

    @property
    def predictors(self) -> list[str]:
        """The predictors' names."""
        return self.encoding.names

    @property
    def levels(self) -> list[Label]:
        """The classes; none for a continuous response."""
        return list(self.response.levels)

    @property
    def positive(self) -> Label | None:
        """The positive one of two classes."""
        return self.response.levels[self.response.positive] if self.response.is_binary else None

    @property
    def seed(self) -> int | None:
        """The seed that repeats the fit."""
        return self.settings.get("seed")

    @property
    def size(self) -> int | None:
        """The hidden units of each network."""
        return None if self.networks is None else self.networks.arch.hidden

    @property
    def scores(self) -> pd.DataFrame:
        """Rows `training`, and with cross-validation `held_out`, `linear` and `constant`.

        `new_groups` and `persistence` join them where they apply.
        """
        return (self.digest.scores if self.digest else self._scores).copy()

    @cached_property
    def _scores(self) -> pd.DataFrame:
        training = {} if self.training is None else {"training": self.training}
        return score_table(training | self.cross_validated)

    @cached_property
    def score_intervals(self) -> pd.DataFrame:
        """95% intervals of the error and the skill, for `held_out` and any `new_groups`."""
        if self.digest:
            return self.digest.score_intervals
        lines = {}
        if validation := self.validation:
            lines["held_out"] = self.tested_units
            if validation.new_groups:
                units = self.scheme.of_hidden_groups().clusters()
                lines["new_groups"] = units[validation.new_groups.tested]
        return interval_table({k: (self.cross_validated[k], units) for k, units in lines.items()})

    @cached_property
    def tested_units(self) -> Array:
        """For each held-out prediction, a code shared by those whose errors are not independent."""
        assert self.validation is not None
        return self.scheme.clusters()[self.validation.tested]

    @property
    def past(self) -> int | None:
        """The predictor that is the response's latest value."""
        known = self.digest or self.rows
        return known.past if known else None

    @property
    def hidden_groups(self) -> str | None:
        """In words, the groups that `new_groups` holds out."""
        if self.digest:
            return self.digest.hidden_groups
        scored = self.rows and self.validation and self.validation.new_groups and self.rows.hidden
        return scored.in_words if scored else None

    @property
    def family(self) -> Family:
        return family_of(self.response)

    @property
    def networks(self) -> Ensemble | None:
        """The weights, and with them derivatives and members, if the predictor has any."""
        return self.predictor if isinstance(self.predictor, Ensemble) else None

    @property
    def scheme(self) -> Scheme:
        assert self.rows is not None
        return Scheme(self.rows, self.response.is_classes, self.rows.time is not None)

    @property
    def problem(self) -> Problem:
        """Its rows, prepared as they were, with no folds."""
        assert self.rows is not None
        settings = DEFAULT_OPTIONS | self.settings
        frame = ModelFrame(
            self.response, self.encoding, self.rows, settings["missing"] == "informative"
        )
        rule = threshold_rule(settings["thr"], settings["sens"])
        return Problem(frame, self.scheme, [], "", settings["seed"], settings["scale"], rule, [])

    @property
    def fitted_rows(self) -> int:
        """How many rows it was fitted to; 0 if that is not known."""
        return self.digest.rows if self.digest else len(self.rows or ())

    @property
    def tested_rows(self) -> int:
        return self.digest.tested_rows if self.digest else len(self.tested or ())

    @property
    def folds_in_words(self) -> str | None:
        """None without cross-validation."""
        source = self.digest or self.validation
        return None if source is None else source.folds_in_words

    def reading(self, data: Any, argument: str = "data") -> tuple[Self, Array, pd.Index]:
        """New rows' values and index, with the model in a form that understands those values."""
        table = self.encoding.select(data, argument)
        predictor, encoding, values = self.predictor.read(self.encoding, table)
        same = predictor is self.predictor
        return (
            self if same else replace(self, predictor=predictor, encoding=encoding),
            values,
            table.index,
        )

    def outputs(self, values: Array) -> Array:
        return self.predictor.outputs(self.encoding, values)

    def decide(self, values: Array, threshold: float | None = None) -> tuple[Array, Array | None]:
        """The predictions or class codes, and any (classes, rows) chances."""
        cut = self.predictor.threshold if threshold is None else threshold
        decided, chances = self.response.decide(self.outputs(values), cut)
        return decided, chances if self.predictor.gives_chances else None

    def check_chances(self) -> None:
        if not self.response.is_classes:
            raise ValueError(
                f"'{self.response.name}' is continuous, so it has no class probabilities. "
                "Use predict or predict_interval."
            )
        if not self.predictor.gives_chances:
            raise ValueError(
                "This estimator gives no probabilities. Use predict, or fit it with vn.estimator."
            )

    def threshold_of(self, thr: str | float) -> float:
        if not self.response.is_binary:
            raise ValueError(f"thr applies to two classes, which '{self.response.name}' is not.")
        self.check_chances()
        if isinstance(thr, str) and self.thresholds:
            return self.thresholds[one_of("thr", thr, self.thresholds)]
        return real_number("thr", thr, 0, 1)

    @property
    def range_threshold(self) -> float:
        """One half would leave a rare species with no range at all."""
        own = self.predictor.threshold
        return own if self.settings.get("thr") else self.thresholds.get(BALANCED, own)

    def outputs_of_fits(self, values: Array) -> Array:
        """(the model and then each of its members, restarts or folds, outputs, rows)."""
        if self.networks is not None:
            peers = self.networks.peers
            return peers.after_their_mean(peers.outputs(self.encoding, values, each=True))
        folds = self.validation.predictors[:5] if self.validation else ()
        return np.array([one.outputs(self.encoding, values) for one in (self.predictor, *folds)])

    @cached_property
    def mixture(self) -> Mixture | None:
        if self.rows is None:
            return self.digest.mixture if self.digest else None
        return find_mixture(self.encoding, self.rows.values)

    def with_changes(self, values: Array, changes: dict[int, Any]) -> Array:
        """A copy with these predictors set, in which any mixture keeps its sum."""
        values = values.copy()
        for number, line in changes.items():
            values[number] = line
        if self.mixture:
            self.mixture.keep(values, changes)
        return values

    @cached_property
    def territory(self) -> Territory | None:
        if self.rows is None:
            return self.digest.territory if self.digest else None
        return territory_of(self.encoding, self.rows.values)

    @one_blas_thread()
    def novelty_of(self, values: Array) -> Array:
        """Above 1, a row is outside a predictor's range or an unseen combination."""
        if self.territory is None:
            raise ValueError(
                "This model was fitted elsewhere, so the rows that it saw are not known."
            )
        ranges = beyond_ranges(self.encoding, values)
        if self.mixture:
            ranges = np.maximum(ranges, self.mixture.misses(values))
        return np.maximum(ranges, self.territory.distances(self.encoding, values))

    @cached_property
    def held_out_spreads(self) -> Array:
        assert self.validation is not None and self.rows is not None
        return held_out_spread(self.validation, self.encoding, self.rows)

    @cached_property
    def widths(self) -> dict[str, Widths]:
        """Of the intervals, from `held_out` and, for an unknown id, from `new_groups`."""
        if self.validation is None or self.rows is None or self.response.is_classes:
            return self.digest.widths if self.digest else {}
        spreads = {"held_out": self.held_out_spreads}
        if self.validation.new_groups and self.encoding.of_ids.any():
            spreads["new_groups"] = held_out_spread(
                self.validation.new_groups, self.encoding, self.rows
            )
        assert self.training is not None
        inputs = np.count_nonzero(~self.encoding.of_ids)
        return {
            line: widths_of(self.cross_validated[line], spread, self.training, int(inputs))
            for line, spread in spreads.items()
        }

    def bounds(self, values: Array, level: float, of: str = "row") -> Array:
        """(lower and upper, rows)."""
        return self.with_bounds(values, level, of)[1]

    def with_bounds(self, values: Array, level: float, of: str) -> tuple[Array, Array]:
        if self.response.is_classes:
            raise ValueError(f"'{self.response.name}' is classes; use predict_proba instead.")
        if not self.tested_rows:
            raise ValueError(
                "An interval is calibrated on held-out errors, and this model has none. "
                "Fit it with cross-validation, which is the default."
            )
        check_level(level, self.tested_rows)
        predictions, spreads = with_spread(self.predictor, self.encoding, values)
        given = predictions, spreads, self.novelty_of(values), level, of
        bounds = {line: widths.bounds(*given) for line, widths in self.widths.items()}
        ids = [predictor.is_id for predictor in self.encoding.predictors]
        strangers = (values[ids] == NEW_GROUP).any(axis=0)
        own = bounds["held_out"]
        return predictions, np.where(strangers, bounds.get("new_groups", own), own)

    @property
    def has_usual_intervals(self) -> bool:
        return not self.response.is_classes and highest_level(self.tested_rows) >= USUAL_LEVEL

    @cached_property
    def training(self) -> Predictions | None:
        if self.rows is None:
            return None
        decided = self.decide(self.rows.values)
        return predictions_for(self.response, self.rows, slice(None), "training", *decided)

    @cached_property
    def cross_validated(self) -> dict[str, Predictions]:
        """The model's and the baselines' held-out predictions, over all replicates."""
        if self.validation is None or self.rows is None:
            return {}
        validation, rows = self.validation, self.rows
        lines = {
            key: validation.predictions(key, self.response, rows) for key in validation.outputs
        }
        if validation.new_groups is None:
            return lines
        by_group = validation.new_groups.predictions("held_out", self.response, rows)
        return {"held_out": lines.pop("held_out"), "new_groups": by_group} | lines

    @cached_property
    def tested(self) -> Predictions | None:
        """One held-out prediction for each row that has any."""
        if self.validation is None:
            return None
        return self.cross_validated["held_out"].take(self.validation.first_tests)

    def with_positive(self, code: int) -> Self:
        """The same model, seen with another of its two classes as the positive one."""
        if code == self.response.positive:
            return self
        return replace(
            self,
            response=replace(self.response, positive=code, background=False),
            predictor=self.predictor.mirrored() if self.response.outputs == 1 else self.predictor,
            validation=self.validation and self.validation.mirrored(),
            details=self.recipe.mirrored_details(self.details),
            thresholds={},
            threshold_scores=None,
        )
