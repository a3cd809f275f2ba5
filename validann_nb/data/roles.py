"""Which columns become predictors when the user names none, and why the others do not."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from .gap_codes import codes_in
from .table import is_numeric
from .typed_table import NUMBERS, TypedTable

_ID_NAME = re.compile(r"(?i:(^|[\W_])id$)|[a-z](Id|ID)$")
_COUNTER_NAME = re.compile(
    r"(unnamed: \d+|(row|run|obs|observation|case|sample|record|index|order|serial|no|number|#|)"
    r"[\W_]*(no|nr|num|number|names?|order)?\.?)",
    re.IGNORECASE,
)
PARTITION_NAME = re.compile(r"\.part\d*")
MOST_LEVELS = 200


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def looks_like_id(column: pd.Series, name: str) -> bool:
    if is_id_name(name):
        return not is_numeric(column) or is_whole(column)
    if is_numeric(column) and _COUNTER_NAME.fullmatch(name):
        return column.is_unique and is_whole(column)
    return False


def is_whole(column: pd.Series) -> bool:
    numbers = column.to_numpy(float, na_value=np.nan)
    return np.array_equal(numbers, np.round(numbers), equal_nan=True)


def _is_constant(column: pd.Series) -> bool:
    # The first rows nearly always settle it, without a pass over a long column.
    head = np.asarray(column.array[:50])
    return len(set(head[pd.notna(head)])) <= 1 and column.nunique() <= 1


def reason_to_leave_out(table: TypedTable, name: str, keeps_gaps: bool = False) -> str | None:
    column = table.frame[name]
    if PARTITION_NAME.fullmatch(name):
        return "it is a partition"
    if table.dates(name) is not None or column.dtype.kind == "m":
        return "it holds dates or times"
    gaps = np.mean(pd.isna(column.array)) if len(column) else 1
    if is_numeric(column) and (codes := codes_in(column)):
        gaps += column.isin(codes).mean()
    if gaps == 1:
        return "it is empty"
    if gaps > 0.5 and not keeps_gaps:
        return "it is mostly gaps"
    if _is_constant(column) and not (gaps and keeps_gaps):
        return "it is constant"
    if looks_like_id(column, name):
        return "it looks like an id"
    if table.type_of(name) != NUMBERS:
        labels = pd.Series(column.dropna().unique(), dtype=object).astype(str)
        mostly_distinct = len(labels) > min(max(5, 0.5 * column.count()), MOST_LEVELS)
        if mostly_distinct or labels.str.count(" ").mean() > 6:
            return "it looks like an id or free text"
        if (column.astype(object).isin([""])).mean() > 0.5 and not keeps_gaps:
            return "it is mostly gaps"
    return None


def default_predictors(
    table: TypedTable, taken: Collection[str], keeps_gaps: bool, forced: Collection[str] = ()
) -> tuple[list[str], dict[str, str]]:
    """The usable columns that have no other role, and the reason for each one left out."""
    chosen: list[str] = []
    left_out = {}
    by_first_rows: dict[tuple[str, ...], list[str]] = {}
    for name, column in table.frame.items():
        if name in taken:
            continue
        reason = None if name in forced else reason_to_leave_out(table, name, keeps_gaps)
        alike = by_first_rows.setdefault(tuple(map(str, np.asarray(column.array[:8]).tolist())), [])
        twin = next((other for other in alike if column.equals(table.frame[other])), None)
        if reason or twin:
            left_out[name] = reason or f"it repeats '{twin}'"
        else:
            chosen.append(name)
            alike.append(name)
    return chosen, left_out
