"""Columns of dates, each read by one explicit format."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

# By their first letters: English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        *("jan|jän|ene|gen", "f[eé][bv]", "m[aä]a?r|mrt|mrz", "a[pvb]r", "ma[yig]|mei"),
        *("jun|juin|giu", "jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[cktu]t", "nov"),
        "d[eéi][cz]",
    )
]
_MONTH = rf"(?:{'|'.join(month.pattern for month in _MONTHS)})[^\W\d]{{0,7}}"
_YEAR, _DAY = r"(?P<year>\d{4}|\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_TIME = (
    r"(?:[T ,:]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"(?: ?(?P<half>[AP])\.?M\.?)?"
    r" ?(?P<zone>[A-Z]{1,5})? ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)?"
)
_FORMATS = [
    re.compile(day + _TIME, re.IGNORECASE)
    for day in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])",
        # 1.2.10 is a version, not a date.
        rf"(?!\d\.\d+\.\d\d$)(?P<first>\d\d?)[-/.](?P<middle>\d\d?)[-/.]{_YEAR}",
        rf"(?:\w{{3,9}}, )?{_DAY}\.?[-/ ]?(?:de )?(?P<name>{_MONTH})\.?[-/ ]?(?:de )?{_YEAR}",
        rf"(?:\w{{3,9}}, )?(?P<name>{_MONTH})\.?[- ](?:{_DAY},? )?(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[- ](?P<name>{_MONTH})(?:[- ]{_DAY})?",
    )
]
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?")
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_LATEST_SHORT_YEAR = 2049
_DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(date(time)?|datum|fecha|(?<!per.)(?<!/)day|timestamp|y+mmdd)(?![a-z]))|[a-z]Date\b"
)


class NotADateError(ValueError):
    """Most cells of a column are dates in one format, but this one is not."""

    def __init__(self, cell: str) -> None:
        super().__init__(f"{cell!r} is not a date in the format of the others")


def looks_like_date(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _FORMATS)


def read_dates(
    name: str, cells: pd.Series, dayfirst: bool | None = None, date_format: str | None = None
) -> pd.Series | None:
    """Dates from text without gaps, in UTC if they name a zone; None if most are not dates."""
    if date_format is not None:
        dates = pd.to_datetime(cells, format=date_format, errors="coerce", utc=True)
        if 2 * dates.count() > len(cells):
            return _complete(dates, cells)
    some = cells.iloc[:: 1 + len(cells) // 200].tolist()
    if 2 * sum(map(looks_like_date, some)) <= len(some):
        return None
    if all(map(_ISO.fullmatch, cells)):
        return _complete(pd.to_datetime(cells, format="ISO8601", errors="coerce"), cells)
    pattern = max(_FORMATS, key=lambda found: sum(bool(found.fullmatch(cell)) for cell in some))
    parts = cells.str.extract(rf"^(?:{pattern.pattern})$", flags=pattern.flags)
    if parts["year"].hasnans:
        raise NotADateError(cells[parts["year"].isna()].iloc[0])
    days = _days(name, cells, parts, dayfirst)
    return None if days is None else _complete(days + _time_of_day(cells, parts), cells)


def _complete(dates: pd.Series, cells: pd.Series) -> pd.Series:
    if dates.hasnans:
        raise NotADateError(cells[dates.isna()].iloc[0])
    return dates.dt.tz_localize(None).dt.as_unit("us")


def _days(
    name: str, cells: pd.Series, parts: pd.DataFrame, dayfirst: bool | None
) -> pd.Series | None:
    if "first" in parts:
        return _days_in_either_order(name, cells, parts, dayfirst)
    if "name" in parts:
        numbers = {
            word: next(n for n, month in enumerate(_MONTHS, 1) if month.match(word))
            for word in parts["name"].unique()
        }
        parts = parts.assign(month=parts["name"].map(numbers))
    day = parts["day"].astype(float).fillna(1) if "day" in parts else 1
    return _calendar(parts["year"], parts["month"], day)


def _calendar(year: pd.Series, month: pd.Series, day: pd.Series | int) -> pd.Series:
    parts = pd.DataFrame({"year": _with_century(year.astype(int)), "month": month, "day": day})
    return pd.to_datetime(parts.astype(int), errors="coerce")


def _with_century(years: pd.Series) -> pd.Series:
    """Two-digit years are kept as close together as they can be, whatever today's date."""
    short = sorted(set(years[years < 100]))
    if not short:
        return years
    last, _ = max(pairwise([*short, short[0] + 100]), key=lambda pair: pair[1] - pair[0])
    latest = _LATEST_SHORT_YEAR - (_LATEST_SHORT_YEAR - last) % 100
    return years.where(years >= 100, latest - (latest - years) % 100)


def _days_in_either_order(
    name: str, cells: pd.Series, parts: pd.DataFrame, dayfirst: bool | None
) -> pd.Series | None:
    first, middle, last = (parts[key].astype(int) for key in ("first", "middle", "year"))
    year_first = _calendar(first, middle, last.where(last < 100, 0))
    may_lead = not year_first.hasnans and parts["first"].str.len().eq(2).all()
    if (np.minimum(first, middle) > 12).any() or (np.maximum(first, middle) > 31).any():
        return year_first if may_lead else None
    # For each value of dayfirst, the cells that can only be read that way.
    proof = {True: cells[first > 12], False: cells[middle > 12]}
    chosen = len(proof[True]) > 0 if dayfirst is None else dayfirst
    if len(against := proof[not chosen]):
        raise ValueError(
            f"Column {name!r} is read with the {'day' if chosen else 'month'} first, which "
            f"{against.iloc[0]!r} does not fit. Correct the date or the dayfirst option."
        )
    days = _calendar(last, middle, first) if chosen else _calendar(last, first, middle)
    if dayfirst is not None:
        return days
    if may_lead and year_first.max() - year_first.min() < days.max() - days.min():
        example = cells.iloc[0]
        raise ValueError(
            f"Column {name!r} has dates such as {example!r}, where the year may come first or "
            f"last. Pass date_format={example[2].join(['%y', '%m', '%d'])!r} if it is first, or "
            "else dayfirst=True or dayfirst=False."
        )
    if not len(proof[chosen]) and len(unclear := cells[first != middle]):
        raise ValueError(
            f"Column {name!r} has dates such as {unclear.iloc[0]!r}, where either the day or the "
            "month may come first. Pass dayfirst=True or dayfirst=False."
        )
    return days


def _time_of_day(cells: pd.Series, parts: pd.DataFrame) -> pd.Series:
    def number(key: str) -> pd.Series:
        return parts[key].fillna("0").astype(str).str.replace(",", ".").astype(float)

    hour, half = number("hour"), parts["half"].fillna("").astype(str).str.upper()
    hour = hour.where(half == "", hour % 12 + 12 * (half == "P"))
    zone = parts["zone"].fillna("").astype(str).str.upper()
    stated = np.where(parts["sign"] == "-", -1, 1) * (number("hours") + number("minutes") / 60)
    offset = zone.map(_ZONES).astype(float).where(parts["sign"].isna(), stated)
    # Times that all share a zone of unknown offset, or name none, stay as they are written.
    if offset.hasnans and (offset.notna().any() or zone.nunique() > 1):
        raise NotADateError(cells[offset.isna()].iloc[-1])
    seconds = 3600 * (hour - offset.fillna(0)) + 60 * number("minute") + number("second")
    valid = (hour <= 24) & (number("minute") < 60) & (number("second") < 61)
    return pd.to_timedelta((seconds * 1e6).round().where(valid), "us")


def dates_in_digits(name: str, numbers: pd.Series) -> pd.Series | None:
    """20240131, or a spreadsheet's serial 45322, in a column whose name says that it is a date."""
    if numbers.dtype.kind not in "iuf" or not _DATE_NAME.search(name) or not numbers.count():
        return None
    low, high = numbers.min(), numbers.max()
    # Ending between 1970 and 2099; smaller counts are as likely to be SAS's, Stata's or R's.
    if low >= 10_000 and 25_569 <= high < 73_051:
        seconds = (numbers.astype(float) * 86_400).round()
        return (pd.Timestamp("1899-12-30") + pd.to_timedelta(seconds, "s")).dt.as_unit("us")
    if low >= 1700_01_01 and high <= 2200_12_31 and (numbers.dropna() % 1 == 0).all():
        digits = numbers.astype("Int64").astype("string")
        dates = pd.to_datetime(digits, format="%Y%m%d", errors="coerce")
        return dates.dt.as_unit("us") if dates.count() == numbers.count() else None
    return None
