"""The charts of a comparison."""

import numpy as np
import pandas as pd
lazy import altair as alt

from ...validation.comparison import BEST, TIED, WORSE
from .base import (
    BLUE,
    GREY,
    RED,
    Chart,
    Draw,
    colour_by,
    layered,
    legend_of,
    levels,
    names_on,
    rows_height,
    tips,
    wrapped,
    x_of,
    y_of,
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
        x=x_of("difference", f"{error[0].upper()}{error[1:]} minus the best model's", padding=12)
    )
    whiskers = rows.mark_rule(strokeWidth=2).encode(x=alt.X("lower:Q"), x2=alt.X2("upper"))
    return layered(points, whiskers, levels(draw, "x", [0]), height=rows_height(names, 32))


def errors_by_setting(lines: pd.DataFrame, setting: str, error: str, draw: Draw) -> Chart:
    """`lines` has each model's `value` of the setting, its `other` one, and both of its errors."""
    names = ["held out", "training"]
    table = lines.melt(["value", "other"], names, "rows", "error")
    title = "Hidden units" if setting == "size" else "Decay"
    # Decays span powers of ten and may be 0, so each gets an equal step.
    x = alt.X("value:O", title=title, axis={"labelAngle": 0, "labelOverlap": True})
    marks = draw(table).encode(
        x=x,
        y=y_of("error", error[0].upper() + error[1:]),
        color=colour_by("rows", names),
        detail=alt.Detail("other:N"),
        tooltip=tips(value=f"{title}#", other="With", rows="Rows", error="Error#"),
    )
    return layered(marks.mark_line(), marks.mark_circle(size=50, opacity=1))
