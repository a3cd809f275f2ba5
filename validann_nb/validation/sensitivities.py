"""The slopes of a network's prediction at each row."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..fitting.equations import networks_of
from ..stats.moments import ratio
from .structure import Structure, evenly, spread_of

_ROWS_FOR_SPREAD = 250


def sensitivities(structure: Structure, values: Array, relative: bool, each: bool = False) -> Array:
    """(outputs, predictors, rows), or a first axis of members; NaN for a category."""
    encoding, networks = structure.model.encoding, networks_of(structure.model)
    stack = networks.peers if each else networks
    slopes = stack.derivatives(encoding, values, each)
    if encoding.indicators.any():
        slopes = slopes[..., [span.start for span in encoding.spans], :]
    slopes[..., [bool(predictor.levels) for predictor in encoding.predictors], :] = np.nan
    if mixture := structure.model.mixture:
        mixture.slopes_along(slopes, values, mixture.parts)
    if relative:
        slopes *= values
        slopes *= ratio(1, stack.outputs(encoding, values, each))[..., None, :]
    return slopes


def sensitivity_table(structure: Structure, relative: bool) -> pd.DataFrame:
    assert structure.values is not None
    slopes = sensitivities(structure, structure.values, relative).reshape(
        -1, structure.values.shape[1]
    )
    columns = structure.columns(structure.model.predictors, names=["predictor"])
    return pd.DataFrame(slopes.T, structure.index, columns, copy=False)


def sensitivity_spread(structure: Structure) -> pd.DataFrame:
    values = structure.rows[0][:, evenly(len(structure.complete), _ROWS_FOR_SPREAD)]
    means = sensitivities(structure, values, relative=False, each=True).mean(axis=-1)
    own = sensitivities(structure, values, relative=False).mean(axis=-1)
    lines = np.reshape([own, *spread_of(means)], (3, -1))
    columns = structure.columns(structure.model.predictors, names=["predictor"])
    return pd.DataFrame(lines, ["mean", "low", "high"], columns)
