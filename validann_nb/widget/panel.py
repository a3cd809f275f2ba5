"""The widget that shows a page as tabs, and a fit under way."""

from typing import Any, ClassVar

import traitlets

from ..engine.batch import Glimpse
from ..fitting.learning import learning_of
from ..views.blocks import Page
from ..views.charts.base import PALETTE
from ..views.html import Scene, asset, render
from ..views.sections.learning import learning_state
from .state import State, ViewOfState, reference_to_state


class _Library(State):
    source = traitlets.Unicode().tag(sync=True)


class _Shown(State):
    page = traitlets.Dict().tag(sync=True)
    learning = traitlets.Dict().tag(sync=True)
    cell_waits = traitlets.Bool(False).tag(sync=True)  # for the fit under way
    stale = traitlets.Bool(False).tag(sync=True)


class Panel(ViewOfState):
    _esm = asset("static/panel.js")
    _css = asset("page.css") + asset("lab.css")
    _shared_library: ClassVar[_Library | None] = None

    library = reference_to_state()
    # What marks the plain outputs that stand in for this widget when there is no kernel.
    stand_in = traitlets.Unicode().tag(sync=True)

    def __init__(self, stand_in: str) -> None:
        if Panel._shared_library is None or Panel._shared_library.comm is None:
            Panel._shared_library = _Library(source=asset("static/vega.js"))
        super().__init__(state=_Shown(), library=Panel._shared_library, stand_in=stand_in)

    def show(self, page: Page, **more: Any) -> None:
        html, scene = render("panel.html.jinja", page), Scene.of(page).as_json()
        self.state.page = {"html": html, "scene": scene, **more}

    def show_learning(self, glimpse: Glimpse | None) -> None:
        if learning := glimpse and learning_of(glimpse):
            self.state.learning = {"state": learning_state(learning), "palette": PALETTE}

    def download(self, name: str, content: bytes) -> None:
        self.state.send({"download": name}, [content])

    def reveal(self, anchor: str) -> None:
        self.state.send({"reveal": anchor})
