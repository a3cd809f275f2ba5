"""Charts of what a model has learned."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ...validation.importance import IMPORTANCE_METHODS
from ...validation.profiles import CURVES, Profile
from ...validation.sensitivities import sensitivities
from ...validation.structure import Structure, evenly, spread_of
from ...words import number
from .base import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    Chart,
    Draw,
    colour_by,
    dash_by,
    layered,
    legend_of,
    names_on,
    rows_height,
    small_multiples,
    tips,
    title_of,
    wrapped,
    x_of,
    y_of,
)


def _ranked(structure: Structure, most: int) -> pd.DataFrame:
    top = structure.ranking[:most]
    names = [wrapped(structure.model.predictors[n]) for n in top]
    return pd.DataFrame({"predictor": names, "rank": np.arange(len(top))}, top)


def importance(structure: Structure, most: int, strongest_100: bool, draw: Draw) -> Chart:
    table, (method, shares) = _ranked(structure, most), structure.leading
    scale = 100 / (shares.max() or 1) if strongest_100 else 1
    table["share"] = scale * shares[table.index]
    spread = structure.peer_count > 1
    titles = {"predictor": "Predictor", "share": "Importance#"}
    if spread:
        table[["low", "high"]] = scale * structure.ri_spread.loc[method].to_numpy().T[table.index]
        table["low"], table["high"] = (
            table[["low", "share"]].min(axis=1),
            table[["high", "share"]].max(axis=1),
        )
        titles |= {"low": "Low#", "high": "High#"}
    rows = draw(table).encode(y=names_on("Y", "predictor"), tooltip=tips(**titles))
    unit = "strongest = 100" if strongest_100 else "% of total"
    bars = rows.mark_bar(color=BLUE, height={"band": 0.75}).encode(
        x=x_of("share", f"{method} importance, {unit}", zero=True)
    )
    whiskers = rows.mark_rule(color=ORANGE, strokeWidth=2.5).encode(
        x=alt.X("low:Q"), x2=alt.X2("high")
    )
    return layered(
        bars, *([whiskers] if spread else []), height=max(60, rows_height(table["predictor"]))
    )


def importance_methods(structure: Structure, most: int, draw: Draw) -> Chart:
    ranked, methods = (
        _ranked(structure, most),
        [m for m in IMPORTANCE_METHODS if m in structure.ri.index],
    )
    table = pd.concat(
        ranked.assign(method=method, share=structure.ri.loc[method].to_numpy()[ranked.index])
        for method in methods
    )
    legend = legend_of() | {"columns": 3}
    points = (
        draw(table)
        .mark_point(size=60, strokeWidth=1.8, opacity=1)
        .encode(
            x=x_of("share", "Importance, % of total", zero=True, padding=8),
            y=names_on("Y", "predictor", grid=True),
            color=alt.Color("method:N", scale={"domain": methods, "range": PALETTE}, legend=legend),
            shape=alt.Shape("method:N", scale={"domain": methods}, legend=legend),
            tooltip=tips(predictor="Predictor", method="Method", share="Importance#"),
        )
    )
    return layered(points, height=max(60, rows_height(ranked["predictor"])))


def _output_title(structure: Structure) -> str:
    """Short, as the panels are small; the figure's explanation names the response."""
    return "Probability" if structure.model.response.is_classes else "Prediction"


def _output_scale(structure: Structure) -> dict[str, Any]:
    possible = structure.model.family.possible_range
    return {} if possible is None else {"domain": list(possible), "nice": False}


def _colours(structure: Structure) -> dict[str, Any]:
    response = structure.model.response
    if response.outputs == 1:
        return {"color": alt.ColorValue(BLUE)}
    names = [str(level) for level in response.levels]
    return {"color": colour_by("output", names), "strokeDash": dash_by("output", names)}


def main_curves(structure: Structure, profiles: Sequence[Profile]) -> pd.DataFrame:
    response, tables = structure.model.response, []
    names = response.levels if response.outputs > 1 else response.output_names
    for rank, one in enumerate(profiles):
        every = 1 if one.predictor.levels else 2 if len(names) <= 3 else 4
        low, high = spread_of(one.peers[:, :, one.main, ::every])
        values = one.labels[::every]
        columns = {
            "panel": wrapped(one.predictor.name, 26),
            "rank": rank,
            "output": np.repeat(list(map(str, names)), len(values)),
            "value": np.tile(values, len(names)),
            "prediction": one.curves[:, one.main, ::every].ravel(),
        }
        own = one.curves[:, one.main, ::every].ravel()
        band = {"low": np.minimum(low.ravel(), own), "high": np.maximum(high.ravel(), own)}
        tables.append(pd.DataFrame(columns | band))
    return pd.concat(tables)


def effect_curves(structure: Structure, numbers: Sequence[int]) -> pd.DataFrame:
    """In the form of `main_curves`."""
    names = {"effect": "prediction", "lower": "low", "upper": "high"}
    table = pd.concat(structure.effect(n).assign(rank=rank) for rank, n in enumerate(numbers))
    output = (
        table.pop("class").astype(str)
        if "class" in table
        else structure.model.response.output_names[0]
    )
    panel = table.pop("predictor").map(lambda name: wrapped(name, 26))
    return table.rename(columns=names).assign(panel=panel, output=output).infer_objects()


def along_numbers(structure: Structure, table_of: Callable[[], pd.DataFrame], draw: Draw) -> Chart:
    colours = _colours(structure)
    curves = draw(table_of()).encode(x=x_of("value", None, nice=False))
    line = curves.mark_line(strokeWidth=2).encode(
        y=y_of("prediction", _output_title(structure)),
        tooltip=tips(panel="Predictor", value="Value#", output="Output", prediction="Prediction#"),
        **colours,
    )
    band = curves.mark_area(opacity=0.18).encode(
        y=alt.Y("low:Q"), y2=alt.Y2("high"), color=colours["color"]
    )
    return small_multiples(line, band)


def all_profiles(structure: Structure, shown: Sequence[Profile], draw: Draw) -> Chart:
    """Six curves per predictor, for a model with one output."""
    table = pd.concat(
        pd.DataFrame(one.curves[0, :, ::4].T, columns=[f"c{n}" for n in range(6)]).assign(
            panel=wrapped(one.predictor.name, 26), rank=rank, value=one.grid[::4]
        )
        for rank, one in enumerate(shown)
    )
    names = [*CURVES[:-1], "median of the five"]
    table = table.melt(["panel", "rank", "value"], var_name="held", value_name="prediction")
    table["held"] = table["held"].map({f"c{n}": name for n, name in enumerate(names)})
    shades = ["#9ecae9", "#56b4e9", GREY, ORANGE, "#d55e00", PALETTE[2]]
    legend = legend_of("Other predictors held at") | {"columns": 3}
    bold = {"test": f"datum.held === '{names[-1]}'", "value": 3}
    return small_multiples(
        draw(table)
        .mark_line()
        .encode(
            x=x_of("value", None, nice=False),
            y=y_of("prediction", _output_title(structure)),
            color=alt.Color("held:N", scale={"domain": names, "range": shades}, legend=legend),
            strokeWidth=alt.StrokeWidthValue(1.2, condition=bold),
            tooltip=tips(
                panel="Predictor", value="Value#", held="Others at", prediction="Prediction#"
            ),
        )
    )


def along_levels(structure: Structure, table_of: Callable[[], pd.DataFrame], draw: Draw) -> Chart:
    table = table_of()
    table["rank"] = pd.factorize(table["value"])[0]
    table["value"] = table["value"].map(wrapped)
    rows = draw(table).encode(
        y=names_on("Y", "value", grid=True),
        color=_colours(structure)["color"],
        tooltip=tips(value="Level", output="Output", prediction="Prediction#"),
    )
    points = rows.mark_circle(size=90, opacity=1).encode(
        x=x_of("prediction", _output_title(structure), padding=10, **_output_scale(structure))
    )
    whiskers = rows.mark_rule(strokeWidth=2, opacity=0.5).encode(
        x=alt.X("low:Q"), x2=alt.X2("high")
    )
    return layered(points, whiskers, height=rows_height(table["value"].unique(), 26))


def sensitivity(structure: Structure, positions: Sequence[int], draw: Draw) -> Chart:
    """With several classes, each row counts for its most probable one."""
    model, (values, _) = structure.model, structure.rows
    values = values[:, evenly(values.shape[1], min(200, 1200 // len(positions)))]
    outputs, rows = model.outputs(values), np.arange(values.shape[1])
    top = outputs.argmax(axis=0)
    own = sensitivities(structure, values, relative=True)[top, :, rows]
    each = sensitivities(structure, values, relative=True, each=True)
    low, high = spread_of(each)[:, top, :, rows].swapaxes(0, 1)
    table = pd.concat(
        pd.DataFrame(
            {
                "panel": wrapped(model.predictors[n], 26),
                "rank": rank,
                "predicted": outputs[top, rows],
            }
            | {"sensitivity": own[:, n], "low": low[:, n], "high": high[:, n]}
        )
        for rank, n in enumerate(positions)
    ).dropna(subset="sensitivity")
    # Dividing by a prediction near 0 gives huge values, which would flatten all the others.
    ends = np.quantile(np.append(table["sensitivity"], 0), [0.02, 0.98])
    scale = {"domain": [min(ends[0], 0), max(ends[1], 0)], "clamp": True, "nice": False}
    dots = draw(table).encode(x=x_of("predicted", _output_title(structure), nice=False, padding=4))
    points = dots.mark_circle(color=BLUE, size=14).encode(
        y=y_of("sensitivity", "Relative sensitivity", **scale),
        tooltip=tips(panel="Predictor", predicted="Predicted#", sensitivity="Sensitivity#"),
    )
    whiskers = dots.mark_rule(color=BLUE, opacity=0.15).encode(y=alt.Y("low:Q"), y2=alt.Y2("high"))
    return small_multiples(points, whiskers, names_at="top")


def interaction(structure: Structure, first: int, second: int, draw: Draw) -> Chart:
    """A surface of two numbers, or a line for each value of the one that has few."""
    across, up, means = structure.on_rows.surface(first, second)
    predictors = [structure.model.encoding.predictors[number] for number in (first, second)]
    grids, means = (
        [across, up],
        means[np.nan_to_num(means - np.nanmean(means, (1, 2), keepdims=True)).std((1, 2)).argmax()],
    )
    if (not predictors[0].levels, len(across)) < (not predictors[1].levels, len(up)):
        predictors, grids, means = predictors[::-1], grids[::-1], means.T
    x, y = np.indices(means.shape).reshape(2, -1)
    table, title = pd.DataFrame({"z": means.ravel(), "rank": x}), _output_title(structure)
    names = [
        p.level_names or [number(value, 4) for value in grid]
        for p, grid in zip(predictors, grids, strict=True)
    ]
    if predictors[1].levels or len(grids[1]) <= 6:
        table["line"] = [wrapped(names[1][code]) for code in y]
        table["x"] = (
            [wrapped(names[0][code]) for code in x] if predictors[0].levels else grids[0][x]
        )
        along = (
            names_on("X", "x", title_of(predictors[0].name))
            if predictors[0].levels
            else x_of("x", predictors[0].name, nice=False, padding=10)
        )
        colour = colour_by("line", list(map(wrapped, names[1])), predictors[1].name)
        lines = draw(table.dropna()).mark_line(
            point=len(grids[0]) <= 6 or bool(predictors[0].levels)
        )
        return layered(
            lines.encode(x=along, y=y_of("z", title), color=colour, tooltip=tips(z=f"{title}#"))
        )
    for field, grid, codes in (("x", grids[0], x), ("y", grids[1], y)):
        half = (grid[1] - grid[0]) / 2
        table[field], table[f"{field}2"] = grid[codes] - half, grid[codes] + half
    cells = (
        draw(table.dropna())
        .mark_rect()
        .encode(
            x=x_of("x", predictors[0].name, nice=False).axis(grid=False),
            x2=alt.X2("x2"),
            y=y_of("y", predictors[1].name, nice=False).axis(grid=False),
            y2=alt.Y2("y2"),
            fill=alt.Fill("z:Q", scale={"scheme": "viridis"}, legend=legend_of(title)),
            tooltip=tips(z=f"{title}#"),
        )
    )
    return layered(cells, height=280)
