"""Thresholds of two classes: chosen from a sample's own rows, and scored on those held out."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..stats.moments import ratio
from ..stats.thresholds import (
    STATISTICS,
    THRESHOLDS,
    boyce,
    choose_thresholds,
    threshold_statistics,
    threshold_table,
)
from .held_out import scoring_weights
from .predictor import FittedPredictor
from .scaled_rows import ScaledRows


def by_name(thresholds: Array) -> dict[str, float]:
    """Each is some row's own score, and is set just below it so that rounding cannot lose it."""
    return dict(zip(THRESHOLDS, (thresholds * (1 - 1e-12)).tolist(), strict=True))


def thresholds_within(
    sample: ScaledRows, predictor: FittedPredictor, unseen: Array | None = None
) -> dict[str, float]:
    """From `unseen`, the scores of the sample's inner folds, or else from its training scores."""
    data, rows = sample.problem.data, sample.positions
    if unseen is None or np.isnan(unseen).any():
        unseen = predictor.outputs(data.encoding, data.rows.values[:, rows])[0]
    present = sample.y == data.response.positive
    if present.all() or not present.any():
        return dict.fromkeys(THRESHOLDS, 0.5)
    weights = (
        sample.weights * scoring_weights(data.response, data.rows)[rows] / data.rows.weights[rows]
    )
    return by_name(choose_thresholds(unseen, present, weights, sample.problem.thresholds.sens))


def scoring_sets(folds: Array, replicates: Array, present: Array) -> list[Array]:
    """The predictions that are scored together: a fold's, or if most folds lack a class, as with
    leave-one-out, a replicate's.
    """
    for numbers in (folds, replicates, np.zeros_like(folds)):
        sets = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
        mixed = [rows for rows in sets if 0 < present[rows].sum() < len(rows)]
        if 2 * len(mixed) > len(sets):
            return mixed
    return []


def statistics_by_set(
    scores: Array, present: Array, weights: Array, thresholds: Array, sets: list[Array]
) -> Array:
    """(sets, thresholds, statistics), given each prediction's own thresholds."""
    statistics = np.array(
        [threshold_statistics(scores[s], present[s], weights[s], thresholds[:, s]) for s in sets]
    )
    # A fold's few presences cannot fill a hundred windows, so the index is of all together.
    column = list(STATISTICS).index("BOYCE")
    statistics[..., column] = np.nan
    statistics[0, :, column] = boyce(*((scores[s], weights[s]) for s in (present, ~present)))[0]
    return statistics


def performance_table(
    statistics: Array, thresholds: Array, present: Array, names: list[str]
) -> pd.DataFrame:
    """Means and standard deviations over the sets in which each statistic is defined."""
    defined = (~np.isnan(statistics)).sum(axis=0)
    means = ratio(np.nansum(statistics, axis=0), defined)
    squares = np.nansum(np.square(statistics - means), axis=0)
    spreads = np.sqrt(ratio(squares, np.maximum(defined - 1, 0)))
    columns = {
        f"{name}_{kind}": values[:, number]
        for number, name in enumerate(STATISTICS)
        for kind, values in (("mean", means), ("sd", spreads))
    }
    return threshold_table(thresholds, present, columns, names)
