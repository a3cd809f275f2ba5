"""Turn a column of cells into the numbers, dates, truth values or labels that all of it spells."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

import pandas as pd

from ..data.cells import stray_words
from ..data.dates import NotADateError, read_dates
from ..data.labels import Label, position_of
from ..data.spellings import GAPS, UNIT, is_gap, readings, tidy

_CODE = re.compile(r"0\d+|\d{19,}")
_WITH_UNIT = re.compile(rf"(.*\d) ?({UNIT})")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")


@dataclass(frozen=True)
class Conventions:
    """What the user said, or the whole file shows, of how it writes its values."""

    decimal: str | None = None
    dayfirst: bool | None = None
    date_format: str | None = None
    na_values: tuple[str, ...] = ()
    likely_decimal: str | None = None
    point_may_group: bool = False


@dataclass
class Converted:
    values: pd.Series
    gap_words: list[str] = field(default_factory=list)  # how its gaps were spelt
    note: str | None = None


def decimal_marks(cells: Iterable[object]) -> set[str]:
    """The decimal marks that a column proves, unless it soon shows itself to be labels."""
    marks: set[str] = set()
    balance = 0
    for cell in cells:
        if isinstance(cell, str) and not is_gap(cell := cell.strip()):
            found = readings(cell.removesuffix("%"))
            balance += 1 if found else -1
            if len(found) == 1:
                marks |= set(found)
            if balance < -20 or (marks and balance > 200):
                break
    return marks if balance > 0 else set()


def convert(
    name: str, column: pd.Series, conventions: Conventions, levels: tuple[Label, ...] | None = None
) -> Converted:
    """From a categorical of cells. With a model's `levels` they are labels, or if none numbers."""
    column = column.cat.remove_unused_categories()
    distinct = column.cat.categories.tolist()
    labels = pd.Series([tidy(c) if isinstance(c, str) else c for c in distinct], dtype=object)
    spelt = labels[~labels.isin(["", *conventions.na_values])]
    cells = spelt[[not (isinstance(cell, str) and is_gap(cell)) for cell in spelt]]
    note = None
    if levels:
        # A word that could be a gap is one, unless the model knows it as a level.
        doubtful = spelt.drop(cells.index)
        values = spelt.drop(
            [k for k, cell in doubtful.items() if position_of(cell, levels) is None]
        )
    else:
        try:
            values = _values(name, cells, conventions, must_be_numbers=levels is not None)
        except NotADateError as error:
            values, note = None, f"Column {name!r} stays text because {error}."
        if values is None or _are_labels(values, spelt, column):
            values = _labels(spelt)
            note = note or _lookalikes(name, values)
    gap_words = labels[~labels.index.isin(values.index) & ~labels.isin(conventions.na_values)]
    return Converted(_spread(values, column), sorted(set(gap_words)), note)


def _spread(values: pd.Series, column: pd.Series) -> pd.Series:
    complete = len(values) == len(column.cat.categories)
    if not complete and values.dtype == bool:
        values = values.astype("boolean")
    elif not complete and values.dtype.kind == "i" and values.abs().max() >= 2**53:
        values = values.astype("Int64")  # floats would round such ids
    values = values.reindex(range(len(column.cat.categories))).infer_objects()
    return values.take(column.cat.codes).set_axis(column.index)


def _values(
    name: str, cells: pd.Series, conventions: Conventions, must_be_numbers: bool
) -> pd.Series | None:
    kind = pd.api.types.infer_dtype(cells)
    if kind in ("empty", "integer", "floating", "mixed-integer-float"):
        return cells.astype(int if kind == "integer" else float)
    if kind in ("date", "datetime"):
        return pd.to_datetime(cells).dt.as_unit("us")
    text = cells.astype(str).astype(object)
    if {cell.lower() for cell in text.iloc[:9]} <= {"true", "false"} and len(text) < 9:
        return text.str.lower().eq("true")
    dates = (
        None
        if must_be_numbers
        else read_dates(name, text, conventions.dayfirst, conventions.date_format)
    )
    return _numbers(name, cells, conventions, must_be_numbers) if dates is None else dates


def _are_labels(values: pd.Series, spelt: pd.Series, column: pd.Series) -> bool:
    if values.empty:
        return bool(spelt.eq("None").any())
    return values.dtype == object and stray_words(_spread(values, column)).empty


def _labels(spelt: pd.Series) -> pd.Series:
    labels = spelt.astype(str).astype(object)
    # Beside codes such as US or EU, NA is Namibia or North America.
    is_label = labels.eq("NA").any() and labels.str.fullmatch(r"(?!NO|OK|NA)[A-Z]{2}").any()
    return labels[~labels.isin(GAPS) | (labels.eq("NA") & is_label)]


def _lookalikes(name: str, labels: pd.Series) -> str | None:
    seen: dict[str, str] = {}
    for label in labels.tolist():
        key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        # Short codes such as the genotypes Aa and AA differ in case on purpose.
        if len(key) > 2 and seen.setdefault(key, label) != label:
            return f"Column {name!r} has both {seen[key]!r} and {label!r}, kept as two labels."
    return None


def _numbers(
    name: str, cells: pd.Series, conventions: Conventions, must_be_numbers: bool
) -> pd.Series | None:
    """Words are left as they are. None if there are no numbers, or they are codes."""
    typed = {key: str(cell) for key, cell in cells.items() if isinstance(cell, str | date)}
    texts = _without_decoration(list(typed.values()), must_be_numbers or len(typed) < len(cells))
    if not any(re.search(r"\d", text) for text in texts) and len(typed) == len(cells):
        return None
    found = [readings(text.removesuffix("%")) for text in texts]
    if not any(found) and len(typed) == len(cells):
        return None
    is_fraction = (any(value % 1 for value in one.values()) for one in found if len(one) == 1)
    if not must_be_numbers and any(map(_CODE.fullmatch, texts)) and not any(is_fraction):
        return None
    marks = {*one for one in found if len(one) == 1}
    decimal = conventions.decimal or (
        marks.pop() if len(marks) == 1 else conventions.likely_decimal
    )
    mostly_numbers = 2 * (sum(map(bool, found)) + len(cells) - len(typed)) > len(cells)
    numbers = cells.to_dict()
    for key, text, options in zip(typed, texts, found, strict=True):
        in_doubt = decimal is None and ("," in text or conventions.point_may_group)
        if in_doubt and len(set(options.values())) > 1:
            if not mostly_numbers:
                return None
            raise ValueError(
                f"Column {name!r} has {text!r}, which is {options['.']:g} with a decimal point "
                f"and {options[',']:g} with a decimal comma. Pass decimal='.' or decimal=','."
            )
        numbers[key] = _number(text, options, decimal or ".") if options else typed[key]
    _check_percentages(name, texts, found, mostly_numbers)
    return pd.Series(numbers)


def _number(text: str, options: dict[str, float], decimal: str) -> float:
    mark = decimal if decimal in options else next(iter(options))
    if text.endswith("%"):
        return options[mark] / 100
    if re.fullmatch(r"[-+]?\d{1,18}", text):
        return int(text)
    whole = (
        mark not in text
        and options[mark].is_integer()
        and "e" not in text.lower()
        and abs(options[mark]) < 2**53
    )
    return int(options[mark]) if whole else options[mark]


def _without_decoration(texts: list[str], must_be_numbers: bool) -> list[str]:
    """Drop a unit that every cell carries, and spell accountants' (7.5) and 7.5- as -7.5."""
    if (len(texts) > 10 or must_be_numbers) and all(map(_WITH_UNIT.fullmatch, texts)):
        parts = [match.groups() for match in map(_WITH_UNIT.fullmatch, texts) if match]
        if len({part[1] for part in parts}) == 1:
            return [part[0] for part in parts]
    # Among a few small whole numbers, (1) and 2- are more likely labels.
    if must_be_numbers or any(re.fullmatch(r"[$€£]?\d*([.,]\d+|\d{3})+", text) for text in texts):
        negatives = (_NEGATIVE.fullmatch(text) for text in texts)
        return [
            f"-{match[1] or match[2]}" if match and readings(match[1] or match[2]) else text
            for text, match in zip(texts, negatives, strict=True)
        ]
    return texts


def _check_percentages(
    name: str, texts: list[str], found: list[dict[str, float]], mostly_numbers: bool
) -> None:
    # Zero is the same with or without the sign.
    kinds = {
        text.endswith("%"): text
        for text, one in zip(texts, found, strict=True)
        if any(one.values())
    }
    if len(kinds) > 1 and mostly_numbers:
        raise ValueError(
            f"Column {name!r} has percentages such as {kinds[True]!r}, but also {kinds[False]!r}, "
            "which may or may not be one. Write them all with % or all without."
        )
