"""The 27 goodness-of-fit metrics. The error is observed minus predicted, everywhere."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from .moments import centred, correlation, mean, median, sample_size
from .predictions import Predictions

# Name: what it measures, and its best value.
METRICS = {
    "AME": ("Largest absolute error", "0"),
    "PDIFF": ("Highest observation minus highest prediction", "0"),
    "MAE": ("Mean absolute error", "0"),
    "ME": ("Mean error; negative when predictions are too high", "0"),
    "RMSE": ("Root mean squared error", "0"),
    "R4MS4E": ("Fourth root of the mean fourth-power error", "0"),
    "AIC": ("Akaike's information criterion", "lower"),
    "BIC": ("Bayesian information criterion", "lower"),
    "NSC": ("Number of sign changes of the error", "about half the rows"),
    "RAE": ("Absolute error relative to that of the mean, %", "0"),
    "PEP": ("Error in the peak, %", "0"),
    "MARE": ("Mean absolute relative error, %", "0"),
    "MdAPE": ("Median absolute relative error, %", "0"),
    "MRE": ("Mean relative error, %", "0"),
    "MSRE": ("Mean squared relative error, times 100", "0"),
    "RVE": (
        "Error in the total, %; of a positive total, negative when predictions are too high",
        "0",
    ),
    "RSqr": ("Squared correlation; blind to bias", "1"),
    "IoAd": ("Index of agreement", "1"),
    "CE": ("Coefficient of efficiency (Nash-Sutcliffe): share of variance explained", "1"),
    "PI": ("Persistence index: skill over repeating the previous row", "1"),
    "MSLE": ("Mean squared error of the logarithms", "0"),
    "MSDE": ("Mean squared change in the error from row to row", "0"),
    "IRMSE": ("RMSE over the spread of row-to-row changes", "0"),
    "VE": ("Volumetric efficiency; it has meaning only for a positive total", "1"),
    "KGE": ("Kling-Gupta efficiency", "1"),
    "SSE": ("Sum of squared errors", "0"),
    "R": ("Pearson's correlation", "1"),
}


KGE_PARTS = {
    "r": "KGE's first part: the correlation",
    "alpha": "Its second: the predictions' standard deviation over the observations'",
    "beta": "Its third: the predictions' mean over the observations'",
    "KGE2012": "Kling's form of 2012, with gamma in place of alpha",
    "gamma": "The predictions' coefficient of variation over the observations'",
}


class Metrics(NamedTuple):
    values: pd.Series
    reasons: dict[str, str]  # why each undefined metric is so


def error_scores(pairs: Predictions) -> dict[str, float]:
    """The few metrics that lead every view."""
    error, weights = pairs.residuals, pairs.weights
    squared = mean(np.square(error), weights)
    variance = mean(np.square(centred(pairs.obs, weights)), weights)
    return {
        "RMSE": np.sqrt(squared),
        "MAE": mean(np.abs(error), weights),
        "ME": mean(error, weights),
        "CE": 1 - squared / variance if variance else np.nan,
    }


def _level(pairs: Predictions) -> np.float64:
    """The observations' mean. Only rounding keeps that of centred data from zero."""
    level = np.float64(mean(pairs.obs, pairs.weights))
    return np.float64(0) if abs(level) < 1e-12 * np.abs(pairs.obs).max() else level


def kling_gupta(pairs: Predictions) -> dict[str, float]:
    """KGE, and each of KGE_PARTS; NaN where it would divide by 0."""
    obs, sim, weights = pairs.obs, pairs.pred, pairs.weights
    with np.errstate(all="ignore"):
        spreads = [np.sqrt(np.square(centred(line, weights)) @ weights) for line in (sim, obs)]
        r, alpha = correlation(obs, sim, weights), spreads[0] / spreads[1]
        beta = mean(sim, weights) / _level(pairs)
        gamma = alpha / beta if np.isfinite(beta) else np.nan
        first, second = (1 - np.linalg.norm([r - 1, one - 1, beta - 1]) for one in (alpha, gamma))
    values = zip(["KGE", *KGE_PARTS], [first, r, alpha, beta, second, gamma], strict=True)
    return {name: float(value) if np.isfinite(value) else np.nan for name, value in values}


def all_metrics(pairs: Predictions, n_weights: int | None) -> Metrics:
    pairs = pairs.in_sequence()
    # Divisions by zero are found afterwards, and given their reason.
    with np.errstate(all="ignore"):
        values = _of_levels(pairs, n_weights) | _of_ratios(pairs)
        values |= _of_sequence(pairs, values["RMSE"])
    series = pd.Series(values, dtype=float)[list(METRICS)]
    undefined = series.index[~np.isfinite(series)]
    series[undefined] = np.nan
    return Metrics(series, {name: _reason(name, pairs, n_weights) for name in undefined})


def _of_levels(pairs: Predictions, n_weights: int | None) -> dict[str, float]:
    obs, sim, error, weights = pairs.obs, pairs.pred, pairs.residuals, pairs.weights
    scores = {name: np.float64(value) for name, value in error_scores(pairs).items()}
    rows, k = sample_size(weights), np.nan if n_weights is None else n_weights
    level, largest = _level(pairs), np.abs(error).max()
    volume = level if obs.max() > 0 else np.float64(0)  # a series below zero has none
    deviation = np.abs(centred(obs, weights))
    kge, peak = kling_gupta(pairs), obs.max() - sim.max()
    sse = weights.sum() * scores["RMSE"] ** 2
    fourth = mean(np.square(np.square(error / (largest or 1))), weights)
    return scores | {
        "AME": largest,
        "PDIFF": peak,
        "R4MS4E": largest * fourth**0.25,
        "AIC": rows * np.log(scores["RMSE"]) + 2 * k,
        "BIC": rows * np.log(scores["RMSE"]) + k * np.log(rows),
        "RAE": 100 * scores["MAE"] / mean(deviation, weights),
        "PEP": 100 * peak / max(obs.max(), np.float64(0)),
        "RVE": 100 * scores["ME"] / volume,
        "RSqr": kge["r"] ** 2,
        "IoAd": 1 - sse / (np.square(np.abs(sim - level) + deviation) @ weights),
        "VE": 1 - scores["MAE"] / volume,
        "KGE": kge["KGE"],
        "SSE": sse,
        "R": kge["r"],
    }


def _of_ratios(pairs: Predictions) -> dict[str, float]:
    weights = pairs.weights
    values = {
        "MSLE": mean(np.square(np.log(pairs.obs + 1e-8) - np.log(pairs.pred + 1e-8)), weights)
    }
    if not pairs.obs.all():
        return values | dict.fromkeys(["MRE", "MSRE", "MARE", "MdAPE"], np.nan)
    ratio = pairs.residuals / pairs.obs
    values |= {"MRE": 100 * mean(ratio, weights), "MSRE": 100 * mean(np.square(ratio), weights)}
    np.abs(ratio, out=ratio)
    return values | {"MARE": 100 * mean(ratio, weights), "MdAPE": 100 * median(ratio, weights)}


def _of_sequence(pairs: Predictions, rmse: float) -> dict[str, float]:
    """These compare neighbours, so they skip pairs across a gap and ignore row weights."""
    error, adjacent = pairs.residuals, pairs.follows
    values = {"NSC": _sign_changes(error, adjacent)}
    if not adjacent.any():
        return values | dict.fromkeys(["PI", "MSDE", "IRMSE"], np.nan)
    changes = np.diff(pairs.obs)[adjacent]
    spread = changes.std()
    return values | {
        "PI": 1 - np.square(error[1:][adjacent]).sum() / (changes @ changes),
        "MSDE": np.square(np.diff(error)[adjacent]).mean(),
        "IRMSE": rmse / spread if spread > 1e-12 * np.abs(changes).max() else np.nan,
    }


def _sign_changes(error: Array, adjacent: Array) -> float:
    signed = error != 0
    run, positive = np.append(0, np.cumsum(~adjacent))[signed], (error > 0)[signed]
    return float(((positive[1:] != positive[:-1]) & (run[1:] == run[:-1])).sum())


def _reason(name: str, pairs: Predictions, n_weights: int | None) -> str:
    constant = pairs.obs.min() == pairs.obs.max()
    if name in ("AIC", "BIC"):
        return "it needs one network's number of weights" if n_weights is None else "the error is 0"
    if name in ("MARE", "MdAPE", "MRE", "MSRE"):
        return "it divides by each observation, and some are 0"
    if name == "MSLE":
        return "it takes logarithms, and some values are negative"
    if name == "PEP":
        return "the highest observation is not above 0"
    if name in ("PI", "MSDE", "IRMSE") and not pairs.follows.any():
        return "no two rows are neighbours"
    if name == "IRMSE":
        return "the observations change by the same amount at every row"
    if name in ("R", "RSqr", "KGE") and not constant and pairs.pred.min() == pairs.pred.max():
        return "the predictions are constant"
    if name in ("RVE", "VE"):
        return "it is a share of the observations' total, which is not above 0"
    if name == "KGE" and not constant:
        return "the observations sum to 0"
    return "the observations are constant" if constant else "it divides by 0 here"
