"""What orders the rows in time."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from .table import as_numbers, is_name, is_numeric
from .typed_table import TypedTable


def as_times(column: pd.Series, name: str) -> Array:
    """Dates as datetime64, and anything else that orders rows as floats."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if is_numeric(column):
        return as_numbers(column, name)
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    try:
        dates = pd.to_datetime(column, format="ISO8601", utc=True)
    except (TypeError, ValueError):
        raise ValueError(
            f"'{name}' cannot order the rows: it holds neither numbers nor dates like 2024-01-31. "
            "Convert it with pandas.to_datetime, or pass time=False."
        ) from None
    return dates.dt.tz_localize(None).to_numpy("datetime64[us]")


def lone_dates(typed: TypedTable) -> pd.Series | None:
    """The only date column, or else an index of dates."""
    table, dates = typed.frame, typed.date_columns
    if len(dates) == 1:
        return table[dates[0]]
    dated = isinstance(table.index, pd.DatetimeIndex | pd.PeriodIndex)
    return pd.Series(table.index, table.index).rename(None) if dated else None


def time_of(table: TypedTable, time: Any) -> tuple[Array | None, str | None]:
    """The rows' times, and the name of the column that they came from."""
    if time is True:
        return np.arange(1.0, len(table) + 1), None
    if time is False:
        return None, None
    column = lone_dates(table) if time is None else table.column(time, "time")
    if column is None:
        return None, None
    name = column.name if is_name(time) else None
    return as_times(column, name or "time"), name


def steps_in_time(time: Array | None, rows: int) -> Array:
    """Each row's place in the sequence, by which neighbours and gaps are told."""
    steps = np.arange(rows)
    if time is not None:
        steps[np.argsort(time, kind="stable")] = np.arange(rows)
    return steps
