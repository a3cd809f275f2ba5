"""State that a view can read whenever it starts.

anywidget drops every update to a widget whose script took over two seconds to start. So ours
never change: each points to a plain widget that holds whatever does.
"""

from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets


class State(widgets.Widget):
    """It has no view; subclasses add the traits."""


def reference_to_state() -> Any:
    return traitlets.Instance(State).tag(sync=True, **widgets.widget_serialization)


class ViewOfState(anywidget.AnyWidget):
    state = reference_to_state()
