"""The parts that every view is made of. The report, the Lab and plain text only lay them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ..statements import Finding, Verdict
from ..words import number
from .charts.base import Chart, Draw

_SELECTION = "selection"


@dataclass(frozen=True)
class Block:
    name: str
    title: str
    explanation: str

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def half_width(self) -> bool:
        return not getattr(self, "wide", True)


@dataclass(frozen=True)
class Table(Block):
    frame: pd.DataFrame
    lead: Any = None  # the row to stress
    folded: bool = False
    mixed_units: bool = False  # whether a column's numbers have nothing to do with each other
    decimals: int | None = None
    rounded_like: dict[str, str] = field(default_factory=dict)  # columns that follow another's
    wide: bool = True

    @property
    def header(self) -> list[str]:
        return [str(self.frame.index.name or ""), *map(str, self.frame.columns)]

    @property
    def numeric(self) -> list[bool]:
        return [False, *(dtype.kind in "iuf" for dtype in self.frame.dtypes)]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        columns = [self._cells(column) for _, column in self.frame.items()]
        return list(zip(map(str, self.frame.index), *columns, strict=True))

    def _cells(self, column: pd.Series) -> list[str]:
        values, decimals = column.tolist(), self.decimals
        if decimals is None and column.dtype.kind == "f" and not self.mixed_units:
            like = self.frame[self.rounded_like.get(str(column.name), column.name)]
            decimals = _shared_decimals(like.tolist())
        return [_cell(value, decimals) for value in values]


def _shared_decimals(values: list[float]) -> int | None:
    """Enough for four digits of the largest, or None where only powers of ten will do."""
    largest = max((abs(value) for value in values if np.isfinite(value)), default=0) or 1
    if not 1e-3 <= largest < 1e9:
        return None
    return int(np.clip(3 - np.floor(np.log10(largest)), 0, 3 if largest > 0.02 else 4))


def _cell(value: Any, decimals: int | None) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    return (
        number(value, 4)
        if decimals is None or not np.isfinite(value)
        else f"{value:z,.{decimals}f}"
    )


@dataclass(frozen=True)
class Figure(Block):
    build: Callable[[Draw], Chart]
    wide: bool = False
    folded: bool = False
    is_linked: bool = False  # whether points selected in it are marked in the others
    numbers: Callable[[], pd.DataFrame] | None = None  # to save, if not those that it draws

    def chart(self) -> Chart:
        """An ordinary Altair chart that carries its data."""
        return self.build(_carrying).properties(description=self.explanation)


def _carrying(table: Any) -> Chart:
    # Altair would refuse to show a longer DataFrame.
    return alt.Chart(
        table if len(table) <= 5000 else alt.InlineData(alt.to_values(table)["values"])
    )


@dataclass(frozen=True)
class Code(Block):
    text: str
    folded: bool = False


@dataclass(frozen=True)
class Control(Block):
    """Something that the page's script brings to life; `name` says what."""

    state: Callable[[], dict[str, Any]]
    wide: bool = True


@dataclass(frozen=True)
class Verdicts(Block):
    verdicts: Sequence[Verdict]


@dataclass(frozen=True)
class Findings(Block):
    findings: Sequence[Finding]


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    explanation: str
    blocks: list[Block] = field(default_factory=list)
    scope: str = ""  # keeps the blocks of one model apart from another's in the same page
    leads: bool = False  # whether it comes straight after the verdict
    summary: tuple[str, ...] = ()  # the blocks that a model's full summary prints


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: list[Section]
    author: str = ""
    notes: str = ""

    @classmethod
    def of(cls, title: str, subtitle: str, *blocks: Block) -> Page:
        return cls(title, subtitle, [Section("summary", "", "", list(blocks))])

    @cached_property
    def blocks(self) -> dict[str, Block]:
        return {s.scope + block.name: block for s in self.sections for block in s.blocks}

    @property
    def figures(self) -> dict[str, Figure]:
        return {name: block for name, block in self.blocks.items() if isinstance(block, Figure)}

    @property
    def drawings(self) -> list[str]:
        """The names of its figures, and of the controls that can stand alone."""
        drawn = (name for name, block in self.blocks.items() if isinstance(block, Figure | Control))
        return [name for name in drawn if name != _SELECTION]

    def with_charts(self, *names: str) -> Page:
        """Only those, and where their points can be selected, the list that names the rows."""
        selects = any(getattr(self.blocks[name], "is_linked", False) for name in names)
        return self.only(*([_SELECTION] if selects else []), *names)

    def only(self, *names: str) -> Page:
        """The blocks of these names, in this order and unfolded."""
        chosen = [replace(self.blocks[name], name=name) for name in names if name in self.blocks]
        chosen = [replace(b, folded=False) if isinstance(b, Table | Figure) else b for b in chosen]
        return Page.of(self.title, self.subtitle, *chosen)
