"""Whether stated probabilities match how often things happen."""

from typing import NamedTuple

import numpy as np
from scipy import special
lazy from scipy.optimize import brentq

from ..arrays import Array
from .moments import mean, sample_size
from .predictions import Predictions


class Calibration(NamedTuple):
    """For each bin of probability that holds any rows."""

    said: Array
    happened: Array
    rows: Array


def calibration(pairs: Predictions, fewest: int = 1) -> Calibration:
    """Of the positive class or, with more than two, of the class thought most likely.

    Bins of under `fewest` rows are merged with a neighbour.
    """
    assert pairs.prob is not None
    response = pairs.response
    if response.is_binary:
        said, happened = pairs.prob[response.positive], pairs.obs == response.positive
    else:
        said, happened = pairs.prob.max(axis=0), pairs.obs == pairs.prob.argmax(axis=0)
    count = 10 if len(pairs) >= 300 else 5
    bins = np.clip((said * count).astype(int), 0, count - 1)
    while len(used := np.unique(bins)) > 1 and (sizes := np.bincount(bins)[used]).min() < fewest:
        smallest = sizes.argmin()
        bins[bins == used[smallest]] = used[smallest - 1 if smallest else 1]
    sums = np.array([np.bincount(bins, pairs.weights * x, count) for x in (said, happened, 1)])
    said, happened, rows = sums[:, sums[2] > 0]
    return Calibration(said / rows, happened / rows, rows * sample_size(pairs.weights) / rows.sum())


def odds_factor(said: Array, share: float, weights: Array) -> float:
    """What the odds must be multiplied by for the probabilities to average that share."""
    log_odds = special.logit(np.clip(said, 1e-12, 1 - 1e-12))
    return float(
        np.exp(brentq(lambda s: mean(special.expit(log_odds + s), weights) - share, -60, 60))
    )
