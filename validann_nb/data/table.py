"""Whatever users pass as a table or a column, turned into pandas objects and plain numbers."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import LARGEST_NUMBER
from ..words import count, quoted, suggestion
from .cells import describe_stray_words

_ISO_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d|$)"


def default_names(columns: int) -> list[str]:
    return [f"x{number + 1}" for number in range(columns)]


def has_names(data: Any) -> bool:
    if hasattr(data, "dims") and hasattr(data, "indexes"):  # xarray, whose names are optional
        return isinstance(data, Mapping) or (data.ndim == 2 and data.dims[1] in data.indexes)
    records = isinstance(data, list) and bool(data) and isinstance(data[0], Mapping | pd.Series)
    fields = isinstance(data, np.ndarray) and data.dtype.names is not None
    return records or fields or isinstance(data, Mapping) or hasattr(data, "columns")


def with_labels(data: Any) -> Any:
    """An xarray as pandas, so that its labels count as theirs do."""
    return data.to_pandas() if hasattr(data, "dims") and getattr(data, "indexes", None) else data


def as_table(data: Any, argument: str = "data") -> pd.DataFrame:
    """A DataFrame with unique text names. It may share memory with `data`: do not change it."""
    if data is None or isinstance(data, str | PathLike):
        raise ValueError(
            f"{argument} must be a DataFrame or an array, not {data!r}. "
            "To use a file, pass vn.read_table(path)."
        )
    named, data = has_names(data), with_labels(data)
    if isinstance(data, pd.Series):
        data = data.to_frame("x1" if data.name is None else data.name)
    elif isinstance(data, Mapping):
        data = pd.DataFrame(data if any(map(np.ndim, data.values())) else [data])
    elif hasattr(data, "to_pandas") and named:
        data = data.to_pandas()
    elif not isinstance(data, pd.DataFrame):
        try:
            data = pd.DataFrame(np.asarray(data) if hasattr(data, "dims") else data, copy=False)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{argument} must be a table of rows and columns: {error}") from None
    table = data.copy(deep=False)
    numbered = not named and isinstance(data.columns, pd.RangeIndex)
    names = default_names(data.shape[1]) if numbered else map(str, data.columns)
    table.columns = pd.Index(list(names), dtype=object)
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()].unique()
        raise ValueError(f"{argument} has several columns named {quoted(repeated)}. Rename them.")
    for name in table.columns[table.dtypes == "object"]:
        mixed = pd.api.types.infer_dtype(table[name]).startswith("mixed")
        if mixed and not all(map(pd.api.types.is_hashable, table[name])):  # lists, say
            table[name] = table[name].map(str, na_action="ignore")
    return table


def column_of(table: pd.DataFrame, name: object, role: str) -> pd.Series:
    if str(name) not in table.columns:
        raise ValueError(
            f"The data has no column '{name}' ({role}). {suggestion(name, table.columns)}"
        )
    return table[str(name)]


def names_of(names: Any) -> list[str]:
    return [str(name) for name in ([names] if is_name(names) else names)]


def is_name(value: Any) -> bool:
    return not pd.api.types.is_list_like(value)


def as_column(values: Any, argument: str) -> pd.Series:
    values = with_labels(values)
    if isinstance(values, pd.DataFrame | np.ndarray) and values.shape[1:] == (1,):
        values = values.iloc[:, 0] if isinstance(values, pd.DataFrame) else values[:, 0]
    if isinstance(values, pd.Series):
        return values
    if is_name(values) or np.ndim(values) != 1:
        raise ValueError(f"{argument} must be one column of values, one per row.")
    return pd.Series(values, copy=False)


def own_index(values: Any) -> pd.Index | None:
    values = with_labels(values)
    return values.index if isinstance(values, pd.Series | pd.DataFrame) else None


def line_up(values: Any, argument: str, other: str, index: pd.Index, by_label: bool) -> Any:
    """A Series or DataFrame put in the order of `index`, by label or else by position."""
    if len(values) != len(index):
        raise ValueError(
            f"{argument} has {count(len(values), 'row')} but {other} has {len(index):,}. "
            "They must be the same length."
        )
    if not by_label or values.index.equals(index):
        return values.set_axis(index)
    if index.is_unique and values.index.is_unique and index.isin(values.index).all():
        return values.reindex(index)
    # Only rows that are merely numbered can be matched by position in good conscience.
    way_out = f", or pass {argument}.to_numpy() to match by position"
    raise ValueError(
        f"The indexes of {argument} and {other} disagree, so their rows cannot be matched. Give "
        f"them the same index{way_out if is_counted(index) or is_counted(values.index) else ''}."
    )


def is_counted(index: pd.Index) -> bool:
    """Whether an index is pandas' default, and so names nothing."""
    return index.equals(pd.RangeIndex(len(index)))


def column_or_values(table: pd.DataFrame, given: Any, argument: str, indexed: bool) -> pd.Series:
    """A column by name, or values for the table's rows; `indexed` if its index is the user's."""
    if is_name(given):
        return column_of(table, given, argument)
    if isinstance(given, list) and len(given) != len(table) and table.columns.isin(given).any():
        raise ValueError(
            f"{argument} takes one column's name, not a list. For several responses, use sweep."
        )
    by_label = indexed and own_index(given) is not None
    return line_up(as_column(given, argument), argument, "the data", table.index, by_label)


def is_date(column: pd.Series) -> bool:
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return True
    if column.dtype.kind not in "OU" or isinstance(column.dtype, pd.CategoricalDtype):
        return False
    # pandas leaves dates as text unless asked. The first rows rule out most other text at once.
    return _spells_dates(column.iloc[:20]) and _spells_dates(column) and bool(column.count())


def _spells_dates(column: pd.Series) -> bool:
    return bool(column.dropna().drop_duplicates().astype(str).str.match(_ISO_DATE).all())


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf"


def as_numbers(column: pd.Series, name: str) -> Array:
    """Floats, with NaN for gaps. Words, dates and infinities are refused with their row."""
    if is_date(column) or column.dtype.kind in "mc":
        kind = "dates" if is_date(column) else f"{column.dtype} values"
        raise ValueError(
            f"'{name}' holds {kind}, not plain numbers. Turn it into a number "
            "(days since the start, say), or pass a date as time= to order the rows."
        )
    if not is_numeric(column):
        column = _text_as_numbers(column.astype(object), name)
    numbers: Array = column.to_numpy(dtype=float, na_value=np.nan)
    if (
        max(np.fmax.reduce(numbers, initial=0), -np.fmin.reduce(numbers, initial=0))
        > LARGEST_NUMBER
    ):
        row = np.argmax(np.abs(numbers) > LARGEST_NUMBER)
        found = "is infinite" if np.isinf(numbers[row]) else f"is too large ({numbers[row]:g})"
        raise ValueError(
            f"'{name}' {found} in row {column.index[row]}. Correct it, change its units, "
            "or make it a gap to have the row left out."
        )
    return numbers


def _text_as_numbers(column: pd.Series, name: str) -> pd.Series:
    words = pd.to_numeric(column, errors="coerce").isna() & column.notna()
    unread = column[words.to_numpy()]
    unread = unread[(unread.astype(str).str.strip() != "").to_numpy()]
    if len(unread):
        raise ValueError(
            describe_stray_words(name, column)
            or f"'{name}' must hold numbers, but row {unread.index[0]} has '{unread.iloc[0]}'."
        )
    return column.where(column.notna() & ~words.to_numpy(), np.nan).astype(float)
