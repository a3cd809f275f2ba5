"""The table that a fit is given, with each column typed once."""

from typing import Any

import pandas as pd

from .date_columns import dates_in
from .labels import holds_measurements
from .table import as_table, column_or_values, has_names, is_date, own_index

NUMBERS, LABELS, DATES, OTHER = "numbers", "labels", "dates", "other"


class TypedTable:
    def __init__(self, data: Any, argument: str = "data") -> None:
        self.frame = as_table(data, argument)
        self.has_names, self.has_index = has_names(data), own_index(data) is not None
        # To hand back with more columns: the user's own, if that has the same names.
        is_own = isinstance(data, pd.DataFrame) and list(data) == list(self.frame)
        self.as_given: pd.DataFrame = data if is_own else self.frame
        self._types: dict[str, str] = {}
        self._dates: dict[str, pd.Series | None] = {}

    def __len__(self) -> int:
        return len(self.frame)

    def type_of(self, name: str) -> str:
        if name not in self._types:
            self._types[name] = _type_of(self.frame[name], name)
        return self._types[name]

    def column(self, given: Any, argument: str) -> pd.Series:
        """By name, or from values for the table's rows."""
        return column_or_values(self.frame, given, argument, self.has_index)

    def dates(self, name: str) -> pd.Series | None:
        """A column as dates, if it spells them in any way."""
        if name not in self._dates:
            self._dates[name] = dates_in(name, self.frame[name])
        return self._dates[name]


def _type_of(column: pd.Series, name: str) -> str:
    if is_date(column):
        return DATES
    if column.dtype.kind in "mc":
        return OTHER
    return NUMBERS if holds_measurements(column, name) else LABELS
