"""Thresholds and statistics of presence-absence models."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import one_of, real_number, spell_checked
from ..data.gap_codes import codes_in_words, find_gap_codes
from ..data.response import Response
from ..data.table import as_column, as_numbers, names_of
from ..notes import warn
from .classes import agreement, two_class_counts
from .moments import mean, rank_correlation, ratio
from .ranking import auc, cuts

BALANCED = "max_sens_spec"
THRESHOLDS = {
    "lpt": "the highest that misses no presence",
    "equal_sens_spec": "finds equal shares of presences and absences",
    BALANCED: "the highest sum of sensitivity and specificity",
    "max_jaccard": "the highest Jaccard index",
    "max_sorensen": "the highest Sorensen index",
    "max_fpb": "the highest F-measure on presence-background data",
    "sensitivity": "the highest that finds a set share of presences",
}
STATISTICS = {
    "TPR": "true positive rate, the share of presences found",
    "TNR": "true negative rate, the share of absences found",
    "W_TPR_TNR": "their mean, weighted towards the rarer class",
    "SORENSEN": "Sorensen's overlap of predicted and observed presences",
    "JACCARD": "Jaccard's overlap of the same",
    "FPB": "F-measure on presence-background data, twice Jaccard",
    "OR": "omission rate, the share of presences missed",
    "TSS": "true skill statistic, TPR + TNR - 1",
    "KAPPA": "Cohen's agreement beyond chance",
    "MCC": "Matthews' correlation",
    "AUC": "area under the ROC curve",
    "BOYCE": "whether presences get denser as suitability rises",
    "BOYCE_flexsdm": "the same, but blind to the range of suitability that has no presences",
    "CRPS": "1 minus the Brier score",
    "IMAE": "1 minus the mean absolute error",
}


# Background sites are no absences. These keep a meaning under another name, and these have none.
AGAINST_BACKGROUND = {
    "TNR": "the share of the background that is outside the range",
    "TSS": "TPR + TNR_bg - 1",
    "AUC": "how often a presence ranks above a background site",
}
_NEED_ABSENCES = ("W_TPR_TNR", "SORENSEN", "JACCARD", "KAPPA", "MCC", "CRPS", "IMAE")


def statistics_for(response: Response, names: list[str]) -> dict[str, str]:
    """Those of them that have a meaning, and what each is then called."""
    if not response.has_background:
        return dict(zip(names, names, strict=True))
    return {
        n: f"{n}_bg" if n in AGAINST_BACKGROUND else n for n in names if n not in _NEED_ABSENCES
    }


def named_for(response: Response, performance: pd.DataFrame) -> pd.DataFrame:
    if not response.has_background:
        return performance
    names = {"thr_value": "thr_value", "n_presences": "n_presences", "n_absences": "n_background"}
    for old, new in statistics_for(response, list(STATISTICS)).items():
        names |= {f"{old}_{kind}": f"{new}_{kind}" for kind in ("mean", "sd")}
    return performance.filter(names).rename(columns=names)


def threshold_names(thr: Any) -> list[str]:
    if isinstance(thr, dict):
        raise ValueError("thr takes the thresholds' names. Give a target sensitivity as sens=.")
    names = list(THRESHOLDS) if thr is None else list(dict.fromkeys(names_of(thr)))
    return [one_of("thr", name, THRESHOLDS) for name in names or [""]]


def default_threshold(names: list[str]) -> str:
    return BALANCED if BALANCED in names else names[0]


def choose_thresholds(scores: Array, present: Array, weights: Array, sens: float) -> Array:
    """One for each of THRESHOLDS. Presence is score >= threshold; ties go to the highest."""
    candidates, hits, false_alarms = cuts(scores, present, weights)
    found, rejected = hits / hits[-1], 1 - false_alarms / false_alarms[-1]
    overlap = hits / (hits[-1] + false_alarms)  # Sorensen and FPB rise and fall with Jaccard
    merits = [found, -np.abs(found - rejected), found + rejected, overlap, overlap, overlap]
    # Rounding keeps the last bit of a division from breaking a tie.
    return candidates[np.round([*merits, np.minimum(found, sens)], 12).argmax(axis=1)]


def threshold_statistics(
    scores: Array,
    present: Array,
    weights: Array,
    thresholds: Array,
    background: Array | None = None,
) -> Array:
    """(thresholds, STATISTICS). `thresholds` is (thresholds, 1), or has a value for each row."""
    called = scores >= thresholds
    presences, absences = float(weights @ present), float(weights @ ~present)
    tp, fp = called @ (weights * present), called @ (weights * ~present)
    fn, tn = presences - tp, absences - fp
    tpr, tnr, jaccard = tp / presences, tn / absences, tp / (presences + fp)
    margins = np.maximum((tp + fp) * (tn + fn), 0) * presences * absences
    others = (scores[~present], weights[~present])
    if background is not None:
        others = (background, np.ones(len(background)))
    errors = (
        np.abs(present - scores) if _are_probabilities(scores) else np.full(len(scores), np.nan)
    )
    columns = [
        tpr,
        tnr,
        (tpr * absences + tnr * presences) / (presences + absences),
        2 * tp / (2 * tp + fp + fn),
        jaccard,
        2 * jaccard,
        1 - tpr,
        tpr + tnr - 1,
        agreement(two_class_counts(tp, fp, presences, absences))[1],
        np.nan_to_num(ratio(tp * tn - fp * fn, np.sqrt(margins))),
        auc(scores, present, weights),
        *boyce((scores[present], weights[present]), others),
        1 - mean(np.square(errors), weights),
        1 - mean(errors, weights),
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=1)


def _are_probabilities(scores: Array) -> bool:
    return bool(scores.min() >= -1e-9 and scores.max() <= 1 + 1e-9)


def boyce(presences: tuple[Array, Array], others: tuple[Array, Array]) -> tuple[float, float]:
    """From each side's scores and weights: Hirzel's index, and flexsdm's."""
    low = min(presences[0].min(), others[0].min())
    high = max(presences[0].max(), others[0].max())
    width = (high - low) / 10
    starts, ends = np.linspace(low, high - width, 101), np.linspace(low + width, high, 101)

    def in_windows(scores: Array, weights: Array) -> Array:
        order = np.argsort(scores)
        scores, below = scores[order], np.append(0, weights[order].cumsum())
        return below[scores.searchsorted(ends, "right")] - below[scores.searchsorted(starts)]

    found, expected = in_windows(*presences), in_windows(*others)
    density = np.round(found / np.where(expected > 0, expected, 0.5), 12)
    hirzel, flexsdm = (rank_correlation(density[n > 0], starts[n > 0]) for n in (expected, found))
    return hirzel, flexsdm


def _scores(values: Any, argument: str) -> Array:
    scores = as_numbers(as_column(values, argument), argument)
    if codes := find_gap_codes(scores):
        raise ValueError(
            f"{argument} has {codes_in_words(codes)}, a code for a gap. Drop those first."
        )
    if not len(scores) or np.isnan(scores).any():
        problem = (
            "has gaps. Drop them first" if len(scores) else "is empty. Give at least one score"
        )
        raise ValueError(f"{argument} {problem}.")
    return scores


@spell_checked
def sdm_eval(p: Any, a: Any, bg: Any = None, thr: Any = None, sens: float = 0.9) -> pd.DataFrame:
    """Evaluate suitability scores at presences and absences.

    Parameters
    ----------
    p : array-like
        Scores at presences.
    a : array-like
        Scores at absences.
    bg : array-like, optional
        Scores at background points, which replace the absences in the Boyce index.
    thr : str or list of str, optional
        The thresholds' names; all by default.
    sens : float
        The target of the `sensitivity` threshold.

    Returns
    -------
    DataFrame
        A row for each threshold.
    """
    names, sens = threshold_names(thr), real_number("sens", sens, 0, 1)
    p, a = _scores(p, "p"), _scores(a, "a")
    scores, present = np.append(p, a), np.arange(len(p) + len(a)) < len(p)
    weights = np.ones(len(scores))
    if not _are_probabilities(scores):
        warn(
            f"CRPS and IMAE are undefined, as they need scores from 0 to 1 and these run from "
            f"{scores.min():g} to {scores.max():g}. The other statistics hold on any scale."
        )
    thresholds = choose_thresholds(scores, present, weights, sens)
    background = None if bg is None else _scores(bg, "bg")
    values = threshold_statistics(scores, present, weights, thresholds[:, None], background)
    columns = dict(zip(STATISTICS, values.T, strict=True))
    return threshold_table(thresholds, present, columns, names)


def threshold_table(
    thresholds: Array, present: Array, columns: dict[str, Array], names: list[str]
) -> pd.DataFrame:
    first = {"thr_value": thresholds, "n_presences": present.sum(), "n_absences": (~present).sum()}
    return pd.DataFrame(first | columns, pd.Index(list(THRESHOLDS), name="threshold")).loc[names]
