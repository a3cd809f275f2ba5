"""The small pieces that every area of the Lab is built from."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets

from ..settings import ON_THE_DISK, Setting
from . import lean
from .pickers import Coordinates, Ticks
from .wording import in_controls


def box(*children: widgets.Widget, style: str) -> lean.Box:
    container = lean.Box(children)
    container.add_class(style)
    return container


class _Frame(widgets.VBox):
    def __repr__(self) -> str:
        return ""  # an export would print it, above the outputs that stand in for the widget


def framed(children: list[widgets.Widget]) -> widgets.VBox:
    """The outermost box, which the style sheets look for."""
    return _Frame(children).add_class("vn").add_class("vn-lab")


def folded(**panes: widgets.Widget) -> widgets.Accordion:
    return widgets.Accordion(list(panes.values()), titles=list(panes), selected_index=None)


class Field(lean.VBox):
    """A control under its name, and over a line that explains it."""

    def __init__(self, label: str, control: widgets.Widget, explanation: str) -> None:
        self.control, self._help = control, lean.HTML()
        # As a description, the name is tied to its input for screen readers.
        control.description = label
        super().__init__([control, self._help])
        self.add_class("vn-field")
        self.explain(explanation)

    def explain(self, explanation: str) -> None:
        self._help.value = f'<p class="vn-help">{escape(explanation)}</p>'


def same_options(names: Sequence[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def field_for(setting: Setting) -> Field:
    if setting.several:
        control = Coordinates() if setting.name == "coords" else Ticks(setting.choices)
    elif setting.choices or setting.of_columns or setting.name == "sheet":
        control = lean.Dropdown(options=[("default", ""), *same_options(setting.choices)])
    else:
        control = lean.Text(placeholder="auto")
    return Field(setting.label, control, setting.help)


def typed_fields(settings: Sequence[Setting], shared: bool) -> dict[str, Field]:
    """For settings that have no default. On a `shared` server, none that names a file."""
    offered = [setting for setting in settings if not (shared and setting.name in ON_THE_DISK)]
    return {s.name: Field(s.label, lean.Text(), s.help).add_class("vn-row") for s in offered}


class Messages(lean.HTML):
    """A line of status. Whatever goes wrong in a handler that it guards is said here."""

    def say(self, text: str, problem: bool = False) -> None:
        role, style = ("alert", "vn-flag") if problem else ("status", "vn-about")
        self.value = text and f'<p role="{role}" class="{style} tex2jax_ignore">{escape(text)}</p>'

    def guarded(self, action: Callable[[], Any]) -> Callable[..., None]:
        def run(_: Any = None) -> None:
            try:
                action()
            except (ValueError, OSError) as error:
                self.say(in_controls(str(error)), problem=True)
            except MemoryError:
                self.say("There is not enough memory. Use fewer rows or columns.", problem=True)
            except (Exception, KeyboardInterrupt) as error:
                self.say(f"That did not finish ({error!r}). Nothing was lost.", problem=True)

        return run

    def button(self, label: str, tooltip: str, action: Callable[[], Any]) -> widgets.Button:
        button = widgets.Button(description=label, tooltip=tooltip)
        button.on_click(self.guarded(action))
        return button
