"""How an object shows itself when left on a cell's last line."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ..views.display import as_html, as_text, charts_of


class Text(str):
    """Text that shows as itself, without quotes, when left on a cell's last line."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class ShowsItself:
    """As text in a terminal, and as HTML in a notebook."""

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


class HasCharts(ShowsItself):
    @cached_property
    def charts(self) -> Mapping[str, Any]:
        """Altair charts by name."""
        return charts_of(self)
