"""The Lab: choose data, fit, and read the verdict, inside a notebook."""

import asyncio
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from html import escape
from time import perf_counter
from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, DisplayHandle, display

from ..data.datasets import DATASETS
from ..data.table import column_of
from ..models.comparison import Comparison
from ..models.job import Job
from ..models.model import Model
from ..settings import READING
from ..store.fits import existing_fits
from ..views import listings
from ..views.display import as_html, as_text, table_html
from ..views.pages import full_page
from ..views.report import report_html
from ..words import count, listed
from .controller import Controller, Run, Source
from .controls import Controls, Field, box, field_for, folded
from .panel import Panel

# Updates any faster than this make the notebook server drop them.
_SECONDS_BETWEEN_UPDATES = 0.1


class Lab:
    """A widget for fitting and judging networks. `lab.model` is the model on show.

    data: a DataFrame, or a bundled set's name; without it, choose or upload one in the Lab.
    response: the column to predict.
    """

    def __init__(self, data: Any = None, response: str | None = None) -> None:
        self._controller = Controller()
        self._task: asyncio.Task[None] | None = None
        self._stand_ins: list[DisplayHandle] = []
        self._upload: tuple[str, bytes] | None = None
        self.panel = Panel(stand_in=f"vn-stand-in-{secrets.token_hex(4)}")
        self.controls = Controls(self._mark_if_stale)
        self.widget = widgets.VBox(
            [
                self._data_area(),
                self.controls.basic,
                folded(**{"Advanced settings": self.controls.advanced}),
                self._action_area(),
                self.panel,
                folded(
                    **{"History of runs": self._history_area(), "Stored fits": self._store_area()}
                ),
            ]
        )
        self.widget.add_class("vn").add_class("vn-lab")
        self._show_state()
        if data is not None:
            source = Source.given(data)
            if response is not None:
                source.response = str(column_of(source.table, response, "response").name)
            self._use(source)
        elif response is not None:
            raise ValueError("response names a column of data, which was not given.")

    def fit(self) -> Model:
        """Fit with the controls as they stand, as the Fit button does, and wait for the model."""
        self._finish()
        self._controller.start(self.controls.read())
        self._finish()
        return self._controller.shown().model

    @property
    def model(self) -> Model | None:
        """The model on show, or a comparison's best; None if there is no data.

        A fit under way is finished first, and if none was made yet, one is. So a notebook that
        uses `lab.model` works under Run All.
        """
        self._finish()
        if self._controller.run is None:
            return None if self.controls.source is None else self.fit()
        return self._controller.run.model

    @property
    def result(self) -> Model | Comparison | None:
        """As `model`, but a comparison of several comes whole."""
        return self.model and self._controller.shown().result

    @property
    def history(self) -> list[Model | Comparison]:
        return [run.result for run in self._controller.runs]

    def _ipython_display_(self) -> None:
        display(self.widget)
        self._stand_ins.append(display(self._stand_in(), display_id=True))
        import altair  # noqa: F401  (now, while the user reads the controls, and not during Fit)

    def __repr__(self) -> str:
        run = self._controller.run
        return "<Lab: show it in a notebook>" if run is None else as_text(run.result)

    def _stand_in(self) -> HTML:
        """An ordinary output, which stays readable when the widget has no kernel."""
        run = self._controller.run
        body = "<p>Run this cell to open the Lab.</p>" if run is None else as_html(run.result)
        return HTML(f'<div class="{self.panel.stand_in}">{body}</div>')

    def _button(self, label: str, tooltip: str, action: Callable[[], Any]) -> widgets.Button:
        button = widgets.Button(description=label, tooltip=tooltip)
        button.on_click(self._guarded(action))
        return button

    def _guarded(self, action: Callable[[], Any]) -> Callable[..., None]:
        """Whatever goes wrong in a handler becomes a message in the Lab."""

        def run(_: Any = None) -> None:
            try:
                action()
            except (ValueError, OSError) as error:
                self._say(str(error), problem=True)
            except (Exception, KeyboardInterrupt) as error:
                self._say(f"That did not finish ({error!r}). Nothing was lost.", problem=True)

        return run

    def _say(self, text: str, problem: bool = False) -> None:
        role, style = ("alert", "vn-flag") if problem else ("status", "vn-about")
        self.message.value = text and f'<p role="{role}" class="{style}">{escape(text)}</p>'

    def _data_area(self) -> widgets.Widget:
        self.dataset = widgets.Dropdown(options=[("choose…", ""), *((n, n) for n in DATASETS)])
        self.dataset.observe(self._guarded(self._load_dataset), "value")
        self.upload = widgets.FileUpload(accept=".csv,.tsv,.txt,.xlsx,.xls,.ods")
        self.upload.observe(self._guarded(self._receive_upload), "value")
        self._reading = {setting.name: field_for(setting) for setting in READING}
        again = self._button("Read again", "Read the file with these options", self._read_upload)
        self.preview = widgets.HTML().add_class("vn-preview")
        reading = box(*self._reading.values(), again, style="vn-fields")
        self._about_data = folded(**{"Preview": self.preview, "How to read the file": reading})
        pickers = box(
            Field("Data", self.dataset, "A bundled set to practise on."),
            Field("Upload a file", self.upload, "Your own CSV or Excel table, up to 10 MB."),
            style="vn-fields",
        )
        return widgets.VBox([pickers, self._about_data])

    def _load_dataset(self) -> None:
        source = self.controls.source
        if self.dataset.value and not (source and source.name == self.dataset.value):
            self._use(Source.given(self.dataset.value))
            self._about_data.selected_index = 0

    def _receive_upload(self) -> None:
        if self.upload.value:
            self._upload = self.upload.value[-1]["name"], bytes(self.upload.value[-1]["content"])
            self._read_upload()

    def _read_upload(self) -> None:
        if self._upload is None:
            raise ValueError("Upload a file first.")
        self._about_data.selected_index = 1  # stays on the options if the file needs one
        typed = {name: field.control.value for name, field in self._reading.items()}
        self._use(Source.uploaded(*self._upload, typed))
        self._about_data.selected_index = 0

    def _use(self, source: Source) -> None:
        self.controls.use(source)
        self._show_source(source)
        self._say("")

    def _show_source(self, source: Source) -> None:
        preview = listings.preview(source.table, source.about)
        self.preview.value = table_html(replace(preview, title=""))
        self._about_data.set_title(0, f"Preview of {source.name}: {preview.title}")
        self.dataset.value = source.name if source.name in DATASETS else ""

    def _action_area(self) -> widgets.Widget:
        self.fit_button = self._button("Fit", "Fit and cross-validate", self._press_fit)
        self.fit_button.button_style = "primary"
        self.stop_button = self._button("Stop", "Keep what has finished", self._press_stop)
        self.download_button = self._button("Download report", "One HTML file", self._download)
        self.code_button = self._button(
            "Show code", "Python that repeats this fit", self._show_code
        )
        self.progress = widgets.FloatProgress(max=1)
        self.message = widgets.HTML().add_class("vn-message")
        buttons = (self.fit_button, self.stop_button, self.download_button, self.code_button)
        return widgets.VBox([box(*buttons, self.progress, style="vn-actions"), self.message])

    def _press_fit(self) -> None:
        with self._controller.lock:
            if self._controller.job is not None:
                return
            self._controller.start(self.controls.read())
            job = self._controller.job
        self._about_data.selected_index = None
        self._show_state()
        self._say("Starting…")
        try:
            self._task = asyncio.get_running_loop().create_task(self._drive(job))
        except RuntimeError:  # no event loop, as in a script
            self._finish()

    async def _drive(self, job: Job[Any]) -> None:
        """Work in slices, between which the kernel answers Stop and runs other cells."""
        shown = 0.0

        def advance() -> None:
            nonlocal shown
            with self._controller.lock, suppress(Exception):  # `_finish` reports the error
                if job.step() and perf_counter() - shown > _SECONDS_BETWEEN_UPDATES:
                    shown = perf_counter()
                    self._show_progress(job)

        while not job.done and self._controller.job is job:
            await asyncio.sleep(0.005)
            self._guarded(advance)()
        if self._controller.job is job:
            self._guarded(self._finish)()

    def _show_progress(self, job: Job[Any]) -> None:
        self.progress.value = job.progress.fraction
        self.panel.show_losses(job.progress.losses)
        if not self.stop_button.disabled:
            self._say(f"{job.progress.stage}…")

    def _press_stop(self) -> None:
        if (job := self._controller.job) is not None:
            job.stop()
            self.stop_button.disabled = True
            self._say("Stopping, and keeping what has finished…")

    def _finish(self) -> None:
        with self._controller.lock:
            if self._controller.job is None:
                return
            self._say("")
            try:
                self._controller.collect()
            finally:
                self._show_state()
            self._show_run()

    def _show_state(self) -> None:
        fitting = self._controller.job is not None
        self.fit_button.disabled, self.stop_button.disabled = fitting, not fitting
        self.download_button.disabled = self.code_button.disabled = self._controller.run is None
        self.progress.value, self.progress.layout.visibility = 0, None if fitting else "hidden"
        self.panel.losses = {}

    def _show_run(self) -> None:
        controller = self._controller
        run = controller.shown()
        self.panel.show(full_page(run.result))
        self._mark_if_stale()
        self.download_button.disabled = self.code_button.disabled = False
        stopped = run.model.stopped or getattr(run.result, "unfinished", 0)
        self._say("Stopped early. This is what had finished." if stopped else "")
        lines = [_describe(run) for run in controller.runs]
        self.history_table.value = table_html(listings.history(lines, controller.position))
        self.runs.options = [(f"Run {n + 1}: {line['Model']}", n) for n, line in enumerate(lines)]
        self.runs.value = (controller.position,)
        for stand_in in filter(None, self._stand_ins):
            stand_in.update(self._stand_in())

    def _mark_if_stale(self) -> None:
        run = self._controller.run
        self.panel.stale = bool(run and run.choices and run.choices != self.controls.read())

    def _download(self) -> None:
        run = self._controller.shown()
        name = run.model.response.name if isinstance(run.result, Model) else "comparison"
        name = re.sub(r"\W+", "_", name)
        self.panel.download(f"report_{name}.html", report_html(full_page(run.result)))

    def _show_code(self) -> None:
        self.panel.open("code")

    def _history_area(self) -> widgets.Widget:
        self.history_table = widgets.HTML('<p class="vn-about">Each fit will be listed here.</p>')
        self.runs = widgets.SelectMultiple(rows=4)
        self.return_button = self._button(
            "Return to run", "Show it, with its settings", self._return
        )
        self.compare_button = self._button("Compare runs", "On identical folds", self._compare)
        picker = Field("Runs", self.runs, "Select one to return to, or several to compare.")
        actions = box(self.return_button, self.compare_button, style="vn-actions")
        return widgets.VBox([self.history_table, picker, actions])

    def _return(self) -> None:
        if len(self.runs.value) != 1:
            raise ValueError("Select the one run to return to.")
        (self._controller.position,) = self.runs.value
        choices = self._controller.shown().choices
        if choices is not None and choices.source is not None:
            self.controls.restore(choices)
            self._show_source(choices.source)
        self._show_run()

    def _compare(self) -> None:
        self._controller.compare(list(self.runs.value))
        self._show_run()

    def _store_area(self) -> widgets.Widget:
        self.database, self.fit_name = widgets.Text("fits.db"), widgets.Text(placeholder="optional")
        self.stored, self.stored_table = widgets.Dropdown(), widgets.HTML()
        self.save_button = self._button("Save fit", "Add the model on show", self._save)
        self.list_button = self._button("List", "List the fits in the database", self._list)
        self.open_button = self._button("Open fit", "Show the chosen fit", self._open)
        fields = box(
            Field("Database", self.database, "A file beside the notebook; saving creates it."),
            Field("Name", self.fit_name, "What to call the fit that you save."),
            Field("Stored fit", self.stored, "The one to open."),
            style="vn-fields",
        )
        actions = box(self.save_button, self.list_button, self.open_button, style="vn-actions")
        return widgets.VBox([fields, actions, self.stored_table])

    def _save(self) -> None:
        ids = self._controller.save(self.database.value, self.fit_name.value)
        self._list()
        self._say(f"Saved in {self.database.value} as fit {listed(ids)}.")

    def _list(self) -> None:
        listing = listings.stored_fits(existing_fits(self.database.value))
        self.stored_table.value = table_html(listing)
        names = listing.frame["Name"][::-1]
        self.stored.options = [(f"{fitid}: {name}", fitid) for fitid, name in names.items()]
        self.stored.index = 0 if len(names) else None

    def _open(self) -> None:
        self._controller.reopen(self.database.value, self.stored.value)
        self._show_run()


def _describe(run: Run) -> dict[str, str]:
    line = listings.describe_model(run.model)
    if isinstance(run.result, Comparison):
        line["Model"] = f"best of {count(len(run.result.models), 'model')}: {line['Model']}"
    return line
