"""What a method supplies. The defaults suit one network; a method overrides what differs."""

import inspect
from collections.abc import Callable, Collection, Iterable
from numbers import Real
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ..data.labels import plain_label
from ..engine.batch import Plan
from ..engine.trainer import Steps, as_a_part
from ..fitting.crossval import Outcome
from ..fitting.model import FittedModel, Variable
from ..fitting.problem import DEFAULT_OPTIONS
from ..statements import PREDICTIVE, Finding
from ..validation.diagnostics import diagnose
from ..validation.structure import Structure
from ..validation.verdict import close_calls
from ..views.blocks import Section
from ..views.sections.networks import network_section
from ..words import listed

UNKNOWN_DATA = "# `data` is the table that was fitted."
_SHORT_LISTS = ("predictors", "categorical", "thr", "coords", "start", "par_of")


class Method:
    name: str
    in_words: ClassVar[str]  # opens a page's subtitle
    ranks_only = False  # whether its outputs rank rows without being probabilities
    members_are_matched = False  # whether member n is the same thing in every fold
    profile_title = "Average effects"
    can_be_stored = True

    def title(self, model: FittedModel) -> str:
        return self.in_words

    def in_brief(self, model: FittedModel) -> str:
        """What tells it from others of this method, in a list."""
        return f"size {model.size}"

    def facts(self, model: FittedModel) -> dict[str, Any]:
        """Lines to add to the table of settings, or to replace there."""
        return {}

    def in_a_comparison(self, model: FittedModel) -> dict[str, float]:
        """Figures of its own, for its line in a comparison's table."""
        return {}

    def code(self, model: FittedModel) -> str:
        """Python that makes the model again."""
        raise NotImplementedError

    def remedy_for_overfitting(self, model: FittedModel) -> str:
        return "a smaller size, fewer predictors"

    def may_lack_restraint(self, model: FittedModel) -> bool:
        """Whether the user's settings, and not the data, chose how closely it fits."""
        return False

    def rehearsal_plan(self, model: FittedModel) -> Plan | None:
        """How to train one network like its own, for a learner to watch."""
        return None

    def findings(self, model: FittedModel) -> Iterable[Finding]:
        return ()

    def section(self, structure: Structure) -> Section:
        return network_section(structure)

    def mirrored_details(self, details: Any) -> Any:
        """As they are once the other of two classes is the positive one."""
        return details

    def details_to_record(self, details: Any) -> dict[str, Any]:
        """Plain values, arrays and tables. Their names are part of the file format."""
        return {}

    def details_from_record(self, record: dict[str, Any]) -> Any:
        return None


def call_in_code(function: str, arguments: Iterable[str]) -> str:
    return f"model = vn.{function}(\n" + "".join(f"    {a},\n" for a in arguments) + ")"


class FittingMethod(Method):
    """A method that fits, by `steps` whose signature gives its settings."""

    function: ClassVar[str]  # its name in Python
    label: ClassVar[str]  # its name in the Lab
    advice: ClassVar[str]  # when to choose it
    steps: ClassVar[Callable[..., Steps[Outcome]]]
    shared_defaults: ClassVar[dict[str, Any]] = DEFAULT_OPTIONS
    takes_categories = True
    folds_setting = "cv"
    can_stop_early = False  # whether the settings of a stopped fit say how far it got
    is_rival = False  # whether it is offered beside the networks, to be beaten

    def __init__(self) -> None:
        *own, _ = inspect.signature(type(self).steps).parameters.values()
        self.own_settings = [
            p.name for p in own if p.name not in ("data", "response", "predictors")
        ]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in self.shared_defaults.items()
        ]
        self.signature = inspect.Signature([*own, *shared])
        self.defaults = {name: p.default for name, p in self.signature.parameters.items()}

    def fit(self, given: dict[str, Any]) -> Steps[FittedModel]:
        """A verdict that other folds could change gets more of them."""
        arguments = self.defaults | given
        settings = {
            name: _as_literal(name, value)
            for name, value in arguments.items()
            if name not in ("data", "executor")
        }
        outcome = yield from type(self).steps(**arguments)
        model, dealt_again = self._model(outcome, settings), outcome.problem.dealt_again
        doublings = of_groups = 0
        while dealt_again and model.validation and not model.stopped:
            if not (close := close_calls(diagnose(model), 2**doublings)):
                break
            doublings, of_groups = doublings + 1, of_groups + (PREDICTIVE in close)
            longer = dealt_again(doublings, of_groups)
            if len(longer.folds) == len(outcome.problem.folds):
                break
            again = arguments | {"data": longer, "response": None, "predictors": None}
            try:
                steps = type(self).steps(**again)
                outcome = yield from as_a_part(steps, stage="A close call: testing on more folds")
            except ValueError:  # it was stopped or is too large, so the folds so far stand
                break
            if outcome.fit.share_done < 1:
                break
            model = self._model(outcome, settings)
        return model

    def _model(self, outcome: Outcome, settings: dict[str, Any]) -> FittedModel:
        data, fit = outcome.problem.data, outcome.fit
        settings = (
            settings
            | outcome.resolved
            | {
                "predictors": data.encoding.names,
                "seed": outcome.problem.seed,
            }
        )
        if data.time_column is not None:
            settings["time"] = data.time_column
        members = pd.DataFrame(fit.members)
        model = FittedModel(
            self,
            data.response,
            data.encoding,
            fit.predictor,
            settings,
            rows=data.rows,
            validation=outcome.held_out,
            members=members.set_axis(pd.RangeIndex(1, 1 + len(members))),
            value=float(fit.value),
            history=fit.history,
            details=fit.details,
            decay=fit.decay,
            thresholds=fit.thresholds,
            threshold_scores=fit.performance,
            stopped=fit.share_done < 1,
            left_out=data.left_out,
        )
        if model.networks:
            model.predictor = model.networks.with_rounded_fill(model.encoding)
        return model

    @property
    def is_offered(self) -> bool:
        return True

    def own_arguments(self, model: FittedModel) -> dict[str, Any]:
        """What fits this model again, to rows and folds that are already prepared."""
        return {name: model.settings[name] for name in self.own_settings if name in model.settings}

    def code(self, model: FittedModel) -> str:
        return self._code(model, [], [])

    def _code(self, model: FittedModel, imports: list[str], leading: list[str]) -> str:
        """`leading` are the arguments before the data."""
        settings = {
            k: v
            for k, v in model.settings.items()
            if k not in list(self.defaults)[: list(self.defaults).index("data")]
        }
        lines = [*imports, "import validann_nb as vn", ""]
        lines.append(model.data_code or UNKNOWN_DATA)
        if variables := [f"`{v}`" for v in settings.values() if isinstance(v, Variable)]:
            lines.append(f"# Define {listed(variables)} as for that fit.")
        if model.stopped and not self.can_stop_early:
            lines.append("# That fit was stopped early; this runs it to the end.")
        response = repr(settings.pop("response"))
        changed = [f"{k}={value!r}" for k, value in settings.items() if value != self.defaults[k]]
        return "\n".join(
            [*lines, call_in_code(self.function, [*leading, "data", response, *changed])]
        )


def _as_literal(name: str, value: Any) -> Any:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Real | np.bool_):
        return plain_label(value)
    if name in _SHORT_LISTS and isinstance(value, Collection):
        return [_as_literal("", item) for item in value]
    named = inspect.isfunction(value) and value.__name__.isidentifier()  # a lambda has no name
    return Variable(value.__name__ if named else name)
