"""How an object shows itself when left on a cell's last line."""

from typing import Any


class Text(str):
    """Text that shows as itself, without quotes, when left on a cell's last line."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Displayed:
    """A result that shows its sections as text in a terminal and as HTML in a notebook."""

    def __repr__(self) -> str:
        from .views.display import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from .views.display import as_html

        return as_html(self)
