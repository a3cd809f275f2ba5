"""The sections on a continuous response's predictions and errors."""

from functools import partial

import numpy as np
import pandas as pd

from ...arrays import Array
from ...stats.metrics import KGE_PARTS, METRICS, kling_gupta
from ...stats.moments import summary_statistics
from ...stats.predictions import Predictions
from ...validation.coverage import coverage, usual_bounds
from ...validation.diagnostics import Diagnostics
from ...validation.structure import FEWEST_TO_SHOW
from ...words import count, percent
from ..blocks import Block, Control, Figure, Section, Table
from ..charts.base import MOST_POINTS
from ..charts.errors import ErrorCharts, coverage_chart
from ..charts.series import SeriesCharts
from .series import group_tables, part_tables, series_figures

# Each of these is the value of a single row, or gives one away.
_OF_ONE_ROW = ["AME", "PDIFF", "PEP", "MdAPE", "R4MS4E"]


def rows_in_words(diagnostics: Diagnostics) -> str:
    pairs, model = diagnostics.pairs, diagnostics.model
    assert pairs is not None
    text = f"All of this is about the {count(len(pairs), f'{pairs.source} row')}"
    if pairs.source == "training":
        return f"{text}, which flatter the model."
    if (
        pairs.source == "held-out"
        and model
        and model.validation
        and model.validation.replicates[-1]
    ):
        return f"{text}, each the first time that it was held out; the scores pool every replicate."
    return f"{text}."


def error_sections(diagnostics: Diagnostics, include_rows: bool) -> list[Section]:
    assert diagnostics.pairs is not None
    pairs = diagnostics.pairs.in_sequence()
    charts, about = ErrorCharts(pairs), rows_in_words(diagnostics)
    if not include_rows:
        about += " Charts and statistics that show single rows are left out."
    elif len(pairs) > MOST_POINTS:
        about += (
            f" Charts of points are thinned to at most {MOST_POINTS:,}, keeping the extremes; "
            "statistics use every row."
        )
    if include_rows and not diagnostics.row_labels:
        about += " Rows are named by their place in the table, counted from 1."
    bounds = usual_bounds(diagnostics)
    fit = (
        [*_fit_figures(charts, pairs), *_series(diagnostics, charts, bounds)]
        if include_rows
        else []
    )
    fit[2:2] = _coverage(diagnostics, bounds)
    parts = [*group_tables(diagnostics, include_rows), *part_tables(diagnostics, include_rows)]
    errors = _residual_figures(charts, pairs, include_rows)
    return [
        Section(
            "predictions", "Predictions", about, [*fit, *parts, _metrics(diagnostics, include_rows)]
        ),
        Section("errors", "Errors", about, [*errors, _summaries(pairs, include_rows)]),
    ]


def _series(diagnostics: Diagnostics, charts: ErrorCharts, bounds: Array | None) -> list[Block]:
    assert diagnostics.pairs is not None
    if charts.pairs.time is None:
        text = "Look for stretches where the two colours part."
        return [Figure("series", "Observed and predicted, by row", text, charts.by_row, wide=True)]
    if bounds is not None:
        bounds = bounds[:, np.argsort(diagnostics.pairs.steps, kind="stable")]
    return series_figures(SeriesCharts(charts.pairs, {"predicted": charts.pairs.pred}, bounds))


def _coverage(diagnostics: Diagnostics, bounds: Array | None) -> list[Block]:
    if diagnostics.pairs is None or bounds is None:
        return []
    table = coverage(diagnostics.pairs, bounds)
    overall = percent(table["covered"] @ table["rows"] / table["rows"].sum())
    rows = (
        "these new rows" if diagnostics.given else "held-out rows, with widths set by other folds"
    )
    text = (
        f"The 90% intervals hold {overall} of {rows}. Each point is a range of the prediction, "
        "and its line what chance allows."
    )
    return [Figure("coverage", "Do the intervals hold?", text, partial(coverage_chart, table))]


def _fit_figures(charts: ErrorCharts, pairs: Predictions) -> list[Block]:
    return [
        Figure(
            "observed_predicted",
            "Observed against predicted",
            f"Each point is a {pairs.source} row. Perfect predictions lie on the dashed line."
            + (
                f" A sample of the {len(pairs):,} is drawn, with the extremes."
                if len(pairs) > MOST_POINTS
                else ""
            ),
            charts.observed_predicted,
            is_linked=True,
        ),
        Figure(
            "qq",
            "Observed and predicted distributions (Q-Q plot)",
            "Quantile against quantile. Points that leave the line at its ends mean that the "
            "predictions miss the extremes.",
            charts.qq,
        ),
    ]


def _residual_figures(charts: ErrorCharts, pairs: Predictions, include_rows: bool) -> list[Block]:
    in_time = pairs.time is not None
    of_rows: list[Block] = [
        Control(
            "selection",
            "",
            "Drag a box around points, or click one, to mark those rows in the other charts.",
            dict,
        ),
        Figure(
            "residual_predicted",
            "Residuals by prediction",
            "A residual is observed minus predicted, here in standard deviations (SD). Hope for "
            "a level band, with about 95% of points between the outer lines; a funnel or a bend "
            "is a fault.",
            charts.residual_predicted,
            is_linked=True,
        ),
        Figure(
            "residual_series",
            "Residuals over time" if in_time else "Residuals by row",
            "Runs or drifts mean that the order of the rows holds something that the model misses.",
            charts.residual_series,
            is_linked=True,
        ),
        Figure(
            "residual_qq",
            "Residuals against a normal distribution",
            "Normal errors follow the line. Ends that curl away mean heavy tails or outliers.",
            charts.residual_qq,
            is_linked=True,
        ),
    ]
    histogram = Figure(
        "residual_histogram",
        "Histogram of residuals",
        "The curve is the normal distribution with the same mean and spread. Hope for one heap "
        "at 0." + ("" if include_rows else " Bars of only one or two rows are left out."),
        partial(charts.residual_histogram, 1 if include_rows else FEWEST_TO_SHOW),
    )
    caveat = "" if in_time else " This matters only if the rows are in time order."
    by_lag: list[Block] = [
        Figure(
            "acf",
            "Autocorrelation of residuals (ACF)",
            "How alike the errors of rows so far apart are. By chance, one bar in twenty crosses "
            f"the dashed lines.{caveat}",
            charts.acf,
        ),
        Figure(
            "pacf",
            "Partial autocorrelation (PACF)",
            "The same, less what shorter lags explain. A tall bar suggests a lag to add as a "
            "predictor.",
            charts.pacf,
        ),
    ]
    return [*(of_rows if include_rows else []), histogram, *(by_lag if len(pairs) > 2 else [])]


def _metrics(diagnostics: Diagnostics, include_rows: bool) -> Table:
    pairs, (values, reasons) = diagnostics.pairs, diagnostics.metrics
    assert pairs is not None
    columns = {pairs.source.capitalize(): values}
    if pairs.source == "held-out" and diagnostics.training_metrics:
        columns["Training"] = diagnostics.training_metrics.values
        reasons = diagnostics.training_metrics.reasons | reasons
    table = pd.DataFrame(columns)
    table["Best"] = [best for _, best in METRICS.values()]
    table["Meaning"] = [
        meaning + (f". Undefined because {reasons[name]}" if name in reasons else "")
        for name, (meaning, _) in METRICS.items()
    ]
    scored = [pairs, diagnostics.model.training if diagnostics.model else None][: len(columns)]
    parts = pd.DataFrame([kling_gupta(one) for one in scored if one], list(columns)).T.drop("KGE")
    table = pd.concat([table, parts.assign(Best="1", Meaning=KGE_PARTS.values())])
    table = table.rename_axis("Metric")
    return Table(
        "metrics",
        "All metrics",
        "Errors are observed minus predicted. NSC, PI, MSDE and IRMSE depend on the rows' order.",
        table if include_rows else table.drop(_OF_ONE_ROW),
        mixed_units=True,
        folded=True,
    )


def _summaries(pairs: Predictions, include_rows: bool) -> Table:
    series = {"Observed": pairs.obs, "Predicted": pairs.pred, "Residual": pairs.residuals}
    table = pd.DataFrame({k: summary_statistics(v, pairs.weights) for k, v in series.items()}).T
    table = table if include_rows else table.drop(columns=["min", "max"])
    names = {"min": "Minimum", "max": "Maximum", "var": "Variance", "sd": "SD"}
    return Table(
        "summaries",
        "Summary statistics",
        "A model that reproduces its data has much the same first two lines. SD is the standard "
        "deviation; a normal distribution has skewness 0 and kurtosis 3.",
        table.rename(columns=lambda name: names.get(name, name.capitalize())),
        folded=True,
    )
