"""What a file's rows of data look like, and so what any other row is."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..data.dates import looks_like_date
from ..data.spellings import UNIT, is_gap, readings
from .grid import Grid, Row, spread_over
from .summaries import STATISTIC

COMMENT_MARKS = ("#", "% ", "//", "! ")
_MOST_ROWS_ABOVE = 2000
_TRUTH_OR_TIME = re.compile(r"true|false|\d\d?:\d\d(:\d\d(\.\d+)?)?", re.IGNORECASE)
RULE = re.compile(r":?[-=_*+]{3,}:?")
# Units, and the formats and kinds of average that agencies and loggers write in their place.
_UNIT_OR_FORMAT = re.compile(
    rf"[(\[<].*[)\]>]|({UNIT}|%|[$€£]|#)([ /*·^].*|-\d)?|\d+[sdn]|units?|TS|RN|Avg|Smp|Tot|mo|dy|mn"
    rf"|(?i:[ymd]{{2,4}}[-/.][ymd]{{2,3}}.*|hh:mm.*)|{RULE.pattern}"
)
_FOOTNOTE = re.compile(r"[*†‡#]|(?i:(sources?|notes?)\b)|(\S+ ){3}")


def is_value(cell: str) -> bool:
    number = readings(cell.removesuffix("%"))
    return bool(number or looks_like_date(cell) or _TRUTH_OR_TIME.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not (is_gap(cell) or is_value(cell))


def filled(row: Row) -> Row:
    return [cell for cell in row if cell]


def is_comment(row: Row) -> bool:
    return f"{row[0]} ".startswith(COMMENT_MARKS) and not re.match(
        r"#(\d|[A-Z/0]+[!?]|N/A)", row[0]
    )


def rows_from(grid: Grid, header: int | None) -> Array:
    return np.flatnonzero(grid.row_numbers > (header or 0))


def rows_on_top(grid: Grid, start: int = 0) -> Iterator[tuple[int, Row]]:
    end = min(len(grid.row_numbers), start + _MOST_ROWS_ABOVE)
    for first in range(start, end, 50):
        yield from enumerate(grid.rows(range(first, min(first + 50, end))), first)


@dataclass(frozen=True)
class Shape:
    """What the rows of data look like, from a sample of the whole file."""

    width: int
    agreeing: int  # how many of the sample have that width
    usual: list[int]  # the columns that are mostly filled
    measured: list[int]  # those that hold numbers, dates or truth values
    first_cells: Row
    ends_empty: bool

    @classmethod
    def of(cls, grid: Grid, positions: Array) -> Shape:
        top = rows_on_top(grid, positions[0])
        start = next((position for position, row in top if not is_comment(row)), 0)
        rows = grid.rows(spread_over(positions[positions >= start], 40))
        widths = Counter(len(row) for row in reversed(rows))
        width = max(widths, key=lambda width: (widths[width] - 1) * width)
        rows = [row for row in rows if len(row) == width]
        # A title that is padded to the table's width tells nothing of its columns.
        full = [row for row in rows if len(filled(row)) > min(2, width - 1)] or rows
        columns = [filled(list(cells)) for cells in zip(*full, strict=True)]
        most = max(map(len, columns))
        usual = [j for j, cells in enumerate(columns) if 2 * len(cells) >= most]
        measured = [j for j, cells in enumerate(columns) if _are_values(cells)]
        return cls(width, len(rows), usual, measured, [row[0] for row in rows], not columns[-1])

    def lacks_first_name(self, row: Row) -> bool:
        """R's write.table gives the column of row names no field in the header."""
        names = self.first_cells
        if len(row) != self.width - 1 or self.ends_empty or len(set(names)) < len(names):
            return False
        if len(row) == 1:
            return names[:2] == ["1", "2"]
        return not any(re.fullmatch(r"-?\d*[.,]\d+", name) for name in names)

    def aligned(self, row: Row) -> Row:
        if row[0] in COMMENT_MARKS and len(row) == self.width + 1:
            return row[1:]
        return ["", *row] if self.lacks_first_name(row) else row

    def fits(self, row: Row) -> bool:
        row = self.aligned(row)
        return len(row) > self.usual[-1] and len(filled(row[self.width :])) == 0

    def measurements(self, row: Row) -> Row:
        """The row's cells where numbers or dates belong, without its gaps."""
        return [row[j] for j in self.measured if j < len(row) and not is_gap(row[j])]

    def is_data(self, row: Row) -> bool:
        cells = self.measurements(row)
        full = len(filled(row)) > min(2, len(self.usual) - 1)
        return self.fits(row) and full and bool(cells) and all(map(is_value, cells))

    def could_be_names(self, row: Row) -> bool:
        if not self.fits(row):
            return False
        row = self.aligned(row)
        named = sum(bool(row[j]) for j in self.usual)
        if 2 * named < len(self.usual) or named < min(2, len(self.usual)) - (not row[0]):
            return False
        return not self.measured or any(map(is_word, self.measurements(row)))

    def is_units(self, row: Row) -> bool:
        cells = self.measurements(row)
        if not cells:  # a dash is the unit of a pure number
            return set(filled(row)) in ({"-"}, {"–"})
        units = sum(bool(_UNIT_OR_FORMAT.fullmatch(cell)) for cell in cells)
        return 2 * units >= len(cells) and not any(map(is_value, cells))

    def is_second_heading(self, row: Row) -> bool:
        """Different words in place of every number. A failed row would repeat one word."""
        cells = self.measurements(row)
        return len(set(cells)) > 1 and all(is_word(c) and c[0] not in "<>" for c in cells)

    def is_footer(self, row: Row, after_blank: bool) -> bool:
        cells, measurements = filled(row), self.measurements(row)
        if not cells or not is_word(cells[0]):
            return False
        words = sum(map(is_word, measurements))
        out_of_place = len(row) != self.width or measurements[:1] == cells[:1]
        if STATISTIC.fullmatch(cells[0]) and out_of_place:
            return True
        is_prose = bool(_FOOTNOTE.match(" ".join(cells)))
        if self.width == 1:
            return is_prose and out_of_place
        if len(cells) == 1:
            return is_prose or out_of_place or after_blank
        mostly_words = 2 * words > len(measurements) or (out_of_place and not measurements)
        return is_prose and mostly_words


def _are_values(cells: Row) -> bool:
    """By the lower cells, as the upper ones of a short table may be its heading."""
    known = [cell for cell in cells if not is_gap(cell)]
    lower = known[len(known) // 2 :][-12:]
    return 3 * sum(map(is_value, lower)) >= len(lower) > 0
