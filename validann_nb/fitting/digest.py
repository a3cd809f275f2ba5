"""What a model keeps of its rows when it is shared without them."""

from dataclasses import dataclass

import pandas as pd

from ..arrays import Array
from ..data.mixture import Mixture
from ..statements import Finding, Verdict
from ..stats.intervals import Widths
from .territory import Territory


@dataclass(frozen=True)
class Digest:
    rows: int
    table_rows: int
    tested_rows: int
    folds_in_words: str | None
    checksum: str  # of all the rows together, by which the same table is known again
    scores: pd.DataFrame
    score_intervals: pd.DataFrame
    hidden_groups: str | None
    past: int | None
    widths: dict[str, Widths]  # empty where there are no intervals
    territory: Territory
    mixture: Mixture | None
    outlines: Array  # (predictors, 5), rounded
    spreads: Array  # of each input, rounded
    rare_levels: list[list[int]]  # per predictor, the codes that only a few rows have
    importance: pd.DataFrame
    importance_spread: pd.DataFrame
    effects: pd.DataFrame
    interactions: pd.DataFrame
    importance_together: pd.DataFrame
    findings: list[Finding]
    verdicts: list[Verdict]
