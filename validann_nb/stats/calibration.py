"""Whether stated probabilities match how often things happen."""

from typing import NamedTuple

import numpy as np

from ..engine.activations import Array
from .predictions import Predictions


class Calibration(NamedTuple):
    """For each bin of probability that holds any rows."""

    said: Array
    happened: Array
    rows: Array


def calibration(pairs: Predictions) -> Calibration:
    """Of the positive class or, with more than two, of the class thought most likely."""
    assert pairs.prob is not None
    response = pairs.response
    if response.is_binary:
        said, happened = pairs.prob[response.positive], pairs.obs == response.positive
    else:
        said, happened = pairs.prob.max(axis=0), pairs.obs == pairs.prob.argmax(axis=0)
    count = 10 if len(pairs) >= 300 else 5
    bins = np.clip((said * count).astype(int), 0, count - 1)
    rows, *sums = (np.bincount(bins, pairs.weights * x, count) for x in (1, said, happened))
    return Calibration(*(total[rows > 0] / rows[rows > 0] for total in sums), rows[rows > 0])  # type: ignore[call-arg]
