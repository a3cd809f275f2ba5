"""Turn a column of text into the numbers, dates, truth values or labels that it spells."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from .cells import stray_words

GAPS = ("", "NA", "N/A", "n/a", "#N/A", "#NV", "NaN", "nan", "<NA>", "NULL", "null", "\\N")
# Among labels these may be real levels, so they are gaps only among other kinds of value.
_LOOSE_GAPS = {gap.lower() for gap in GAPS} | {"none", "missing", "n.a.", "nat", "--", *"-–—.?"}
_NUMBER = {
    decimal: re.compile(
        rf"[-+]?((?=[{decimal}]?\d)(\d*|[1-9]\d{{0,2}}([{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})"
        rf"([{decimal}]\d*)?(e[-+]?\d+)?|inf|infinity)",
        re.IGNORECASE,
    )
    for decimal, group in (".,", ",.")
}
_PLAIN_SIGNS = str.maketrans("−．\xa0\u202f\u2009", "-.   ", "$€£¥")
_CODE = re.compile(r"0\d+|\d{19,}")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|(19|20)\d\d-(0[1-9]|1[0-2])"
    r"|(?!\d\.\d+\.\d\d$)(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](\d\d){1,2}"
    rf"|\d\d?[- ]?{_MONTH}[- ]?(\d\d){{1,2}}|{_MONTH} (\d\d?,? )?\d{{4}})([T ,]+\d\d?:\d\d.*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Conventions:
    """What is known about how a file writes its values."""

    decimal: str | None
    likely_decimal: str | None
    point_may_group: bool
    dayfirst: bool | None
    na_values: tuple[str, ...]


def tidy(cell: str) -> str:
    """Drop the differences between cells that nobody can see."""
    return unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b"))


def readings(cell: str) -> dict[str, float]:
    """Return the number that a cell spells under each decimal mark that fits it."""
    cell = cell.translate(_PLAIN_SIGNS).strip()
    return {
        mark: float(re.sub(rf"[^\w+{mark}-]", "", cell).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(cell)
    }


def evident_decimal(cells: Iterable[dict[str, float]]) -> str | None:
    """Return the decimal mark of the cells that have just one reading, if they agree."""
    marks = {mark for cell in cells if len(cell) == 1 for mark in cell}
    return marks.pop() if len(marks) == 1 else None


def convert(name: str, column: pd.Series, conventions: Conventions) -> pd.Series:
    """Convert a column of text, working on each distinct cell once."""
    codes, distinct = pd.factorize(column.fillna(""))
    labels = pd.Series([tidy(cell) for cell in distinct.tolist()], dtype=object)
    labels = labels[~labels.isin(["", *conventions.na_values])]
    cells = labels[~labels.str.lower().isin(_LOOSE_GAPS)]

    def spread(values: pd.Series) -> pd.Series:
        return values.reindex(codes).set_axis(column.index)

    if cells.empty and not labels.eq("None").any():
        return spread(cells.astype(float))
    if len(cells) and cells.str.lower().isin(["true", "false"]).all():
        truths = spread(cells.str.lower().eq("true").astype("boolean"))
        return truths if truths.hasnans else truths.astype(bool)
    if (dates := _dates(name, cells, conventions.dayfirst)) is not None:
        return spread(dates)
    if (numbers := _numbers(name, cells, conventions)) is not None:
        values = spread(numbers)
        if values.dtype != object or len(stray_words(values)):
            return values
    _warn_of_lookalikes(name, cells)
    # Beside codes such as US or EU, NA is Namibia or North America.
    has_codes = cells.str.fullmatch(r"(?!NO|OK)[A-Z]{2}").any()
    return spread(labels[~labels.isin(GAPS) | (labels.eq("NA") & has_codes)]).infer_objects()


def _warn_of_lookalikes(name: str, labels: pd.Series) -> None:
    seen: dict[str, str] = {}
    for label in labels:
        key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        # Short codes such as the genotypes Aa and AA differ in case on purpose.
        if len(key) > 2 and seen.setdefault(key, label) != label:
            message = f"Column {name!r} has both {seen[key]!r} and {label!r}, kept as two labels."
            warnings.warn(message, stacklevel=7)
            return


def _numbers(name: str, cells: pd.Series, conventions: Conventions) -> pd.Series | None:
    """Read the cells as numbers, leaving words as they are; None if they are labels or codes."""
    percent = cells.str.endswith("%").all()
    found = [readings(cell.removesuffix("%") if percent else cell) for cell in cells]
    if not any(found) or any(map(_CODE.fullmatch, cells)) or (percent and not all(found)):
        return None
    if not percent and all(re.fullmatch(r"[-+]?\d{1,18}", cell) for cell in cells):
        return cells.map(int)
    decimal = conventions.decimal or evident_decimal(found) or conventions.likely_decimal
    values: list[float | str] = []
    for cell, options in zip(cells, found, strict=True):
        if len(set(options.values())) > 1:
            if decimal is None and ("," in cell or conventions.point_may_group):
                if 2 * sum(map(bool, found)) <= len(found):
                    return None
                raise ValueError(
                    f"Column {name!r} has {cell!r}, which is {options['.']:g} with a decimal point "
                    f"and {options[',']:g} with a decimal comma. Pass decimal='.' or decimal=','."
                )
            options = {"": options[decimal or "."]}
        values.append(next(iter(options.values()), cell))
    numbers = pd.Series(values, index=cells.index)
    if percent:
        return numbers / 100
    is_whole = numbers.dtype.kind == "f" and (numbers.abs() < 2**53).all()
    is_whole = is_whole and not cells.str.contains(f"[{decimal or '.'}eE]").any()
    return numbers.astype("int64") if is_whole and numbers.round().eq(numbers).all() else numbers


def _dates(name: str, cells: pd.Series, dayfirst: bool | None) -> pd.Series | None:
    """Read the cells as dates; None unless all of them are."""
    matches = [match for match in map(_DATE.fullmatch, cells) if match]
    if 2 * len(matches) <= len(cells):
        return None
    parts = {m[0]: (int(m["first"]), int(m["second"])) for m in matches if m["first"]}
    if any(min(pair) > 12 or max(pair) > 31 for pair in parts.values()):
        return None
    # Maps each value of dayfirst to a cell that can only be read that way.
    proof = {first > 12: cell for cell, (first, second) in parts.items() if max(first, second) > 12}
    if dayfirst is None and proof:
        dayfirst = next(iter(proof))
    if dayfirst is not None and (not dayfirst) in proof:
        raise ValueError(
            f"Column {name!r} is read with the {'day' if dayfirst else 'month'} first, which "
            f"{proof[not dayfirst]!r} does not fit. Correct the date or the dayfirst option."
        )
    unclear = [cell for cell, (first, second) in parts.items() if first != second]
    if dayfirst is None and unclear:
        raise ValueError(
            f"Column {name!r} has dates such as {unclear[0]!r}, where either the day or the month "
            "may come first. Pass dayfirst=True or dayfirst=False."
        )
    # pandas would also apply dayfirst to dates that start with the year.
    swapped = cells.isin(list(parts)) & bool(dayfirst)
    dates = pd.concat(
        pd.to_datetime(group, format="mixed", dayfirst=bool(swap), utc=True, errors="coerce")
        for swap, group in cells.groupby(swapped)
    ).sort_index()
    bad = cells[dates.isna() | ~cells.isin([match[0] for match in matches])]
    if 0 < len(bad) < len(cells):
        message = f"Column {name!r} stays text because {bad.iloc[0]!r} is not a date."
        warnings.warn(message, stacklevel=7)
    return None if len(bad) else dates.dt.tz_localize(None)
