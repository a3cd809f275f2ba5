"""CSV files that a spreadsheet can open without running any of their text."""

import csv
import re
from os import PathLike
from typing import Any

import pandas as pd

from ..atomic import write_atomically

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def _as_text(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def write_csv(table: pd.DataFrame, path: str | PathLike[str]) -> None:
    safe = table.apply(lambda column: column.map(_as_text) if column.dtype.kind in "OU" else column)
    with write_atomically(path) as file:
        # Quotes keep a semicolon in a cell from starting a new one, and the BOM tells Excel UTF-8.
        safe.rename(columns=_as_text).to_csv(
            file, index=False, quoting=csv.QUOTE_NONNUMERIC, encoding="utf-8-sig"
        )
