"""Charts of a classifier's predictions."""

from dataclasses import replace

import numpy as np
import pandas as pd
lazy import altair as alt

from ...arrays import Array
from ...stats.calibration import calibration
from ...stats.classes import confusion_counts, exact_interval, rankings
from ...stats.moments import ratio
from ...stats.predictions import Predictions
from ...stats.ranking import Cuts, auc, cuts
from ...words import number
from .base import (
    BLUE,
    RED,
    Chart,
    Draw,
    colour_by,
    dash_by,
    guide,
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

_UNIT = {"domain": [0, 1], "padding": 6, "nice": False}


def class_headings(pairs: Predictions) -> tuple[list[str], list[str]]:
    """For rows and for columns. Long names fit only down the side, so columns get their numbers."""
    names = [str(level) for level in pairs.response.levels]
    if len(names) * max(map(len, names)) <= 44 or max(map(len, names)) <= 3:
        return names, names
    numbers = [f"[{n}]" for n in range(1, 1 + len(names))]
    return [f"{name} {n}" for name, n in zip(names, numbers, strict=True)], numbers


def confusion(pairs: Predictions, draw: Draw) -> Chart:
    counts, (side, top) = confusion_counts(pairs), class_headings(pairs)
    rows, columns = np.indices(counts.shape).reshape(2, -1)
    table = pd.DataFrame(
        {
            "predicted": [wrapped(side[n], 34) for n in rows],
            "observed": [top[n] for n in columns],
            "truth": [side[n] for n in columns],
            "rank": rows,
            "column": columns,
            "rows": [number(value, 4) for value in counts.ravel().tolist()],
            "share": np.nan_to_num(ratio(counts, counts.sum(axis=0))).ravel(),
        }
    )
    cells = draw(table).encode(
        x=names_on("X", "observed", "Observed", "column", labelAngle=0, orient="top"),
        y=names_on("Y", "predicted", "Predicted"),
        tooltip=tips(
            predicted="Predicted", truth="Observed", rows="Rows", share="Share of observed#"
        ),
    )
    scale = {"domain": [0, 1], "range": ["#f1f6fb", "#0b5394"], "interpolate": "lab"}
    legend = legend_of("Share of the observed class") | {"format": "%", "values": [0, 0.5, 1]}
    heat = cells.mark_rect(stroke="#c9d6e2", strokeWidth=0.5).encode(
        color=alt.Color("share:Q", scale=scale, legend=legend)
    )
    ink = alt.ColorValue("#1b1f24", condition={"test": "datum.share > 0.55", "value": "white"})
    text = cells.mark_text(fontSize=12 if len(counts) <= 12 else 9).encode(
        text=alt.Text("rows:N"), color=ink
    )
    height = max(200, rows_height(table["predicted"].unique()))
    return layered(heat, *([text] if len(counts) <= 30 else []), height=height)


def _along_curve(counted: Cuts, most: int) -> Array:
    """Positions spread evenly along the ROC curve, which shows corners better than even ranks."""
    _, hits, false_alarms = counted
    travelled = hits / hits[-1] + false_alarms / false_alarms[-1]
    return np.unique(np.searchsorted(travelled, np.linspace(0, 2, most)).clip(0, len(hits) - 1))


def _curves(draw: Draw, lines: dict[str, tuple[Array, Array]], x: str, y: str) -> Chart:
    table = pd.concat(
        pd.DataFrame({"curve": name, "x": across, "y": up, "step": np.arange(len(up))})
        for name, (across, up) in lines.items()
    )
    return (
        draw(table)
        .mark_line(strokeWidth=2)
        .encode(
            x=x_of("x", x, **_UNIT),
            y=y_of("y", y, **_UNIT),
            order=alt.Order("step:Q"),
            tooltip=tips(curve="Class", x=f"{x}#", y=f"{y}#"),
            color=colour_by("curve", list(lines)),
            strokeDash=dash_by("curve", list(lines)),
        )
    )


def roc(pairs: Predictions, thresholds: dict[str, float], draw: Draw) -> Chart:
    lines, curves = {}, rankings(pairs, cumulative=True)
    for name, ranking in curves.items():
        counted = cuts(*ranking, pairs.weights)
        at = _along_curve(counted, max(40, 600 // len(curves)))
        up, across = (np.append(0, line[at] / line[-1]) for line in counted[1:])
        lines[f"{name} (AUC {auc(*ranking, pairs.weights):.3f})"] = across, up
    titles = "False positive rate (1 − specificity)", "True positive rate (sensitivity)"
    if pairs.response.has_background:
        titles = "Share of the background covered", "Share of presences held"
    layers = [_curves(draw, lines, *titles), guide(draw, [0, 1], [0, 1])]
    if thresholds:
        (as_stated,) = rankings(replace(pairs, aligned=None)).values()
        layers.append(_marked_thresholds(draw, cuts(*as_stated, pairs.weights), thresholds))
    return layered(*layers)


def _marked_thresholds(draw: Draw, counted: Cuts, thresholds: dict[str, float]) -> Chart:
    together: dict[float, list[str]] = {}
    for name, value in thresholds.items():
        together.setdefault(value, []).append(name)
    _, hits, false_alarms = counted.at(np.array(list(together)))
    table = pd.DataFrame(
        {
            "threshold": [f"{value:.3f}: {', '.join(names)}" for value, names in together.items()],
            "x": false_alarms / counted.false_positives[-1],
            "y": hits / counted.true_positives[-1],
        }
    )
    shape = alt.Shape("threshold:N", legend=legend_of("Threshold", stacked=True))
    marks = draw(table).mark_point(color=RED, size=110, strokeWidth=2, opacity=1)
    tooltip = tips(threshold="Threshold", x="False positive rate#", y="True positive rate#")
    return marks.encode(x=alt.X("x:Q"), y=alt.Y("y:Q"), shape=shape, tooltip=tooltip)


def precision_recall(pairs: Predictions, draw: Draw) -> Chart:
    lines, curves = {}, rankings(pairs)
    for name, ranking in curves.items():
        counted = cuts(*ranking, pairs.weights)
        at = _along_curve(counted, max(40, 600 // len(curves)))
        hits, called = counted[1][at], counted[1][at] + counted[2][at]
        lines[name] = np.append(0, hits / hits[-1]), np.append(hits[0] / called[0], hits / called)
    chance = [levels(draw, "y", [hits[-1] / called[-1]])] if len(lines) == 1 else []
    return layered(_curves(draw, lines, "Recall", "Precision"), *chance)


def calibration_chart(pairs: Predictions, fewest: int, draw: Draw) -> Chart:
    binned = calibration(pairs, fewest)
    low, high = exact_interval(binned.happened * binned.rows, binned.rows)
    table = pd.DataFrame(binned._asdict()).assign(low=low, high=high)
    response = pairs.response
    of = response.class_name(response.positive) if response.is_binary else "the predicted class"
    bins = draw(table).encode(
        x=x_of("said", f"Stated probability of {of}", **_UNIT),
        y=y_of("happened", "Share where that was so", **_UNIT),
    )
    points = bins.mark_circle(color=BLUE, opacity=0.9).encode(
        size=alt.Size("rows:Q", legend=None, scale={"range": [25, 400]}),
        tooltip=tips(said="Stated#", happened="Observed#", rows="Rows#"),
    )
    whiskers = bins.mark_rule(color=BLUE).encode(y=alt.Y("low:Q"), y2=alt.Y2("high"))
    return layered(points, whiskers, guide(draw, [0, 1], [0, 1]))


def gain_or_lift(pairs: Predictions, as_lift: bool, draw: Draw) -> Chart:
    ((name, ranking),) = rankings(pairs).items()
    _, hits, false_alarms = cuts(*ranking, pairs.weights)
    # Steps of a fiftieth, or of five rows, are steady enough to read and show no single row.
    shares = np.linspace(0, 1, 1 + int(np.clip(len(pairs) // 5, 1, 50)))
    acted = np.append(0, hits + false_alarms) / pairs.weights.sum()
    found = np.interp(shares, acted, np.append(0, hits / hits[-1]))
    table = pd.DataFrame({"x": shares, "y": found})
    table = table[1:].eval("y = y / x") if as_lift else table
    title = "Lift" if as_lift else f"Share of {name} reached"
    line = (
        draw(table)
        .mark_line(color=BLUE, strokeWidth=2)
        .encode(
            x=x_of("x", "Share of rows acted on", **_UNIT),
            y=y_of("y", title, zero=True),
            tooltip=tips(x="Share of rows#", y=f"{title}#"),
        )
    )
    return layered(line, guide(draw, [0, 1], [1, 1] if as_lift else [0, 1]))


def presences_by_suitability(pairs: Predictions, draw: Draw) -> Chart:
    ((_, ranking),) = rankings(pairs).items()
    _, hits, others = cuts(*ranking, pairs.weights)
    parts = 10 if np.count_nonzero(ranking[1]) >= 100 else 5
    edges = np.linspace(0, 1, parts + 1)
    above = np.interp(1 - edges, others / others[-1], hits / hits[-1], left=0)
    above[[0, -1]] = 1, 0
    table = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "presences": -np.diff(above)})
    bars = (
        draw(100 * table)
        .mark_rect(color=BLUE, stroke="white", strokeWidth=0.5)
        .encode(
            x=x_of("start", "Background from least to most suitable, %", domain=[0, 100]),
            x2=alt.X2("end"),
            y=y_of("presences", "Share of presences, %", zero=True),
            y2=alt.Y2Datum(0),
            tooltip=tips(start="From, %#", end="To, %#", presences="Presences, %#"),
        )
    )
    return layered(bars, levels(draw, "y", [100 / parts]))
