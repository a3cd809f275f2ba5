"""Scored files: CSV that a spreadsheet can open without running any of its text."""

import re
from collections.abc import Collection
from os import PathLike

import numpy as np
import pandas as pd

from ..data.spellings import readings
from ..writing import FileKind, first_bytes, write_atomically

SCORED_FILE = FileKind(
    "a file of predictions",
    lambda path: re.match(rb"[^\0\n]*predicted_", first_bytes(path)) is not None,
)
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_ROWS_AT_ONCE = 50_000


def _quoted(text: str) -> str:
    """Quotes keep a semicolon in a cell from starting a new one."""
    if _FORMULA.match(text) and not readings(text.removesuffix("%")) and text != "-":
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"'


def _fields(column: pd.Series, is_text: bool) -> list[str]:
    codes, cells = pd.factorize(column)
    texts = cells.astype(str).tolist()
    if column.dtype.kind not in "iuf":
        bare = _PLAIN_NUMBER.fullmatch
        texts = [
            text if not text or (not is_text and bare(text)) else _quoted(text) for text in texts
        ]
    return np.array([*texts, ""], dtype=object)[codes].tolist()


def _header(table: pd.DataFrame) -> bytes:
    # The BOM tells Excel that it is UTF-8.
    return (",".join(_quoted(str(name)) for name in table) + "\n").encode("utf-8-sig")


def table_like(table: pd.DataFrame) -> FileKind:
    return FileKind("a table of these columns", lambda p: first_bytes(p).startswith(_header(table)))


def write_csv(
    table: pd.DataFrame,
    path: str | PathLike[str],
    text_columns: Collection[str] = (),
    kind: FileKind = SCORED_FILE,
) -> None:
    """Cells that spell a number are written bare, except in `text_columns`."""
    with write_atomically(path, kind) as file:
        file.write(_header(table))
        for first in range(0, len(table), _ROWS_AT_ONCE):
            some = table.iloc[first : first + _ROWS_AT_ONCE]
            columns = [_fields(column, name in text_columns) for name, column in some.items()]
            file.write("".join(",".join(row) + "\n" for row in zip(*columns, strict=True)).encode())
