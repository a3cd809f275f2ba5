"""Which columns of a table hold dates, however they are spelt."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from .dates import dates_in_digits, looks_like_date, read_dates
from .table import is_date

_CLOCK_NAME = re.compile(r"(?i)time|date|epoch")
_MONTH_NAME = re.compile(r"(?i)month|period|date|y+_?mm?$")
_QUARTER = r"\d{4}[- ]?Q[1-4]"
_PARTS = {"year": "year|yr", "month": "month|mon|mnth|mo", "day": "day|dy", "hour": "hour|hr"}
# A few years are as likely to be cohorts or batches as a sequence.
_FEWEST_YEARS = 8


def dates_in(name: str, column: pd.Series) -> pd.Series | None:
    if is_date(column):
        return column
    if column.dtype.kind in "iuf":
        least = np.fmin.reduce(column.array[:200].to_numpy(float, na_value=np.nan), initial=np.nan)
        return _from_numbers(name, column) if least >= 10_000 else None
    if not len(head := column.iloc[:200].dropna()):
        return None
    head = head.iloc[:20].astype(str).str.strip()
    if head.str.fullmatch(_QUARTER).all() or all(map(looks_like_date, head)):
        return _from_text(name, column)
    return None


def _from_numbers(name: str, numbers: pd.Series) -> pd.Series | None:
    numbers = pd.Series(numbers.to_numpy(float, na_value=np.nan), numbers.index)
    low, high = numbers.min(), numbers.max()
    for unit, per_second in (("s", 1), ("ms", 1000)):
        if _CLOCK_NAME.search(name) and 3e8 * per_second < low and high < 4e9 * per_second:
            return pd.to_datetime(numbers, unit=unit)
    if _MONTH_NAME.search(name) and low >= 1700_01 and high <= 2200_12:
        return dates_in_digits("date", 100 * numbers + 1)
    if (dates := dates_in_digits(name, numbers)) is not None:
        return dates
    # Whatever the name, only dates are all valid as 20240131 or keep to a daily or weekly beat.
    distinct = np.unique(numbers.iloc[:2000].dropna().to_numpy(float))
    beats = np.diff(distinct)
    regular = len(distinct) >= 20 and max(np.mean(beats == 1), np.mean(beats == 7)) > 0.75
    rising = regular and np.mean(np.diff(numbers.iloc[:2000].dropna()) >= 0) > 0.9
    if rising or (low > 1e7 and len(distinct) >= 20):
        return None if re.search(r"(?i)id$", name) else dates_in_digits("date", numbers)
    return None


def _from_text(name: str, column: pd.Series) -> pd.Series | None:
    codes, distinct = pd.factorize(column)
    cells = pd.Series(distinct, dtype=object).astype(str).str.strip()
    if cells.str.fullmatch(_QUARTER).all():
        months = 3 * cells.str[-1].astype(int) - 2
        cells = cells.str[:4] + months.map("-{:02}-01".format)
    readings = []
    for dayfirst in (True, False):
        with suppress(ValueError):
            if (dates := read_dates(name, cells[cells != ""], dayfirst)) is not None:
                readings.append(dates)
    if not readings:
        return None
    # If either may come first, the reading with the steadier steps is the one that was meant.
    dates = min(
        readings, key=lambda found: found.diff().dt.days.abs().std() if len(found) > 2 else 0
    )
    return dates.reindex(codes).set_axis(column.index)


def calendar_columns(table: pd.DataFrame, free: list[str]) -> tuple[pd.Series, list[str]] | None:
    """Times from columns of the year, month, day and hour, and those columns' names."""
    found: dict[str, str] = {}
    for part, pattern in _PARTS.items():
        names = [n for n in free if re.fullmatch(pattern, n, re.IGNORECASE)]
        if not names and part == "year":
            names = [n for n in free if n.lower() == "time"]  # as R writes a series
        if not names or table[names[0]].dtype.kind not in "iuf":
            break
        found[part] = names[0]
    if not found or not table[found["year"]].dropna().between(1500, 2200).all():
        return None
    while len(found) > 1:
        parts = {"day": 1} | {part: table[name].astype(float) for part, name in found.items()}
        dates = pd.to_datetime(pd.DataFrame(parts), errors="coerce")
        if dates.count() >= 0.95 * len(table) and dates.nunique() >= _FEWEST_YEARS:
            return dates, list(found.values())
        found.popitem()
    years = table[found["year"]]
    return (years, [found["year"]]) if years.nunique() >= _FEWEST_YEARS else None
