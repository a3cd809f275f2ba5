"""How well a model predicts, for a reader with no statistics."""

import numpy as np
import pandas as pd

from ..stats.classes import commonest_share, confusion_counts, rates
from ..stats.predictions import Predictions
from ..stats.thresholds import BALANCED, THRESHOLDS, choose_thresholds
from ..words import count, number, percent
from .diagnostics import Diagnostics

_RARE = 0.25


def skill_in_words(diagnostics: Diagnostics) -> str:
    pairs, model, scores = diagnostics.pairs, diagnostics.model, diagnostics.scores
    assert pairs is not None and scores is not None
    source = pairs.source if model and model.fitted_rows else "given"
    rows, classes = count(len(pairs), f"{source} row"), pairs.response.is_classes
    if not np.ptp(pairs.obs):
        if classes:
            return f"The {rows} hold only one class, so there is no skill to measure."
        return (
            f"Its typical error (RMSE) on {rows} is {number(scores['RMSE'].iloc[0])}. The "
            "observations do not vary, so there is no skill to measure."
        )
    if model and pairs.source == "held-out":
        pairs = model.cross_validated["held_out"]
    describe = _ranking if classes else _error
    by_group = model is not None and "new_groups" in scores.index
    sentences = []
    if not classes or pairs.prob is not None:
        where = f"On {rows}{' of known groups' if by_group else ''}"
        sentences.append(f"{where}, {describe(scores.iloc[0], pairs)}.")
    if model and by_group:
        line = scores.loc["new_groups"]
        brief = (
            _auc(line) if classes else f"the error is {number(line['RMSE'])} and {_explained(line)}"
        )
        sentences.append(f"On new groups, {brief}; the rows come in {model.hidden_groups}.")
    if "persistence" in scores.index and not classes:
        sentences.append(
            f"Repeating the last value errs by {number(scores.loc['persistence', 'RMSE'])}."
        )
    if pairs.response.has_background:
        sentences.append(_range(diagnostics, pairs))
    elif classes:
        sentences.append(_decisions(diagnostics, pairs, rows))
    return " ".join(filter(None, sentences))


def _share(value: float) -> str:
    if value > 0.994:
        return "all" if value == 1 else percent(min(value, 0.9999))
    return f"{value:.0%}" if value >= 0.005 else "none"


def _explained(line: pd.Series) -> str:
    ends = _share(line["CE_lower"]), _share(line["CE_upper"])
    interval = f" (95% interval {ends[0]} to {ends[1]})" if ends[0] != ends[1] else ""
    return f"it explains {_share(line['CE'])} of the variance{interval}"


def _error(line: pd.Series, pairs: Predictions) -> str:
    return f"its typical error (RMSE) is {number(line['RMSE'])}, and {_explained(line)}"


def _auc(line: pd.Series) -> str:
    interval = f"{line['AUC_lower']:.2f} to {line['AUC_upper']:.2f}"
    return f"the AUC is {line['AUC']:.2f} (95% interval {interval})"


def _ranking(line: pd.Series, pairs: Predictions) -> str:
    response = pairs.response
    if response.has_background:
        return (
            f"it ranks a presence above a background site {percent(line['AUC'])} of the time: "
            f"{_auc(line).replace('AUC', 'presence-background AUC')}, where chance gets 0.5"
        )
    own = (
        f"a row of '{response.levels[response.positive]}'"
        if response.is_binary
        else "a row of a class"
    )
    share = percent(line["AUC"])
    return f"it ranks {own} above another {share} of the time: {_auc(line)}, where chance gets 0.5"


def _range(diagnostics: Diagnostics, pairs: Predictions) -> str:
    if (suited := _suited_threshold(diagnostics, pairs, pairs.response.positive)) is None:
        return ""
    return (
        f"From a suitability of {number(suited[0], 2)} up, its range holds {percent(suited[1])} of "
        f"the presences and covers {percent(1 - suited[2])} of the background."
    )


def _decisions(diagnostics: Diagnostics, pairs: Predictions, rows: str) -> str:
    counts, commonest, response = confusion_counts(pairs), commonest_share(pairs), pairs.response
    right = np.trace(counts) / counts.sum()
    counted = "of them" if pairs.prob is not None else f"of {rows}"
    accuracy = (
        f"It gets {percent(right)} {counted} right{', by weight' if pairs.is_weighted else ''}; "
        f"always naming the commonest class would get {percent(commonest)}."
    )
    if not response.is_binary or (commonest < 1 - _RARE and right > commonest):
        return accuracy
    rare = int(counts.sum(axis=0).argmin())
    found, cleared = rates(counts)["Recall"][[rare, 1 - rare]]
    model, name = diagnostics.model, f"the '{response.levels[rare]}' rows"
    cut = model.predictor.threshold if model else None
    text = (
        f"{'It' if cut is None else f'At its threshold of {number(cut, 2)}, it'} finds "
        f"{percent(found)} of {name}, with false alarms on {percent(1 - cleared)} of the others."
    )
    suited = _suited_threshold(diagnostics, pairs, rare)
    if suited and suited[1] + suited[2] > found + cleared + 0.05:
        how = f"thr='{BALANCED}'" if model and model.thresholds else "picked on these rows"
        text += (
            f" At {number(suited[0], 2)} ({how}) it finds {percent(suited[1])}, with false alarms "
            f"on {percent(1 - suited[2])}."
        )
    return text


def _suited_threshold(
    diagnostics: Diagnostics, pairs: Predictions, rare: int
) -> tuple[float, float, float] | None:
    """The threshold that weighs both classes alike, and its recall of `rare` and of the other."""
    model, positive = diagnostics.model, pairs.response.positive
    if pairs.prob is None:
        return None
    scores, present = pairs.prob[positive], pairs.obs == positive
    if model and model.thresholds and diagnostics.given is None:
        if (table := model.threshold_scores) is None or BALANCED not in table.index:
            return None
        cut, *recalls = table.loc[BALANCED, ["thr_value", "TPR_mean", "TNR_mean"]]
    else:
        own = model.thresholds if model else {}
        cut = (
            own.get(BALANCED)
            or choose_thresholds(scores, present, pairs.weights, 1)[
                list(THRESHOLDS).index(BALANCED)
            ]
        )
        right = (scores >= cut) == present
        recalls = [
            np.average(right[side], weights=pairs.weights[side]) for side in (present, ~present)
        ]
    return (cut, recalls[0], recalls[1]) if rare == positive else (cut, recalls[1], recalls[0])
