"""Assessing a classifier."""

from typing import Any

from ..checks import spell_checked, whole_number
from ..data.response import positive_class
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
        return Assessment(Diagnostics(given=given_classes(obs, pred, prob, positive)), shown)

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
    diagnostics = diagnose(model) if newdata is None else diagnose_on(model, newdata, obs)
    return Assessment(diagnostics, shown, fitid, name)
