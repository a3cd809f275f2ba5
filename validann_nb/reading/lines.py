"""Text cut into a line for each row, without a string for each."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..data.spellings import readings

# A control character that stands before a quote which is part of a cell's text.
LITERAL = "\x1d"
_OPENS = re.compile(r'(?:^|[,;\t| ])("(?:[^"]|"")*+)$')
_CLOSES = re.compile(r'(?:[^"]|"")*+(?:"(?=[,;\t| ]|$)|$)')
_BLANK = b' \t,;|"\x1a\xc2\xa0'
_ALL_BUT_QUOTES_AND_BREAKS = bytes(byte for byte in range(256) if byte not in b'"\n')
_BYTES_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Lines:
    """Blank rows are left out."""

    content: bytes  # UTF-8, in which every line has its end
    starts: Array
    ends: Array
    numbers: Array  # from 1, counting blank rows too

    @classmethod
    def of(cls, content: bytes) -> Lines:
        if b"\r" in content:
            content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        content = content if content.endswith(b"\n") else content + b"\n"
        quotes = content.translate(None, _ALL_BUT_QUOTES_AND_BREAKS) if b'"' in content else b""
        if b'"' in quotes.replace(b'""', b""):
            records = [
                r.encode() for r in _with_line_breaks_in_quotes(content.decode().split("\n"))
            ]
            content, ends = b"\n".join(records), np.cumsum([len(r) + 1 for r in records[:-1]]) - 1
        else:
            ends = _line_breaks(np.frombuffer(content, np.uint8))
        starts = np.append(0, ends[:-1] + 1)
        filled = ~_are_blank(content, starts, ends)
        return cls(content, starts[filled], ends[filled], 1 + np.flatnonzero(filled))

    def __getitem__(self, position: int) -> str:
        return self.content[self.starts[position] : self.ends[position]].decode()

    def starting_with(self, prefixes: Collection[str]) -> list[int]:
        encoded = tuple(prefix.encode() for prefix in prefixes)
        text, found = np.frombuffer(self.content, np.uint8), np.zeros(len(self.starts), bool)
        firsts = text[self.starts]
        for prefix in encoded:
            likely = np.flatnonzero(firsts == prefix[0])
            likely = likely[self.ends[likely] - self.starts[likely] >= len(prefix)]
            found[likely[text[self.starts[likely] + len(prefix) - 1] == prefix[-1]]] = True
        return [
            p
            for p in np.flatnonzero(found).tolist()
            if self.content.startswith(encoded, self.starts[p])
        ]

    def position_at(self, offset: int) -> int:
        return int(np.searchsorted(self.ends, offset))

    def joined(self, positions: Array, ending: bytes) -> bytes:
        starts, ends = self.starts[positions], self.ends[positions]
        if ending == b"\n" and (starts[1:] == ends[:-1] + 1).all():
            return self.content[starts[0] : ends[-1] + 1]
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        return ending.join(self.content[start:end] for start, end in spans) + ending


def _line_breaks(text: Array) -> Array:
    firsts = range(0, len(text), _BYTES_AT_ONCE)
    return np.concatenate([n + np.flatnonzero(text[n : n + _BYTES_AT_ONCE] == 10) for n in firsts])


def _are_blank(content: bytes, starts: Array, ends: Array) -> Array:
    """A look at three bytes of each line rules out nearly all."""
    text, is_blank = np.frombuffer(content, np.uint8), np.isin(np.arange(256), [*_BLANK, 10])
    likely = np.flatnonzero(is_blank[text[starts]])
    for offsets in (ends - 1, (starts + ends) // 2):
        likely = likely[is_blank[text[offsets[likely]]]]
    blank = np.zeros(len(starts), bool)
    blank[likely] = [not content[starts[n] : ends[n]].strip(_BLANK) for n in likely.tolist()]
    return blank


def _with_line_breaks_in_quotes(lines: list[str]) -> list[str]:
    """Join the lines of a quoted cell. A quote that is never properly closed is only text."""
    records: list[str] = []
    done = 0
    for first in [n for n, line in enumerate(lines) if line.count('"') % 2]:
        opening = _OPENS.search(line := lines[first]) if first >= done else None
        if opening is None or line.count('"', 0, opening.start(1)) % 2:
            continue
        last = _closing_line(lines, first)
        records += lines[done:first]
        if last is None:
            records.append(line[: opening.start(1)] + LITERAL + line[opening.start(1) :])
        else:
            records.append("\n".join(lines[first : last + 1]))
        done = (last or first) + 1
    return records + lines[done:]


def _closing_line(lines: list[str], first: int) -> int | None:
    if lines[first].startswith(("# ", "##", "% ", "//")):
        return None
    for last in range(first + 1, len(lines)):
        if not _CLOSES.match(lines[last]):
            return None
        if lines[last].count('"') % 2:
            return None if _are_whole_rows(lines[first], lines[last]) else last
    return None


def _are_whole_rows(first: str, last: str) -> bool:
    """Two bare quotes, such as ditto marks, can look like one cell that spans the rows between."""
    for sep in "\t;|,":
        if first.count(sep) == last.count(sep) > 0:
            starts = [line.partition(sep)[0] for line in (first, last)]
            ends = [line.rpartition(sep)[2] for line in (first, last)]
            if all(map(readings, starts)) or all(map(readings, ends)):
                return True
    return False
