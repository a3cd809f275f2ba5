"""The parts of the Lab that keep fits: this visit's runs, and a database."""

from collections.abc import Callable

import ipywidgets as widgets

from ..api.comparison import Comparison, named_models
from ..api.fits import existing_fits
from ..views import listings
from ..views.display import table_html
from ..words import count, listed
from .controller import Controller, Run
from .parts import Field, Messages, box


def _describe(run: Run) -> dict[str, str]:
    line = listings.describe_model(run.model)
    if isinstance(run.result, Comparison):
        line["Model"] = f"best of {count(len(run.result.models), 'model')}: {line['Model']}"
    return line


class HistoryArea:
    def __init__(self, controller: Controller, on_run: Callable[[], None]) -> None:
        self._controller, self._on_run = controller, on_run
        self.messages = Messages()
        self.table = widgets.HTML('<p class="vn-about">Each fit will be listed here.</p>')
        self.runs = widgets.SelectMultiple(rows=4)
        button = self.messages.button
        self.return_button = button("Return to run", "Show it, with its settings", self._return)
        self.compare_button = button("Compare runs", "On identical folds", self._compare)
        picker = Field("Runs", self.runs, "Select one to return to, or several to compare.")
        actions = box(self.return_button, self.compare_button, style="vn-actions")
        self.widget = widgets.VBox([self.table, picker, actions, self.messages])

    def refresh(self) -> None:
        lines, position = list(map(_describe, self._controller.runs)), self._controller.position
        self.table.value = table_html(listings.history(lines, position))
        self.runs.options = [(f"Run {n + 1}: {line['Model']}", n) for n, line in enumerate(lines)]
        self.runs.value = (position,)
        self.messages.say("")

    def _return(self) -> None:
        if len(self.runs.value) != 1:
            raise ValueError("Select the one run to return to.")
        (self._controller.position,) = self.runs.value
        self._on_run()

    def _compare(self) -> None:
        self._controller.compare(list(self.runs.value))
        self._on_run()


class StoreArea:
    def __init__(self, controller: Controller, on_run: Callable[[], None]) -> None:
        self._controller, self._on_run = controller, on_run
        self.messages = Messages()
        self.database, self.name = widgets.Text("fits.db"), widgets.Text(placeholder="optional")
        self.stored, self.table = widgets.Dropdown(), widgets.HTML()
        button = self.messages.button
        self.save_button = button("Save fit", "Add the model on show", self._save)
        self.list_button = button("List", "List the fits in the database", self._list)
        self.open_button = button("Open fit", "Show the chosen fit", self._open)
        fields = box(
            Field("Database", self.database, "A file beside the notebook; saving creates it."),
            Field("Name", self.name, "What to call the fit that you save."),
            Field("Stored fit", self.stored, "The one to open."),
            style="vn-fields",
        )
        actions = box(self.save_button, self.list_button, self.open_button, style="vn-actions")
        self.widget = widgets.VBox([fields, actions, self.messages, self.table])

    def _save(self) -> None:
        ids = self._controller.save(self.database.value, self.name.value)
        self._list()
        left = len(named_models(self._controller.shown().result)) - len(ids)
        unsaved = f" {count(left, 'scikit-learn model')} could not be saved." if left else ""
        self.messages.say(f"Saved in {self.database.value} as fit {listed(ids)}.{unsaved}")

    def _list(self) -> None:
        listing = listings.stored_fits(existing_fits(self.database.value).table())
        self.table.value = table_html(listing)
        names = listing.frame["Name"][::-1]
        self.stored.options = [(f"{fitid}: {name}", fitid) for fitid, name in names.items()]
        self.stored.index = 0 if len(names) else None
        self.messages.say("")

    def _open(self) -> None:
        self._controller.reopen(self.database.value, self.stored.value)
        self._on_run()
        self.messages.say(f"Opened fit {self.stored.value}, above.")
