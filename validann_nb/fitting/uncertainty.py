"""A model's intervals: their widths from its held-out rows, and how well they cover others."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..data.encoding import Encoding
from ..data.rows import FittedRows
from ..stats.intervals import Widths, calibrate
from ..stats.moments import mean
from ..stats.predictions import Predictions
from .ensemble import Ensemble
from .held_out import HeldOut
from .predictor import FittedPredictor

# A surface also errs by its bias, which the gap between training and held-out errors omits.
_ALLOWANCE_FOR_BIAS = 1.3


def with_spread(
    predictor: FittedPredictor, encoding: Encoding, values: Array
) -> tuple[Array, Array]:
    """The predictions, and the standard deviation over members or restarts."""
    if not isinstance(predictor, Ensemble):
        return predictor.outputs(encoding, values)[0], np.zeros(values.shape[1])
    predictions, spreads = predictor.mean_and_spread(encoding, values)[:, 0]
    return predictions, np.nan_to_num(spreads, posinf=1e100).clip(max=1e100)


def held_out_spread(held_out: HeldOut, encoding: Encoding, rows: FittedRows) -> Array:
    pairs = zip(held_out.predictors, held_out.folds, strict=True)
    return np.hstack([with_spread(one, encoding, rows.values[:, f.test])[1] for one, f in pairs])


def widths_of(errors: Predictions, spreads: Array, training: Predictions, inputs: int) -> Widths:
    widths = calibrate(errors, spreads)
    held, seen = (mean(np.square(pairs.residuals), pairs.weights) for pairs in (errors, training))
    # Training error flatters by twice the surface's variance, which is at least a linear fit's.
    share = np.clip((1 - seen / (held or 1)) / 2, min((1 + inputs) / len(training), 0.5), 0.5)
    standardised = errors.residuals / widths.unit(errors.pred, spreads)
    surface = _ALLOWANCE_FOR_BIAS * np.sqrt(share * mean(np.square(standardised), errors.weights))
    return replace(widths, surface=float(surface), floor=floor_of(training))


def floor_of(training: Predictions) -> float | None:
    """A response that was never negative is taken to be one that cannot be."""
    return 0.0 if training.obs.min() >= 0 else None
