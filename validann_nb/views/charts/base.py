"""What the charts share: colours, and the common pieces of an encoding."""

import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ...arrays import Array

Chart = Any
# Starts a chart on a table. A page keeps the table apart; a user's chart carries it.
type Draw = Callable[[pd.DataFrame], Chart]

# After Okabe and Ito's colour-blind-safe set, in tones that show on light and dark alike.
PALETTE = [
    *("#2f88c5", "#e69f00", "#009e73", "#d55e00", "#cc79a7"),
    *("#56b4e9", "#999933", "#8c8c8c", "#aa4499", "#7a6fd0"),
]
BLUE, ORANGE, RED, GREY = PALETTE[0], PALETTE[1], PALETTE[3], PALETTE[7]
DASHES = [[1, 0], [6, 3], [2, 2]]
WIDTH, HEIGHT = 380, 250
MOST_POINTS = 2000
LINES_OF_LABEL = "split(datum.value, '\\n')"


def wrapped(name: object, width: int = 30) -> str:
    """A long name on several lines, for an axis that splits its labels by LINES_OF_LABEL."""
    return str(name) if len(str(name)) <= width else "\n".join(textwrap.wrap(str(name), width))


def centring(text: str) -> dict[str, str]:
    """Vega centres a label's first line; this shift centres them all."""
    return {"expr": f"-6.5 * (length(split({text}, '\\n')) - 1)"}


def rows_height(names: Sequence[str], least: int = 22) -> int:
    """Room for a row per wrapped name."""
    lines = max((name.count("\n") + 1 for name in names), default=1)
    return len(names) * max(least, 6 + 13 * lines)


def title_of(text: str) -> list[str]:
    return wrapped(text, 44).split("\n")


def x_of(field: str, title: str | None, **scale: Any) -> Any:
    return alt.X(field, **_quantity(title, scale))


def y_of(field: str, title: str | None, **scale: Any) -> Any:
    return alt.Y(field, **_quantity(title, scale))


def _quantity(title: str | None, scale: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "quantitative",
        "title": title and title_of(title),
        "scale": scale if scale.get("type") == "log" else {"zero": False, **scale},
    }


def names_on(channel: str, field: str, title: Any = None, order: str = "rank", **axis: Any) -> Any:
    """Users' names along an axis, in the order of another field."""
    if channel == "Y":
        axis["labelOffset"] = centring("datum.value")
    return getattr(alt, channel)(
        field,
        type="nominal",
        title=title,
        sort={"field": order, "op": "min"},
        axis={"labelExpr": LINES_OF_LABEL, "labelLimit": 0, "ticks": False, **axis},
    )


def legend_of(title: str | None = None, stacked: bool = False) -> dict[str, Any]:
    direction = "vertical" if stacked else "horizontal"
    return {"title": title, "orient": "bottom", "direction": direction, "labelLimit": 0}


def _legend_of_names(names: Sequence[str]) -> dict[str, Any]:
    return legend_of(stacked=sum(len(name) + 6 for name in names) > 56)


def colour_by(
    field: str, names: Sequence[str], title: str | None = None, colours: Sequence[str] = PALETTE
) -> Any:
    """Colour by a field of names, in their given order."""
    scale = {"domain": list(names), "range": list(colours)}
    legend = _legend_of_names(names) | {"title": title and title_of(title)}
    return alt.Color(field, type="nominal", scale=scale, legend=legend)


def dash_by(field: str, names: Sequence[str]) -> Any:
    """Dashes tell lines apart where colours alone are too many."""
    # A domain here too would put the names in the legend's own list, where 'constructor' fails.
    if len(names) <= 3:
        return alt.Undefined
    scale = {"range": DASHES}
    return alt.StrokeDash(field, type="nominal", scale=scale, legend=_legend_of_names(names))


def tips(**titles: str) -> list[Any]:
    """Tooltips by field. A title ending in '#' marks a number."""
    return [
        alt.Tooltip(field=field, title=title[:-1], type="quantitative", format=",.5~g")
        if title.endswith("#")
        else alt.Tooltip(field=field, title=title, type="nominal")
        for field, title in titles.items()
    ]


def of_a_guide(**columns: Any) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    table.attrs["is_guide"] = True
    return table


def guide(draw: Draw, x: Sequence[float], y: Sequence[float]) -> Chart:
    """A dashed line that shows where perfect, or chance, would lie."""
    line = draw(of_a_guide(x=x, y=y)).mark_line(color=GREY, strokeDash=[5, 4], clip=True)
    return line.encode(x=alt.X("x:Q"), y=alt.Y("y:Q"))


def levels(draw: Draw, channel: str, values: Sequence[float]) -> Chart:
    rule = draw(of_a_guide(at=values)).mark_rule(color=GREY, strokeDash=[5, 4])
    return rule.encode(**{channel: getattr(alt, channel.upper())("at:Q")})


def layered(*layers: Chart, height: Any = HEIGHT) -> Chart:
    return alt.layer(*layers, width=WIDTH, height=height)


def small_multiples(*layers: Chart, names_at: str = "bottom") -> Chart:
    """A panel for each value of the field `panel`, each with its own x axis."""
    header = {
        "labelExpr": LINES_OF_LABEL,
        "labelLimit": 0,
        "labelOrient": names_at,
        "labelPadding": 4,
    }
    facet = alt.Facet("panel:N", title=None, sort={"field": "rank", "op": "min"}, header=header)
    panels = alt.layer(*layers, width=180, height=130).facet(facet, columns=4)
    return panels.resolve_scale(x="independent")


def thinned(lines: Sequence[Array], most: int = MOST_POINTS) -> Array:
    """Positions of an even sample of rows, and of the extremes of each line."""
    rows = len(lines[0])
    if rows <= most:
        return np.arange(rows)
    ends = max(1, most // (20 * len(lines)))
    extremes = [np.argpartition(line, [ends, rows - ends])[np.r_[:ends, -ends:0]] for line in lines]
    sample = np.random.default_rng(0).choice(rows, most - 2 * ends * len(lines), replace=False)
    return np.unique(np.concatenate([sample, *extremes]))


def padded(low: float, high: float) -> list[float]:
    margin = 0.04 * (high - low) or 0.04 * abs(high) or 1
    return [float(low - margin), float(high + margin)]
