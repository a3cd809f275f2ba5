"""Assessing a classifier."""

from dataclasses import replace
from typing import Any

from ..checks import spell_checked, whole_number
from ..data.response import Response, positive_class
from ..decisions.costs import Costs, Rule, model_by_rule, pairs_by_rule, rule_of
from ..fitting.model import FittedModel
from ..fitting.problem import DEFAULT_OPTIONS
from ..validation.assessment import ClassJudgement, Shown
from ..validation.diagnostics import Diagnostics, checked_model, diagnose, diagnose_on
from ..validation.given_classes import given_classes
from .display import HasCharts
from .fits import existing_fits
from .model import Model


class Assessment(HasCharts, ClassJudgement):
    """The result of `assess`. A part that the inputs do not allow is None.

    Everything is of the model's held-out rows, or of the rows that you gave; `source` says which.
    """


@spell_checked
def assess(
    model: Model | None = None,
    *,
    fitid: int | None = None,
    fits: Any = None,
    newdata: Any = None,
    obs: Any = None,
    pred: Any = None,
    prob: Any = None,
    positive: Any = None,
    thr: str | float | None = None,
    costs: Any = None,
    top_importance: int = 20,
    summary: bool = True,
    confusion: bool = True,
    importance: bool = True,
) -> Assessment:
    """Assess a classifier on its held-out rows or on `newdata`, or assess any model's predictions.

    Parameters
    ----------
    model : Model, optional
    fitid : int, optional
        The id of a stored fit, in place of `model`.
    fits : Fits or path, optional
        The database that holds it.
    newdata : DataFrame, optional
        Rows to assess the model on.
    obs : array-like or str, optional
        Observed classes. With `newdata`, its response.
    pred : array-like, optional
        Predicted classes.
    prob : array-like or DataFrame, optional
        A column of probabilities for each class, or for two classes only the positive one's.
    positive : label, optional
        The positive one of two classes; by default the model's, or the later.
    thr : float or str, optional
        For two classes, the probability from which the positive one is predicted, or a rule's name.
    costs : dict, optional
        Like ``{"false_positive": 1, "false_negative": 10}``, or by class the cost of missing it.
        Without `thr`, the cheapest threshold is chosen, inside the folds.
    top_importance : int
        How many predictors' importance to show.
    summary : bool
        Whether the display shows the summary.
    confusion : bool
        Whether it shows the confusion matrix and its statistics.
    importance : bool
        Whether it shows the importance.

    Returns
    -------
    Assessment
    """
    top = whole_number("top_importance", top_importance, 1)
    shown, name = Shown(bool(summary), bool(confusion), bool(importance), top), None
    if fitid is not None:
        if model is not None or fits is None:
            raise ValueError("fitid needs fits=, the database that holds it, and no model.")
        database = existing_fits(fits)
        model, name = database[fitid], database.name(fitid)
    if model is None:
        if obs is None or (pred is None and prob is None) or newdata is not None:
            raise ValueError("Give a model, a fitid with fits, or obs with pred or prob.")
        given, threshold = given_classes(obs, pred, prob, positive), 0.5 if pred is None else None
        mistakes, rule = _decision(given.pairs.response, thr, costs, DEFAULT_OPTIONS["sens"])
        if rule and prob is None and thr is not None:
            raise ValueError("thr needs probabilities. Pass them as prob=.")
        if rule and prob is not None:
            pairs, threshold = pairs_by_rule(given.pairs, rule)
            given = replace(given, pairs=pairs)
        return Assessment(Diagnostics(given=given), shown, mistakes=mistakes, threshold=threshold)

    if not checked_model(model).response.is_classes:
        raise ValueError(
            f"assess is for classifiers, and '{model.response.name}' is continuous. Use validann, "
            "or fit with kind='nominal' if its numbers are classes."
        )
    if pred is not None or prob is not None or (newdata is None and obs is not None):
        raise ValueError("A model makes its own predictions: pass newdata, or leave out the model.")
    if newdata is None and model.rows is None:
        raise ValueError(
            "A model that was imported, or saved without its rows, has none to be assessed on. "
            "Pass newdata."
        )
    if positive is not None:
        model = model.with_positive(positive_class(model.levels, positive, model.response.name))
    sens = model.settings.get("sens", DEFAULT_OPTIONS["sens"])
    mistakes, rule = _decision(model.response, thr, costs, sens)
    if rule and not model.predictor.gives_chances and thr is not None:
        raise ValueError("thr needs probabilities, which this estimator does not give.")
    judged: FittedModel = model
    if rule and model.predictor.gives_chances:
        judged = model_by_rule(
            model, rule, model.thresholds.get(thr) if isinstance(thr, str) else None
        )
    diagnostics = diagnose(judged) if newdata is None else diagnose_on(judged, newdata, obs)
    return Assessment(diagnostics, shown, fitid, name, mistakes)


def _decision(
    response: Response, thr: Any, costs: Any, sens: float
) -> tuple[Costs | None, Rule | None]:
    if thr is None and costs is None:
        return None, None
    if not response.is_binary:
        raise ValueError(f"thr and costs apply to two classes, which '{response.name}' is not.")
    mistakes = None if costs is None else Costs.of(costs, response)
    return mistakes, mistakes.cheapest if mistakes and thr is None else rule_of(thr, sens)
