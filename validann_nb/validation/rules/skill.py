"""Whether the model predicts better than something simpler."""

from collections.abc import Iterator

import numpy as np

from ...families import family_of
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
            fix={} if diagnostics.model.stopped else {"cv": "auto"},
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


def against_a_constant(diagnostics: Diagnostics) -> Iterator[Finding]:
    pairs, scores = diagnostics.pairs, diagnostics.scores
    if pairs is None or scores is None or not np.ptp(pairs.obs):
        return
    family, line = family_of(pairs.response), scores.iloc[0]
    name, classes = family.skill_name, pairs.response.is_classes
    if classes and pairs.prob is None:
        if line["Kappa"] < max(0.05, min(0.3, 1.645 / np.sqrt(len(pairs)))):
            yield _no_skill(f"Kappa is {number(line['Kappa'])}, where 0 is chance.", True)
        return
    lead = (line[name] - family.no_skill) * diagnostics.bar**2
    unsure = lead <= line[name] - line[f"{name}_lower"]
    evidence = (
        f"On the {pairs.rows} its {name} is {line[name]:z.2f} (95% interval "
        f"{line[f'{name}_lower']:z.2f} to {line[f'{name}_upper']:z.2f}), where "
        f"{family.constant_in_words} alone would get {family.no_skill:g}."
    )
    least, doubtful = (0.05, max(0.08, auc_noise(pairs.obs))) if classes else (0.03, 0.1)
    if lead < least or (unsure and lead < doubtful):
        yield _no_skill(evidence, classes)
    elif unsure:
        yield Finding(
            "uncertain_skill",
            "warning",
            PREDICTIVE,
            "Its skill could be chance",
            evidence,
            "Test it on more rows, from more groups, times or places, before you rely on it.",
            "scores",
        )


def against_persistence(diagnostics: Diagnostics) -> Iterator[Finding]:
    model, scores = diagnostics.model, diagnostics.scores
    if model is None or scores is None or "persistence" not in scores.index:
        return
    errors = scores[model.family.error_name]
    own, past = errors.iloc[0], errors["persistence"]
    ratio = own / past / diagnostics.bar**0.1
    if ratio > 0.97:
        yield Finding(
            "persistence",
            "problem" if ratio >= 1 else "warning",
            PREDICTIVE,
            f"It does {'no' if ratio >= 1 else 'hardly'} better than repeating the last value",
            f"Its {model.family.error_in_words} is {number(own)}, and {number(past)} for the "
            "response's own last value.",
            "Use the last value as the forecast, or find predictors of the change from it.",
            "scores",
        )


def hidden_groups(model: FittedModel, bar: float) -> Iterator[Finding]:
    if not model.hidden_groups or model.rows is None or model.rows.hidden is None:
        return
    family, (words, errors) = model.family, _errors(model)
    known, new = model.scores.loc[["held_out", "new_groups"], family.skill_name]
    loss = (known - new) / (1 - family.no_skill)  # as a share of all the skill that there can be
    if loss > 0.06 * bar**2 or (loss > 0.015 * bar and known - new > 0.33 * bar**2 * (1 - known)):
        error = (
            ""
            if model.response.is_classes
            else (
                f" Its {words} rises from {number(errors['held_out'])} to "
                f"{number(errors['new_groups'])}."
            )
        )
        yield Finding(
            "hidden_groups",
            "warning",
            PREDICTIVE,
            "It does worse on groups that it has not met",
            f"The rows come in {model.hidden_groups}. Its {family.skill_name} is {known:z.2f} on "
            f"new rows of known groups, but {new:z.2f} on new groups.{error}",
            "Quote the score that fits your use. If that is new groups, fit with "
            f"{model.rows.hidden.setting}, which tunes and judges the model for them.",
            "scores",
            fix=model.rows.hidden.as_settings,
        )


def against_a_line(diagnostics: Diagnostics) -> Iterator[Finding]:
    model = diagnostics.model
    if model is None or model.validation is None or diagnostics.given is not None:
        return
    if any(finding.code == "no_skill" for finding in against_a_constant(diagnostics)):
        return
    words, errors = _errors(model)
    own, linear, constant = errors["held_out"], errors["linear"], errors["constant"]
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
            fix={"method": "ann", "size": 0},
        )


def worse_on_new_rows(diagnostics: Diagnostics) -> Iterator[Finding]:
    model, scores = diagnostics.model, diagnostics.scores
    if diagnostics.given is None or scores is None:
        return
    if model is None or not model.tested_rows:
        return
    family, line = model.family, scores.iloc[0]
    # New rows may be of new groups, so the worse of the model's own scores is the promise.
    own = model.scores.loc[model.score_intervals.index]
    if model.response.is_classes:
        # Log loss would blame the model for a change in how common the classes are.
        name, here, before = "AUC", line["AUC"], own["AUC"].min()
        worse, hopeless = before - here > 0.1 and line["AUC_upper"] < before, False
    else:
        name, here, before = (
            family.error_in_words,
            line[family.error_name],
            own[family.error_name].max(),
        )
        now, then, constant = (
            family.mean_loss(here),
            family.mean_loss(before),
            _mean_losses(model)["constant"],
        )
        worse, hopeless = now > 2 * then and now - then > 0.15 * constant, now > 2 * constant
    if worse:
        yield Finding(
            "worse_on_new_rows",
            "problem" if hopeless else "warning",
            PREDICTIVE,
            "It does worse on these rows than on its own",
            f"Its {name} is {number(here)} here, and was {number(before)} in cross-validation.",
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
            # The held-out score has paid for it already, unless a setting is to blame.
            "warning" if model.recipe.may_lack_restraint(model) else "info",
            PREDICTIVE,
            "It fits its training rows much better than others",
            f"Its {words} is {number(errors['training'])} on the "
            f"{count(model.fitted_rows, 'row')} that it learned from, but "
            f"{number(errors['held_out'])} on held-out rows.",
            "Quote only the held-out score. To narrow the gap try "
            f"{model.recipe.remedy_for_overfitting(model)} or more rows.",
            "scores",
            fix={"decay": "auto"} if model.recipe.may_lack_restraint(model) else {},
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
RULES = (
    not_validated,
    against_a_constant,
    against_persistence,
    against_a_line,
    worse_on_new_rows,
    few_rows,
)
