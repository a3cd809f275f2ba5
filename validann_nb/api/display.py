"""How an object shows itself when left on a cell's last line."""

from functools import cached_property
from typing import Any

from ..views.display import as_html, as_text
from ..views.pages import full_page
from .charts import Charts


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
    def charts(self) -> Charts:
        """Altair charts by name. Its `save` writes one as SVG, PNG, PDF or CSV."""
        subject: Any = self
        return Charts(full_page(subject).figures)
