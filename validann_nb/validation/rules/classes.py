"""Whether a classifier names every class, and means its probabilities."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special

from ...families import family_of
from ...fitting.held_out import stresses_a_class
from ...statements import REPLICATIVE, Finding
from ...stats.calibration import calibration, odds_factor
from ...stats.classes import commonest_share, confusion_counts
from ...stats.moments import mean
from ...stats.predictions import Predictions
from ...stats.thresholds import BALANCED
from ...words import count, number, percent, quoted
from ..diagnostics import Diagnostics
from .errors import ROWS_FOR_A_TEST


def class_never_predicted(diagnostics: Diagnostics) -> Iterator[Finding]:
    pairs = diagnostics.pairs
    if pairs is None or not pairs.response.is_classes or pairs.response.has_background:
        return
    counts = confusion_counts(pairs)
    ignored = np.flatnonzero((counts.sum(axis=1) == 0) & (counts.sum(axis=0) > 0))
    if not len(ignored):
        return
    model, response = diagnostics.model, pairs.response
    unknown = model is not None and ignored.max() >= len(model.levels)
    # Below one half everywhere, a rare class's probability can still be right.
    by_threshold = response.is_binary and pairs.prob is not None
    fix = {}
    if unknown:
        advice = "The model never met such rows in training. Fit it again with some."
    elif by_threshold and model and model.thresholds:
        advice = (
            "Fit or predict with thr='max_sens_spec', a threshold that suits a rare class, or "
            "give assess the costs of the mistakes."
        )
        fix = {"thr": [BALANCED]}
    elif by_threshold:
        advice = "Choose another threshold; the slider shows what each one finds."
    else:
        advice = "Collect more such rows, merge the class with a like one, or use probabilities."
    yield Finding(
        "class_never_predicted",
        "info" if by_threshold and not unknown else "warning",
        REPLICATIVE,
        "A class is never predicted" if len(ignored) == 1 else "Some classes are never predicted",
        f"No row is predicted as {quoted((response.levels[n] for n in ignored), last='or')}, which "
        f"is right for {count(np.isin(pairs.obs, ignored).sum(), 'row')}. Accuracy can hide this.",
        advice,
        "confusion",
        fix=fix,
    )


def gives_probabilities(diagnostics: Diagnostics) -> bool:
    pairs, model = diagnostics.pairs, diagnostics.model
    if pairs is None or pairs.prob is None:
        return False
    return not (pairs.response.has_background or (model and model.recipe.ranks_only))


def miscalibrated(diagnostics: Diagnostics) -> Iterator[Finding]:
    pairs = diagnostics.pairs
    if pairs is None or not gives_probabilities(diagnostics) or len(pairs) < ROWS_FOR_A_TEST:
        return
    said, happened, rows = calibration(pairs)
    gap, family = float(np.abs(said - happened) @ rows / rows.sum()), family_of(pairs.response)
    surprise = np.square(said - happened) @ (rows / np.maximum(said * (1 - said), 0.02))
    # Beside a class of 4%, being off by 3 points is a lot.
    large = gap > (min(0.1, (1 - commonest_share(pairs)) / 2) if pairs.response.is_binary else 0.1)
    shares = np.bincount(pairs.obs.astype(int), pairs.weights) / pairs.weights.sum()
    loss, of_frequencies = mean(family.losses(pairs), pairs.weights), special.entr(shares).sum()
    if (
        large
        and special.chdtrc(len(rows), surprise * len(pairs) / rows.sum()) < 0.001**diagnostics.bar
    ):
        evidence = f"They are off by {number(100 * gap, 2)} percentage points on average."
    elif loss > 1.25 * of_frequencies > 0:
        evidence = (
            f"Its sure mistakes give a log loss of {number(loss)}, where the class frequencies "
            f"alone would get {number(of_frequencies)}."
        )
    else:
        return
    title = "Its probabilities do not match what happens"
    model, fix = diagnostics.model, dict[str, Any]()
    if model and model.rows and stresses_a_class(pairs.response, model.rows):
        advice = (
            "Weighting a class inflates its probability. Fit without weights, and give assess "
            "the costs of the mistakes."
        )
        fix = {"weights": None}
    else:
        advice = _recalibration(diagnostics, pairs, gap)
    yield Finding(
        "miscalibrated", "warning", REPLICATIVE, title, evidence, advice, "calibration", fix=fix
    )


def _recalibration(diagnostics: Diagnostics, pairs: Predictions, gap: float) -> str:
    response = pairs.response
    if response.is_binary and pairs.prob is not None and diagnostics.given is not None:
        said, present = pairs.prob[response.positive], pairs.obs == response.positive
        stated, seen = mean(said, pairs.weights), mean(present, pairs.weights)
        if abs(stated - seen) > 0.7 * gap and 0 < seen < 1:
            factor = odds_factor(said, seen, pairs.weights)
            return (
                f"It expects {percent(stated)} of {response.class_name(response.positive)}, and "
                f"these rows have {percent(seen)}. To recalibrate, multiply its odds, "
                f"p / (1 - p), by {number(factor, 2)}; the ranking is unharmed."
            )
    return "Use them only to rank rows. If they are too sure, a smoother model helps: more decay."


RULES = (class_never_predicted, miscalibrated)
