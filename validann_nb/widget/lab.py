"""The Lab: choose data, fit, and read the verdict, inside a notebook."""

import asyncio
import re
from contextlib import suppress
from time import perf_counter
from typing import Any

import ipywidgets as widgets

from ..api.comparison import Comparison
from ..api.job import Job
from ..api.model import Model
from ..checks import check_keywords
from ..data.table import column_of
from ..views.display import as_text
from ..views.pages import Disclosure, full_page
from ..views.standalone import report_html
from .archive import HistoryArea, StoreArea
from .controller import Controller, Source
from .controls import Controls
from .data_area import DataArea
from .parts import Messages, box, folded, framed
from .viewer import Viewer

# Updates any faster than this make the notebook server drop them.
_SECONDS_BETWEEN_UPDATES = 0.1


class Lab:
    """A widget for fitting and judging networks. `lab.model` is the model on show.

    Parameters
    ----------
    data : DataFrame or str, optional
        A table, or a bundled set's name. Without it, choose or upload one in the Lab.
    response : str, optional
        The column to predict.
    """

    def __init__(self, data: Any = None, response: str | None = None, **unknown: Any) -> None:
        check_keywords("Lab", unknown, ("data", "response"))
        if data is None and response is not None:
            raise ValueError("response names a column of data, which was not given.")
        self._controller = Controller()
        self._task: asyncio.Task[None] | None = None
        self._viewer = Viewer("Run this cell to open the Lab.")
        self.panel = self._viewer.panel
        self.controls = Controls(self._mark_if_stale)
        self.data_area = DataArea(self._use)
        self.history_area = HistoryArea(self._controller, self._return_to_run)
        self.store_area = StoreArea(self._controller, self._show_run)
        kept = {"History of runs": self.history_area.widget, "Stored fits": self.store_area.widget}
        self.widget = framed(
            [
                self.data_area.widget,
                self.controls.basic,
                folded(**{"Advanced settings": self.controls.advanced}),
                self._action_area(),
                self.panel,
                folded(**kept),
            ]
        )
        self._show_state()
        if data is not None:
            source = Source.given(data)
            if response is not None:
                source.response = str(column_of(source.table, response, "response").name)
            self._use(source)

    def fit(self) -> Model:
        """Fit with the controls as they stand, as the Fit button does, and wait for it.

        Returns
        -------
        Model
        """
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
        """Every result of this visit."""
        return [run.result for run in self._controller.runs]

    def _ipython_display_(self) -> None:
        self._viewer.display_in(self.widget)
        import altair  # noqa: F401  (now, while the user reads the controls, and not during Fit)

    def __repr__(self) -> str:
        run = self._controller.run
        return "<Lab: show it in a notebook>" if run is None else as_text(run.result)

    def _use(self, source: Source) -> None:
        self.controls.use(source)
        self.data_area.show(source)
        self.messages.say("")

    def _action_area(self) -> widgets.Widget:
        self.messages = Messages()
        button = self.messages.button
        self.fit_button = button("Fit", "Fit and cross-validate", self._press_fit)
        self.fit_button.button_style = "primary"
        self.stop_button = button("Stop", "Keep what has finished", self._press_stop)
        self.download_button = button("Download report", "One HTML file", self._download)
        self.code_button = button("Show code", "Python that repeats this fit", self._show_code)
        self.progress = widgets.FloatProgress(max=1)
        buttons = (self.fit_button, self.stop_button, self.download_button, self.code_button)
        return widgets.VBox([box(*buttons, self.progress, style="vn-actions"), self.messages])

    def _press_fit(self) -> None:
        with self._controller.lock:
            if self._controller.job is not None:
                return
            job = self._controller.start(self.controls.read())
        self.data_area.fold()
        self._show_state()
        self.messages.say("Starting…")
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
            self.messages.guarded(advance)()
        if self._controller.job is job:
            self.messages.guarded(self._finish)()

    def _show_progress(self, job: Job[Any]) -> None:
        self.progress.value = job.progress.fraction
        self.panel.show_losses(job.progress.losses)
        if not job.stopping:
            self.messages.say(f"{job.progress.stage}…")

    def _press_stop(self) -> None:
        if (job := self._controller.job) is not None:
            job.stop()
            self.stop_button.disabled = True
            self.messages.say("Stopping, and keeping what has finished…")

    def _finish(self) -> None:
        with self._controller.lock:
            if (job := self._controller.job) is None:
                return
            if not job.stopping:
                self.messages.say("Judging the model…" if job.done else "Fitting…")
            try:
                self._controller.collect()
            except BaseException:
                self.messages.say("")
                raise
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
        run = self._controller.shown()
        self._viewer.show(run.result)
        self._mark_if_stale()
        self.download_button.disabled = self.code_button.disabled = False
        self.messages.say("Stopped early. This is what had finished." if run.stopped else "")
        self.history_area.refresh()

    def _return_to_run(self) -> None:
        choices = self._controller.shown().choices
        if choices is not None and choices.source is not None:
            self.controls.restore(choices)
            self.data_area.show(choices.source)
        self._show_run()

    def _mark_if_stale(self) -> None:
        run = self._controller.run
        self.panel.stale = bool(run and run.choices and run.choices != self.controls.read())

    def _download(self) -> None:
        run = self._controller.shown()
        name = run.model.response.name if isinstance(run.result, Model) else "comparison"
        name = re.sub(r"\W+", "_", name)
        self.panel.download(
            f"report_{name}.html", report_html(full_page(run.result, Disclosure(row_labels=False)))
        )

    def _show_code(self) -> None:
        self.panel.reveal("code")
