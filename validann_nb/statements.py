"""What is said of a model: findings, and the verdicts that they add up to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

SEVERITIES = ("info", "warning", "problem")
PREDICTIVE, REPLICATIVE, STRUCTURAL = "predictive", "replicative", "structural"


@dataclass(frozen=True)
class Finding:
    code: str
    severity: str
    validity: str  # which of the three kinds of validity it bears on
    title: str
    evidence: str
    advice: str
    chart: str  # the name of the chart or table that shows it
    row_evidence: str = ""  # the part that names rows or their values
    about_the_fit: bool = False  # and so true whatever rows the model is judged on
    # The settings that the advice comes down to; "without" names a predictor to leave out.
    fix: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @property
    def text(self) -> str:
        parts = (f"{self.title}.", self.evidence, self.row_evidence, self.advice)
        return " ".join(filter(None, parts))

    def __repr__(self) -> str:
        return f"[{self.severity}] {self.code}: {self.text}"


PASSED, FAILED, NOT_RUN = "passed", "failed", "could not run"


class Check(NamedTuple):
    name: str
    outcome: str


@dataclass(frozen=True)
class Verdict:
    validity: str
    question: str
    status: str  # "good", "warning", "problem" or "unknown"
    text: str
    checks: tuple[Check, ...] = ()  # what the answer rests on

    @property
    def answer(self) -> str:
        good = "Probably" if self.validity == STRUCTURAL else "Yes"  # no check can prove it
        answers = {"good": good, "warning": "With care", "problem": "No", "unknown": "Not known"}
        return answers[self.status]
