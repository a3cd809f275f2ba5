"""Which separator a text file uses: the one that gives a table under a row of names."""

import re
from statistics import median
from typing import NamedTuple

import pandas as pd

from .delimited import ONE_COLUMN, SPACES, WIDE_SPACES, Delimited
from .grid import spread_over
from .layout import find_names
from .lines import Lines
from .shape import Shape, is_comment, is_value, rows_from


class _Attempt(NamedTuple):
    grid: Delimited
    names: int  # 2 if a row reads as names, 1 if only a comment does, and otherwise 0
    agreeing: int


def _numbers_in(line: str) -> int:
    return len(re.findall(r"(?<!\w)\d", line))


def split_text(content: bytes, sep: str | None, header: int | None) -> Delimited:
    lines = Lines.of(content)
    whole = Delimited(lines, sep or ONE_COLUMN)
    below = rows_from(whole, header)
    if sep is not None or not len(below):
        return whole
    some = "\n".join(lines[position] for position in spread_over(below, 60))

    def best_of(*separators: str, rival: _Attempt | None = None) -> _Attempt | None:
        grids = (Delimited(lines, sep) for sep in separators)
        attempts = filter(None, [rival, *(_attempt(grid, header) for grid in grids)])
        return max(attempts, key=lambda attempt: attempt[1:], default=None)

    best = best_of(*(sep for sep in "\t;|," if sep in some))
    # Spaces also stand inside cells, so they compete only with tabs or with a failure.
    if best is None or best.names < 2 or best.grid.sep == "\t":
        best = best_of(SPACES, WIDE_SPACES, rival=best)
    if best is None:
        return whole
    if best.names or header is False:
        return best.grid
    # Under a lone name, 1,5 is a number and 12 Main Street is a label.
    top, *others = (row[0] for row in whole.rows(below[:20]))
    has_lone_name = len(best.grid.rows(below[:1])[0]) == 1 and not is_value(top)
    are_single = best.grid.sep in (SPACES, WIDE_SPACES) or all(map(is_value, others))
    return whole if has_lone_name and are_single else best.grid


def _attempt(grid: Delimited, header: int | None) -> _Attempt | None:
    below = rows_from(grid, header)
    try:
        shape = Shape.of(grid, below)
        if shape.width < 2:
            return None
        if header is None:
            names = find_names(grid, shape)
        else:
            names = below[0] if header is False or shape.fits(grid.rows(below[:1])[0]) else None
    except pd.errors.ParserError:
        return None
    # Lines of prose also fall into words, so a table of nothing but words must start at the top.
    if grid.sep == SPACES and not shape.measured and names != below[0]:
        return None
    if names is None or header is False:
        return _Attempt(grid, 2 * (header is False), shape.agreeing)
    (row,) = grid.rows([names])
    # Under the wrong separator a row of data can pass for names, but its numbers give it away.
    usual = median(
        _numbers_in(grid.lines[position])
        for position in spread_over(below[below >= names][-200:], 21)
    )
    if 2 * _numbers_in(grid.lines[names]) > usual or (grid.sep == "," and len(row) == 1):
        return _Attempt(grid, 0, shape.agreeing)
    return _Attempt(grid, 1 if is_comment(row) else 2, shape.agreeing)
