"""The three answers, and the checks that each rests on."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..statements import (
    FAILED,
    NOT_RUN,
    PASSED,
    PREDICTIVE,
    REPLICATIVE,
    STRUCTURAL,
    Check,
    Finding,
    Verdict,
)
from ..words import count, listed, number, two_digits
from .diagnostics import Diagnostics
from .findings import all_findings
from .rules import classes, errors
from .skill_in_words import skill_in_words

_FEWEST_FOR_SKILL, _NEAR_THE_BAR = 5, 1.45
_QUESTIONS = {
    PREDICTIVE: "Does it predict rows it has not seen?",
    REPLICATIVE: "Do its errors look like plain noise?",
    STRUCTURAL: "Can you rely on what it has learned?",
}


class _Planned(NamedTuple):
    """A check that applies, and the codes of the findings that fail it."""

    name: str
    codes: str
    ran: bool = True
    essential: bool = False  # whether, without it, even a warning says too much


def verdicts(diagnostics: Diagnostics, findings: list[Finding]) -> list[Verdict]:
    return [_verdict(validity, diagnostics, findings) for validity in _QUESTIONS]


def _verdict(validity: str, diagnostics: Diagnostics, findings: list[Finding]) -> Verdict:
    doubts = [f for f in findings if f.validity == validity and f.severity != "info"]
    model = diagnostics.model
    digest = model.digest if model and validity == STRUCTURAL else diagnostics.digest
    if digest and all(finding in digest.findings for finding in doubts):
        return next(one for one in digest.verdicts if one.validity == validity)
    plan, describe = _PARTS[validity]
    planned, failed = list(plan(diagnostics, findings)), {finding.code for finding in doubts}
    missed = [one for one in planned if not one.ran]
    status = doubts[0].severity if doubts else "unknown" if missed else "good"
    if status == "warning" and any(one.essential for one in missed):
        status = "unknown"
    checks = tuple(
        Check(name, FAILED if failed.intersection(codes.split()) else PASSED if ran else NOT_RUN)
        for name, codes, ran, _ in planned
    )
    titles = list(dict.fromkeys(f"{finding.title}." for finding in doubts))
    titles = titles[:2] + (["More is under Findings."] if len(titles) > 2 else [])
    text = " ".join([*titles, describe(diagnostics, findings, status)]).strip()
    question = _QUESTIONS[validity]
    if validity == PREDICTIVE and diagnostics.model is None:
        question = "Do the predictions match these rows?"
    return Verdict(validity, question, status, text, checks)


def _predictive_checks(diagnostics: Diagnostics, findings: list[Finding]) -> Iterator[_Planned]:
    model, pairs, scores = diagnostics.model, diagnostics.pairs, diagnostics.scores
    scored = pairs is not None and scores is not None and np.ptp(pairs.obs) > 0
    enough = pairs is not None and len(pairs) >= _FEWEST_FOR_SKILL
    yield _Planned("Beats a constant guess", "no_skill uncertain_skill", scored and enough, True)
    if scores is not None and "persistence" in scores.index:
        yield _Planned("Beats repeating the last value", "persistence")
    if any(finding.code == "rows_dropped" for finding in findings):
        yield _Planned("Few rows are lost to gaps", "rows_dropped")
    if model is None:
        return
    if not model.fitted_rows:
        yield _Planned("These rows are new to it", "leakage", False, True)
        return
    if model.tested_rows:
        if diagnostics.given is None:
            yield _Planned("No worse than a linear model", "linear_is_enough")
        if model.recipe.may_lack_restraint(model):
            yield _Planned("Training and held-out errors are close", "overfit")
        if model.hidden_groups:
            yield _Planned("Holds for new groups", "hidden_groups")
    yield _Planned("No sign of a leak", "leakage")
    if diagnostics.new is not None:
        yield _Planned("New rows are within its range", "extrapolation")
    if diagnostics.given is not None and model.tested_rows:
        yield _Planned("As good as in cross-validation", "worse_on_new_rows")


def _predictive(diagnostics: Diagnostics, findings: list[Finding], status: str) -> str:
    pairs, model = diagnostics.pairs, diagnostics.model
    if pairs is None:
        return "There are no observations to test it on."
    if pairs.source == "training":
        return "Its scores come from the rows that it was fitted to."
    text = skill_in_words(diagnostics)
    if len(pairs) < _FEWEST_FOR_SKILL:
        text += f" {count(len(pairs), 'row')} cannot show whether that is more than luck."
    if pairs.source == "given" or not (model and model.rows):
        text += " That counts only if it was not fitted to them."
    return text


def _replicative_checks(diagnostics: Diagnostics, findings: list[Finding]) -> Iterator[_Planned]:
    pairs = diagnostics.pairs
    rows = 0 if pairs is None else len(pairs)
    some, many = rows >= errors.FEWEST_ROWS, rows >= errors.ROWS_FOR_A_TEST
    if diagnostics.is_classes:
        if pairs is None or pairs.prob is None or not pairs.response.is_binary:
            yield _Planned("Every class is predicted", "class_never_predicted", some)
        calibrated = many and classes.gives_probabilities(diagnostics)
        yield _Planned("Probabilities match what happens", "miscalibrated", calibrated)
    else:
        yield _Planned("No bias, overall or by range", "biased", some)
        yield _Planned("An even spread", "heteroscedastic", many)
        yield _Planned("Bell-shaped, without outliers", "non_normal outliers", some)
    if pairs is not None and pairs.time is not None and not diagnostics.is_classes:
        yield _Planned("No pattern in time", "autocorrelated", errors.has_neighbours(pairs))
    if diagnostics.coordinates is not None:
        yield _Planned("No pattern on the map", "spatial_pattern", many)


def _replicative(diagnostics: Diagnostics, findings: list[Finding], status: str) -> str:
    pairs = diagnostics.pairs
    if pairs is None:
        return "There are no errors to look at."
    if status == "unknown" and len(pairs) < errors.ROWS_FOR_A_TEST:
        return f"With only {count(len(pairs), 'row')}, a pattern cannot be ruled out."
    if status == "unknown" and pairs.response.is_classes:
        what = (
            "Its scores only rank the rows" if pairs.prob is not None else "Only classes were given"
        )
        return f"{what}, so there are no probabilities to hold against what happened."
    if status == "unknown":
        return "Too few rows are neighbours in time to rule out a pattern there."
    if status != "good":
        return ""
    if pairs.response.is_classes:
        return "Its probabilities show no clear mismatch with what happened."
    in_time = ", no pattern in time" if pairs.time is not None else ""
    return f"They show no clear bias{in_time} and no marked change in spread."


def _structural_checks(diagnostics: Diagnostics, findings: list[Finding]) -> Iterator[_Planned]:
    structure = diagnostics.structure
    skilled = not any(finding.code == "no_skill" for finding in findings)
    if structure is None or not skilled:
        yield _Planned("There is a skilful model to look into", "", False, True)
        return
    model = structure.model
    if not model.members.empty:
        yield _Planned("Training finished", "not_converged diverged")
    if model.fitted_rows:
        yield _Planned("No predictor numbers the rows", "leakage")
    others = structure.other_fits
    name = f"Other {others[0] if others else 'fits'} lean on the same predictors"
    yield _Planned(name, "unstable_importance", others is not None)


def _structural(diagnostics: Diagnostics, findings: list[Finding], status: str) -> str:
    structure = diagnostics.structure
    if structure is None:
        return "There is no model to look into."
    if any(finding.code == "no_skill" for finding in findings):
        return "A model without skill says nothing about its predictors."
    shares, names = np.abs(structure.leading[1]), structure.model.predictors
    top = [names[n] for n in structure.ranking[:3] if shares[n] >= shares.max() / 5 > 0]
    leans = f"It leans most on {listed(top)}." if top else "No predictor stands out."
    if not structure.has_ranges:
        return f"{leans} That is by its weights alone, which can mislead."
    if structure.other_fits is None:
        return f"{leans} There is no other start or fold to show whether another fit would agree."
    if structure.other_fits[0] == "starts" and top:
        curves = {names[n]: structure.effect(n) for n in structure.ranking[: len(top)]}
        gaps = {name: (curve["upper"] - curve["lower"]).max() for name, curve in curves.items()}
        name = max(gaps, key=gaps.__getitem__)
        effect = number(np.ptp(curves[name]["effect"]), 2)
        leans += (
            f" The effect of {name} spans {effect}, and other starts differ by up to "
            f"{number(two_digits(gaps[name]))}."
        )
    return f"{leans} Check that its curves make sense to you."


_PARTS = {
    PREDICTIVE: (_predictive_checks, _predictive),
    REPLICATIVE: (_replicative_checks, _replicative),
    STRUCTURAL: (_structural_checks, _structural),
}


def close_calls(diagnostics: Diagnostics, times_the_deals: int = 1) -> set[str]:
    """The answers that hang on evidence so near its bar that other folds could change them."""
    near = _NEAR_THE_BAR ** (1 / np.sqrt(times_the_deals))  # as a mean's noise falls
    judged = [replace(diagnostics, bar=bar) for bar in (1 / near, near)]
    strict, lenient = (verdicts(one, all_findings(one)) for one in judged)
    return {a.validity for a, b in zip(strict, lenient, strict=True) if a.status != b.status}
