"""Charts of observations and predictions over time, and of how often each value is exceeded."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ...arrays import Array
from ...stats.predictions import Predictions
from .base import ORANGE, PALETTE, Chart, Draw, colour_by, layered, x_of, y_of

# Lines cost far less than points do, and a chart that zooms needs every row.
MOST_STEPS = 15_000
_LONGEST_BRIDGE = 3
_COLOURS = ["currentColor", ORANGE, *(colour for colour in PALETTE if colour != ORANGE)]


def moments_of(pairs: Predictions) -> Any:
    """As a chart takes them."""
    when: Any = pairs.positions + 1 if pairs.time is None else pairs.time
    return (
        (pd.Series(when) - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1) if pairs.dated else when
    )


def time_axis(pairs: Predictions) -> Any:
    if pairs.dated:
        return alt.X("when:T", title="Date", scale={"type": "utc"})
    return x_of("when", "Position in the table" if pairs.time is None else "Time", nice=False)


@dataclass(frozen=True)
class SeriesCharts:
    pairs: Predictions  # in sequence
    predicted: dict[str, Array]  # by name, for the same rows
    bounds: Array | None = None

    @property
    def _names(self) -> dict[str, str]:
        """By field."""
        fields = ["predicted", *(f"predicted{n}" for n in range(2, 1 + len(self.predicted)))]
        return {"observed": "observed"} | dict(zip(fields, self.predicted, strict=True))

    @property
    def _lines(self) -> dict[str, Array]:
        return dict(zip(self._names, [self.pairs.obs, *self.predicted.values()], strict=True))

    @cached_property
    def least(self) -> float | None:
        """Where a logarithmic axis starts, if one suits."""
        obs = self.pairs.obs
        if obs.min() < 0 or np.mean(obs > 0) < 0.5 or obs.max() < 10 * obs[obs > 0].min():
            return None
        return float(obs[obs > 0].min())

    def _peaks(self) -> Array:
        """The highest and lowest of each stretch of a long series, so its outline is true."""
        if len(self.pairs) <= MOST_STEPS:
            return np.arange(len(self.pairs))
        edges = np.linspace(0, len(self.pairs), MOST_STEPS // (2 * len(self._lines))).astype(int)
        return np.unique(
            [
                first + pick(line[first:last])
                for line in self._lines.values()
                for first, last in pairwise(edges)
                for pick in (np.argmin, np.argmax)
            ]
        )

    @cached_property
    def _table(self) -> pd.DataFrame:
        rows, lines = self._peaks(), self._lines
        if self.bounds is not None:
            lines = lines | {"lower": self.bounds[0], "upper": self.bounds[1]}
        # A line joins only rows with no hole or change of group between them.
        runs = np.append(0, np.cumsum(np.diff(self.pairs.steps) > _LONGEST_BRIDGE))
        columns = {name: line[rows] for name, line in (lines | {"run": runs}).items()}
        table = pd.DataFrame({"when": moments_of(self.pairs.take(rows))} | columns)
        table.attrs["headings"] = self._names
        return table

    def _named_lines(self, chart: Chart, logarithmic: bool, width: float, **channels: Any) -> Chart:
        fields, names = list(self._names), list(self._names.values())
        thin = {"test": "datum.key === 'observed'", "value": 0.7 * width}
        return (
            chart.transform_fold(fields[::-1])  # the observations are drawn last, on top
            .transform_calculate(name=f"{json.dumps(names)}[indexof({fields}, datum.key)]")
            .mark_line(clip=True, strokeJoin="round")
            .encode(
                strokeWidth=alt.StrokeWidthValue(1.5 * width, condition=thin),
                y=self._height("value", logarithmic),
                color=colour_by("name", names, colours=_COLOURS),
                **channels,
            )
        )

    def _height(self, field: str, logarithmic: bool) -> Any:
        if not logarithmic:
            return y_of(field, self.pairs.response.name)
        highest = max(line.max() for line in self._lines.values())
        ends = [0.8 * (self.least or 1), 1.2 * float(highest)]
        axis = y_of(
            field, self.pairs.response.name, type="log", domain=ends, clamp=True, nice=False
        )
        ticks = np.outer(10.0 ** np.arange(-12, 16), [1] if ends[1] > 300 * ends[0] else [1, 2, 5])
        return axis.axis(values=[t for t in ticks.ravel() if ends[0] <= t <= ends[1]], format="~r")

    def over_time(self, logarithmic: bool, draw: Draw) -> Chart:
        along = {"x": time_axis(self.pairs), "detail": alt.Detail("run:N")}
        # The wheel alone is left to scroll the page. A pinch on a touchpad counts as Ctrl.
        zoom = alt.selection_interval(
            name="zoom", bind="scales", encodings=["x"], zoom="wheel![event.ctrlKey]"
        )
        width = 1.1 if len(self.pairs) < 2000 else 0.8
        layers = [
            self._named_lines(draw(self._table), logarithmic, width, **along).add_params(zoom)
        ]
        if self.bounds is not None:
            band = draw(self._table).mark_area(color=ORANGE, opacity=0.25, clip=True)
            lower = self._height("lower", logarithmic)
            layers.insert(0, band.encode(y=lower, y2=alt.Y2("upper"), **along))
        return layered(*layers, height=240)

    def duration(self, draw: Draw) -> Chart:
        rows = len(self.pairs)
        # Denser towards the ends, where the floods and droughts are.
        at = np.unique(((1 - np.cos(np.linspace(0, np.pi, 400))) / 2 * (rows - 1)).round()).astype(
            int
        )
        columns = {field: np.sort(line)[::-1][at] for field, line in self._lines.items()}
        table = pd.DataFrame({"exceeded": 100 * (at + 1) / (rows + 1)} | columns)
        table.attrs["headings"] = self._names | {"exceeded": "% of the time exceeded"}
        x = x_of("exceeded", "Share of the time that it is exceeded, %", domain=[0, 100])
        return layered(self._named_lines(draw(table), self.least is not None, 1.8, x=x))
