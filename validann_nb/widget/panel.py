"""The anywidget that shows a page as tabs, and the loss curve of a fit under way."""

from collections.abc import Sequence
from functools import partial

import anywidget
import numpy as np
import traitlets

from ..views.blocks import Figure, Page
from ..views.charts.network import loss_curve
from ..views.html import Scene, asset, render, script


class Panel(anywidget.AnyWidget):
    _esm = script("panel")
    _css = asset("page.css") + asset("lab.css")

    page = traitlets.Dict().tag(sync=True)
    losses = traitlets.Dict().tag(sync=True)
    stale = traitlets.Bool(False).tag(sync=True)
    # The class of the plain output that stands in for this widget when there is no kernel.
    stand_in = traitlets.Unicode().tag(sync=True)

    def show(self, page: Page) -> None:
        self.page = {"html": render("panel.html.jinja", page), "scene": Scene.of(page).as_json()}

    def show_losses(self, losses: Sequence[tuple[int, float]]) -> None:
        scene = Scene()
        if losses:
            iterations, values = np.array(losses[:: 1 + len(losses) // 200]).T
            build = partial(loss_curve, iterations, values, "Loss per row")
            scene.add("losses", Figure("losses", "", "", build))
        self.losses = scene.as_json()

    def download(self, name: str, html: str) -> None:
        self.send({"download": name}, [html.encode("utf-8", errors="replace")])

    def reveal(self, anchor: str) -> None:
        self.send({"reveal": anchor})
