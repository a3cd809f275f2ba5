"""The tables of a two-class model's thresholds."""

import numpy as np
import pandas as pd

from ...data.response import Response
from ...fitting.model import FittedModel
from ...stats.thresholds import AGAINST_BACKGROUND, BALANCED, STATISTICS, THRESHOLDS, statistics_for
from ...words import number
from ..blocks import Block, Table

BY_THRESHOLD = ["TPR", "TNR", "TSS", "KAPPA", "MCC", "SORENSEN"]
WHOLE = ["AUC", "BOYCE", "CRPS", "IMAE"]
OTHERS = [name for name in STATISTICS if name not in BY_THRESHOLD + WHOLE]


def terms(response: Response, names: list[str]) -> str:
    meanings = STATISTICS | (AGAINST_BACKGROUND if response.has_background else {})
    return " ".join(
        f"{new}: {meanings[old]}." for old, new in statistics_for(response, names).items()
    )


def with_spread(response: Response, performance: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    def cell(mean: float, spread: float) -> str:
        return (
            "undefined"
            if np.isnan(mean)
            else f"{mean:z.2f}" + (f" ± {spread:.2f}" if spread >= 0 else "")
        )

    columns = {
        new: map(cell, performance[f"{old}_mean"], performance[f"{old}_sd"], strict=True)
        for old, new in statistics_for(response, names).items()
    }
    table = pd.DataFrame({name: list(cells) for name, cells in columns.items()}, performance.index)
    return table.rename_axis("Threshold")


def threshold_tables(model: FittedModel) -> list[Block]:
    if not model.thresholds:
        return []
    performance, used = model.threshold_scores, model.predictor.threshold
    names = list(model.thresholds if performance is None else performance.index)
    default = next((n for n in (BALANCED, *names) if model.thresholds[n] == used), None)
    rules = pd.DataFrame({"Value": model.thresholds, "Rule": THRESHOLDS}).loc[names]
    blocks: list[Block] = [
        Table(
            "thresholds",
            "Thresholds",
            f"A row counts as {model.response.class_name(model.response.positive)}, a presence, "
            f"from this score up. Predictions use {default or number(used)}; name another as thr=."
            + (" In these rules, read background for absences." * model.response.has_background),
            rules.rename_axis("Threshold"),
            lead=default,
            folded=True,
        )
    ]
    if performance is not None:
        blocks += [
            Table(
                "performance",
                "Held-out performance at each threshold",
                "Mean ± standard deviation over folds, each of which chose its thresholds without "
                f"the rows scored. {terms(model.response, BY_THRESHOLD)}",
                with_spread(model.response, performance, BY_THRESHOLD),
                lead=default,
                folded=True,
            ),
            Table(
                "more_performance",
                "More held-out statistics at each threshold",
                terms(model.response, OTHERS),
                with_spread(model.response, performance, OTHERS),
                folded=True,
            ),
        ]
    return blocks
