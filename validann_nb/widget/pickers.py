"""Controls that choose several names."""

from typing import Any

import traitlets

from ..views.html import asset
from . import lean
from .state import State, ViewOfState


class _Ticked(State):
    description = traitlets.Unicode().tag(sync=True)
    options = traitlets.Tuple().tag(sync=True)
    value = traitlets.Tuple().tag(sync=True)


class Ticks(ViewOfState):
    """A box to tick for each of `options`; `value` has those that are."""

    _esm = asset("static/ticks.js")

    description, options, value = traitlets.Unicode(), traitlets.Tuple(), traitlets.Tuple()

    def __init__(self, options: Any = ()) -> None:
        super().__init__(state=_Ticked())
        for name in ("description", "options", "value"):
            traitlets.link((self, name), (self.state, name))
        self.options = tuple(options)


class Coordinates(lean.VBox):
    """Two menus, since it matters which column is x."""

    description, options, value = traitlets.Unicode(), traitlets.Tuple(), traitlets.Tuple()

    def __init__(self) -> None:
        menus = [lean.Dropdown(description=f"Coordinate {axis}") for axis in "xy"]
        self._filling = False
        super().__init__(menus)
        self.add_class("vn-field")
        for menu in menus:
            menu.observe(self._chosen, "value")

    def _chosen(self, _: Any) -> None:
        if not self._filling:
            chosen = tuple(menu.value or "" for menu in self.children)
            self.value = chosen if any(chosen) else ()

    @traitlets.observe("options", "value")
    def _fill(self, _: Any) -> None:
        self._filling = True
        for menu, name in zip(self.children, self.value or ("", ""), strict=True):
            menu.options = [("none", ""), *((option, option) for option in self.options)]
            menu.value = name if name in self.options else ""
        self._filling = False
