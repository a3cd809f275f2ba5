"""Scores of a number's predictions by group, by season and by range of the response."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..families.scores import scores_of
from ..stats.metrics import kling_gupta
from ..stats.moments import mean
from ..stats.predictions import Predictions
from ..words import number

# By their months, as the hemisphere is not known.
_SEASONS = ["Dec to Feb", "Mar to May", "Jun to Aug", "Sep to Nov"]
_SHARES = (0, 0.3, 0.7, 0.9, 0.98, 1)
_FEWEST_PER_RANGE = 5


def scores_with_kge(pairs: Predictions) -> dict[str, float]:
    scores = scores_of(pairs)
    return scores if pairs.response.is_classes else scores | {"KGE": kling_gupta(pairs)["KGE"]}


def _by(pairs: Predictions, parts: dict[object, Array], name: str) -> pd.DataFrame:
    lines = [{"rows": len(rows)} | scores_with_kge(pairs.take(rows)) for rows in parts.values()]
    return pd.DataFrame(lines, pd.Index(list(parts), name=name))


def by_group(pairs: Predictions, groups: pd.Series) -> pd.DataFrame:
    return _by(pairs, groups.groupby(groups.to_numpy(), sort=False).indices, "group")


def by_season(pairs: Predictions) -> pd.DataFrame | None:
    if not pairs.dated:
        return None
    seasons = (pd.DatetimeIndex(pairs.time).month % 12 // 3).to_numpy()
    parts = {name: np.flatnonzero(seasons == code) for code, name in enumerate(_SEASONS)}
    found: dict[object, Array] = {name: rows for name, rows in parts.items() if len(rows)}
    return _by(pairs, found, "season") if len(found) > 1 else None


def by_range(pairs: Predictions) -> pd.DataFrame | None:
    """Within so narrow a range, shares of variance mean nothing, so there are only errors."""
    if pairs.response.is_classes:
        return None
    shares = [s for s in _SHARES if s in (0, 1) or min(s, 1 - s) * len(pairs) >= _FEWEST_PER_RANGE]
    ends = np.quantile(pairs.obs, shares[1:], method="lower")
    codes, names, lines = ends.searchsorted(pairs.obs), [], []
    for code in np.unique(codes):
        some = pairs.take(np.flatnonzero(codes == code))
        low, high = number(some.obs.min(), 3), number(some.obs.max(), 3)
        names.append(low if low == high else f"{low} to {high}")
        scores = {k: v for k, v in scores_of(some).items() if k != "CE"}
        lines.append({"rows": len(some), "mean": mean(some.obs, some.weights)} | scores)
    return pd.DataFrame(lines, pd.Index(names, name="observed")) if len(lines) > 1 else None
