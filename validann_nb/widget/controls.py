"""The controls for the response, the predictors and the settings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from ..fitting.problem import new_seed
from ..methods import offered_methods
from ..settings import SETTINGS
from ..words import count
from . import lean
from .controller import Choices
from .parts import Field, box, field_for, same_options
from .pickers import Ticks
from .sources import Source

_ABOUT_ONE_TABLE = ("positive", "background", "kind", "partition", "start")
_MORE_RESPONSES = "Further columns to predict, each with its own model, in the same run."


class Controls:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.source: Source | None = None
        self._last_source: Source | None = None
        self._on_change, self._quiet = on_change, False
        self._usual: list[str] = []
        self.response = lean.Dropdown()
        self.more_responses, self.predictors = Ticks(), Ticks()
        self.changed_at = 0.0
        self.method = lean.Dropdown(
            options=[(m.label, name) for name, m in offered_methods().items()]
        )
        self._method_field = Field("Method", self.method, "")
        self.fields = {setting.name: field_for(setting) for setting in SETTINGS}
        # One seed for the whole visit gives every run the same folds, so runs can be compared.
        self.fields["seed"].control.value = str(new_seed(None))
        self.response_field = Field("Response", self.response, "The column to predict.")
        self.basic = box(
            Field("Predictors", self.predictors, "What to predict from.").add_class("vn-row"),
            self._method_field,
            *(self.fields[setting.name] for setting in SETTINGS if setting.basic),
            style="vn-fields",
        )
        self.advanced = box(
            *(self.fields[setting.name] for setting in SETTINGS if not setting.basic),
            Field("More responses", self.more_responses, _MORE_RESPONSES),
            style="vn-fields",
        )
        for control in (self.response, self.more_responses, self.method):
            control.observe(self._roles_changed, "value")
        for control in (self.predictors, *(field.control for field in self.fields.values())):
            control.observe(self._setting_changed, "value")
        self._show_method()

    @contextmanager
    def _together(self) -> Iterator[None]:
        """Several controls change, and count as one change."""
        outer, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = outer
        self._setting_changed(None)

    @property
    def _responses(self) -> tuple[str, ...]:
        chosen = [self.response.value, *self.more_responses.value]
        return tuple(dict.fromkeys(name for name in chosen if name is not None))

    def _setting_changed(self, change: Any) -> None:
        if not self._quiet:
            self.changed_at = perf_counter()
            self._on_change()

    def _roles_changed(self, change: Any) -> None:
        if not self._quiet:
            with self._together():
                self._show_method()
                self._offer_predictors()

    def _show_method(self) -> None:
        method = self.method.value
        self._method_field.explain(offered_methods()[method].advice)
        for setting in SETTINGS:
            field, default = (
                self.fields[setting.name],
                offered_methods()[method].defaults.get(setting.name),
            )
            lean.set_visible(field, setting.applies_to(method))
            if isinstance(field.control, lean.Text):
                field.control.placeholder = "auto" if default is None else str(default)
            elif isinstance(field.control, lean.Dropdown):
                words = {None: "auto", True: "yes", False: "no"}.get(default, default)
                words = "none" if setting.name == "weights" else words
                _relabel(field.control, [(f"default ({words})", ""), *field.control.options[1:]])

    def _offer_predictors(self) -> None:
        """A selection that the user made is kept; an untouched one follows the response."""
        if self.source is None:
            return
        chosen, untouched = self.predictors.value, list(self.predictors.value) == self._usual
        self._usual = self.source.usual_predictors(self._responses, self.method.value)
        others = [name for name in self.source.table.columns if name not in self._responses]
        self.predictors.options = tuple(others)
        self.predictors.value = tuple(
            self._usual if untouched else filter(others.__contains__, chosen)
        )

    def use(self, source: Source | None, response: str | None = None) -> None:
        """Going back to the last table, as after a refused file, keeps what was chosen for it."""
        if source is None or source is self._last_source:
            with self._together():
                self.source = source
                self.response.value = response or self.response.value
            return
        columns = list(source.table.columns)
        with self._together():
            self.source = self._last_source = source
            self.response.options, self.more_responses.options = (
                same_options(columns),
                tuple(columns),
            )
            self.more_responses.value = self.predictors.value = ()
            self._usual = []
            usable = source.usual_predictors((), next(iter(offered_methods())))
            self.response.value = response or source.response or next(reversed(usable), None)
            for setting in SETTINGS:
                if setting.of_columns:
                    control = self.fields[setting.name].control
                    if setting.several:
                        control.value, control.options = (), tuple(columns)
                    else:
                        names = same_options([*setting.choices, *columns])
                        control.options, control.value = [control.options[0], *names], ""
            for name in _ABOUT_ONE_TABLE:
                self.fields[name].control.value = ""
            self._offer_predictors()

    def read(self) -> Choices:
        method = self.method.value
        typed = {
            s.name: self.fields[s.name].control.value for s in SETTINGS if s.applies_to(method)
        }
        typed = {name: value for name, value in typed.items() if value}
        return Choices(self.source, method, self._responses, self.predictors.value, typed)

    @property
    def in_brief(self) -> str:
        ticked, offered = len(self.predictors.value), len(self.predictors.options)
        return (
            f"{offered_methods()[self.method.value].label}, {ticked} of "
            f"{count(offered, 'predictor')}"
        )

    def restore(self, choices: Choices) -> None:
        assert choices.source is not None
        with self._together():
            self.method.value = choices.method
            self.use(choices.source, choices.responses[0])
            self.more_responses.value = choices.responses[1:]
            self._show_method()
            self._offer_predictors()
            self.predictors.value = choices.predictors
            for setting in SETTINGS:
                blank = () if setting.several else ""
                self.fields[setting.name].control.value = choices.typed.get(setting.name, blank)


def _relabel(menu: lean.Dropdown, options: list[tuple[str, str]]) -> None:
    value = menu.value
    menu.options = options
    menu.value = value
