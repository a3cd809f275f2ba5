"""Any scikit-learn estimator, and the forest and boosted trees that are offered as rivals."""

from importlib.util import find_spec
from typing import Any, ClassVar, Unpack

lazy from sklearn import config_context
lazy from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)

from ...engine.trainer import Steps
from ...fitting.crossval import Outcome
from ...fitting.model import FittedModel
from ...fitting.problem import DEFAULT_OPTIONS, Options, new_problem
from ...validation.structure import Structure
from ...views.blocks import Section
from ..method import FittingMethod, Method
from .recipe import estimator, fit_estimator, require_sklearn


def _kind_of(template: Any) -> str:
    """The class that does the predicting, inside any pipeline or search."""
    if hasattr(template, "steps"):
        return _kind_of(template.steps[-1][1])
    return _kind_of(template.estimator) if hasattr(template, "refit") else type(template).__name__


def _in_full(template: Any) -> str:
    with config_context(print_changed_only=True):
        return " ".join(template.__repr__(N_CHAR_MAX=100_000).split())


class WithoutWeights(Method):
    """What every model of scikit-learn's shares, whoever fitted it."""

    can_be_stored = False

    def title(self, model: FittedModel) -> str:
        return f"scikit-learn's {_kind_of(model.details.template)}"

    def in_brief(self, model: FittedModel) -> str:
        return _kind_of(model.details.template)

    def facts(self, model: FittedModel) -> dict[str, Any]:
        facts = {"estimator": _in_full(model.details.template)}
        if model.details.calibrated:
            facts["probabilities"] = "from its scores, by CalibratedClassifierCV within each fit"
        return facts

    def remedy_for_overfitting(self, model: FittedModel) -> str:
        return "settings that smooth it, fewer predictors"

    def section(self, structure: Structure) -> Section:
        about = (
            f"This is {self.title(structure.model)}, which is judged by its predictions alone. The "
            "parts that need a network's weights are left out: the diagram, equations, "
            "sensitivities, importance by weights or slopes, and the prediction profiler."
        )
        return Section("network", "Model", about)


class Estimator(WithoutWeights, FittingMethod):
    name, function = "estimator", "estimator"
    steps: ClassVar[Any] = estimator
    shared_defaults = DEFAULT_OPTIONS | {"scale": False}

    @property
    def is_offered(self) -> bool:
        return self.is_rival and find_spec("sklearn") is not None

    def own_arguments(self, model: FittedModel) -> dict[str, Any]:
        return dict.fromkeys(self.own_settings, model.details.template)

    def code(self, model: FittedModel) -> str:
        template = model.details.template
        written = _in_full(template)
        if "<" in written or "..." in written or "array(" in written:
            return self._code(model, ["# Define `estimator` as for that fit."], ["estimator"])
        classes = {type(part) for part in _parts(template)}
        imports = {f"from {c.__module__.partition('._')[0]} import {c.__name__}" for c in classes}
        return self._code(model, [*sorted(imports), ""], [written])


def _parts(value: Any) -> list[Any]:
    """The estimators, splitters and other objects that a repr names."""
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [part for item in items for part in _parts(item)]
    if hasattr(value, "get_params") and not isinstance(value, type):
        return [value, *_parts(value.get_params(deep=False))]
    return [value] if hasattr(value, "get_n_splits") else []


def _forest(
    data: Any, response: Any, predictors: Any = None, **options: Unpack[Options]
) -> Steps[Outcome]:
    require_sklearn()
    problem = new_problem(data, response, predictors, options)
    kind = RandomForestClassifier if problem.data.response.is_classes else RandomForestRegressor
    # Larger leaves keep the trees of a long table, in every fold, within memory.
    leaf = max(1, len(problem.data.rows) // 5000)
    return (yield from fit_estimator(kind(min_samples_leaf=leaf, n_jobs=-1), problem))


def _boosted(
    data: Any, response: Any, predictors: Any = None, **options: Unpack[Options]
) -> Steps[Outcome]:
    require_sklearn()
    problem = new_problem(data, response, predictors, options)
    classes = problem.data.response.is_classes
    kind = HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor
    # With the usual 20 rows to a leaf, the trees of a short table could not split at all.
    leaf = min(20, max(2, len(problem.data.rows) // 20))
    return (yield from fit_estimator(kind(min_samples_leaf=leaf), problem))


class Forest(Estimator):
    name, steps, is_rival = "forest", _forest, True
    label, advice = "Random forest", "A rival from scikit-learn, which needs no tuning."


class BoostedTrees(Estimator):
    name, steps, is_rival = "boosted", _boosted, True
    label, advice = "Boosted trees", "A rival from scikit-learn, often the best on long tables."
