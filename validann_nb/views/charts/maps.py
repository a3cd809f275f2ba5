"""Maps of suitability."""

import numpy as np
import pandas as pd

from ...arrays import Array
from .base import Chart, Draw, alt, layered, legend_of, padded, tips, x_of, y_of

MOST_SITES, _MAP_CELLS = 2000, 70


def suitability_map(
    places: Array, suitability: Array, names: list[str], present: Array | None, draw: Draw
) -> Chart:
    known = np.isfinite(places).all(axis=0) & np.isfinite(suitability)
    if not known.any():
        raise ValueError("No site has both coordinates and every predictor, so there is no map.")
    places, suitability = places[:, known], suitability[known]
    spans = [padded(line.min(), line.max()) for line in places]
    x = x_of("x", names[0], domain=spans[0], nice=False).axis(grid=False, tickCount=4)
    y = y_of("y", names[1], domain=spans[1], nice=False).axis(grid=False, tickCount=5)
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
            sites["observed"] = np.where(present[known], "present", "absent")
        marks = draw(sites).mark_point(
            filled=True, opacity=0.95, size=30 if len(sites) > 200 else 110
        )
        if present is not None:
            shapes = {"domain": ["present", "absent"], "range": ["circle", "triangle-down"]}
            marks = marks.encode(
                shape=alt.Shape("observed:N", scale=shapes, legend=legend_of("Observed"))
            )
    chart = layered(marks.encode(x=x, y=y, color=colour, tooltip=tooltip), height=380)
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
