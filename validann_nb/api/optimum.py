"""Choosing settings by one or several models."""

from collections.abc import Mapping
from typing import Any

from ..checks import spell_checked
from ..decisions.goals import Goal
from ..decisions.optimum import BestSettings
from ..decisions.space import Space
from ..fitting.model import FittedModel
from ..fitting.problem import new_seed
from ..validation.diagnostics import checked_model
from ..words import quoted, suggestion
from .comparison import Comparison
from .display import HasCharts


class Optimum(HasCharts, BestSettings):
    """The result of `optimise`."""


@spell_checked
def optimise(
    models: Any,
    goals: Any,
    *,
    importance: Mapping[str, float] | None = None,
    fixed: Mapping[str, Any] | None = None,
    bounds: Mapping[str, Any] | None = None,
    seed: int | None = None,
) -> Optimum:
    """Find the settings that best meet the goals, among those that are like the data's.

    Parameters
    ----------
    models : Model, list of Model, or Comparison
        Of a comparison, each response's best model is used.
    goals : dict
        By response: "max", "min", a target, or limits such as ``(None, 100)``. For two classes
        the goal is of the positive one's probability. One model's goal needs no dict.
    importance : dict, optional
        By response, how much its goal counts; 1 by default.
    fixed : dict, optional
        By predictor, the value that it must have.
    bounds : dict, optional
        By predictor, a pair of limits, or the levels that are allowed.
    seed : int, optional

    Returns
    -------
    Optimum
    """
    by_response = _by_response(models)
    if not isinstance(goals, Mapping) and len(by_response) == 1:
        goals = dict.fromkeys(by_response, goals)
    for name, given in {
        "goals": goals,
        "importance": importance,
        "fixed": fixed,
        "bounds": bounds,
    }.items():
        if not isinstance(given, Mapping) and (given is not None or name == "goals"):
            raise ValueError(f"{name} must be a dict by column name, not {given!r}.")
    if not goals:
        raise ValueError(f"Give a goal for at least one of {quoted(by_response)}.")
    importance = importance or {}
    for names, known in ((goals, by_response), (importance, goals)):
        for name in set(names) - set(known):
            raise ValueError(
                f"'{name}' is not a response with a model and a goal. {suggestion(name, known)}"
            )
    wanted = {name: Goal.of(name, goal, importance.get(name, 1)) for name, goal in goals.items()}
    space = Space(list(by_response.values()), fixed or {}, bounds or {})
    among = models if isinstance(models, Comparison) and models.has_rivals else None
    return Optimum(by_response, wanted, space, new_seed(seed), among)


def _by_response(given: Any) -> dict[str, FittedModel]:
    given = given.best if isinstance(given, Comparison) else given
    given = list(given.values()) if isinstance(given, Mapping) else given
    listed = list(map(checked_model, given if isinstance(given, list | tuple) else [given]))
    models = {model.response.name: model for model in listed}
    if len(models) < len(listed) or not models:
        raise ValueError("Give one model for each response. To pick the best, pass compare(...).")
    for name, model in models.items():
        if not model.fitted_rows:
            raise ValueError(
                f"The model of '{name}' was fitted elsewhere, so the range that it knows is not "
                "known. Fit it with vn.estimator."
            )
        if len(model.levels) > 2:
            raise ValueError(
                f"'{name}' has {len(model.levels)} classes. Fit the class that you want against "
                "the rest."
            )
        if others := [other for other in models if other in model.predictors]:
            raise ValueError(
                f"The model of '{name}' uses the response {quoted(others)}, which cannot be set. "
                "Leave it out of the predictors, as sweep does."
            )
    return models
