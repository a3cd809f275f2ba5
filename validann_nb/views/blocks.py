"""The parts that every view is made of. The report, the Lab and plain text only lay them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..validation.finding import Finding
from ..validation.findings import Verdict
from ..words import number
from .charts.base import Chart, Draw, alt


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
    wide: bool = True

    @property
    def header(self) -> list[str]:
        return [str(self.frame.index.name or ""), *map(str, self.frame.columns)]

    @property
    def numeric(self) -> list[bool]:
        return [False, *(dtype.kind in "iuf" for dtype in self.frame.dtypes)]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        columns = [_cells(column, self.mixed_units) for _, column in self.frame.items()]
        return list(zip(map(str, self.frame.index), *columns, strict=True))


def _cells(column: pd.Series, mixed_units: bool) -> list[str]:
    """A column's numbers share their decimals, so that they line up."""
    values = column.tolist()
    if column.dtype.kind == "f" and not mixed_units:
        largest = max((abs(value) for value in values if np.isfinite(value)), default=0)
        if largest == 0 or 1e-3 <= largest < 1e9:
            decimals = int(
                np.clip(3 - np.floor(np.log10(largest or 1)), 0, 3 if largest > 0.01 else 5)
            )
            return [f"{v:z,.{decimals}f}" if np.isfinite(v) else number(v) for v in values]
    return [
        number(v, 4) if isinstance(v, Real) and not isinstance(v, bool) else str(v) for v in values
    ]  # type: ignore[arg-type]


@dataclass(frozen=True)
class Figure(Block):
    build: Callable[[Draw], Chart]
    wide: bool = False

    def chart(self) -> Chart:
        """An ordinary Altair chart that carries its data."""
        return self.build(alt.Chart).properties(description=self.explanation)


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


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: list[Section]

    @classmethod
    def of(cls, title: str, subtitle: str, *blocks: Block) -> "Page":
        return cls(title, subtitle, [Section("summary", "", "", list(blocks))])

    def only(self, *names: str) -> "Page":
        """The blocks of these names, in this order."""
        blocks = {block.name: block for section in self.sections for block in section.blocks}
        chosen = [blocks[name] for name in names if name in blocks]
        return Page.of(self.title, self.subtitle, *chosen)
