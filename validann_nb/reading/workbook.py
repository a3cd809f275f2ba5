"""A workbook's sheet. Numbers and dates stay as they are stored, and are never parsed."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..arrays import Array
from ..data.spellings import tidy
from .grid import Row
from .shape import COMMENT_MARKS, filled, is_value


@dataclass(frozen=True)
class Sheet:
    stored: Array  # (rows, columns) of objects
    row_numbers: Array
    is_text = False
    point_may_group = True

    def rows(self, positions: Iterable[int]) -> list[Row]:
        return [[tidy(str(_plain(cell))) for cell in self.stored[row]] for row in positions]

    def interruptions(self, heading: Collection[int]) -> list[int]:
        repeats = [self.stored[position].tolist() for position in heading]
        return [
            position
            for position, row in enumerate(self.stored.tolist())
            if row in repeats or (isinstance(row[0], str) and row[0].startswith(COMMENT_MARKS))
        ]

    def quoted_numbers(self, positions: Array) -> set[int]:
        return set()  # numbers are stored as text by accident as often as on purpose

    def columns(
        self, body: Array, names: Row, as_text: Collection[int], mark: str | None
    ) -> list[pd.Series]:
        return list(self.cells(body, names, range(len(names))).values())

    def cells(self, body: Array, names: Row, columns: Collection[int]) -> dict[int, pd.Series]:
        return {j: _categorical(self.stored[body, j]) for j in columns}


def _plain(cell: Any) -> Any:
    """A workbook has only floats, and would have True equal 1."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    return cell if isinstance(cell, int | date) else str(cell)


def _categorical(cells: Array) -> pd.Series:
    codes, distinct = pd.factorize(np.array([_plain(cell) for cell in cells], dtype=object))
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=object)))


class SeveralSheetsError(ValueError):
    def __init__(self, sheets: list[str], largest: str | None) -> None:
        super().__init__(sheets, largest)
        self.sheets, self.largest = sheets, largest

    def __str__(self) -> str:
        return f"Several sheets hold data: {self.sheets}. Pass one, as sheet={self.largest!r}."


def open_sheet(content: bytes, sheet: str | int | None) -> Sheet:
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            by_number = {str(number): name for number, name in enumerate(book.sheet_names)}
            name = sheet if sheet in book.sheet_names else by_number.get(str(sheet))
            if name is None:
                raise ValueError(f"There is no sheet {sheet!r}. The sheets are {shown}.")
            shown = [str(name)]
        sheets = {
            name: _read(book, name, merges=b"opendocument" not in content[:200]) for name in shown
        }
    except CalamineError as error:
        raise ValueError(f"The file is not a workbook that can be read ({error}).") from None
    sheets = {k: v for k, v in sheets.items() if not _is_notes(k, v)} or sheets
    largest = max(sheets, key=lambda name: sheets[name].stored.size, default=None)
    if len(tables := [name for name in sheets if len(sheets[name].stored) > 1]) > 1:
        raise SeveralSheetsError(tables, largest)
    if largest is None:
        raise ValueError("The file is empty.")
    return sheets[largest]


def _is_notes(name: str, sheet: Sheet) -> bool:
    if re.fullmatch(r"(?i)read ?me|notes?|about|info(rmation)?|meta ?data|cover|codebook", name):
        return True
    rows = sheet.rows(range(min(len(sheet.stored), 200)))
    return all(len(filled(row)) == 1 and not any(map(is_value, row)) for row in rows)


def _read(book: Any, name: str, merges: bool) -> Sheet:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    stored = np.array(sheet.to_python(skip_empty_area=False) or [[""]], dtype=object)
    for (top, column), (bottom, _) in (merges and sheet.merged_cell_ranges) or ():
        if top < len(stored) and column < stored.shape[1]:  # a cell merged downwards fills its rows
            stored[top : bottom + 1, column] = stored[top, column]
    used = np.array([any(str(cell).strip() for cell in row) for row in stored.tolist()])
    return Sheet(stored[used], 1 + np.flatnonzero(used))
