"""Headline scores, and the uncertainty of a difference between two sets of predictions."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Array
from ..data.response import Response
from .classes import class_scores, commonest_share
from .metrics import error_scores
from .moments import mean
from .predictions import Predictions


def scores_of(pairs: Predictions) -> dict[str, float]:
    # A network with exp units can overflow on rows unlike its own; its score is then infinite.
    with np.errstate(over="ignore", invalid="ignore"):
        return class_scores(pairs) if pairs.response.is_classes else error_scores(pairs)


def score_table(rows: dict[str, Predictions]) -> pd.DataFrame:
    table = pd.DataFrame([scores_of(pairs) for pairs in rows.values()], list(rows))
    if "constant" in rows and "AUC" in table:
        # A constant tells no rows apart. Pooled over folds it would tell the folds apart, wrongly.
        chance = commonest_share(rows["constant"]), 0, 0.5
        table.loc["constant", ["Accuracy", "Kappa", "AUC"]] = chance
    return table


def error_name(response: Response) -> str:
    """The score by which models are compared."""
    return "LogLoss" if response.is_classes else "RMSE"


def error_in_words(response: Response) -> str:
    return "log loss" if response.is_classes else "RMSE"


def regression_in_words(response: Response) -> str:
    return "logistic regression" if response.is_classes else "linear regression"


class Difference(NamedTuple):
    """One error minus another, in RMSE or log loss, with its 95% interval."""

    value: float
    lower: float
    upper: float


def difference(first: Predictions, second: Predictions, units: Array) -> Difference:
    """From the paired losses of the same rows. `units` numbers the rows that vary independently."""
    weights, losses = first.weights, (first.losses, second.losses)
    change = losses[0] - losses[1]
    average = mean(change, weights)
    totals = np.bincount(units, (change - average) * weights)[np.bincount(units) > 0]
    freedom = max(len(totals) - 1, 1)
    error = np.linalg.norm(totals / weights.sum()) * np.sqrt(len(totals) / freedom)
    # Folds share training rows, so the plain standard error is too small; this allows for it.
    margin = special.stdtrit(freedom, 0.975) * error * np.sqrt(2)
    # a² - b² = (a - b)(a + b) turns a difference of mean squares into one of their roots.
    divisor = 1 if first.response.is_classes else sum(mean(x, weights) ** 0.5 for x in losses) or 1
    return Difference(average / divisor, (average - margin) / divisor, (average + margin) / divisor)
