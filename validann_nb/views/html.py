"""A page as HTML, and the charts and controls that its script then fills in."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FunctionLoader, StrictUndefined
lazy import altair as alt

from ..engine.cores import one_blas_thread
from ..resources import resource_folder
from .blocks import Block, Control, Figure, Page, Section
from .charts.base import PALETTE, Chart
from .numbers import Column, columns_drawn, numbers_table, whole_table

# Times, and the x values of panels on different scales, differ in digits that the rest can spare.
_FINE_FIELDS = ("when", "value")


@cache
def asset(name: str) -> str:
    return (resource_folder("templates") / name).read_text(encoding="utf-8")


def anchor(section: Section, name: str) -> str:
    return "vn-" + re.sub(r"\W", lambda match: f"-{ord(match[0]):x}", section.scope + name)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals["anchor"] = anchor
    return environment


def render(template: str, page: Page, **context: Any) -> str:
    targets = {anchor(s, block.name) for s in page.sections for block in s.blocks}
    return _environment().get_template(template).render(page=page, targets=targets, **context)


def _column(values: pd.Series) -> list[Any]:
    """Floats keep the digits that a chart or its tooltip can show; what is not finite is null."""
    if values.dtype.kind != "f":
        return values.astype(object).where(values.notna(), None).tolist()
    numbers = values.to_numpy()
    finite = numbers[np.isfinite(numbers)]
    spread = np.ptp(finite) if len(finite) else 0
    offset = np.log10(np.abs(finite).max() / spread) if spread else 0
    digits = 13 if values.name in _FINE_FIELDS else 5 + max(0, int(np.ceil(offset - 0.3)))
    return [float(f"{v:.{digits}g}") if v - v == 0 else None for v in numbers.tolist()]


@dataclass
class Scene:
    """What a page's script needs. Tables are kept once, by column, however many charts use them."""

    specs: dict[str, Any] = field(default_factory=dict)
    controls: dict[str, Any] = field(default_factory=dict)
    numbers: dict[str, dict[str, list[Column]]] = field(default_factory=dict)  # to save
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    _names: dict[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, page: Page) -> Scene:
        scene = cls()
        for section in page.sections:
            for block in section.blocks:
                scene.add(anchor(section, block.name), block)
        return scene

    @one_blas_thread()
    def add(self, key: str, block: Block) -> None:
        if isinstance(block, Control):
            self.controls[key] = {"kind": block.name, "state": block.state()}
        elif isinstance(block, Figure):
            # Checking every piece against the schema takes longer than the fit; the tests do it.
            with alt.utils.schemapi.debug_mode(False):
                chart = block.build(self._draw)
                # As a part of a page, the chart is also kept clear of the user's Altair theme.
                self.specs[key] = chart.to_dict(validate=False, context={"top_level": False})
            if block.numbers is None:
                self.numbers[key] = columns_drawn(self.specs[key], self._tables)
            else:
                self.numbers[key] = {self._named(table := block.numbers()): whole_table(table)}

    def _named(self, table: pd.DataFrame) -> str:
        name = self._names.setdefault(id(table), f"table{len(self._names)}")
        self._tables[name] = table
        return name

    def _draw(self, table: pd.DataFrame) -> Chart:
        return alt.Chart(alt.NamedData(self._named(table)))

    def numbers_of(self, key: str) -> pd.DataFrame:
        return numbers_table(self.numbers[key], self._tables)

    def standing_alone(self, key: str) -> dict[str, Any]:
        """A chart's specification, with the scene's tables in it."""
        datasets = {
            name: [
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            ]
            for name, columns in self.as_json()["tables"].items()
        }
        return self.specs[key] | {"datasets": datasets}

    def as_json(self) -> dict[str, Any]:
        tables = {
            name: {str(key): _column(values) for key, values in table.items()}
            for name, table in self._tables.items()
        }
        return {
            "specs": self.specs,
            "numbers": {key: list(columns.items()) for key, columns in self.numbers.items()},
            "controls": self.controls,
            "tables": tables,
            "palette": PALETTE,
        }
