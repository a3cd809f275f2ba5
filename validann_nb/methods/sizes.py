"""How large a network is, unless the user says."""

import pandas as pd

from ..data.folds import LARGE_TABLE
from ..fitting.problem import Problem


def distinct_rows(problem: Problem) -> int:
    """Counted only as far as any default depends on it."""
    return len(pd.unique(problem.data.rows.fingerprints[: LARGE_TABLE + 1]))


def usual_size(problem: Problem, rows: int) -> int:
    """Decay holds back spare units, so a size errs on the generous side."""
    size = 3 if rows < 50 else 5 if rows < 150 else 8 if rows < 500 else 10
    return max(size, min(3 * problem.data.response.outputs // 2, 20))
