"""Earlier values of a series as columns, and a series cut in two at a date."""

import re
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import spell_checked, true_or_false, within_limit
from ..words import count
from .gap_codes import without_gap_codes
from .table import as_numbers, column_of, is_name
from .times import Timeline, on_one_scale, time_of
from .typed_table import TypedTable

_SUMMARIES = ("mean", "sum", "min", "max")
_TERM = re.compile(rf"\s*({'|'.join(_SUMMARIES)})?\s*(\d+)(?:\s*-\s*(\d+))?\s*")
_JITTER = 0.2  # of a step, as a logger's clock may have


class _Term(NamedTuple):
    """A summary of the values from `nearest` to `furthest` steps back, or one of them."""

    summary: str | None
    nearest: int
    furthest: int

    def name(self, column: str) -> str:
        if self.summary is None:
            return f"{column}_lag{self.nearest}"
        return f"{column}_{self.summary}{self.nearest}to{self.furthest}"


def holds_the_present(name: str, column: str) -> bool:
    """Whether `lagged` gives this name to a window over that column which has the row itself."""
    return bool(re.fullmatch(rf"{re.escape(column)}_({'|'.join(_SUMMARIES)})0to\d+", name))


@spell_checked
def lagged(
    data: Any, lags: Mapping[str, Any], time: Any = None, groups: Any = None, gap_codes: bool = True
) -> pd.DataFrame:
    """Add earlier values of columns, and summaries of them, as new columns.

    They are found by time and not by position. A value that the table lacks is a gap, and so is
    a summary of a window that lacks any.

    Parameters
    ----------
    data : DataFrame
    lags : dict
        By column, steps back in time: 1, [1, 2] or "1-3" for lags, and "mean 1-7" for a window,
        with "sum", "min" or "max" too. "mean 7" is the same; 0 is the row's own time.
    time : str, array-like or True, optional
        The rows' times, or True if they follow each other. By default dates are looked for.
    groups : str or array-like, optional
        Each row's site or subject, if the table holds several series.
    gap_codes : bool
        Whether numbers such as -999, far outside the rest of a column, count as gaps.

    Returns
    -------
    DataFrame
        A copy in the same order, with columns such as `flow_lag1` and `rain_mean1to7`.
    """
    if not isinstance(lags, Mapping) or not lags:
        raise ValueError("lags must say which steps of which columns, as in {'flow': [1, 2]}.")
    table = TypedTable(data)
    terms = {str(name): list(dict.fromkeys(_terms(name, given))) for name, given in lags.items()}
    total = sum(map(len, terms.values()))
    within_limit("lagged columns", total, "Use a window, such as 'mean 1-365'.")
    within_limit("cells in the encoded table", total * len(table), "Use fewer lags.")
    longest = max((term.furthest for own in terms.values() for term in own), default=0)
    order, steps = _sequence(table, time, groups, longest)
    added = {}
    for name, own in terms.items():
        column = column_of(table.frame, name, "lags")
        if true_or_false("gap_codes", gap_codes):
            column = without_gap_codes(name, column)[0]
        for term in own:
            source = np.full(len(table), -1)
            source[order] = _steps_back(steps, term.nearest)
            values = _summarised(column.iloc[order], name, steps, term)
            added[term.name(name)] = pd.api.extensions.take(values, source, allow_fill=True)
    return _with_columns(table.as_given, pd.DataFrame(added, table.frame.index))


def _terms(name: str, given: Any) -> Iterator[_Term]:
    for item in [given] if is_name(given) else given:
        for part in (f"{item:g}" if isinstance(item, float) else str(item)).split(","):
            match = _TERM.fullmatch(part)
            if match is None or int(match[3] or match[2]) < int(match[2]):
                future = " They count back, as the future is not known." * ("-" in part[:2])
                raise ValueError(
                    f"The lags of '{name}' cannot be {item!r}.{future} Write them like 1, '1-3' "
                    "or 'mean 1-7'."
                )
            summary, first, last = match[1], int(match[2]), int(match[3] or match[2])
            within_limit("steps back in time", last, "Use shorter lags.")
            if summary:
                yield _Term(summary, first if match[3] else min(1, last), last)
            else:
                yield from (_Term(None, lag, lag) for lag in range(max(first, 1), last + 1))


def _timeline(table: TypedTable, time: Any) -> Timeline:
    timeline = time_of(table, time)
    if timeline.values is None or not len(table):
        raise ValueError(
            "No column of dates was found to order the rows by. Name one as time=, or pass "
            "time=True if the rows follow each other."
        )
    return timeline


def _sequence(table: TypedTable, time: Any, groups: Any, longest: int) -> tuple[Array, Array]:
    """The rows that have a time and a group, in order, and their places in whole steps."""
    timeline = _timeline(TypedTable(_on_a_steady_clock(table.frame)), time)
    assert timeline.values is not None
    moments, series = _in_calendar_units(timeline.values), np.zeros(len(table), int)
    if groups is not None:
        series = pd.factorize(table.column(groups, "groups"))[0]
        if time is True:
            moments = pd.Series(series).groupby(series).cumcount().to_numpy(float)
    order = np.lexsort([moments, series])
    order = order[~np.isnan(moments[order]) & (series[order] >= 0)]
    waits = np.where(np.diff(series[order]), np.inf, np.diff(moments[order]))
    within = waits[np.isfinite(waits) & (waits > 0)]
    strides = waits / (np.quantile(within, 0.5, method="lower") if len(within) else 1)
    strides = np.minimum(strides, longest + 1)
    for wrong, what, way_out in (
        (waits == 0, "have the same time", "Name the site or subject as groups=, or drop one."),
        (
            (np.abs(strides - strides.round()) > _JITTER) | (strides < 0.5),
            "are not a whole number of the usual steps apart",
            "Put the series on even steps, or pass time=True to count rows.",
        ),
    ):
        if wrong.any():
            first, second = table.frame.index[order[wrong.argmax() :][:2]]
            raise ValueError(
                f"By {timeline.in_words}, rows {first} and {second} {what}, so a lag is "
                f"ambiguous. {way_out}"
            )
    return order, np.append(0, strides.round().astype(int).cumsum())[: len(order)]


def _on_a_steady_clock(table: pd.DataFrame) -> pd.DataFrame:
    """Within a day, a change of the clocks is neither a hole nor a repeat."""

    def steady(times: Any) -> Any:
        if not isinstance(times.dtype, pd.DatetimeTZDtype):
            return times
        index = pd.DatetimeIndex(times)
        return times if index.dropna().hour.nunique() == 1 else index.tz_convert("UTC")

    zoned = table.select_dtypes("datetimetz")
    return table.assign(**{n: steady(zoned[n]) for n in zoned}).set_axis(steady(table.index))


def _in_calendar_units(time: Array) -> Array:
    """Months differ in length, so a series with at most one row in each counts in those."""
    if time.dtype.kind == "M":
        waits = np.diff(np.unique(time[~np.isnat(time)])) / np.timedelta64(1, "D")
        if len(waits) and waits.min() >= 28 and (waits % 7).any():
            return np.where(np.isnat(time), np.nan, time.astype("datetime64[M]").astype(float))
    return on_one_scale(time)


def _steps_back(steps: Array, lag: int) -> Array:
    """For each of these rising steps, the position of the one so much earlier, or -1."""
    earlier = steps.searchsorted(steps - lag)
    return np.where(steps[earlier] == steps - lag, earlier, -1)


def _summarised(column: pd.Series, name: str, steps: Array, term: _Term) -> Any:
    """Over the window that ends at each row."""
    if term.summary is None:
        return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array
    width = term.furthest - term.nearest + 1
    values = pd.Series(as_numbers(column, name)).rolling(width).agg(term.summary)
    return values.where(pd.Series(steps).diff(width - 1) == width - 1).to_numpy()


def _with_columns(table: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    for name in added.columns.intersection(table.columns):
        if not table[name].equals(added[name]):
            raise ValueError(f"The data has another column named '{name}'. Rename or drop it.")
    table = pd.concat([table, added.drop(columns=table.columns, errors="ignore")], axis=1)
    return table.copy()


@spell_checked
def split_at(data: Any, start: Any, time: Any = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Cut a table into the rows before a time, to fit to, and the rest, to judge on.

    Parameters
    ----------
    data : DataFrame
    start : str, date or number
        Where the later part starts, such as 2001 or "2000-10-01".
    time : str, array-like or True, optional
        The rows' times. By default dates are looked for.

    Returns
    -------
    two DataFrames
    """
    table = TypedTable(data)
    timeline = _timeline(table, time)
    times, cut = timeline.values, None
    assert times is not None
    try:
        if times.dtype.kind != "M":
            cut = float(start)
        elif re.match(
            r"\d{4}($|-)", text := f"{start:g}" if isinstance(start, Real) else str(start)
        ):
            cut = pd.Timestamp(text).tz_localize(None).to_datetime64()
    except TypeError, ValueError:
        pass
    if cut is None:
        like = "2001 or '2000-10-01'" if times.dtype.kind == "M" else "a number"
        raise ValueError(f"{start!r} is not a time in {timeline.in_words}. Give {like}.")
    if unknown := int(pd.isna(times).sum()):
        raise ValueError(f"{count(unknown, 'row')} of {timeline.in_words} lack a time. Drop them.")
    if (before := times < cut).all() or not before.any():
        first, last = pd.Series([times.min(), times.max()]).astype(str)
        raise ValueError(f"The rows run from {first} to {last}, so {start!r} does not part them.")
    return table.as_given[before].copy(), table.as_given[~before].copy()
