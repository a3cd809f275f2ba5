"""Headline scores, their uncertainty, and that of a difference between two sets of predictions."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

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


def _margin(pairs: Predictions, units: Array, values: Array) -> float:
    """Half the 95% interval of their mean. `units` numbers the rows that vary independently."""
    return _reach(pairs, units) * float(np.linalg.norm(_unit_totals(pairs, units, values)))


def _unit_totals(pairs: Predictions, units: Array, values: Array) -> Array:
    weights = pairs.weights
    return np.bincount(units, (values - mean(values, weights)) * weights) / weights.sum()


def _reach(pairs: Predictions, units: Array) -> float:
    """What turns the length of the units' totals into half a 95% interval."""
    count = int(np.count_nonzero(np.bincount(units)))
    freedom = max(count - 1, 1)
    # Folds share training rows, so the plain standard error is too small; this allows for it.
    widening = np.sqrt(count / freedom * (2 if pairs.source == "held-out" else 1))
    if pairs.response.is_binary:
        freedom = min(freedom, max(_units_of_rarer_class(pairs, units), 2))
    return float(special.stdtrit(freedom, 0.975) * widening)


def _units_of_rarer_class(pairs: Predictions, units: Array) -> Any:
    """A species found in three patches has been seen three times, however many its sites."""
    sizes = [np.bincount(units, pairs.obs == code) for code in (0, 1)]
    return min(size.sum() ** 2 / (size @ size or 1) for size in sizes)


def interval_table(lines: dict[str, tuple[Predictions, Array]]) -> pd.DataFrame:
    """From each line's predictions and units: 95% intervals of its error and its skill."""
    return pd.DataFrame([_intervals(*line) for line in lines.values()], list(lines))


def _intervals(pairs: Predictions, units: Array) -> dict[str, float]:
    family, margin_of = family_of(pairs.response), partial(_margin, pairs, units)
    with np.errstate(all="ignore"):
        losses = family.losses(pairs)
        loss = mean(losses, pairs.weights)
        reach = np.exp(margin_of(losses) / loss) if loss else 1
        ends = {
            family.error_name: family.error(np.array([loss / reach, loss * reach])).tolist(),
            family.skill_name: family.skill_interval(pairs, margin_of),
        }
    return {
        f"{name}_{end}": value
        for name, both in ends.items()
        for end, value in zip(("lower", "upper"), both, strict=True)
    }


class Difference(NamedTuple):
    """One error minus another, in RMSE or log loss, with its 95% interval."""

    value: float
    lower: float
    upper: float


def differences(lines: Sequence[Predictions], units: Array) -> Iterator[Difference]:
    """Of each line from every later one, by the paired losses of the same rows."""
    family, first = family_of(lines[0].response), lines[0]
    means = [mean(family.losses(line), first.weights) for line in lines]
    totals = np.array([_unit_totals(first, units, family.losses(line)) for line in lines])
    reach = _reach(first, units)
    for a, b in combinations(range(len(lines)), 2):
        average, margin = means[a] - means[b], reach * np.linalg.norm(totals[a] - totals[b])
        factor = family.error_per_loss(means[a], means[b])
        yield Difference(*(factor * float(average + end) for end in (0, -margin, margin)))
