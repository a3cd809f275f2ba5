"""Weighted means, spreads, quantiles and ranks. A weight of k counts as k copies."""

import numpy as np
import pandas as pd

from ..arrays import Array


def ratio(top: Array | float, bottom: Array | float) -> Array:
    """NaN, without a warning, where the bottom is 0."""
    return np.asarray(top) / np.where(np.asarray(bottom) == 0, np.nan, bottom)


def mean(values: Array, weights: Array) -> float:
    return float(values @ weights / weights.sum())


def sample_size(weights: Array) -> float:
    """How many rows the weights are worth. Fractions cannot count copies, so they get Kish's."""
    total = float(weights.sum())
    return total if (weights == weights.round()).all() else round(total**2 / (weights @ weights), 9)


def degrees_of_freedom(weights: Array) -> float:
    """What divides a weighted sum of squares."""
    return float(weights.sum()) * max(1 - 1 / sample_size(weights), 0.5)


def centred(values: Array, weights: Array) -> Array:
    """Exactly zero for a constant, which subtracting a rounded mean would not give."""
    shifted = values - values[0]
    shifted -= mean(shifted, weights)
    return shifted


def standard_deviation(values: Array, weights: Array) -> float:
    squares = np.square(centred(values, weights)) @ weights
    return float(np.sqrt(squares / degrees_of_freedom(weights)))


def correlation(first: Array, second: Array, weights: Array) -> float:
    first, second = centred(first, weights), centred(second, weights)
    scale = np.sqrt(np.square(first) @ weights) * np.sqrt(np.square(second) @ weights)
    return float(np.clip((first * second) @ weights / scale, -1, 1)) if scale else np.nan


def median(values: Array, weights: Array) -> float:
    if weights.min() == weights.max():
        return float(np.median(values))
    order = np.argsort(values)
    below = np.cumsum(weights[order])
    middle = [below.searchsorted(below[-1] / 2), below.searchsorted(below[-1] / 2, "right")]
    return float(values[order[middle]].mean())


def ranks(values: Array) -> Array:
    """From 1, with ties sharing their mean rank."""
    _, codes, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - (ties - 1) / 2)[codes]


def rank_correlation(first: Array, second: Array) -> float:
    return correlation(ranks(first), ranks(second), np.ones(len(first)))


def summary_statistics(values: Array, weights: Array) -> pd.Series:
    """Skewness and kurtosis use population moments; a normal distribution has kurtosis 3."""
    deviations = centred(values, weights)
    second = mean(np.square(deviations), weights)
    variance = second * weights.sum() / degrees_of_freedom(weights)
    deviations /= np.sqrt(second) or np.nan
    squares = np.square(deviations)
    variance = variance if len(values) > 1 else np.nan
    return pd.Series(
        {
            "mean": mean(values, weights),
            "min": values.min(),
            "max": values.max(),
            "var": variance,
            "sd": np.sqrt(variance),
            "skewness": mean(np.multiply(squares, deviations, out=deviations), weights),
            "kurtosis": mean(np.square(squares, out=squares), weights),
        }
    )


def explained_by_groups(lines: Array, codes: Array) -> float:
    """The share of the variance of (lines, rows) that lies between the groups of rows."""
    codes, deviations = codes.astype(int), lines - lines.mean(axis=1, keepdims=True)
    sizes = np.maximum(np.bincount(codes), 1)
    between = sum((np.square(np.bincount(codes, line)) / sizes).sum() for line in deviations)
    return float(between / (np.square(deviations).sum() or 1))
