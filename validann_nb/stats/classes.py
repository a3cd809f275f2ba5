"""The confusion matrix and what follows from it, and the rankings behind its curves."""

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Array
from .moments import ratio, sample_size
from .predictions import Predictions


def confusion_counts(pairs: Predictions) -> Array:
    """Predicted classes in rows, observed in columns."""
    classes = len(pairs.response.levels)
    cells = (pairs.pred * classes + pairs.obs).astype(int)
    counts = np.bincount(cells, pairs.weights, classes**2).reshape(classes, classes)
    return counts.astype(int) if (counts % 1 == 0).all() else counts


def agreement(counts: Array) -> tuple[Array, Array]:
    """Accuracy and Cohen's kappa of (..., predicted, observed) counts."""
    total = counts.sum(axis=(-2, -1))
    accuracy = np.trace(counts, axis1=-2, axis2=-1) / total
    chance = np.vecdot(counts.sum(axis=-1) / total[..., None], counts.sum(axis=-2)) / total
    return accuracy, ratio(accuracy - chance, 1 - chance)


def two_class_counts(hits: Array, false_alarms: Array, positives: float, negatives: float) -> Array:
    """(..., predicted, observed) counts, with the positive class second."""
    cells = [negatives - false_alarms, positives - hits, false_alarms, hits]
    return np.stack(cells, axis=-1).reshape(*np.shape(hits), 2, 2)


def rates(counts: Array) -> dict[str, Array]:
    """Each class against the rest, as (..., classes)."""
    hits = np.diagonal(counts, axis1=-2, axis2=-1)
    called, observed = counts.sum(axis=-1), counts.sum(axis=-2)
    total = observed.sum(axis=-1, keepdims=True)
    rejections = total - called - observed + hits
    recall, precision = ratio(hits, observed), ratio(hits, called)
    specificity = ratio(rejections, total - observed)
    return {
        "Sensitivity": recall,
        "Specificity": specificity,
        "Pos Pred Value": precision,
        "Neg Pred Value": ratio(rejections, total - called),
        "Precision": precision,
        "Recall": recall,
        "F1": np.where(np.isnan(precision + recall), np.nan, ratio(2 * hits, called + observed)),
        "Prevalence": observed / total,
        "Detection Rate": hits / total,
        "Detection Prevalence": called / total,
        "Balanced Accuracy": (recall + specificity) / 2,
    }


def by_class(pairs: Predictions) -> pd.DataFrame:
    columns = rates(confusion_counts(pairs)) | {"AUC": pairs.aucs}
    return pd.DataFrame(columns, pd.Index(pairs.response.levels, name="class"))


def exact_interval(hits: Array, total: Array) -> tuple[Array, Array]:
    """The Clopper-Pearson 95% interval of a share."""
    misses = total - hits
    return (
        np.where(hits > 0, special.betaincinv(hits, misses + 1, 0.025), 0)[()],
        np.where(misses > 0, special.betaincinv(hits + 1, misses, 0.975), 1)[()],
    )


def commonest_share(pairs: Predictions) -> float:
    """The accuracy of always naming the commonest class."""
    sizes = np.bincount(pairs.obs.astype(int), pairs.weights)
    return float(sizes.max() / sizes.sum())


def overall(pairs: Predictions) -> pd.Series:
    counts = confusion_counts(pairs) * (sample_size(pairs.weights) / pairs.weights.sum())
    accuracy, kappa = agreement(counts)
    total, right = counts.sum(), np.trace(counts)
    wrong, majority = max(total - right, 0), commonest_share(pairs)
    lower, upper = exact_interval(right, total)
    return pd.Series(
        {
            "Accuracy": accuracy,
            "Kappa": kappa,
            "AccuracyLower": lower,
            "AccuracyUpper": upper,
            "AccuracyNull": majority,
            "AccuracyPValue": special.betainc(right, wrong + 1, majority) if right else 1,
            "McnemarPValue": _mcnemar(counts) if len(counts) == 2 else np.nan,
        },
        dtype=float,
    )


def _mcnemar(counts: Array) -> float:
    difference = max(abs(counts[0, 1] - counts[1, 0]) - 1, 0)
    return float(special.chdtrc(1, ratio(difference**2, counts[0, 1] + counts[1, 0])))


def rankings(pairs: Predictions, cumulative: bool = False) -> dict[str, tuple[Array, Array]]:
    """By curve name, the scores and which rows are positive; curves need both kinds of row."""
    assert pairs.prob is not None
    response = pairs.response
    if response.is_binary:
        codes = [response.positive]
    elif cumulative and response.kind == "ordinal":
        at_least = np.cumsum(pairs.ranking[::-1], axis=0)[::-1]
        return _two_sided(
            {
                f"at least {level}": (at_least[code], pairs.obs >= code)
                for code, level in enumerate(response.levels)
            }
        )
    else:
        codes = list(range(len(response.levels)))
    return _two_sided({response.class_name(c): (pairs.ranking[c], pairs.obs == c) for c in codes})


def _two_sided(curves: dict[str, tuple[Array, Array]]) -> dict[str, tuple[Array, Array]]:
    return {name: curve for name, curve in curves.items() if 0 < curve[1].sum() < len(curve[1])}
