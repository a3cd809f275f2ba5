"""Delimited text, which pandas alone splits into cells."""

import io
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.spellings import GAPS, readings, tidy
from ..engine.cores import map_on_cores
from ..notes import warn
from .grid import Row
from .lines import LITERAL, Lines
from .shape import COMMENT_MARKS

# Any white space; two spaces or a tab, so that labels can hold single ones; and no separator.
SPACES, WIDE_SPACES, ONE_COLUMN = " ", "  ", "\x1f"
_END = "\x1e"  # a control character that marks where a row ends
_SPACE = re.compile(r"[^\S \n\x1d\x1e]")
_WIDE_GAP = re.compile(r"[^\S\n\x1d\x1e]{2,}|\t")
_MARGINS = re.compile(r"^[ \t]+|[ \t]+$", re.MULTILINE)
_ROWS_AT_ONCE, _CELLS_AT_ONCE = 4096, 500_000


def _split(content: bytes, **options: Any) -> pd.DataFrame:
    options |= {"skipinitialspace": True, "keep_default_na": False, "skip_blank_lines": False}
    return pd.read_csv(io.BytesIO(content), low_memory=False, **options)


def _gathered(chunks: Iterable[pd.DataFrame], rows: int) -> dict[int, pd.Series]:
    """Each column is filled in place, as joining the chunks would take twice the memory."""
    columns: dict[int, Array] = {}
    done = 0
    for chunk in chunks:
        if done + len(chunk) > rows:
            raise pd.errors.ParserError("a quoted cell runs over several rows")
        for j, column in chunk.items():
            values = column.to_numpy(None if column.dtype.kind in "if" else object)
            whole = columns[j] if done else np.empty(rows, values.dtype)
            columns[j] = whole.astype(np.result_type(whole, values), copy=False)
            columns[j][done : done + len(chunk)] = values
        done += len(chunk)
    if done != rows:
        raise pd.errors.ParserError("a quoted cell runs over several rows")
    return {j: pd.Series(values, dtype=values.dtype, copy=False) for j, values in columns.items()}


@dataclass(frozen=True)
class Delimited:
    lines: Lines
    sep: str
    is_text = True

    @property
    def row_numbers(self) -> Array:
        return self.lines.numbers

    @property
    def point_may_group(self) -> bool:
        return self.sep == ";"

    @property
    def _between(self) -> str:
        return "\t" if self.sep == WIDE_SPACES else self.sep

    def _with_plain_gaps(self, content: bytes) -> bytes:
        if self.sep == WIDE_SPACES:
            return _WIDE_GAP.sub("\t", _MARGINS.sub("", content.decode())).encode()
        if self.sep == SPACES and not content.isascii():
            return _SPACE.sub(" ", content.decode()).encode()
        return content.replace(b"\t", b" ") if self.sep == SPACES else content

    def _rows_of(self, lines: list[str]) -> list[Row]:
        """With the separator as its line end, pandas gives the cells in one column, unpadded."""
        if not lines:
            return []
        if self.sep == SPACES:  # where an empty cell is two quotes, and not two separators
            lines = [re.sub(r'(?<!\S)""(?!\S)', LITERAL, line) for line in lines]
        sep = self._between
        ending = f"{sep}{_END}{sep}".encode()
        content = b"".join(self._with_plain_gaps(line.encode()) + ending for line in lines)
        cells = _split(
            content, sep="\x1c", lineterminator=sep, header=None, names=[0], dtype=object
        )[0]
        rows: list[Row] = [[]]
        for cell in cells.fillna("").tolist():
            if cell == _END:
                rows.append([])
            elif cell or self.sep != SPACES:
                rows[-1].append(tidy(cell.replace(LITERAL, "")))
        if len(rows) != len(lines) + 1:
            raise pd.errors.ParserError("a quoted cell runs over several rows")
        return rows[:-1]

    def rows(self, positions: Iterable[int]) -> list[Row]:
        return self._rows_of([self.lines[position] for position in positions])

    def interruptions(self, heading: Collection[int]) -> list[int]:
        return self.lines.starting_with([*COMMENT_MARKS, *map(self.lines.__getitem__, heading)])

    def quoted_numbers(self, positions: Array) -> set[int]:
        lines = [self.lines[position] for position in positions]
        if not any('"' in line for line in lines):
            return set()
        marked = [re.sub(r'(?<![^,;\t| ])"(?=[^",;\t| ])', '"¶', line) for line in lines]
        cells = {cell for row in self._rows_of(marked) for cell in enumerate(row)}
        bare = {column for column, cell in cells if readings(cell)}
        quoted = {column for column, cell in cells if re.fullmatch(r"¶-?\d+", cell)}
        return quoted - bare if bare else set()

    def _body(
        self, body: Array, width: int, padding: int = 0, **options: Any
    ) -> dict[int, pd.Series]:
        ending = ((self._between + _END) * padding + "\n").encode()
        # Under a header of its own, pandas can pick columns from rows that are longer.
        header = f"{self._between.join(map(str, range(width)))}\n".encode()
        sep = r"\s+" if self.sep == SPACES else self._between
        options |= {"sep": sep, "header": 0, "names": range(width), "index_col": False}
        parts = np.array_split(body, min(len(body), 1 + len(body) * width // _CELLS_AT_ONCE))
        # pandas refuses a row that is too long, except a first one, which it cuts.
        if "usecols" not in options and max(map(len, self.rows(p[0] for p in parts))) > width:
            raise pd.errors.ParserError

        def split(part: Array) -> pd.DataFrame:
            return _split(
                header + self._with_plain_gaps(self.lines.joined(part, ending)), **options
            )

        rounds = (parts[first : first + 4] for first in range(0, len(parts), 4))
        return _gathered((*map_on_cores(split, some) for some in rounds), len(body))

    def columns(
        self, body: Array, names: Row, as_text: Collection[int], mark: str | None
    ) -> list[pd.Series]:
        options: dict[str, Any] = {
            "dtype": dict.fromkeys(as_text, object),
            "na_values": {j: [""] if j in as_text else GAPS for j in range(len(names))},
            "decimal": mark or _END,
        }
        try:
            frame = self._body(body, len(names), **options)
        except pd.errors.ParserError:
            self._check_lengths(body, names)
            frame = self._body(body, len(names), usecols=range(len(names)), **options)
        # pandas pads a short row with gaps, so those that end in a gap get a second look.
        last = max(j for j, name in enumerate(names) if name or not j)
        if len(suspects := body[frame[last].isna().to_numpy()]):
            ends = self._body(suspects, last + 1, last + 1, usecols=[last], dtype=object)[last]
            self._check_lengths(suspects[(ends == _END).to_numpy()], names)
        numbers = {j: column for j, column in frame.items() if j not in as_text}
        columns = {j: _as_typed(frame[j]) for j in as_text} | numbers
        columns |= self.cells(body, names, self._not_plain(numbers, body))
        self._warn_of_bare_quote(body)
        return [columns[j] for j in range(len(names))]

    def _not_plain(self, numbers: dict[int, pd.Series], body: Array) -> list[int]:
        """The columns in which pandas met a word, or may have dropped a zero or a digit."""
        plain = {j: column for j, column in numbers.items() if column.dtype.kind in "if"}
        whole = [j for j, column in plain.items() if _is_whole(column[:100]) and _is_whole(column)]
        if not (whole and self._has_leading_zeros(body)):
            whole = [j for j in whole if plain[j].abs().max() >= 2**53]
        return [j for j in numbers if j not in plain or j in whole]

    def _has_leading_zeros(self, body: Array) -> bool:
        content, start = self.lines.content, max(self.lines.starts[body[0]] - 1, 0)
        edges = re.escape(f'\n\t "{self._between}').encode()
        # One search for each character that can stand before a cell is the quickest.
        return not start or any(
            re.compile(rb"%s0\d+[%s]" % (re.escape(before), edges)).search(content, start)
            for before in {b"\n", b"\t", b" ", b'"', self._between.encode()}
            if content.find(before, start) >= 0
        )

    def cells(self, body: Array, names: Row, columns: Collection[int]) -> dict[int, pd.Series]:
        if not columns:
            return {}
        frame = self._body(body, len(names), usecols=list(columns), dtype=object)
        return {j: _as_typed(column) for j, column in frame.items()}

    def _check_lengths(self, positions: Array, names: Row) -> None:
        least = max(j + 1 for j, name in enumerate(names) if name or not j)
        for first in range(0, len(positions), _ROWS_AT_ONCE):
            some = positions[first : first + _ROWS_AT_ONCE]
            for position, row in zip(some, self.rows(some), strict=True):
                if len(row) < least or any(row[len(names) :]):
                    raise ValueError(
                        f"Row {self.row_numbers[position]} of the file, starting "
                        f"{self.lines[position][:40]!r}, has {len(row)} field(s) where the header "
                        f"has {len(names)}. Correct the row, or pass sep= or header= if those "
                        "were misread."
                    )

    def _warn_of_bare_quote(self, body: Array) -> None:
        span = self.lines.starts[body[0]], self.lines.ends[body[-1]]
        if (offset := self.lines.content.find(LITERAL.encode(), *span)) >= 0:
            number = self.row_numbers[self.lines.position_at(offset)]
            warn(f"Row {number} has a quote left open, which is kept as text.")


def _is_whole(column: pd.Series) -> bool:
    return column.dtype.kind == "i" or bool((column.dropna() == column.dropna().round()).all())


def _as_typed(column: pd.Series) -> pd.Series:
    """A categorical of the cells' text, without the marks that were added here."""
    codes, cells = pd.factorize(column, use_na_sentinel=False)
    texts = [cell.replace(LITERAL, "") if cell == cell else "" for cell in cells.tolist()]
    merged, distinct = pd.factorize(np.array(texts, dtype=object))
    return pd.Series(pd.Categorical.from_codes(merged[codes], pd.Index(distinct, dtype=object)))
