"""How often intervals hold rows that had no part in setting their widths."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..fitting.model import FittedModel
from ..fitting.uncertainty import floor_of
from ..stats.intervals import USUAL_LEVEL, calibrate
from ..stats.predictions import Predictions
from .diagnostics import Diagnostics

_FEWEST_PER_RANGE = 15


def usual_bounds(diagnostics: Diagnostics) -> Array | None:
    """(lower and upper, pairs), with widths that those rows had no part in."""
    model, pairs, new = diagnostics.model, diagnostics.pairs, diagnostics.new
    if model is None or pairs is None or not model.has_usual_intervals:
        return None
    if len(pairs) < 2 * _FEWEST_PER_RANGE or pairs.source == "given":
        return None
    if pairs.source == "new" and new is not None:
        return model.bounds(new.values[:, pairs.positions], USUAL_LEVEL)
    return _from_other_folds(model, pairs)


def coverage(pairs: Predictions, bounds: Array) -> pd.DataFrame:
    """By range of the prediction: its `middle`, `rows`, the share `covered` and mean `width`."""
    lower, upper = bounds
    ranges = min(5, len(pairs) // _FEWEST_PER_RANGE)
    rank = np.argsort(np.argsort(pairs.pred, kind="stable")) * ranges // len(pairs)
    held = (lower <= pairs.obs) & (pairs.obs <= upper)
    columns = {"middle": pairs.pred, "covered": held, "width": upper - lower}
    totals = np.bincount(rank, pairs.weights)
    means = {
        name: np.bincount(rank, line * pairs.weights) / totals for name, line in columns.items()
    }
    return pd.DataFrame(means).assign(rows=np.bincount(rank))


def _from_other_folds(model: FittedModel, pairs: Predictions) -> Array:
    assert model.validation is not None and model.training is not None
    first = model.validation.first_tests
    spreads, parts = model.held_out_spreads[first], model.validation.fold_numbers[first] % 5
    if not np.ptp(parts):  # one holdout
        parts = np.arange(len(parts)) % 2
    bounds = np.empty((2, len(pairs)))
    for part in np.unique(parts):
        own, others = parts == part, np.flatnonzero(parts != part)
        widths = replace(
            calibrate(pairs.take(others), spreads[others]), floor=floor_of(model.training)
        )
        bounds[:, own] = widths.bounds(pairs.pred[own], spreads[own], np.zeros(1), USUAL_LEVEL)
    return bounds
