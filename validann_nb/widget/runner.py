"""Working through the Lab's fit in slices, between which the kernel answers Stop."""

import asyncio
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock, current_thread, main_thread
from time import perf_counter
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

from ..api.job import Job
from ..engine.trainer import Steps
from .controller import Run
from .panel import Panel
from .parts import Messages

# Updates any faster than this make the notebook server drop them.
_SECONDS_BETWEEN_UPDATES = 0.2
_LATEST_RUN_OF_CELL: dict[str, int] = {}


def _this_cell() -> tuple[str | None, int]:
    shell: Any = get_ipython()
    parent = shell.get_parent() if hasattr(shell, "get_parent") else {}
    return parent.get("metadata", {}).get("cellId"), getattr(shell, "execution_count", 0)


@contextmanager
def _interrupt_deferred(wrap_up: Callable[[], None]) -> Iterator[None]:
    """The first interrupt asks for that, and is raised at the end; a second, at once."""
    usual, interrupts = signal.getsignal(signal.SIGINT), []
    if current_thread() is not main_thread() or not callable(usual):
        yield
        return

    def defer(*_: Any) -> None:
        signal.signal(signal.SIGINT, usual)
        interrupts.append(KeyboardInterrupt())
        wrap_up()

    signal.signal(signal.SIGINT, defer)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if interrupts:
            raise interrupts[0]


class Runner:
    def __init__(self, panel: Panel, on_run: Callable[[Run], None], most_seconds: float) -> None:
        self._panel, self._on_run, self._most_seconds = panel, on_run, most_seconds
        self._cell, self._cell_run = _this_cell()
        if self._cell:
            _LATEST_RUN_OF_CELL[self._cell] = self._cell_run
        self.busy = False
        self._lock = RLock()  # the Lab's handlers and the notebook's cells may be on two threads
        self._begin: Callable[[], Steps[Run]] | None = None
        self._job: Job[Run] | None = None
        self._stopping, self._began, self._update_due = False, 0.0, 0.0
        self.messages = Messages()
        self.fit_button = widgets.Button(description="Fit", button_style="primary")
        self.stop_button = self.messages.button("Stop", "Keep what has finished", self.stop)
        self.stop_button.add_class("vn-stop")
        self.progress = widgets.FloatProgress(max=1)
        self._set_busy(False)

    def start(self, begin: Callable[[], Steps[Run]], wait: float = 0) -> None:
        if self.busy:
            return
        self._begin, self._stopping, self._began = begin, False, perf_counter()
        self._update_due = 0.0
        self._set_busy(True)
        self.messages.say("Starting…")
        try:
            self._task = asyncio.get_running_loop().create_task(self._drive(wait))
        except RuntimeError:  # no event loop, as in a script
            self.finish()

    def stop(self, why: str = "Stopping, and keeping what has finished…") -> None:
        if self.busy and not self._stopping:
            self._stopping = self.stop_button.disabled = True
            self.messages.say(why)

    def _ask_to_stop(self) -> None:
        self._stopping = True  # and no more, as a signal can come in the middle of a message

    def finish(self) -> None:
        """A kernel hears no click while a cell runs, so Stop then comes as an interrupt."""
        if not self.busy:
            return
        self._panel.state.cell_waits = True
        try:
            with _interrupt_deferred(self._ask_to_stop):
                while self.busy:
                    with self._lock:
                        self._step()
        finally:
            self._panel.state.cell_waits = False

    async def _drive(self, wait: float) -> None:
        await asyncio.sleep(wait)
        while self.busy:
            # A cell that waits for the fit does the work itself, and this thread must stay free.
            if self._lock.acquire(blocking=False):
                self.messages.guarded(self._step)()
                self._lock.release()
            await asyncio.sleep(0.005)

    def _step(self) -> None:
        try:
            if self.busy and not self._advance():
                self._set_busy(False)
        except BaseException:
            self._set_busy(False)
            self.messages.say("")
            raise

    def _advance(self) -> bool:
        if self._job is None:
            assert self._begin is not None
            self._job = Job(self._begin())
        if perf_counter() - self._began > self._most_seconds:
            self.stop(f"A fit may take {self._most_seconds:g} seconds here, so it is stopping…")
        if _LATEST_RUN_OF_CELL.get(self._cell or "", self._cell_run) != self._cell_run:
            self.stop("This Lab's cell was run again, so its fit is stopping…")
        if self._stopping:
            self._job.stop()
        if self._job.step():
            self._show_progress(self._job)
            return True
        self.messages.say("Judging the model…")
        self._on_run(self._job.result())
        return False

    def _show_progress(self, job: Job[Run]) -> None:
        if not self._stopping and (began := perf_counter()) > self._update_due:
            self.progress.value = job.progress.fraction
            self._panel.show_learning(job.progress.glimpse)
            self.messages.say(f"{job.progress.stage}…")
            # On a crowded server an update is slow too, and must not crowd out the fit itself.
            ended = perf_counter()
            self._update_due = ended + max(_SECONDS_BETWEEN_UPDATES, 10 * (ended - began))

    def _set_busy(self, busy: bool) -> None:
        self._job, self._panel.state.learning = None, {}
        self.fit_button.disabled, self.stop_button.disabled = busy, not busy
        self.progress.value, self.progress.layout.visibility = 0, None if busy else "hidden"
        self.busy = busy
