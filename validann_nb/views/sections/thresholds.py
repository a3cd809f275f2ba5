"""The tables of a two-class model's thresholds."""

import numpy as np
import pandas as pd

from ...fitting.model import FittedModel
from ...stats.thresholds import STATISTICS, THRESHOLDS
from ...words import number
from ..blocks import Block, Table

BY_THRESHOLD = ["TPR", "TNR", "TSS", "KAPPA", "MCC", "SORENSEN"]
WHOLE = ["AUC", "BOYCE", "CRPS", "IMAE"]
OTHERS = [name for name in STATISTICS if name not in BY_THRESHOLD + WHOLE]


def terms(names: list[str]) -> str:
    return " ".join(f"{name}: {STATISTICS[name]}." for name in names)


def with_spread(performance: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    def cell(mean: float, spread: float) -> str:
        return (
            "undefined"
            if np.isnan(mean)
            else f"{mean:z.2f}" + (f" ± {spread:.2f}" if spread >= 0 else "")
        )

    columns = {n: map(cell, performance[f"{n}_mean"], performance[f"{n}_sd"]) for n in names}
    table = pd.DataFrame({name: list(cells) for name, cells in columns.items()}, performance.index)
    return table.rename_axis("Threshold")


def threshold_tables(model: FittedModel) -> list[Block]:
    if not model.thresholds:
        return []
    performance, used = model.threshold_scores, model.predictor.threshold
    names = list(model.thresholds if performance is None else performance.index)
    default = next((n for n in ("max_sens_spec", *names) if model.thresholds[n] == used), None)
    rules = pd.DataFrame({"Value": model.thresholds, "Rule": THRESHOLDS}).loc[names]
    blocks: list[Block] = [
        Table(
            "thresholds",
            "Thresholds",
            f"A row counts as {model.response.class_name(model.response.positive)}, a presence, "
            f"from this score up. Predictions use {default or number(used)}; name another as thr=.",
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
                f"the rows scored. {terms(BY_THRESHOLD)}",
                with_spread(performance, BY_THRESHOLD),
                lead=default,
                folded=True,
            ),
            Table(
                "more_performance",
                "More held-out statistics at each threshold",
                terms(OTHERS),
                with_spread(performance, OTHERS),
                folded=True,
            ),
        ]
    return blocks
