"""The chart of a comparison."""

import numpy as np
import pandas as pd

from ...validation.comparison import BEST, TIED, WORSE
from .base import (
    BLUE,
    GREY,
    RED,
    Chart,
    Draw,
    alt,
    layered,
    legend_of,
    levels,
    names_on,
    rows_height,
    tips,
    wrapped,
    x_of,
)


def differences(table: pd.DataFrame, error: str, draw: Draw) -> Chart:
    columns = table[["difference", "lower", "upper", "verdict"]].reset_index(drop=True)
    names = [wrapped(name) for name in table.index]
    verdicts = {"domain": [BEST, TIED, WORSE], "range": [BLUE, GREY, RED]}
    rows = draw(columns.assign(model=names, rank=np.arange(len(table)))).encode(
        y=names_on("Y", "model"),
        color=alt.Color("verdict:N", scale=verdicts, legend=legend_of()),
        tooltip=tips(model="Model", difference="Difference#", lower="From#", upper="To#"),
    )
    points = rows.mark_circle(size=90, opacity=1).encode(
        x=x_of("difference", f"Held-out {error} minus the best model's", padding=12)
    )
    whiskers = rows.mark_rule(strokeWidth=2).encode(x=alt.X("lower:Q"), x2=alt.X2("upper"))
    return layered(points, whiskers, levels(draw, "x", [0]), height=rows_height(names, 32))
