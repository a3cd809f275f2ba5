"""Rows that share several measurements exactly, as one mix does at several ages."""

import numpy as np
import pandas as pd

from ..arrays import Array
from .rows import fingerprints

# With fewer different values, a predictor may be a factor of a designed experiment.
_FEWEST_VALUES = 10
_ROWS_SAMPLED, _KEYS_TRIED, _MOST_PREDICTORS = 5000, 6, 60


def shared_values(values: Array, is_number: Array) -> tuple[Array, list[int]] | None:
    """Each row's group, and the predictors that are the same within one."""
    rows = values.shape[1]
    some = values[:, np.random.default_rng(0).choice(rows, min(rows, _ROWS_SAMPLED), replace=False)]
    codes = [pd.factorize(line, use_na_sentinel=False)[0] for line in some[:_MOST_PREDICTORS]]
    variety = np.array([line.max() + 1 for line in codes])
    measured = is_number[: len(codes)] & (variety >= _FEWEST_VALUES)
    repeated = [np.mean(np.bincount(line)[line] > 1) for line in codes]
    least = 0.3 * some.shape[1] / rows
    keys = [n for n in np.argsort(-variety, kind="stable") if measured[n] and repeated[n] > least]
    best: list[int] = []
    for key in keys[:_KEYS_TRIED]:
        shared = [n for n, line in enumerate(codes) if _agreement(codes[key], line) > 0.6]
        free = [n for n in shared if measured[n] and not _is_a_function(some[key], some[n])]
        if free and len(shared) > len(best):
            best = shared
    if not best:
        return None
    groups = pd.factorize(fingerprints(values[best], np.zeros(rows)))[0]
    sizes = np.bincount(groups)
    return (
        (groups, best)
        if len(sizes) >= _FEWEST_VALUES and np.mean(sizes[groups] > 1) > 0.3
        else None
    )


def _agreement(key: Array, other: Array) -> float:
    """How often rows with the same key have the same other value: 0 by chance, and 1 always."""
    both = key * (other.max() + 1) + other
    both = both if both.max() < 10 * len(both) else pd.factorize(both)[0]
    mates, agreeing = (np.bincount(codes)[codes] - 1 for codes in (key, both))
    chance = ((np.bincount(other)[other] - 1) / (len(other) - 1))[mates > 0].mean()
    share = np.mean(agreeing[mates > 0] / mates[mates > 0])
    return float((share - chance) / (1 - chance)) if chance < 1 and (mates > 0).sum() >= 10 else 0


def _is_a_function(key: Array, other: Array) -> bool:
    """Whether one follows the other smoothly, as its square or its logarithm would."""
    along = np.sign(np.diff(other[np.unique(key, return_index=True)[1]]))
    along = along[np.abs(along) == 1]
    return bool(np.count_nonzero(np.diff(along)) <= max(2, len(along) / 8))
