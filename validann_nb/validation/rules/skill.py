"""Whether the model predicts better than something simpler."""

from collections.abc import Iterator

import numpy as np

from ...families.scores import scores_of
from ...fitting.model import FittedModel
from ...statements import PREDICTIVE, Finding
from ...stats.ranking import auc_noise
from ...words import count, number
from ..comparison import paired_difference
from ..diagnostics import Diagnostics


def _errors(model: FittedModel) -> tuple[str, dict[str, float]]:
    return model.family.error_in_words, dict(model.scores[model.family.error_name])


def _mean_losses(model: FittedModel) -> dict[str, float]:
    return {line: model.family.mean_loss(error) for line, error in _errors(model)[1].items()}


def not_validated(diagnostics: Diagnostics) -> Iterator[Finding]:
    if diagnostics.pairs and diagnostics.pairs.source == "training":
        assert diagnostics.model is not None
        why = "The fit was stopped" if diagnostics.model.stopped else "Cross-validation was off"
        yield Finding(
            "not_validated",
            "warning",
            PREDICTIVE,
            "The model has not been tested",
            f"{why}, so there are no held-out scores. Training scores flatter any model.",
            "Fit it to the end with cross-validation, or judge it on new rows.",
            "scores",
        )


def _no_skill(evidence: str, classes: bool) -> Finding:
    return Finding(
        "no_skill",
        "problem",
        PREDICTIVE,
        "It does no better than a constant guess",
        evidence,
        "Do not use its predictions. Look for better predictors, or more rows.",
        "confusion" if classes else "observed_predicted",
    )


def against_baselines(diagnostics: Diagnostics) -> Iterator[Finding]:
    model = diagnostics.model
    if model is None or model.validation is None or diagnostics.given is not None:
        return
    words, errors = _errors(model)
    own, linear, constant = errors["held_out"], errors["linear"], errors["constant"]
    if _lacks_skill(model, own / constant):
        guess = model.family.constant_in_words
        evidence = f"Held-out {words} is {number(own)}, and {number(constant)} for {guess} alone"
        if model.recipe.ranks_only:
            evidence = (
                f"Held-out AUC is {number(model.scores.loc['held_out', 'AUC'])}; chance is 0.5"
            )
        unsure = ", a difference that could be chance" if own < constant else ""
        yield _no_skill(f"{evidence}{unsure}.", model.response.is_classes)
        return
    gap = paired_difference(model, model, "linear")
    slight = max(0.05 * linear, 0.01 * constant)
    if model.size != 0 and (linear - own < slight or (gap.upper > 0 and linear - own < 2 * slight)):
        worse = gap.lower > 0 and own - linear > 0.05 * constant and not model.recipe.ranks_only
        how = "better" if worse else "at least as well" if own >= linear else "about as well"
        yield Finding(
            "linear_is_enough",
            "warning" if worse else "info",
            PREDICTIVE,
            f"A {model.family.regression_in_words} does {how}",
            f"Held-out {words} is {number(own)} for this model and {number(linear)} for that.",
            "Prefer the simpler model, which is easier to explain: ann with size=0 fits it.",
            "scores",
        )


def _lacks_skill(model: FittedModel, relative_error: float) -> bool:
    if model.response.is_classes:
        assert model.tested is not None
        lead, noise = (
            model.scores.loc["held_out", "AUC"] - 0.5,
            max(0.05, auc_noise(model.tested.obs)),
        )
        # A few sure mistakes, as forests make, can sink the log loss of a model that ranks well.
        if model.recipe.ranks_only or lead > 1.5 * noise:
            return bool(lead < noise)
    uncertain = paired_difference(model, model, "constant").upper > 0
    return relative_error > 0.985 or (uncertain and relative_error > 0.9)


def on_given_rows(diagnostics: Diagnostics) -> Iterator[Finding]:
    if diagnostics.given is None:
        return
    pairs, model = diagnostics.given.pairs, diagnostics.model
    scores = scores_of(pairs)
    if pairs.response.is_classes:
        ranks = scores["AUC"] > 0.5 + max(0.05, auc_noise(pairs.obs))
        agrees = scores["Kappa"] >= max(0.05, min(0.3, 1.645 / np.sqrt(len(pairs))))
        if np.ptp(pairs.obs) and not (agrees or ranks):
            yield _no_skill(f"Kappa is {number(scores['Kappa'])}, where 0 is chance.", True)
    elif scores["CE"] < 0.03:
        evidence = f"The efficiency (CE) is {number(scores['CE'])}, where the mean alone gets 0."
        yield _no_skill(evidence, False)
    if model is None or not model.tested_rows:
        return
    losses, error = _mean_losses(model), scores[model.family.error_name]
    here, held_out, constant = model.family.mean_loss(error), losses["held_out"], losses["constant"]
    if here > 2 * held_out and here - held_out > 0.15 * constant:
        words, errors = _errors(model)
        yield Finding(
            "worse_on_new_rows",
            "problem" if here > 2 * constant else "warning",
            PREDICTIVE,
            "It does worse on these rows than it did in cross-validation",
            f"Its {words} is {number(error)} here, and was "
            f"{number(errors['held_out'])} on its own held-out rows.",
            "Check that the columns mean the same in both tables, or refit with rows like these.",
            "scores",
        )


def overfit(model: FittedModel) -> Iterator[Finding]:
    if not model.tested_rows:
        return
    training, held_out, constant = map(
        _mean_losses(model).__getitem__, ("training", "held_out", "constant")
    )
    # The share of the response's variation that the model only seems to explain.
    gap, times = (held_out - training) / constant, held_out / training
    if model.response.is_classes:
        gap *= 0.7  # a few sure mistakes swell a log loss more than they would a squared error
    if model.networks and model.networks.is_single:
        found = (gap > 0.22 and times > 1.6) or (gap > 0.12 and times > 6)
    else:  # an ensemble's members fit their few rows closely by design
        found = gap > 0.5 and times > 2
    if found:
        words, errors = _errors(model)
        yield Finding(
            "overfit",
            "warning",
            PREDICTIVE,
            "It fits its training rows much better than others",
            f"Its {words} is {number(errors['training'])} on the "
            f"{count(model.fitted_rows, 'row')} that it learned from, but "
            f"{number(errors['held_out'])} on held-out rows.",
            "Quote only the held-out score. To narrow the gap try "
            f"{model.recipe.remedy_for_overfitting(model)} or more rows.",
            "scores",
        )


def few_rows(diagnostics: Diagnostics) -> Iterator[Finding]:
    pairs = diagnostics.pairs
    if pairs and pairs.source != "training" and len(pairs) < 30:
        yield Finding(
            "few_rows",
            "info",
            PREDICTIVE,
            "The scores are rough",
            f"They rest on {count(len(pairs), 'row')}; another sample could give quite different "
            "ones.",
            "Read small differences as ties.",
            "scores",
        )


ABOUT_THE_FIT = (overfit,)
RULES = (not_validated, against_baselines, on_given_rows, few_rows)
