"""Maps of a raster: a picture of its cells, on axes, with sites on top."""

import base64
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ...arrays import Array
from ...rasters.layers import Grid, rasterio
from .base import WIDTH, Chart, Draw, layered, legend_of, thinned, x_of, y_of

VIRIDIS = ["#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c"]
VIRIDIS += ["#28ae80", "#5ec962", "#addc30", "#fde725"]
DIVERGING = ["#a63603", "#f1a340", "#ececec", "#67a9cf", "#08519c"]
_SHADES, _PIXELS, _HATCH_EVERY, _HATCH_WIDTH = 64, 900, 12, 3
_CLEAR = 255


def _channels(colours: Sequence[str]) -> Array:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], float)


def _picture(codes: Array, colours: Array, hatched: Array | None) -> str:
    """A PNG in a data URL. Cells are several pixels wide, so that no viewer blurs them."""
    times = max(1, _PIXELS // max(codes.shape))
    pixels = np.nan_to_num(codes, nan=_CLEAR).astype("u1").repeat(times, 0).repeat(times, 1)
    if hatched is not None:
        rows, columns = np.ogrid[: pixels.shape[0], : pixels.shape[1]]
        lines = hatched.repeat(times, 0).repeat(times, 1) & (pixels != _CLEAR)
        pixels[lines & ((rows + columns) % _HATCH_EVERY < _HATCH_WIDTH)] += len(colours)
    # The hatching is dark on light colours, and light on dark ones.
    towards = np.where(colours @ [0.3, 0.6, 0.1] > 150, 40, 255)[:, None]
    both = np.vstack([colours, 0.45 * colours + 0.55 * towards]).round().astype(int).tolist()
    palette = {code: (*colour, 255) for code, colour in enumerate(both)} | {_CLEAR: (0, 0, 0, 0)}
    height, width = pixels.shape
    with warnings.catch_warnings(action="ignore"), rasterio().MemoryFile() as memory:
        with memory.open(driver="PNG", width=width, height=height, count=1, dtype="uint8") as file:
            file.write(pixels, 1)
            file.write_colormap(1, palette)
        return "data:image/png;base64," + base64.b64encode(memory.read()).decode()


@dataclass(frozen=True)
class Surface:
    """Where an overview's cells lie."""

    grid: Grid
    stride: int

    @cached_property
    def _unit(self) -> float:
        """Of the axes, in the grid's own."""
        is_large = self.grid.metres and np.ptp(self.grid.extent) * self.grid.metres > 5000
        return 1000 / (self.grid.metres or 1) if is_large else 1

    @property
    def _titles(self) -> tuple[str, str]:
        if self.grid.in_degrees:
            return "Longitude (°)", "Latitude (°)"
        return ("x", "y") if self._unit == 1 else ("Easting (km)", "Northing (km)")

    def graded(
        self,
        cells: Array,
        title: str,
        ends: Sequence[float],
        ramp: Sequence[str],
        hatched: Array | None,
        sites: Array | None,
        draw: Draw,
    ) -> Chart:
        shares = ((cells - ends[0]) / (ends[1] - ends[0])).clip(0, 1)
        stops, shades = np.linspace(0, 1, len(ramp)), np.linspace(0, 1, _SHADES)
        colours = np.transpose([np.interp(shades, stops, line) for line in _channels(ramp).T])
        scale = {"domain": np.linspace(ends[0], ends[1], len(ramp)).tolist(), "range": list(ramp)}
        legend = legend_of(title) | {"tickCount": 4}
        key = alt.Color("key:Q", scale=scale | {"interpolate": "rgb"}, legend=legend)
        return self._map((shares * (_SHADES - 1)).round(), colours, key, ends, hatched, sites, draw)

    def classed(
        self,
        codes: Array,
        title: str | None,
        colours: dict[str, str],
        hatched: Array | None,
        sites: Array | None,
        draw: Draw,
    ) -> Chart:
        scale = {"domain": list(colours), "range": list(colours.values())}
        legend = legend_of(title) | {"symbolType": "square", "symbolSize": 160, "columns": 4}
        key = alt.Color("key:N", scale=scale, legend=legend)
        channels = _channels(list(colours.values()))
        return self._map(codes, channels, key, list(colours), hatched, sites, draw)

    def _map(
        self,
        codes: Array,
        colours: Array,
        key: Any,
        keys: Sequence[Any],
        hatched: Array | None,
        sites: Array | None,
        draw: Draw,
    ) -> Chart:
        grid = self.grid
        upright = np.s_[:: -1 if grid.step[1] > 0 else 1, :: -1 if grid.step[0] < 0 else 1]
        url = _picture(codes[upright], colours, None if hatched is None else hatched[upright])
        (west, east), (south, north) = extent = grid.extent / self._unit
        narrowing = np.cos(np.radians((south + north) / 2)) if grid.in_degrees else 1
        true = (north - south) / (east - west) / narrowing
        aspect = float(np.clip(true, 0.3, 1.6))
        # A long and thin map gets margins, so that it keeps its shape.
        halves = np.ptp(extent, axis=1) / 2 * np.maximum([true / aspect, aspect / true], 1)
        x, y = (
            along(field, title, domain=[middle - half, middle + half], nice=False).axis(
                grid=False, tickCount=5
            )
            for along, field, title, middle, half in zip(
                (x_of, y_of), "xy", self._titles, extent.mean(axis=1), halves, strict=True
            )
        )
        corners = pd.DataFrame({"x": [west], "x2": east, "y": north, "y2": south, "url": url})
        picture = draw(corners).mark_image(aspect=False)
        layers = [
            picture.encode(x=x, y=y, x2=alt.X2("x2"), y2=alt.Y2("y2"), url=alt.Url("url:N")),
            draw(pd.DataFrame({"key": keys})).mark_square(size=0, opacity=1).encode(color=key),
        ]
        if sites is not None and sites.size:
            places = sites[:, thinned(list(sites))] / self._unit
            size = 34 if places.shape[1] < 100 else 10
            points = draw(pd.DataFrame({"x": places[0], "y": places[1]})).mark_point(
                size=size, fill="white", stroke="black", strokeWidth=size / 60 + 0.3, opacity=1
            )
            layers.append(points.encode(x=x, y=y))
        return layered(*layers, height=int(WIDTH * aspect)).properties(usermeta={"aspect": aspect})
