"""Headline scores, and the uncertainty of a difference between two sets of predictions."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Array
from ..stats.classes import commonest_share
from ..stats.moments import mean
from ..stats.predictions import Predictions
from . import family_of


def scores_of(pairs: Predictions) -> dict[str, float]:
    # A network with exp units can overflow on rows unlike its own; its score is then infinite.
    with np.errstate(over="ignore", invalid="ignore"):
        return family_of(pairs.response).scores(pairs)


def score_table(rows: dict[str, Predictions]) -> pd.DataFrame:
    table = pd.DataFrame([scores_of(pairs) for pairs in rows.values()], list(rows))
    if "constant" in rows and "AUC" in table:
        # A constant tells no rows apart. Pooled over folds it would tell the folds apart, wrongly.
        chance = commonest_share(rows["constant"]), 0, 0.5
        table.loc["constant", ["Accuracy", "Kappa", "AUC"]] = chance
    return table


class Difference(NamedTuple):
    """One error minus another, in RMSE or log loss, with its 95% interval."""

    value: float
    lower: float
    upper: float


def difference(first: Predictions, second: Predictions, units: Array) -> Difference:
    """From the paired losses of the same rows. `units` numbers the rows that vary independently."""
    family, weights = family_of(first.response), first.weights
    losses = family.losses(first), family.losses(second)
    change = losses[0] - losses[1]
    average = mean(change, weights)
    totals = np.bincount(units, (change - average) * weights)[np.bincount(units) > 0]
    freedom = max(len(totals) - 1, 1)
    error = np.linalg.norm(totals / weights.sum()) * np.sqrt(len(totals) / freedom)
    # Folds share training rows, so the plain standard error is too small; this allows for it.
    margin = special.stdtrit(freedom, 0.975) * error * np.sqrt(2)
    factor = family.error_per_loss(mean(losses[0], weights), mean(losses[1], weights))
    return Difference(average * factor, (average - margin) * factor, (average + margin) * factor)
