"""What a model keeps of its rows when it is shared without them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..statements import Finding, Verdict

# The levels whose interval margins are kept. Any other gets the margin of the next higher one.
LEVELS = np.array([*range(50, 500, 50), *range(500, 1000, 5), 999]) / 1000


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
    margins: Array  # at LEVELS; empty where there are no intervals
    outlines: Array  # (predictors, 5), rounded
    spreads: Array  # of each input, rounded
    rare_levels: list[list[int]]  # per predictor, the codes that only a few rows have
    importance: pd.DataFrame
    importance_spread: pd.DataFrame
    findings: list[Finding]
    verdicts: list[Verdict]
