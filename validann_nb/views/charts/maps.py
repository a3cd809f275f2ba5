"""Maps of suitability, folds and errors."""

import numpy as np
import pandas as pd
lazy import altair as alt

from ...arrays import Array
from .base import (
    BLUE,
    GREY,
    PALETTE,
    RED,
    Chart,
    Draw,
    layered,
    legend_of,
    padded,
    thinned,
    tips,
    x_of,
    y_of,
)

MOST_SITES, _MAP_CELLS = 2000, 70


def suitability_map(
    places: Array,
    suitability: Array,
    names: list[str],
    present: Array | None,
    other: str,
    draw: Draw,
) -> Chart:
    known = np.isfinite(places).all(axis=0) & np.isfinite(suitability)
    if not known.any():
        raise ValueError("No site has both coordinates and every predictor, so there is no map.")
    places, suitability = places[:, known], suitability[known]
    scale = {"scheme": "viridis", "domain": [0, 1]}
    colour = alt.Color("suitability:Q", scale=scale, legend=legend_of("Suitability"))
    if len(suitability) > MOST_SITES:
        marks = (
            draw(_binned(places, suitability)).mark_rect().encode(x2=alt.X2("x2"), y2=alt.Y2("y2"))
        )
        tooltip = tips(suitability="Mean suitability#", highest="Highest#")
    else:
        sites = pd.DataFrame({"x": places[0], "y": places[1], "suitability": suitability})
        tooltip = tips(x="x#", y="y#", suitability="Suitability#")
        if present is not None:
            sites["observed"] = np.where(present[known], "present", other)
        marks = draw(sites).mark_point(
            filled=True, opacity=0.95, size=30 if len(sites) > 200 else 110
        )
        if present is not None:
            shapes = {"domain": ["present", other], "range": ["circle", "triangle-down"]}
            marks = marks.encode(
                shape=alt.Shape(
                    "observed:N",
                    scale=shapes,
                    legend=legend_of("Observed") | {"symbolFillColor": GREY},
                )
            )
    return _on_axes(marks.encode(color=colour, tooltip=tooltip), places, names)


def _sites(places: Array, draw: Draw, **columns: Array) -> Chart:
    sites = pd.DataFrame({"x": places[0], "y": places[1], **columns}).dropna()
    sites = sites.iloc[thinned([sites["x"].to_numpy(), sites["y"].to_numpy()], MOST_SITES)]
    return draw(sites).mark_circle(opacity=0.9, size=30 if len(sites) > 200 else 110)


def fold_map(places: Array, folds: Array, names: list[str], draw: Draw) -> Chart:
    legend = legend_of("Fold") if folds.max() < len(PALETTE) else None
    colour = alt.Color("fold:N", scale={"range": PALETTE}, legend=legend)
    marks = _sites(places, draw, fold=folds + 1)
    return _on_axes(marks.encode(color=colour, tooltip=tips(fold="Fold#")), places, names)


def error_map(places: Array, errors: Array, names: list[str], draw: Draw) -> Chart:
    reach = float(np.quantile(np.abs(errors), 0.98)) or 1
    scale = {"domain": [-reach, 0, reach], "range": [BLUE, "#c8c8c8", RED], "clamp": True}
    colour = alt.Color("error:Q", scale=scale | {"interpolate": "lab"}, legend=legend_of("Error"))
    marks = _sites(places, draw, error=errors)
    return _on_axes(marks.encode(color=colour, tooltip=tips(error="Error#")), places, names)


def _on_axes(marks: Chart, places: Array, names: list[str]) -> Chart:
    spans = [padded(np.nanmin(line), np.nanmax(line)) for line in places]
    x = x_of("x", names[0], domain=spans[0], nice=False).axis(grid=False, tickCount=4)
    y = y_of("y", names[1], domain=spans[1], nice=False).axis(grid=False, tickCount=5)
    chart = layered(marks.encode(x=x, y=y), height=380)
    # A page keeps one unit of x as long as one of y, within reason.
    aspect = float(np.clip(np.ptp(spans[1]) / np.ptp(spans[0]), 0.4, 1.6))
    return chart.properties(height=int(chart.width * aspect), usermeta={"aspect": aspect})


def _binned(places: Array, suitability: Array) -> pd.DataFrame:
    lows = places.min(axis=1)
    sizes = np.array([np.ptp(line) or 1 for line in places]) / _MAP_CELLS
    # Cells finer than the sites' own grid would leave empty stripes.
    spacing = [np.diff(np.unique(line[:200_000]), append=np.inf).min() for line in places]
    sizes = np.where(np.isfinite(spacing), np.ceil(sizes / spacing) * np.nan_to_num(spacing), sizes)
    lows = lows - np.minimum(spacing, sizes) / 2
    across, up = (
        ((p - low) / size).astype(int) for p, low, size in zip(places, lows, sizes, strict=True)
    )
    cells = pd.Series(suitability).groupby(across * (_MAP_CELLS + 2) + up).agg(["mean", "max"])
    x, y = np.array(np.divmod(cells.index, _MAP_CELLS + 2)) * sizes[:, None] + lows[:, None]
    corners = {"x": x, "x2": x + sizes[0], "y": y, "y2": y + sizes[1]}
    return pd.DataFrame(corners | {"suitability": cells["mean"], "highest": cells["max"]})
