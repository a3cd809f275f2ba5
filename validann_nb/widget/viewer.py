"""A result as a widget, beside an ordinary output that stands in for it without a kernel."""

import secrets
from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, DisplayHandle, display

from ..checks import one_of
from ..views.display import as_html
from ..views.pages import check_subject, full_page
from .panel import Panel
from .parts import framed


class Viewer:
    def __init__(self, placeholder: str) -> None:
        self.panel = Panel(stand_in=f"vn-stand-in-{secrets.token_hex(4)}")
        self._body = f"<p>{placeholder}</p>"
        self._stand_ins: list[DisplayHandle] = []

    def _stand_in(self) -> HTML:
        return HTML(f'<div class="{self.panel.stand_in}">{self._body}</div>')

    def display_in(self, widget: widgets.Widget) -> None:
        """`widget` holds the panel."""
        display(widget)
        self._stand_ins.append(display(self._stand_in(), display_id=True))

    def show(self, subject: Any) -> None:
        self.panel.show(full_page(subject))
        self._body = as_html(subject)
        for stand_in in filter(None, self._stand_ins):
            stand_in.update(self._stand_in())


def show(subject: Any, *charts: str) -> None:
    """Show a model, a result or a comparison in a notebook as the Lab does, with no network.

    Parameters
    ----------
    subject : Model, Validation, Assessment or Comparison
    *charts : str
        Show only the charts of these names, as in `.charts`.
    """
    viewer = Viewer("Run this cell to see its charts.")
    check_subject(subject)
    if charts:
        page = full_page(subject)
        viewer.panel.show(page.only(*(one_of("chart", name, page.figures) for name in charts)))
    else:
        viewer.show(subject)
    viewer.display_in(framed([viewer.panel]))
