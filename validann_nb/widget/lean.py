"""Widgets that share one layout and one style.

Each layout and style is a widget too, and a page fetches every widget, on a slow machine one by
one. With their own, they would be over half of a Lab's.
"""

from typing import Any

import ipywidgets as widgets

_looks: dict[tuple[Any, ...], widgets.Widget] = {}


def _look(kind: type[widgets.Widget], **traits: str) -> widgets.Widget:
    key = (kind, *traits.items())
    if key not in _looks or _looks[key].comm is None:  # closed by Widget.close_all
        _looks[key] = kind(**traits)
    return _looks[key]


def set_visible(widget: widgets.Widget, visible: bool) -> None:
    if isinstance(widget, Lean):
        widget.layout = _look(widgets.Layout) if visible else _look(widgets.Layout, display="none")
    else:
        widget.layout.display = None if visible else "none"


class Lean(widgets.DOMWidget):
    def __init__(self, *values: Any, **traits: Any) -> None:
        own = (getattr(type(self), name, None) for name in ("layout", "style"))
        super().__init__(*values, **{one.name: _look(one.klass) for one in own if one}, **traits)


class Box(Lean, widgets.Box): ...


class VBox(Lean, widgets.VBox): ...


class Dropdown(Lean, widgets.Dropdown): ...


class HTML(Lean, widgets.HTML): ...


class Text(Lean, widgets.Text): ...
