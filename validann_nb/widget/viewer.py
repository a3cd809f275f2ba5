"""A result as a widget, beside ordinary outputs that stand in for it without a kernel."""

import secrets
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import ipywidgets as widgets
from IPython.display import DisplayHandle, display

from ..checks import one_of
from ..views.blocks import Page
from ..views.display import page_as_html
from ..views.pages import check_subject, full_page
from ..views.standalone import report_html
from .panel import Panel
from .parts import framed

_NO_PICTURE = {"text/plain": ""}


class Viewer:
    """One stand-in has the text. The other gets a picture of the charts, which the page takes."""

    def __init__(self) -> None:
        self._mark = f"vn-stand-in-{secrets.token_hex(4)}"
        self.panel = Panel(self._mark)
        self.panel.state.on_msg(self._receive)
        self._outputs = {
            "text": self._text("Nothing has been fitted here yet."),
            "picture": _NO_PICTURE,
        }
        self._handles: list[tuple[str, DisplayHandle]] = []

    def _text(self, html: str) -> dict[str, str]:
        return {"text/html": f'<div class="{self._mark}">{html}</div>'}

    def _as_output(self, part: str) -> dict[str, Any]:
        return {"obj": self._outputs[part], "raw": True, "metadata": {self._mark: part}}

    def display_in(self, widget: widgets.Widget) -> None:
        """`widget` holds the panel."""
        display(widget)
        for part in self._outputs:
            self._handles.append((part, handle := DisplayHandle()))
            handle.display(**self._as_output(part))

    def _update(self, **outputs: dict[str, str]) -> None:
        self._outputs |= outputs
        for part, handle in self._handles:
            if part in outputs:
                handle.update(**self._as_output(part))

    def show(self, page: Page, fixes: Sequence[str] = ()) -> None:
        """`fixes` label a button, or none, for each finding in turn."""
        text = self._text(page_as_html(replace(page, sections=page.sections[:1])))
        self._update(text=text, picture=_NO_PICTURE)
        self.panel.show(page, standIn=text, fixes=list(fixes), id=secrets.token_hex(4))

    def _receive(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        if "picture" in message and message["page"] == self.panel.state.page.get("id"):
            self._update(picture={"image/png": message["picture"]})


def show(subject: Any, *charts: str) -> None:
    """Show a model, a result or a comparison in a notebook as the Lab does, with no network.

    Parameters
    ----------
    subject : Model, Validation, Assessment, Comparison, Optimum or Projection
    *charts : str
        Show only the charts of these names, as in `.charts`.
    """
    check_subject(subject)
    page = full_page(subject)
    if charts:
        page = page.with_charts(*(one_of("chart", name, page.drawings) for name in charts))
    if (marimo := sys.modules.get("marimo")) and marimo.running_in_notebook():
        marimo.output.append(marimo.iframe(report_html(page), height="700px"))
        return
    viewer = Viewer()
    viewer.show(page)
    viewer.display_in(framed([viewer.panel]))
