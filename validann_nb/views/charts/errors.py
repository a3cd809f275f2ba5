"""Charts of a continuous response's fit and residuals."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ...arrays import Array
from ...stats import residuals
from ...stats.classes import exact_interval
from ...stats.intervals import USUAL_LEVEL
from ...stats.predictions import Predictions
from ...words import round_step
from .base import (
    BLUE,
    ORANGE,
    RED,
    Chart,
    Draw,
    colour_by,
    guide,
    layered,
    levels,
    of_a_guide,
    padded,
    thinned,
    tips,
    x_of,
    y_of,
)
from .series import moments_of, time_axis

_STANDARDISED = "(Observed − predicted) / SD"


@dataclass(frozen=True)
class ErrorCharts:
    pairs: Predictions  # in sequence

    def _table(self, rows: Array) -> pd.DataFrame:
        some = self.pairs.take(rows)
        columns = {"row": some.labels, "when": moments_of(some)}
        return pd.DataFrame(columns | {"observed": some.obs, "predicted": some.pred})

    @cached_property
    def _points(self) -> pd.DataFrame:
        """One table behind every linked chart, so that `point` means the same row in each."""
        pairs, standardised = self.pairs, residuals.standardised(self.pairs)
        rows = thinned([pairs.obs, pairs.pred, standardised])
        if len(rows) == len(pairs):
            ranks = np.argsort(np.argsort(standardised))
        else:
            ranks = np.searchsorted(np.sort(standardised), standardised[rows])
        return self._table(rows).assign(
            point=np.arange(len(rows)),
            residual=pairs.residuals[rows],
            standardised=standardised[rows],
            normal=residuals.normal_scores(ranks, len(pairs)),
        )

    def _linked(self, draw: Draw, x: Any, y: Any) -> Chart:
        brush = alt.selection_interval(name="brush", empty=False)
        # A page sets `picked` to carry one chart's selection over to the others.
        picked = alt.param(name="picked", value=False)

        def if_marked(value: Any) -> list[dict[str, Any]]:
            tests: list[dict[str, Any]] = [
                {"param": "brush", "empty": False},
                {"test": "picked && picked[datum.point]"},
            ]
            return [test | {"value": value} for test in tests]

        crowded = len(self._points) > 300
        return (
            draw(self._points)
            .mark_circle(size=18 if crowded else 45)
            .encode(
                x=x,
                y=y,
                color=alt.ColorValue(BLUE, condition=if_marked(RED)),
                opacity=alt.OpacityValue(0.45 if crowded else 0.75, condition=if_marked(1)),
                tooltip=tips(
                    row="Row", observed="Observed#", predicted="Predicted#", residual="Residual#"
                ),
            )
            .add_params(brush, picked)
        )

    def _both_axes(self, x: str, y: str) -> tuple[list[float], Any, Any]:
        pairs = self.pairs
        span = padded(
            min(pairs.obs.min(), pairs.pred.min()), max(pairs.obs.max(), pairs.pred.max())
        )
        scale = {"domain": span, "nice": False}
        return span, x_of("predicted", x, **scale), y_of("observed", y, **scale)

    def observed_predicted(self, draw: Draw) -> Chart:
        name = self.pairs.response.name
        span, x, y = self._both_axes(f"Predicted {name}", f"Observed {name}")
        return layered(self._linked(draw, x, y), guide(draw, span, span))

    def qq(self, draw: Draw) -> Chart:
        pairs = self.pairs
        # Denser towards the ends, where the two distributions tend to part.
        shares = (1 - np.cos(np.linspace(0, np.pi, 320))) / 2
        at = np.unique(np.round(shares * (len(pairs) - 1)).astype(int))
        table = pd.DataFrame(
            {"observed": np.sort(pairs.obs)[at], "predicted": np.sort(pairs.pred)[at]}
        )
        span, x, y = self._both_axes("Predicted values, sorted", "Observed values, sorted")
        tooltip = tips(observed="Observed#", predicted="Predicted#")
        points = draw(table).mark_circle(color=BLUE, size=30).encode(x=x, y=y, tooltip=tooltip)
        return layered(points, guide(draw, span, span))

    def by_row(self, draw: Draw) -> Chart:
        both = draw(self._points).transform_fold(["observed", "predicted"])
        marks = both.mark_circle(size=20).encode(
            x=time_axis(self.pairs),
            y=y_of("value", self.pairs.response.name),
            color=colour_by("key", ["observed", "predicted"]),
            tooltip=tips(row="Row", observed="Observed#", predicted="Predicted#"),
        )
        return layered(marks, height=220)

    def residual_predicted(self, draw: Draw) -> Chart:
        x = x_of("predicted", f"Predicted {self.pairs.response.name}", padding=8, nice=False)
        return self._residuals_by(draw, x)

    def residual_series(self, draw: Draw) -> Chart:
        return self._residuals_by(draw, time_axis(self.pairs))

    def _residuals_by(self, draw: Draw, x: Any) -> Chart:
        points = self._linked(draw, x, y_of("standardised", _STANDARDISED, padding=8))
        return layered(points, levels(draw, "y", [-2, 0, 2]))

    def residual_qq(self, draw: Draw) -> Chart:
        ends = self._points["normal"].agg(["min", "max"]).to_numpy()
        x = x_of("normal", "Expected if errors were normal", padding=8, nice=False)
        points = self._linked(draw, x, y_of("standardised", _STANDARDISED, padding=8))
        return layered(points, guide(draw, ends, ends + residuals.standardised(self.pairs).mean()))

    def residual_histogram(self, fewest: int, draw: Draw) -> Chart:
        errors = self.pairs.residuals
        rough = (np.ptp(errors) or abs(errors[0]) or 1) / np.clip(np.sqrt(len(errors)) * 1.3, 5, 50)
        width = round_step(rough)
        first = np.floor(errors.min() / width)
        counts = np.bincount((np.floor(errors / width) - first).astype(int))
        edges = (first + np.arange(len(counts) + 1)) * width
        counts[counts < fewest] = 0
        shown = np.flatnonzero(counts) if counts.any() else [len(counts) // 2]
        counts, edges = counts[shown[0] : shown[-1] + 1], edges[shown[0] : shown[-1] + 2]
        bars = draw(pd.DataFrame({"start": edges[:-1], "end": edges[1:], "rows": counts}))
        layers = [
            bars.mark_rect(color=BLUE, opacity=0.8).encode(
                x=x_of("start", "Residual (observed − predicted)", nice=False),
                x2=alt.X2("end"),
                y=y_of("rows", "Rows", zero=True),
                y2=alt.Y2Datum(0),
                tooltip=tips(start="From#", end="To#", rows="Rows#"),
            )
        ]
        if spread := errors.std():
            along = np.linspace(edges[0], edges[-1], 150)
            density = np.exp(-0.5 * ((along - errors.mean()) / spread) ** 2) / np.sqrt(2 * np.pi)
            curve = of_a_guide(x=along, y=density / spread * width * len(errors))
            layers.append(
                draw(curve).mark_line(color=ORANGE).encode(x=alt.X("x:Q"), y=alt.Y("y:Q"))
            )
        return layered(*layers)

    @cached_property
    def _correlations(self) -> pd.DataFrame:
        plain = residuals.autocorrelation(self.pairs)
        partial = residuals.partial_autocorrelation(plain)
        return pd.DataFrame({"lag": 1 + np.arange(len(plain)), "acf": plain, "pacf": partial})

    def acf(self, draw: Draw) -> Chart:
        return self._by_lag(draw, "acf", "Autocorrelation")

    def pacf(self, draw: Draw) -> Chart:
        return self._by_lag(draw, "pacf", "Partial autocorrelation")

    def _by_lag(self, draw: Draw, field: str, title: str) -> Chart:
        chance = 1.96 / np.sqrt(len(self.pairs))
        lags = {"domain": [0, len(self._correlations) + 1], "nice": False}
        bars = (
            draw(self._correlations)
            .mark_bar(color=BLUE, size=5)
            .encode(
                x=alt.X("lag:Q", title="Lag (steps apart)", scale=lags, axis={"tickMinStep": 1}),
                y=y_of(field, title, zero=True, padding=12),
                tooltip=tips(lag="Lag#", **{field: f"{title}#"}),
            )
        )
        return layered(bars, levels(draw, "y", [-chance, chance]), height=190)


def coverage_chart(table: pd.DataFrame, draw: Draw) -> Chart:
    low, high = exact_interval(table["covered"] * table["rows"], table["rows"])
    ranges = draw(table.assign(covered=100 * table["covered"], low=100 * low, high=100 * high))
    ranges = ranges.encode(x=x_of("middle", "Mean prediction in the range", padding=16, nice=False))
    scale = {"domain": [min(60, 100 * float(np.min(low))), 100]}
    points = ranges.mark_circle(color=BLUE, size=90, opacity=1).encode(
        y=y_of("covered", "Rows inside their interval, %", **scale),
        tooltip=tips(middle="Prediction#", covered="Inside, %#", width="Mean width#"),
    )
    whiskers = ranges.mark_rule(color=BLUE).encode(y=alt.Y("low:Q"), y2=alt.Y2("high"))
    return layered(points, whiskers, levels(draw, "y", [100 * USUAL_LEVEL]))
