"""All the findings about an evaluation, and the verdicts that they add up to."""

from dataclasses import dataclass

import numpy as np

from ..stats.classes import commonest_share, confusion_counts, rates
from ..stats.predictions import Predictions
from ..stats.scores import scores_of
from ..words import count, listed, number, percent
from .evaluation import Evaluation
from .finding import PREDICTIVE, REPLICATIVE, SEVERITIES, STRUCTURAL, Finding
from .rules import data, errors, skill, training

_RULES = (*data.RULES, *skill.RULES, *errors.RULES, *training.RULES)
_QUESTIONS = {
    PREDICTIVE: "Does it predict rows it has not seen?",
    REPLICATIVE: "Do its errors look like plain noise?",
    STRUCTURAL: "Can you rely on what it has learned?",
}


def all_findings(evaluation: Evaluation) -> list[Finding]:
    with np.errstate(all="ignore"):  # a comparison with NaN is false, and so finds nothing
        found = [finding for rule in _RULES for finding in rule(evaluation)]
    return sorted(found, key=lambda finding: -SEVERITIES.index(finding.severity))


@dataclass(frozen=True)
class Verdict:
    validity: str
    question: str
    status: str  # "good", "warning", "problem" or "unknown"
    text: str

    @property
    def answer(self) -> str:
        good = "Probably" if self.validity == STRUCTURAL else "Yes"  # no check can prove it
        answers = {"good": good, "warning": "With care", "problem": "No", "unknown": "Not known"}
        return answers[self.status]


def verdicts(evaluation: Evaluation) -> list[Verdict]:
    summaries = {PREDICTIVE: _predictive, REPLICATIVE: _replicative, STRUCTURAL: _structural}
    result = []
    for validity, question in _QUESTIONS.items():
        doubts = [f for f in evaluation.findings if f.validity == validity and f.severity != "info"]
        checked, text = summaries[validity](evaluation, bool(doubts))
        status = doubts[0].severity if doubts else "good"
        if not checked and status != "problem":
            status = "unknown"
        titles = list(dict.fromkeys(f"{finding.title}." for finding in doubts))
        titles = titles[:2] + ["More is under Findings."] * (len(titles) > 2)
        result.append(Verdict(validity, question, status, " ".join([*titles, text]).strip()))
    return result


def _predictive(evaluation: Evaluation, doubted: bool) -> tuple[bool, str]:
    pairs = evaluation.pairs
    if pairs is None:
        return False, "There are no observations to test it on."
    if pairs.source == "training":
        return False, "Its scores come from the rows that it was fitted to."
    rows = count(len(pairs), f"{pairs.source} row")
    if evaluation.model and pairs.source == "held-out":
        pairs = evaluation.model.cross_validated["held_out"]
    caveat = " That counts only if it was not fitted to them." * (pairs.source == "given")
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


def _replicative(evaluation: Evaluation, doubted: bool) -> tuple[bool, str]:
    pairs = evaluation.pairs
    if pairs is None:
        return False, "There are no errors to look at."
    if doubted:
        return True, ""
    if len(pairs) < errors.FEWEST_ROWS:
        return False, f"{count(len(pairs), 'row')} cannot show a pattern."
    if pairs.response.is_classes:
        tested = errors.gives_probabilities(evaluation)
        fit = ", and its probabilities show no clear mismatch with what happened" if tested else ""
        return True, f"It predicts every class{fit}."
    in_time = ", no pattern in time" if pairs.time is not None else ""
    return True, f"They show no clear bias{in_time} and no marked change in spread."


def _structural(evaluation: Evaluation, doubted: bool) -> tuple[bool, str]:
    structure = evaluation.structure
    if structure is None:
        return False, "There is no network to look into."
    if any(finding.code == "no_skill" for finding in evaluation.findings):
        return False, "A model without skill says nothing about its predictors."
    shares = np.abs(structure.leading[1])
    top = [
        structure.model.predictors[n]
        for n in structure.ranking[:3]
        if shares[n] >= shares.max() / 5
    ]
    leans = f"It leans most on {listed(top)}."
    if not structure.has_rows:
        return False, f"{leans} That is by its weights alone, which can mislead."
    if len(structure.peers.weights) < 2:
        return False, f"{leans} One network cannot show whether another start would agree."
    return True, f"{leans} Check that its profiles make sense to you."
