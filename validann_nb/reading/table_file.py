"""A file that has been laid out, and the table that its cells make."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ..data.cells import describe_stray_words
from ..data.dates import dates_in_digits
from ..data.labels import GAP_WORDS, Label
from ..data.spellings import GAPS, readings
from ..notes import warn
from ..words import listed
from .columns import Conventions, Converted, convert, decimal_marks
from .formats import Source, open_table
from .grid import Grid, spread_over
from .layout import find_layout
from .summaries import find_summaries

# By column, a category's levels, or none for a number.
type Types = Mapping[str, tuple[Label, ...]]


class TableFile:
    """The options are those of `read_table`."""

    def __init__(
        self,
        source: Source | pd.DataFrame,
        sep: str | None = None,
        decimal: str | None = None,
        header: int | None = None,
        sheet: str | int | None = None,
        dayfirst: bool | None = None,
        date_format: str | None = None,
        na_values: Iterable[str | float] = (),
        encoding: str | None = None,
    ) -> None:
        sep = "\t" if sep == r"\t" else sep
        if sep is not None and not (len(sep) == 1 and sep.isascii() and sep not in '"\r\n'):
            raise ValueError(f"sep must be a single plain character, not {sep!r}.")
        if decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
        if header is not None and (header is True or header < 0):
            raise ValueError("header must be the number of rows above the column names, or False.")
        gaps = [na_values] if isinstance(na_values, str | int | float) else list(na_values)
        self._conventions = Conventions(decimal, dayfirst, date_format, tuple(map(str, gaps)))
        self._gap_numbers = [number for gap in gaps for number in _gap_number(gap, decimal)]
        try:
            self._opened = (
                source
                if isinstance(source, pd.DataFrame)
                else open_table(source, sep, header, sheet, encoding)
            )
            if not isinstance(self._opened, pd.DataFrame):
                layout = find_layout(self._opened, header)
                self._fields, self._body = layout.names, layout.body
        except pd.errors.ParserError as error:
            raise _unsplittable(error) from None

    @property
    def _grid(self) -> Grid:
        assert not isinstance(self._opened, pd.DataFrame)
        return self._opened

    def table(self, types: Types, only_those: bool = False) -> pd.DataFrame:
        """Columns in `types` are read as it says. With `only_those`, the others stay text."""
        if isinstance(self._opened, pd.DataFrame):
            gaps = [*self._conventions.na_values, *self._gap_numbers]
            return self._opened.mask(self._opened.isin(gaps)) if gaps else self._opened
        try:
            raw, conventions = self._split(types)
        except pd.errors.ParserError as error:
            raise _unsplittable(error) from None
        wanted = [j for j, name in enumerate(self._fields) if name in types or not only_those]
        columns = self._convert(raw, wanted, conventions, types)
        if summaries := self._summaries(raw, columns):
            self._body = np.delete(self._body, summaries)
            raw, conventions = self._split(types)
            columns = self._convert(raw, wanted, conventions, types)
        table = self._named(
            {j: columns[j].values if j in columns else raw[j] for j in range(len(raw))}
        )
        words = {self._name(j): c.gap_words for j, c in columns.items() if any(c.gap_words)}
        table.attrs = {GAP_WORDS: words} if words else {}
        for j, column in columns.items():
            if note := column.note or describe_stray_words(self._name(j), column.values):
                warn(note)
        if len(self._fields) == table.shape[1] == 1 and table.dtypes.iloc[0].kind == "O":
            warn(
                f"The file was read as one column of text, {table.columns[0][:60]!r}. If it has "
                "more, pass sep= or header=."
            )
        return table

    def as_typed(self) -> tuple[pd.DataFrame, list[str]]:
        """Every cell untouched, and the columns whose numbers the file marks as text."""
        if isinstance(self._opened, pd.DataFrame):
            return self._opened, []
        cells = self._grid.cells(self._body, self._fields, range(len(self._fields)))
        quoted = self._grid.quoted_numbers(spread_over(self._body, 200))
        return self._named(cells), [self._name(j) for j in quoted]

    def _split(self, types: Types) -> tuple[list[pd.Series], Conventions]:
        """A sample says which columns pandas can be left to read. That only saves time: any
        that turn out to hold more than plain numbers come back as cells.
        """
        grid, fields, told = self._grid, self._fields, self._conventions
        rows = grid.rows(spread_over(self._body, 40))
        samples = [[row[j] for row in rows if j < len(row)] for j in range(len(fields))]
        # A sheet's stored numbers say nothing of how its text is written.
        marks = set().union(*map(decimal_marks, samples)) if grid.is_text else set()
        mark = told.decimal or _only(marks) or (None if grid.point_may_group else ".")
        as_text = [
            j
            for j, cells in enumerate(samples)
            if types.get(fields[j]) or not _are_plain_numbers(cells, mark)
        ]
        raw = grid.columns(self._body, fields, as_text, mark)
        for column in raw:
            marks |= decimal_marks(column.cat.categories) if _is_cells(column) else set()
        if told.decimal is None and mark not in (
            None,
            _only(marks) or (None if grid.point_may_group else "."),
        ):
            fractions = [j for j, column in enumerate(raw) if column.dtype.kind == "f"]
            for j, column in grid.cells(self._body, fields, fractions).items():
                raw[j] = column
        return raw, replace(told, likely_decimal=_only(marks), point_may_group=grid.point_may_group)

    def _convert(
        self, raw: list[pd.Series], wanted: list[int], conventions: Conventions, types: Types
    ) -> dict[int, Converted]:
        quoted = self._grid.quoted_numbers(spread_over(self._body, 200))
        columns = {}
        for j in wanted:
            name = self._name(j)
            column = (
                convert(name, raw[j], conventions, types.get(name))
                if _is_cells(raw[j])
                else Converted(raw[j])
            )
            values = column.values
            if self._gap_numbers and values.dtype.kind in "ifO":
                values = values.mask(values.isin(self._gap_numbers))
            if name not in types and self._fields[j] and values.dtype.kind in "if":
                if (dates := dates_in_digits(name, values)) is not None:
                    values = dates
                elif j in quoted and (values.dropna() % 1 == 0).all():
                    values = values.astype(
                        pd.CategoricalDtype(np.unique(values.dropna()).astype(int))
                    )
            columns[j] = replace(column, values=values)
        return columns

    def _summaries(self, raw: list[pd.Series], columns: dict[int, Converted]) -> list[int]:
        numbers = {j: c.values for j, c in columns.items() if c.values.dtype.kind in "if"}
        texts = [column for j, column in enumerate(raw) if j not in numbers and _is_cells(column)]
        arrays = [
            c.to_numpy() if isinstance(c.dtype, np.dtype) else c.to_numpy(float, na_value=np.nan)
            for c in numbers.values()
        ]
        found = find_summaries(arrays, texts, len(self._body))
        if found:
            numbered = zip(
                self._grid.row_numbers[self._body[list(found)]], found.values(), strict=True
            )
            rows = listed(
                f"{number} ({label!r})" if label else number for number, label in numbered
            )
            what = "was left out as a row" if len(found) == 1 else "were left out as rows"
            warn(f"{'Row' if len(found) == 1 else 'Rows'} {rows} {what} of totals or averages.")
        return list(found)

    def _name(self, field: int) -> str:
        name = self._fields[field] or f"column_{field + 1}"
        while not self._fields[field] and name in self._fields:
            name += "_"
        return name

    def _named(self, columns: dict[int, pd.Series]) -> pd.DataFrame:
        """Unnamed empty columns are dropped, and an unnamed first one names the rows."""
        kept = {
            j: c
            for j, c in columns.items()
            if self._fields[j] or not (c.isna() | c.isin([""])).all()
        }
        first, index = next(iter(kept), 0), pd.RangeIndex(len(self._body))
        if (
            len(kept) > 1
            and not self._fields[first]
            and kept[first].is_unique
            and kept[first].dtype.kind != "f"
        ):
            index = pd.Index(kept.pop(first)).rename(None)
        table = pd.DataFrame({self._name(j): column for j, column in kept.items()}, copy=False)
        table.index = index
        return table


def _unsplittable(error: Exception) -> ValueError:
    return ValueError(f"Cannot split the file; is a quote left open? ({error})")


def _is_cells(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def _only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def _are_plain_numbers(cells: list[str], mark: str | None) -> bool:
    """Few values with a gap among them may be a model's levels, so their spelling is kept."""
    known = {cell for cell in cells if cell not in GAPS}
    if not known or (len(known) < 10 and any(cell in GAPS[1:] for cell in cells)):
        return False
    plain = str.maketrans("", "", f"0123456789+-eE{mark or ''}")
    return all(not cell.translate(plain) and readings(cell) for cell in known)


def _gap_number(gap: str | float, decimal: str | None) -> list[float]:
    if not isinstance(gap, str):
        return [gap]
    found = readings(gap)
    # In -999,999 and -999.999 alike the mark is a decimal one, unless the file's is known.
    mark = decimal or ("," if "," in gap and "." not in gap else ".")
    return [found[mark]] if mark in found else list(found.values())
