"""The Lab: choose data, fit, and read the verdict, inside a notebook."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

import ipywidgets as widgets

from ..api.comparison import Comparison
from ..api.model import Model
from ..checks import check_keywords
from ..data.table import column_of
from ..deciding import decided
from ..settings import DECIDING
from ..views.blocks import Findings
from ..views.display import as_text
from ..views.pages import Disclosure, Subject, full_page
from ..views.standalone import report_html
from ..words import in_a_file_name
from . import lean
from .archive import HistoryArea, StoreArea
from .controller import Choices, Controller, Run
from .controls import Controls
from .data_area import DataArea
from .limits import Limits
from .parts import Field, box, folded, framed, typed_fields
from .preparation import PreparationArea
from .runner import Runner
from .sources import Source
from .viewer import Viewer
from .wording import in_controls, label_of_fix

_OWN_UPLOAD_MB = 2000
# A press that follows a change this closely was queued behind a busy kernel, and a page holds
# back the rest of what was typed until the kernel has answered.
_SECONDS_IF_QUEUED, _SECONDS_FOR_THE_REST = 0.05, 0.7


class Lab:
    """A widget for fitting and judging networks. `lab.model` is the model on show.

    Parameters
    ----------
    data : DataFrame or str, optional
        A table, or a bundled set's name. Without it, choose or upload one in the Lab.
    response : str, optional
        The column to predict.
    """

    _offered: Sequence[Source] = ()
    _limits: Limits | None = None

    def __init__(self, data: Any = None, response: str | None = None, **unknown: Any) -> None:
        check_keywords("Lab", unknown, ("data", "response"))
        if data is None and response is not None:
            raise ValueError("response names a column of data, which was not given.")
        limits = self._limits
        # Every visitor of a Voila page works in one folder, so the Lab then keeps off the disk.
        self._shared = os.environ.get("SERVER_SOFTWARE", "").startswith("voila")
        self._controller, self._viewer = Controller(limits.kept_runs if limits else None), Viewer()
        self._subject: Subject | None = None
        self._shown_with: Choices | None = None
        self._fixes: list[Choices | None] = []
        self.panel = self._viewer.panel
        self._runner = Runner(self.panel, self._add, limits.fit_seconds if limits else math.inf)
        self.messages, self.fit_button = self._runner.messages, self._runner.fit_button
        self.stop_button = self._runner.stop_button
        self.fit_button.on_click(self.messages.guarded(self._press_fit))
        self.panel.state.on_msg(self._receive)
        self.controls = Controls(self._show_choices)
        self.widget = framed([*self._before_the_fit(), self.panel, self._after_the_fit()])
        self._show_choices()
        if data is not None:
            source = Source.given(data)
            if response is not None:
                source.response = str(column_of(source.table, response, "response").name)
            self.data_area.show(source)
            self._use(source)

    def _before_the_fit(self) -> list[widgets.Widget]:
        upload_mb = self._limits.upload_mb if self._limits else _OWN_UPLOAD_MB
        area = partial(DataArea, offered=self._offered, upload_mb=upload_mb, shared=self._shared)
        self.data_area = area("Data", "A table to practise on.", self._use)
        self.data_area.pickers.children += (self.controls.response_field,)
        self.second_area = area(
            "Judge on", "Later rows, say, with the same columns.", self._judge_on
        )
        areas = self.data_area, self.second_area
        self.preparation = PreparationArea(self.controls, areas, self._shared)
        more = {
            "Advanced settings": self.controls.advanced,
            "A second table": self.second_area.widget,
            "Lags, later rows and layers": self.preparation.widget,
        }
        self._settings = folded(Settings=lean.VBox([self.controls.basic, folded(**more)]))
        button = self.messages.button
        self.download_button = button("Download report", "One HTML file", self._download)
        self.code_button = button("Show code", "Python that repeats this fit", self._show_code)
        buttons = (self.fit_button, self.stop_button, self.download_button, self.code_button)
        self._actions = box(*buttons, self._runner.progress, style="vn-actions")
        return [self.data_area.widget, self._settings, self._actions, self.messages]

    def _after_the_fit(self) -> widgets.Widget:
        self.author, self.notes = lean.Text(), widgets.Textarea(rows=4)
        self.history_area = HistoryArea(self._controller, self._return_to, self._compare)
        author = Field("Your name", self.author, "It stands under the report's title.")
        notes = Field("Notes", self.notes, "What you did, and what you conclude.")
        self.deciding = typed_fields(DECIDING, self._shared)
        self.decide_button = self.messages.button(
            "Decide", "With the model on show", self._show_run
        )
        self.workbook_button = self.messages.button(
            "Download workbook", "Live formulas", self._download_workbook
        )
        decide = box(self.decide_button, self.workbook_button, style="vn-actions")
        panes = {
            "Decide: goals, costs, comparisons and a workbook": lean.VBox(
                [box(*self.deciding.values(), style="vn-fields"), decide]
            ),
            "Name and notes for the report": box(
                author, notes.add_class("vn-row"), style="vn-fields"
            ),
            "History of runs": self.history_area.widget,
        }
        if not self._shared:
            self.store_area = StoreArea(self._controller, self._show_run)
            panes["Stored fits"] = self.store_area.widget
        self._kept = folded(**panes)
        return self._kept

    def fit(self) -> Model:
        """Fit with the controls as they stand, as the Fit button does, and wait for it.

        Returns
        -------
        Model
        """
        self._runner.finish()
        self._runner.start(self._fit_steps)
        self._runner.finish()
        return self._controller.shown().model

    @property
    def model(self) -> Model | None:
        """The model on show, or a comparison's best; None if there is no data.

        A fit under way is finished first, and if none was made yet, one is. So a notebook that
        uses `lab.model` works under Run All.
        """
        self._runner.finish()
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

    def _use(self, source: Source | None) -> None:
        self.controls.use(source)
        self.messages.say("")

    def _fit_steps(self) -> Any:
        return self._controller.fit(self.controls.read())

    def _press_fit(self) -> None:
        queued = perf_counter() - self.controls.changed_at < _SECONDS_IF_QUEUED
        self.data_area.fold()
        self._runner.start(self._fit_steps, _SECONDS_FOR_THE_REST if queued else 0)

    def _compare(self, runs: list[Run]) -> None:
        self._runner.start(partial(self._controller.compare, runs))

    def _receive(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        if "fix" in message and message["page"] == self.panel.state.page.get("id"):
            self.messages.guarded(partial(self._apply, self._fixes[message["fix"]]))()

    def _apply(self, choices: Choices | None) -> None:
        if choices is not None and not self._runner.busy:
            self._restore(choices)
            self._runner.start(self._fit_steps)

    def _add(self, run: Run) -> None:
        self._controller.add(run)
        self._show_run()

    def _return_to(self, run: Run) -> None:
        self._controller.run = run
        if run.choices is not None:
            self._restore(run.choices)
        self._show_run()

    def _restore(self, choices: Choices) -> None:
        self.controls.restore(choices)
        self.data_area.show(choices.source)

    def _judge_on(self, _: Source | None) -> None:
        if self._controller.run is not None:
            self._show_run()

    def _judged(self, run: Run) -> Subject:
        """With the second table, goals or costs, if there are any and they suit the run."""
        second, source = self.second_area.source, run.choices and run.choices.source
        typed = {name: field.control.value for name, field in self.deciding.items()}
        typed |= source.preparation if isinstance(source, Source) else {}
        try:
            return decided(run.result, typed, second and second.for_judging(run.model))
        except ValueError as error:
            why = in_controls(str(error).replace("newdata", "It"))
            alone = "The second table was not used" if second else "This shows the fit alone"
            self.messages.say(f"{alone}. {why}", problem=True)
            return decided(run.result, {})

    def _show_run(self) -> None:
        run = self._controller.shown()
        self.messages.say("Stopped early. This is what had finished." if run.stopped else "")
        self._subject, self._shown_with = self._judged(run), run.choices or self.controls.read()
        page = full_page(self._subject)
        page = page if run.choices else replace(page, subtitle=f"{page.subtitle} {run.name}.")
        blocks = (block for block in page.blocks.values() if isinstance(block, Findings))
        fixes = [dict(finding.fix) for block in blocks for finding in block.findings]
        changed = [run.choices and run.choices.fixed(fix) for fix in fixes]
        self._fixes = [one if one != run.choices else None for one in changed]
        labels = [
            label_of_fix(fix) if one else "" for fix, one in zip(fixes, self._fixes, strict=True)
        ]
        self._viewer.show(page, labels)
        self._show_choices()
        self.history_area.refresh()

    def _show_choices(self) -> None:
        """Each part appears once there is a use for it."""
        has_data, has_run = self.controls.source is not None, self._controller.run is not None
        self._settings.set_title(0, f"Settings: {self.controls.in_brief}")
        self.panel.state.stale = has_run and self._shown_with != self.controls.read()
        for part in (self.controls.response_field, self._settings):
            lean.set_visible(part, has_data)
        for part in (self.download_button, self.code_button):
            lean.set_visible(part, has_run)
        lean.set_visible(self._actions, has_data or has_run)
        lean.set_visible(self._kept, has_run or (has_data and not self._shared))

    def _download(self) -> None:
        run = self._controller.shown()
        assert self._subject is not None
        name = run.model.response.name if isinstance(run.result, Model) else "comparison"
        name = in_a_file_name(f"{name} {self.author.value}")
        page = full_page(self._subject, Disclosure(row_labels=False))
        page = replace(page, author=self.author.value.strip(), notes=self.notes.value.strip())
        self.panel.download(f"report_{name}.html", report_html(page).encode("utf-8", "replace"))

    def _download_workbook(self) -> None:
        """One for each response."""
        result = self._controller.shown().result
        for model in [result] if isinstance(result, Model) else result.best.values():
            self.panel.download(
                f"model_{in_a_file_name(model.response.name)}.xlsx", model.workbook()
            )

    def _show_code(self) -> None:
        code = self._controller.shown().model.data_code
        sources = (run.choices and run.choices.source for run in self._controller.runs)
        origins = (source.origin or source for source in sources if isinstance(source, Source))
        files = [source.file for source in origins if source.file and source.code in code]
        if files and not self._shared and files[-1].save():
            self.messages.say(f"Your file is now beside the notebook, as {files[-1].place}.")
        self.panel.reveal("code")
