"""Charts of what a model has learned."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...validation.importance import IMPORTANCE_METHODS
from ...validation.profiles import CURVES, Profile
from ...validation.structure import Structure, evenly, spread_of
from .base import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    Chart,
    Draw,
    alt,
    colour_by,
    dash_by,
    layered,
    legend_of,
    names_on,
    rows_height,
    small_multiples,
    tips,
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


def _main_curves(structure: Structure, profiles: Sequence[Profile]) -> pd.DataFrame:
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
        tables.append(pd.DataFrame(columns | {"low": low.ravel(), "high": high.ravel()}))
    return pd.concat(tables)


def profiles(structure: Structure, shown: Sequence[Profile], draw: Draw) -> Chart:
    colours = _colours(structure)
    curves = draw(_main_curves(structure, shown)).encode(x=x_of("value", None, nice=False))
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


def category_profile(structure: Structure, one: Profile, draw: Draw) -> Chart:
    table = _main_curves(structure, [one])
    table["rank"] = np.arange(len(table)) % len(one.grid)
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
    return layered(
        points, whiskers, height=rows_height(table["value"].iloc[: len(one.grid)].tolist(), 26)
    )


def sensitivity(structure: Structure, positions: Sequence[int], draw: Draw) -> Chart:
    """With several classes, each row counts for its most probable one."""
    model, (values, _) = structure.model, structure.rows
    values = values[:, evenly(values.shape[1], min(200, 1200 // len(positions)))]
    outputs, rows = model.outputs(values), np.arange(values.shape[1])
    top = outputs.argmax(axis=0)
    own = structure.sensitivities(values, relative=True)[top, :, rows]
    each = structure.sensitivities(values, relative=True, each=True)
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
