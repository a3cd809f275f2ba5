"""Which rows of a file are its names and its data, and which are titles, units or footnotes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from ..arrays import Array
from ..notes import warn
from ..words import count, quoted
from .grid import Grid, Row
from .shape import (
    COMMENT_MARKS,
    RULE,
    Shape,
    filled,
    is_comment,
    is_value,
    is_word,
    rows_from,
    rows_on_top,
)

_MOST_ROWS_BELOW, _MOST_ROWS_OF_UNITS = 60, 3


def _below_details(grid: Grid, shape: Shape) -> int:
    """Where the table starts, if pairs such as 'Station, Bern' and a blank row stand above it."""
    start, total = 0, len(grid.row_numbers)
    for position, row in islice(rows_on_top(grid), 100):
        after_blank = position and grid.row_numbers[position] > grid.row_numbers[position - 1] + 1
        distinct = len(shape.usual) > 2 or (shape.measured and 2 * position < total)
        if after_blank and distinct and shape.could_be_names(row) and not shape.is_units(row):
            start = position
        if len(filled(row)) > 2 and not is_comment(row):
            break
    return start


def find_names(grid: Grid, shape: Shape) -> int | None:
    """The position of the row above the data that has the most different words."""
    best: int | None = None
    best_merit: tuple[float, ...] = ()
    for position, row in rows_on_top(grid, _below_details(grid, shape)):
        comment = is_comment(row)
        if shape.could_be_names(row) and not (best is not None and shape.is_units(row)):
            words = len(set(filter(is_word, shape.aligned(row))))
            # Of equal comments the last is the likeliest header, and of other rows the first.
            merit = (not comment, words, len(row) >= shape.width, position * comment)
            if best is None or merit > best_merit:
                best, best_merit = position, merit
            if not (comment or shape.measured):
                break
        elif not comment and shape.is_data(row) and not shape.lacks_first_name(row):
            if best is not None:
                break
            if 2 * len(filled(row)) >= len(shape.usual):
                # Numbers over an unnamed column of row names are names, as pandas writes them.
                return position if not row[0] and shape.usual[0] == 0 else None
    return best


@dataclass(frozen=True)
class Layout:
    names: Row  # one for each field; empty where the header gives none
    body: Array  # the positions of the rows of data


def find_layout(grid: Grid, header: int | None) -> Layout:
    if not len(grid.row_numbers):
        raise ValueError("The file is empty.")
    below = rows_from(grid, header)
    if len(below) < (1 if header is False else 2):
        raise ValueError("The file has no rows of data below its column names.")
    shape = Shape.of(grid, below if header is None or header is False else below[1:])
    if header is False:
        names, heading = [f"column_{j + 1}" for j in range(shape.width)], []
    else:
        position = below[0] if header is not None else find_names(grid, shape)
        position = _unlikely_names(grid, shape) if position is None else position
        names, heading = _names(grid, shape, position), _heading(grid, shape, position)
        below = below[below > heading[-1]]
    body = _without_footer(grid, shape, _without_interruptions(grid, shape, below, heading))
    if not len(body):
        raise ValueError("The file has no rows of data below its column names.")
    return Layout(names, body)


def _unlikely_names(grid: Grid, shape: Shape) -> int:
    """No row fits as names. Those just above the data will show which rows disagree with them."""
    position, row = next(((p, r) for p, r in rows_on_top(grid) if shape.is_data(r)), (0, []))
    above = grid.rows([position - 1])[0] if position else []
    if not row:
        return 0
    if len(filled(above)) > 1 and not (is_comment(above) or any(map(is_value, above))):
        return position - 1
    number = grid.row_numbers[position]
    raise ValueError(
        f"Row {number} has numbers such as {shape.measurements(row)[0]!r} where column names "
        f"belong. Pass header={number - 1} if they are names, or header=False if there are none."
    )


def _names(grid: Grid, shape: Shape, position: int) -> Row:
    names = shape.aligned(grid.rows([position])[0])
    names[0] = re.sub(r"^(Unnamed: 0$|[#%] +(?!of ))", "", names[0])
    if repeated := [name for name, times in Counter(names).items() if name and times > 1]:
        raise ValueError(
            f"More than one column is named {repeated[0]!r} in row {grid.row_numbers[position]}. "
            "Rename them, or pass header= with the number of rows above the column names."
        )
    return names + [""] * (shape.width - len(names)) * shape.fits(names)


def _heading(grid: Grid, shape: Shape, position: int) -> list[int]:
    """The row of names, and any rows of units, formats or dashes beneath it."""
    heading = [position]
    for below, row in islice(rows_on_top(grid, position + 1), _MOST_ROWS_OF_UNITS):
        row = shape.aligned(row)
        if not (all(map(RULE.fullmatch, filled(row))) or shape.is_units(row)):
            if not shape.is_second_heading(row):
                break
            warn(
                f"Row {grid.row_numbers[below]}, with {quoted(shape.measurements(row), 3)} where "
                "numbers belong, was left out as part of the heading."
            )
        heading.append(below)
    return heading


def _without_interruptions(grid: Grid, shape: Shape, body: Array, heading: list[int]) -> Array:
    """Comments among the data, and the heading again, as where files were joined."""
    found = (
        [position for position in grid.interruptions(heading) if position >= body[0]]
        if len(body)
        else []
    )
    repeats = grid.rows(heading) if shape.measured else []

    def interrupts(row: Row) -> bool:
        is_data = shape.fits(row) and all(map(is_value, shape.measurements(row)[1:][:3]))
        prose = is_comment(row) and (not is_data or row[0] in COMMENT_MARKS or " " in row[0][:2])
        return row in repeats or (prose and not (shape.is_data(row) and row[0] == "#"))

    dropped = [p for p, row in zip(found, grid.rows(found), strict=True) if interrupts(row)]
    if dropped:
        warn(
            f"{count(len(dropped), 'row')} among the data, from row "
            f"{grid.row_numbers[dropped[0]]} on, held a comment or the heading again, and "
            f"{'was' if len(dropped) == 1 else 'were'} left out."
        )
    return np.delete(body, np.searchsorted(body, dropped))


def _without_footer(grid: Grid, shape: Shape, body: Array) -> Array:
    """Footnotes, and summaries that cannot be data. Other summaries are told by their sums."""
    tail = body[1:][-_MOST_ROWS_BELOW:][::-1]
    apart = grid.row_numbers[tail] > grid.row_numbers[tail - 1] + 1
    rows = takewhile(lambda pair: shape.is_footer(*pair), zip(grid.rows(tail), apart, strict=True))
    if notes := [" ".join(filled(row))[:40] for row, _ in rows][::-1]:
        warn(
            f"Under the table, {quoted(notes, 4)} {'was' if len(notes) == 1 else 'were'} left out."
        )
    return body[: len(body) - len(notes)]
