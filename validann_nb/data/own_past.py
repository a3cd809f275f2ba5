"""Finding the predictor that is the response's own latest value."""

import re

import numpy as np

from ..arrays import Array
from .times import LONGEST_LAG

_LAG = r"(lag(ged)?|prev(ious)?|last|yesterday|t?[-_ ]?minus|t-)"


def past_by_values(values: Array, y: Array, steps: Array) -> int | None:
    """The predictor that repeats the response of the fewest steps before."""
    some = np.argsort(steps, kind="stable")[:5000]
    values, y, steps = values[:, some], y[some], steps[some]
    alike = np.flatnonzero(np.isin(values[:, :300], y).mean(axis=1) > 0.5).tolist()
    for lag in range(1, LONGEST_LAG + 1) if alike else ():
        earlier = np.searchsorted(steps, steps - lag)
        paired = np.flatnonzero(steps[earlier] == steps - lag)
        # Only where the response changed can a copy of its past be told from one of its present.
        changed = y[paired] != y[earlier[paired]]
        for number in alike if changed.sum() >= 8 and len(paired) > 0.4 * len(y) else ():
            same = values[number, paired] == y[earlier[paired]]
            if min(same.mean(), same[changed].mean()) >= 0.9:
                return number
    return None


def past_by_name(names: list[str], response: str, values: Array, y: Array) -> int | None:
    """For rows that were shuffled or sampled: a name such as flow_lag1, and values like flow's."""
    own, gap = re.escape(response), r"[\W_]*"
    pattern = rf"{own}{gap}{_LAG}{gap}\d*\W?|{_LAG}{gap}\d*{gap}{own}"
    lags = {
        number: int((re.findall(r"\d+", name.replace(response, "")) or [1])[0])
        for number, name in enumerate(names)
        if re.fullmatch(pattern, name, re.IGNORECASE)
        and abs(np.nanmean(values[number]) - y.mean()) < 0.5 * y.std()
    }
    return min(lags, key=lags.__getitem__) if lags else None
