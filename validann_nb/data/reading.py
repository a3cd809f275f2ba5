"""Read a table from a text file or workbook as people really save it."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

import pandas as pd
from bs4 import UnicodeDammit

from ..checks import spell_checked
from .cells import describe_stray_words
from .spellings import GAPS, Conventions, convert, evident_decimal, readings, tidy

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEAD_ROWS = 2_000
_LAYOUT_ROWS = 100
# From 3.1 pandas always reads floats exactly, and warns about this option.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT_FLOATS = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


@spell_checked
def read_table(
    source: str | PathLike[str] | IO[bytes],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    dayfirst: bool | None = None,
    na_values: Iterable[str | float] = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read delimited text or a workbook, raising ValueError where the file leaves real doubt.

    Args:
        source: A path or a binary file object.
        sep: The character between fields.
        decimal: "." or ",", for numbers such as 1,234 that can be read either way.
        header: The number of rows above the column names, or False if there are no names.
        sheet: The name of a workbook's sheet, or its position from 0.
        dayfirst: Whether 01/02/2024 is the first of February.
        na_values: More words or numbers that stand for a gap.
        encoding: Needed for text that is not UTF-8, UTF-16 or Windows-1252.
    """
    sep = "\t" if sep == r"\t" else sep
    if sep is not None and len(sep) != 1:
        raise ValueError(f"sep must be a single character, not {sep!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if header is not None and (header is True or header < 0):
        raise ValueError("header must be the number of rows above the column names, or False.")
    gaps = tuple(map(str, [na_values] if isinstance(na_values, str | int | float) else na_values))
    try:
        text = _open(source, sheet, encoding)
        sep = "," if text.is_workbook else sep or _find_separator(text, header or 0)
        frame = _read(text, sep, header, decimal, dayfirst, gaps)
    except OSError as error:
        raise ValueError(f"Cannot read {source}: {error.strerror}.") from None
    except (csv.Error, pd.errors.ParserError) as error:
        raise ValueError(f"Cannot split the file; is a quote left open? ({error})") from None
    for name, column in frame.items():
        if message := describe_stray_words(name, column):
            warnings.warn(message, stacklevel=3)
    return frame


@dataclass(frozen=True)
class _Text:
    """Delimited text, as UTF-8."""

    content: bytes
    is_workbook: bool = False

    def rows(self, sep: str) -> Iterator[list[str]]:
        lines = io.TextIOWrapper(io.BytesIO(self.content), "utf-8-sig")
        return csv.reader(lines, delimiter=sep, skipinitialspace=True)

    def head(self, sep: str, count: int) -> list[list[str]]:
        return [[tidy(cell) for cell in row] for row in islice(self.rows(sep), count)]

    def parse(self, **options: Any) -> pd.DataFrame:
        options |= {"header": None, "skipinitialspace": True, "keep_default_na": False}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(io.BytesIO(self.content), **options, **_EXACT_FLOATS)


def _open(
    source: str | PathLike[str] | IO[bytes], sheet: str | int | None, encoding: str | None
) -> _Text:
    if isinstance(source, str | PathLike):
        content = Path(source).expanduser().read_bytes()
    elif hasattr(source, "read"):
        if source.seekable():
            source.seek(0)
        content = source.read()
    else:
        raise ValueError(f"read_table takes a path or an open file, not a {type(source).__name__}.")
    if content[:4] in _WORKBOOK_SIGNATURES:
        return _Text(_sheet_as_csv(io.BytesIO(content), sheet), is_workbook=True)
    if encoding:
        try:
            text = content.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise ValueError(f"Cannot decode the file ({error}). Pass its encoding=.") from None
    else:
        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise ValueError(
            "The file is neither a workbook nor text. Save it as CSV, or pass its encoding=."
        )
    del content
    return _Text(text.encode())


def _sheet_as_csv(file: IO[bytes], sheet: str | int | None) -> bytes:
    from python_calamine import CalamineError

    try:
        sheets = pd.read_excel(
            file, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except CalamineError as error:
        raise ValueError(f"The file is not a workbook that can be read ({error}).") from None
    if sheet is None:
        sheet = max(sheets, key=lambda name: sheets[name].size)
        if len(filled := [name for name in sheets if len(sheets[name]) > 1]) > 1:
            raise ValueError(f"Several sheets hold data: {filled}. Pass one, as sheet={sheet!r}.")
    chosen = ({str(i): found for i, found in enumerate(sheets.values())} | sheets).get(str(sheet))
    if chosen is None:
        raise ValueError(f"There is no sheet {sheet!r}. The sheets are {list(sheets)}.")
    return chosen.map(_spell).to_csv(header=False, index=False).encode()


def _spell(cell: object) -> str:
    # A fourth decimal keeps a stored 1.234 from looking like a thousands separator.
    return re.sub(r"\.\d{3}$", r"\g<0>0", str(cell)) if isinstance(cell, float) else str(cell)


def _find_separator(text: _Text, skip: int) -> str:
    """Choose the separator that splits most rows into the same number of fields."""
    agreement: dict[str, float] = {}
    for sep in "\t;|, ":
        rows = [row for row in text.head(sep, skip + _LAYOUT_ROWS)[skip:] if any(row)]
        if not rows:
            continue
        widths = Counter(len(row) for row in reversed(rows))
        width, count = widths.most_common(1)[0]
        # Spaces also occur inside labels, so they need a header to match or R's row numbers.
        has_header = len(rows[0]) >= max(2, width - 1) or [r[0] for r in rows[1:3]] == ["1", "2"]
        if sep == " " and (agreement or not has_header):
            continue
        lone_decimals = sep == "," and len(rows[0]) == 1
        if width > 1 and not (lone_decimals and all(readings(",".join(r)) for r in rows[1:])):
            agreement[sep] = count / len(rows)
    # With a single column, any separator that does not occur will do.
    return max(agreement, key=agreement.__getitem__, default="\x1f")


def _find_header(head: list[list[str]]) -> int:
    """Return the position of the first row that spans the table."""
    rows = {i: row for i, row in enumerate(head[:_LAYOUT_ROWS]) if any(row)}
    filled = {i: {j for j, cell in enumerate(row) if cell} for i, row in rows.items()}
    uses = Counter(j for columns in filled.values() for j in columns)
    usual = sorted(j for j in uses if 2 * uses[j] >= max(uses.values()))
    # The first column may hold row names and so have no name of its own.
    first = next((i for i in rows if filled[i] >= set(usual[1:] or usual)), min(rows))
    above = max((i for i in rows if i < first), default=None)
    numeric = {j for j, cell in enumerate(rows[first]) if readings(cell)}
    if above is not None and numeric and 2 * len(filled[above]) >= len(usual):
        return above
    below = rows.get(min((i for i in rows if i > first), default=first), [])
    if numeric and rows[first][0] and numeric >= {j for j, c in enumerate(below) if readings(c)}:
        raise ValueError(
            f"Row {first + 1} has numbers such as {rows[first][min(numeric)]!r} where column names "
            f"belong. Pass header={first} if they are names, or header=False if there are none."
        )
    return first


def _read(
    text: _Text,
    sep: str,
    header: int | None,
    decimal: str | None,
    dayfirst: bool | None,
    na_values: tuple[str, ...],
) -> pd.DataFrame:
    head = text.head(sep, _HEAD_ROWS + (header or 0))
    if not any(map(any, head)):
        raise ValueError("The file is empty.")
    start = 0 if header is False else 1 + (_find_header(head) if header is None else header)
    body = [row for row in head[start:] if any(row)]
    if not body:
        raise ValueError("The file has no rows of data below its column names.")
    names = head[start - 1] if start else [f"column_{j + 1}" for j in range(len(body[0]))]
    if start and _has_unnamed_row_names(names, body):
        names = ["", *names]
    if names[:1] == ["Unnamed: 0"]:
        names[0] = ""
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(
            f"More than one column is named {repeated[0]!r} in row {start}. Rename them, or pass "
            "header= with the number of rows above the column names."
        )

    width = max(map(len, [names, *head[start:]]))
    samples = [{row[j] for row in body if j < len(row)} - {*GAPS} for j in range(width)]
    found = ([readings(cell) for cell in islice(sorted(cells), 200)] for cells in samples)
    likely = evident_decimal(cell for column in found if all(column) for cell in column)
    likely = None if text.is_workbook else likely
    conventions = Conventions(decimal, likely, sep == ";" or text.is_workbook, dayfirst, na_values)
    mark = decimal or likely or "."
    in_doubt = conventions.point_may_group and not (decimal or likely)
    fraction = r"(\.(?!\d{3}$)\d*)?" if in_doubt else rf"([{mark}]\d*)?"
    plain = re.compile(rf"[-+]?(0|[1-9]\d{{0,17}}){fraction}([eE][-+]?\d+)?", re.ASCII)
    numeric = [j for j in range(width) if samples[j] and all(map(plain.fullmatch, samples[j]))]

    # Plain numbers are left to pandas; every other column is read as text and converted.
    layout = {"sep": sep, "skiprows": start, "names": range(width)}
    types = {
        # Even an empty mapping triples the memory that pandas 2 needs.
        "dtype": {j: object for j in range(width) if j not in numeric} or None,
        "na_values": {j: GAPS if j in numeric else [""] for j in range(width)},
        "decimal": mark,
    }
    try:
        frame = text.parse(**layout, **types)
    except pd.errors.ParserError:
        _scan_rows(text, sep, start, names, width)
        raise
    # pandas pads short and empty rows with gaps, so only then is a look at every row needed.
    last_named = max((j for j, name in enumerate(names) if name), default=0)
    is_suspect = frame[last_named].hasnans or frame.iloc[:, len(names) :].notna().any(axis=None)
    if is_suspect and (empty_rows := _scan_rows(text, sep, start, names, width)):
        layout["skiprows"] = [*range(start), *empty_rows]
        del frame
        frame = text.parse(**layout, **types)
    if surprises := [j for j in numeric if frame[j].dtype.kind not in "if"]:
        frame[surprises] = text.parse(dtype=object, usecols=surprises, **layout)
    return _finish(frame, names + [""] * (width - len(names)), conventions)


def _has_unnamed_row_names(names: list[str], body: list[list[str]]) -> bool:
    """Recognise R's write.table, whose header is one field short."""
    row_names = {row[0] for row in body if not re.fullmatch(r"-?\d*[.,]\d+", row[0])}
    one_more = all(len(row) == len(names) + 1 for row in body)
    return one_more and len(row_names) == len(body) and any(row[-1] for row in body)


def _scan_rows(text: _Text, sep: str, start: int, names: list[str], width: int) -> list[int]:
    """Refuse rows of the wrong length, and return the positions of rows of bare separators."""
    least = max((j + 1 for j, name in enumerate(names) if name), default=0)
    empty_rows = []
    for position, row in enumerate(islice(text.rows(sep), start, None), start):
        if not any(map(str.strip, row)):
            empty_rows += [position] if row else []
        elif not least <= len(row) <= width or any(map(str.strip, row[len(names) :])):
            raise ValueError(
                f"Row {position + 1} of the file, starting {sep.join(row)[:40]!r}, has "
                f"{len(row)} field(s) where the header has {len(names)}. Correct the row, or "
                "pass sep= or header= if those were misread."
            )
    return empty_rows


def _finish(raw: pd.DataFrame, names: list[str], conventions: Conventions) -> pd.DataFrame:
    """Convert and name the columns, and set aside row names and a row of totals."""
    label = next((cell for cell in raw.tail(1).to_numpy().flat if pd.notna(cell)), "")
    is_total = re.fullmatch(r"\s*((grand )?totals?|sum):?\s*", str(label), re.IGNORECASE)
    if is_total and raw.eq(label).sum().sum() == 1:
        warnings.warn(f"The last row, {label!r}, was left out as a row of totals.", stacklevel=5)
        raw = raw.iloc[:-1]
    gap_numbers = [value for gap in conventions.na_values for value in readings(gap).values()]
    columns: dict[str, pd.Series] = {}
    index = raw.index
    for j, column in raw.items():
        name = names[j] or f"column_{j + 1}"
        while not names[j] and name in names:
            name += "_"
        if column.dtype.kind not in "if":
            column = convert(name, column, conventions)
        if gap_numbers:
            column = column.mask(column.isin(gap_numbers) & (column.dtype.kind != "b"))
        if not names[j] and column.isna().all():
            continue
        is_first = not columns and index is raw.index
        if is_first and not names[j] and column.is_unique and column.dtype.kind != "f":
            index = pd.Index(column).rename(None)
        else:
            columns[name] = column
    frame = pd.DataFrame(columns, copy=False)
    frame.index = index
    return frame
