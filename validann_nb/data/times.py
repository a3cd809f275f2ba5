"""What orders the rows in time, and which rows are neighbours."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..words import quoted
from .date_columns import calendar_columns, dates_in
from .table import as_numbers, is_name, is_numeric
from .typed_table import TypedTable

LONGEST_LAG = 40
_BIRTH = re.compile(r"(?i)birth|born|(?<![a-z])dob(?![a-z])")


def as_times(column: pd.Series, name: str) -> Array:
    """Dates as datetime64, and anything else that orders rows as floats."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if is_numeric(column):
        return as_numbers(column, name)
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        # Local time names the right day, unless the clocks' going back would merge two rows.
        local = column.dt.tz_localize(None)
        column = local if local.nunique() == column.nunique() else column
    try:
        dates = pd.to_datetime(column, format="ISO8601", utc=True)
    except TypeError, ValueError:
        raise ValueError(
            f"'{name}' cannot order the rows: it holds neither numbers nor dates like 2024-01-31. "
            "Convert it with pandas.to_datetime, or pass time=False."
        ) from None
    return dates.dt.tz_localize(None).to_numpy("datetime64[us]")


class Timeline(NamedTuple):
    values: Array | None = None
    in_words: str = ""  # what orders the rows
    column: str | None = None  # the one that the user named


def _found_times(typed: TypedTable, others: Collection[Any]) -> Timeline:
    table = typed.frame
    free = [name for name in table if name not in others]
    dated = {name: dates for name in free if (dates := typed.dates(name)) is not None}

    def merit(name: str) -> tuple[Any, ...]:
        times = as_times(dated[name], name)
        rising = np.mean(times[1:] >= times[:-1]) if len(times) > 1 else 0
        known = round(dated[name].count() / len(table), 1)
        return not _BIRTH.search(name), known, round(rising, 1), dated[name].nunique()

    if varying := [name for name, dates in dated.items() if dates.nunique() > 1]:
        name = max(varying, key=merit) if len(varying) > 1 else varying[0]
        return Timeline(as_times(dated[name], name), f"'{name}'")
    if isinstance(table.index, pd.DatetimeIndex | pd.PeriodIndex):
        return Timeline(as_times(pd.Series(table.index), "time"), "the index")
    if calendar := calendar_columns(table, free):
        return Timeline(as_times(calendar[0], "time"), quoted(calendar[1]))
    return Timeline()


def by_position(rows: int) -> Timeline:
    return Timeline(np.arange(1.0, rows + 1), "their place in the table")


def time_of(table: TypedTable, time: Any, others: Collection[Any] = ()) -> Timeline:
    """`others` are columns with another role."""
    if time is None:
        return _found_times(table, others)
    if time is True or time is False:
        return by_position(len(table)) if time else Timeline()
    column, name = table.column(time, "time"), str(time) if is_name(time) else None
    dates = dates_in(str(column.name), column)
    times = as_times(column if dates is None else dates, name or "time")
    return Timeline(times, f"'{name}'" if name else "the times given", name)


def steps_in_time(time: Array | None, groups: Array | None, rows: int) -> Array:
    """Each row's place in a sequence in which only neighbours are 1 apart.

    Neighbours are in one group, and as far apart in time as is usual in the table.
    """
    if time is None and groups is None:
        return np.arange(rows)
    moments = np.arange(float(rows)) if time is None else on_one_scale(time)
    order = np.lexsort([moments] if groups is None else [moments, groups])
    waits = np.ones(max(rows - 1, 0)) if time is None else np.diff(moments[order])
    if groups is not None:
        waits[groups[order][1:] != groups[order][:-1]] = np.nan
    usual = np.quantile(waits[waits > 0], 0.5, method="lower") if (waits > 0).any() else 1
    strides = np.nan_to_num(np.maximum(np.round(waits / usual), waits > 0), nan=np.inf)
    steps = np.zeros(rows, int)
    steps[order[1:]] = np.minimum(strides, LONGEST_LAG + 1).cumsum()
    return steps


def on_one_scale(time: Array) -> Array:
    """Where a daily series has no weekends, Monday follows Friday."""
    if time.dtype.kind != "M":
        return time
    known, days = ~np.isnat(time), time.astype("datetime64[D]")
    moments = np.full(len(time), np.nan)
    if known.sum() >= 15 and (days == time)[known].all() and np.is_busday(days[known]).all():
        moments[known] = np.busday_count(days[known].min(), days[known])
    elif known.any():
        moments[known] = (time[known] - time[known].min()).astype(float)
    return moments
