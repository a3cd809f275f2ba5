"""The parts of the Lab that keep fits: this visit's runs, and a database."""

from collections.abc import Callable

from ..api.comparison import Comparison, named_models
from ..api.fits import existing_fits
from ..views import listings
from ..views.display import table_html
from ..words import count, listed
from . import lean
from .controller import Controller, Run
from .parts import Field, Messages, box
from .pickers import Ticks


def _describe(run: Run) -> dict[str, str]:
    name = run.name.partition(": ")[2] + (", stopped" if run.stopped else "")
    if isinstance(run.result, Comparison):
        name += f"; {count(len(run.result.models), 'model')} in all"
    return listings.describe_run(run.model, name)


class HistoryArea:
    def __init__(
        self,
        controller: Controller,
        on_return: Callable[[Run], None],
        on_compare: Callable[[list[Run]], None],
    ) -> None:
        self._controller, self._on_return = controller, on_return
        self.messages, self.table, self.runs = Messages(), lean.HTML(), Ticks()
        button = self.messages.button
        self.return_button = button("Return to run", "Show it, with its settings", self._return)
        self.compare_button = button(
            "Compare runs", "On identical folds", lambda: on_compare(self._ticked)
        )
        picker = Field("Runs", self.runs, "Tick one to return to, or several to compare.")
        actions = box(self.return_button, self.compare_button, style="vn-actions")
        self.widget = lean.VBox([self.table, picker, actions, self.messages])

    @property
    def _ticked(self) -> list[Run]:
        return [run for run in self._controller.runs if f"Run {run.number}" in self.runs.value]

    def refresh(self) -> None:
        lines = {run.number: _describe(run) for run in self._controller.runs}
        self.table.value = table_html(listings.history(lines, self._controller.shown().number))
        self.runs.options, self.runs.value = tuple(f"Run {number}" for number in lines), ()
        self.messages.say("")

    def _return(self) -> None:
        if len(self._ticked) != 1:
            raise ValueError("Tick the one run to return to.")
        self._on_return(self._ticked[0])


class StoreArea:
    def __init__(self, controller: Controller, on_run: Callable[[], None]) -> None:
        self._controller, self._on_run = controller, on_run
        self.messages = Messages()
        self.database, self.name = lean.Text("fits.db"), lean.Text(placeholder="optional")
        self.stored, self.table = lean.Dropdown(), lean.HTML()
        self.database.observe(self._forget_list, "value")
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
        self.widget = lean.VBox([fields, actions, self.messages, self.table])

    def _forget_list(self, _: object) -> None:
        """Its ids would open other fits in another database."""
        self.stored.options, self.table.value = [], ""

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
