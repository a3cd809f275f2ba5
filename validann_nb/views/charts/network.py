"""Charts of a network itself: its weights, its training, and its shape where that fits a page."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
lazy import altair as alt

from ...arrays import Array
from ...fitting.equations import networks_of
from ...stats.intervals import USUAL_LEVEL
from ...validation.structure import Structure
from .base import (
    BLUE,
    GREY,
    ORANGE,
    Chart,
    Draw,
    centring,
    colour_by,
    layered,
    legend_of,
    padded,
    rows_height,
    thinned,
    tips,
    wrapped,
    x_of,
    y_of,
)

MOST_DRAWN_UNITS = 20
_SURFACE_CELLS = 36


def _column(names: Sequence[str], x: float) -> pd.DataFrame:
    heights = (np.arange(len(names)) + 0.5) / max(len(names), 1)
    return pd.DataFrame(
        {"name": [wrapped(name, 24) for name in names], "x": float(x), "y": heights}
    )


def _links(sources: pd.DataFrame, targets: pd.DataFrame, weights: Array) -> pd.DataFrame:
    ends = targets.rename(columns={"name": "to", "x": "x2", "y": "y2"})
    return ends.merge(sources, how="cross").assign(weight=weights.ravel())


def diagram(structure: Structure, draw: Draw) -> Chart:
    model, ensemble = structure.model, networks_of(structure.model).active
    arch, encoding = ensemble.arch, model.encoding
    lines = np.arange(arch.inputs)
    inputs = np.concatenate([lines[encoding.spans[n]] for n in structure.ranking])
    inputs = inputs[np.isin(inputs, structure.shown_inputs)]
    inputs, units = np.sort(inputs[:MOST_DRAWN_UNITS]), min(arch.hidden, MOST_DRAWN_UNITS)
    (hidden_layer,), (output_layer,) = arch.layers(ensemble.weights)
    if model.fitted_rows and arch.act_out == "linear":
        error, explained = model.scores.loc["training", ["RMSE", "CE"]]
        unexplained = (1 - explained) * (1 - 1 / model.fitted_rows)
        output_layer = output_layer * (np.sqrt(unexplained) / error if error else 1)  # per SD
    _, from_hidden, direct = arch.parts(output_layer)
    left = _column(np.array(encoding.input_names)[inputs], 0)
    middle = _column([f"h{n + 1}" for n in range(units)], 1)
    many = model.response.outputs > 1
    right = _column(list(map(str, model.levels)) if many else model.response.output_names, 2)
    links = (
        [
            _links(left, middle, (hidden_layer[:, 1:] * structure.spreads)[:units, inputs]),
            _links(middle, right, from_hidden[:, :units]),
        ]
        if units
        else []
    )
    if arch.direct:
        links.append(_links(left, right, (direct * structure.spreads)[:, inputs]))
    edges = pd.concat(links)
    edges = edges.assign(
        size=edges["weight"].abs(), sign=np.where(edges["weight"] < 0, "negative", "positive")
    )
    x = alt.X("x:Q", axis=None, scale={"domain": [0, 2]})
    y = alt.Y("y:Q", axis=None, scale={"domain": [1, 0]})
    colour = colour_by("sign", ["positive", "negative"])
    rules = (
        draw(edges)
        .mark_rule(opacity=0.7)
        .encode(
            x=x,
            y=y,
            x2=alt.X2("x2"),
            y2=alt.Y2("y2"),
            color=colour,
            strokeWidth=alt.StrokeWidth("size:Q", scale={"range": [0.2, 6]}, legend=None),
            tooltip=tips(name="From", to="To", weight="Weight#"),
        )
    )
    nodes = draw(pd.concat([left, middle, right])).encode(x=x, y=y)
    circles = nodes.mark_circle(size=420, color="#dde5ec", stroke=GREY, opacity=1)
    labels = [
        nodes.transform_filter(f"datum.x === {at}")
        .mark_text(lineBreak="\n", baseline="middle", dy=centring("datum.name"), **style)
        .encode(text=alt.Text("name:N"))
        for at, style in enumerate(
            [
                {"align": "right", "dx": -15},
                {"color": "#1b1f24", "fontSize": 10},
                {"align": "left", "dx": 15},
            ]
        )
    ]
    height = max(rows_height(side["name"], 30) for side in (left, middle, right))
    return layered(rules, circles, *labels, height=max(150, height))


def loss_curve(iterations: Array, losses: Array, title: str, draw: Draw) -> Chart:
    steep = losses.max() > 20 * losses.min() > 0
    scale = {"type": "log", "nice": False, "padding": 8} if steep else {}
    line = draw(pd.DataFrame({"iteration": iterations, "loss": losses}))
    return layered(
        line.mark_line(color=BLUE, point=len(losses) < 3).encode(
            x=alt.X("iteration:Q", title="Iteration", axis={"tickMinStep": 1}),
            y=y_of("loss", title, **scale),
            tooltip=tips(iteration="Iteration#", loss="Loss#"),
        ),
        height=190,
    )


def _observations(structure: Structure) -> pd.DataFrame:
    assert structure.y is not None and structure.index is not None
    values, y = structure.rows[0], structure.y[structure.complete]
    rows = thinned([*np.nan_to_num(values), np.nan_to_num(y)], 1000)
    labels = [str(label) for label in structure.index[structure.complete[rows]]]
    return pd.DataFrame(
        {"row": labels, "x": values[0, rows], "y": values[-1, rows], "z": y[rows]}
    ).dropna()


def fitted_curve(structure: Structure, with_rows: bool, draw: Draw) -> Chart:
    """For one continuous predictor and one output."""
    response, (one,) = structure.model.response, structure.profiles
    table = pd.DataFrame({"x": one.grid, "z": one.curves[0, -1]})
    x, y = x_of("x", one.predictor.name, nice=False, padding=8), y_of("z", response.output_names[0])
    layers = []
    if structure.model.has_usual_intervals:
        lower, upper = structure.model.bounds(one.grid[None], USUAL_LEVEL)
        band = draw(table.assign(z=lower, top=upper))
        layers.append(band.mark_area(color=ORANGE, opacity=0.18).encode(x=x, y=y, y2=alt.Y2("top")))
    if with_rows:
        rows = _observations(structure)
        rows["z"] = (rows["z"] == response.positive) * 1.0 if response.is_classes else rows["z"]
        tooltip = tips(row="Row", x="Predictor#", z="Observed#")
        layers.append(draw(rows).mark_circle(color=BLUE, size=30).encode(x=x, y=y, tooltip=tooltip))
    line = draw(table).mark_line(color=ORANGE, strokeWidth=2.5)
    return layered(
        *layers, line.encode(x=x, y=y, tooltip=tips(x="Predictor#", z="Predicted#")), height=280
    )


def surface(structure: Structure, with_rows: bool, draw: Draw) -> Chart:
    """For two continuous predictors."""
    model, response = structure.model, structure.model.response
    spans = [padded(five[0], five[-1]) for five in structure.outlines]
    edges = [np.linspace(low, high, _SURFACE_CELLS + 1) for low, high in spans]
    across, up = np.indices((_SURFACE_CELLS, _SURFACE_CELLS)).reshape(2, -1)
    cells = pd.DataFrame(
        {
            "x": edges[0][across],
            "x2": edges[0][across + 1],
            "y": edges[1][up],
            "y2": edges[1][up + 1],
        }
    )
    centres = np.array([cells["x"] + cells["x2"], cells["y"] + cells["y2"]]) / 2
    outputs = model.outputs(centres)
    cells["z"], chances = response.decide(outputs, model.predictor.threshold)
    rows = _observations(structure) if with_rows else cells.iloc[:0].assign(row="")
    if chances is None:
        fill = alt.Fill("z:Q", scale={"scheme": "viridis"}, legend=legend_of(response.name))
        shading, suffix = {}, "#"
    else:
        names = dict(enumerate(map(str, response.levels)))
        cells["sure"] = chances.max(axis=0)
        cells["z"], rows["z"] = cells["z"].map(names), rows["z"].map(names)
        colour = colour_by("z", list(names.values()))
        fill = alt.Fill("z:N", scale=colour["scale"], legend=colour["legend"])
        opacity = {"domain": [1 / len(names), 1], "range": [0.08, 0.5]}
        shading, suffix = {"fillOpacity": alt.FillOpacity("sure:Q", scale=opacity, legend=None)}, ""
    x = x_of("x", model.predictors[0], domain=spans[0], nice=False).axis(grid=False)
    y = y_of("y", model.predictors[1], domain=spans[1], nice=False).axis(grid=False)
    heat = (
        draw(cells)
        .mark_rect()
        .encode(
            x=x,
            x2=alt.X2("x2"),
            y=y,
            y2=alt.Y2("y2"),
            fill=fill,
            tooltip=tips(z=f"Predicted{suffix}"),
            **shading,
        )
    )
    points = draw(rows).mark_point(size=38, stroke="white", strokeWidth=0.8, opacity=1, clip=True)
    tooltip = tips(row="Row", z=f"Observed{suffix}")
    return layered(
        heat,
        *([points.encode(x=x, y=y, fill=fill, tooltip=tooltip)] if with_rows else []),
        height=320,
    )
