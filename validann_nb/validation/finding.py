"""One thing that a reader should know about a model."""

from dataclasses import dataclass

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

    @property
    def text(self) -> str:
        parts = (f"{self.title}.", self.evidence, self.row_evidence, self.advice)
        return " ".join(filter(None, parts))

    def __repr__(self) -> str:
        return f"[{self.severity}] {self.code}: {self.text}"
