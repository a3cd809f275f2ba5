"""All the findings about an evaluation, and the verdicts that they add up to."""

from dataclasses import replace

import numpy as np

from ..families.scores import scores_of
from ..statements import PREDICTIVE, REPLICATIVE, SEVERITIES, STRUCTURAL, Finding, Verdict
from ..stats.classes import commonest_share, confusion_counts, rates
from ..stats.predictions import Predictions
from ..words import count, listed, number, percent
from .diagnostics import Diagnostics
from .rules import data, errors, skill, training

_ABOUT_THE_FIT = (*data.ABOUT_THE_FIT, *skill.ABOUT_THE_FIT, *training.ABOUT_THE_FIT)
_RULES = (*data.RULES, *skill.RULES, *errors.RULES, *training.RULES)
_QUESTIONS = {
    PREDICTIVE: "Does it predict rows it has not seen?",
    REPLICATIVE: "Do its errors look like plain noise?",
    STRUCTURAL: "Can you rely on what it has learned?",
}


def all_findings(diagnostics: Diagnostics) -> list[Finding]:
    model = diagnostics.model
    with np.errstate(all="ignore"):  # a comparison with NaN is false, and so finds nothing
        if model is None:
            found = []
        elif model.digest:
            found = [f for f in model.digest.findings if f.about_the_fit or not diagnostics.given]
        else:
            found = [replace(f, about_the_fit=True) for rule in _ABOUT_THE_FIT for f in rule(model)]
        stored = {finding.code for finding in found if not finding.about_the_fit} - {"leakage"}
        found += [f for rule in _RULES for f in rule(diagnostics) if f.code not in stored]
    return sorted(found, key=lambda finding: -SEVERITIES.index(finding.severity))


def verdicts(diagnostics: Diagnostics, findings: list[Finding]) -> list[Verdict]:
    summaries = {PREDICTIVE: _predictive, REPLICATIVE: _replicative, STRUCTURAL: _structural}
    result = []
    for validity, question in _QUESTIONS.items():
        doubts = [f for f in findings if f.validity == validity and f.severity != "info"]
        if diagnostics.digest and not any(f not in diagnostics.digest.findings for f in doubts):
            result += [
                verdict for verdict in diagnostics.digest.verdicts if verdict.validity == validity
            ]
            continue
        checked, text = summaries[validity](diagnostics, findings)
        status = doubts[0].severity if doubts else "good"
        if not checked and status != "problem":
            status = "unknown"
        titles = list(dict.fromkeys(f"{finding.title}." for finding in doubts))
        titles = titles[:2] + (["More is under Findings."] if len(titles) > 2 else [])
        result.append(Verdict(validity, question, status, " ".join([*titles, text]).strip()))
    return result


def _predictive(diagnostics: Diagnostics, findings: list[Finding]) -> tuple[bool, str]:
    pairs = diagnostics.pairs
    if pairs is None:
        return False, "There are no observations to test it on."
    if pairs.source == "training":
        return False, "Its scores come from the rows that it was fitted to."
    rows = count(len(pairs), f"{pairs.source} row")
    if diagnostics.model and pairs.source == "held-out":
        pairs = diagnostics.model.cross_validated["held_out"]
    unchecked = pairs.source == "given" or not (diagnostics.model and diagnostics.model.rows)
    caveat = " That counts only if it was not fitted to them." if unchecked else ""
    if pairs.response.is_classes and not np.ptp(pairs.obs):
        return False, f"The {rows} hold only one class, so there is no skill to measure."
    if pairs.response.is_classes:
        return True, _share_right(pairs, rows) + caveat
    scores = scores_of(pairs)
    typical = f"Its typical error (RMSE) on {rows} is {number(scores['RMSE'])}"
    if np.isnan(scores["CE"]):
        return False, f"{typical}. The observations do not vary, so there is no skill to measure."
    explained = percent(min(scores["CE"], 0.9999)) if scores["CE"] > 0 else "none"
    explained = "all" if scores["CE"] == 1 else explained
    return True, f"{typical}, and it explains {explained} of their variance.{caveat}"


def _share_right(pairs: Predictions, rows: str) -> str:
    counts, commonest = confusion_counts(pairs), commonest_share(pairs)
    text = (
        f"It gets {percent(np.trace(counts) / counts.sum())} of {rows} right; always naming the "
        f"commonest class would get {percent(commonest)}."
    )
    if pairs.response.is_binary and commonest > 0.75:
        rare = int(counts.sum(axis=0).argmin())
        found = percent(rates(counts)["Recall"][rare])
        text += f" It finds {found} of the rarer one, {pairs.response.class_name(rare)}."
    return text


def _replicative(diagnostics: Diagnostics, findings: list[Finding]) -> tuple[bool, str]:
    pairs = diagnostics.pairs
    if pairs is None:
        return False, "There are no errors to look at."
    if any(f.validity == REPLICATIVE and f.severity != "info" for f in findings):
        return True, ""
    if len(pairs) < errors.FEWEST_ROWS:
        return False, f"{count(len(pairs), 'row')} cannot show a pattern."
    if pairs.response.is_classes:
        tested = errors.gives_probabilities(diagnostics)
        fit = ", and its probabilities show no clear mismatch with what happened" if tested else ""
        return True, f"It predicts every class{fit}."
    in_time = ", no pattern in time" if pairs.time is not None else ""
    return True, f"They show no clear bias{in_time} and no marked change in spread."


def _structural(diagnostics: Diagnostics, findings: list[Finding]) -> tuple[bool, str]:
    structure = diagnostics.structure
    if structure is None:
        return False, "There is no model to look into."
    if any(finding.code == "no_skill" for finding in findings):
        return False, "A model without skill says nothing about its predictors."
    shares = np.abs(structure.leading[1])
    top = [
        structure.model.predictors[n]
        for n in structure.ranking[:3]
        if shares[n] >= shares.max() / 5
    ]
    leans = f"It leans most on {listed(top)}."
    if not structure.has_ranges:
        return False, f"{leans} That is by its weights alone, which can mislead."
    if structure.model.networks is None:
        return False, f"{leans} Whether another fit would agree was not checked."
    if structure.peer_count < 2:
        return False, f"{leans} One network cannot show whether another start would agree."
    return True, f"{leans} Check that its profiles make sense to you."
