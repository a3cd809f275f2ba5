"""A fit in progress, and the public face of a recipe."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import update_wrapper
from threading import RLock
from time import perf_counter
from typing import Any, Generic, ParamSpec, TypeVar

from ..engine.trainer import Progress, Steps

P = ParamSpec("P")
R = TypeVar("R")
_SECONDS_BEFORE_PROGRESS = 1.0


class Job(Generic[R]):
    """A fit that advances about 50 ms with each `step()`, and can be stopped between steps."""

    def __init__(self, steps: Steps[R]) -> None:
        self.progress = Progress(0.0, "Starting")
        self.done = False
        self._steps = steps
        self.stopping = False
        self._result: R | None = None
        self._error: BaseException | None = None
        self._lock = RLock()  # a widget's handlers can arrive on another thread
        # The first step only takes in the data, which the caller is then free to change.
        with suppress(ValueError):  # `result` raises it
            self._advance(None)

    def stop(self) -> None:
        """Ask the fit to wrap up with what it has finished. `result()` then returns promptly."""
        self.stopping = True

    def step(self) -> bool:
        """Do one slice of work, and say whether there is more."""
        with self._lock:
            if not self.done:
                self._advance(self.stopping)
            elif self._error is not None:
                raise self._error
            return not self.done

    def _advance(self, stop: bool | None) -> None:
        try:
            self.progress = self._steps.send(stop)
        except StopIteration as end:
            self._result, self.done = end.value, True
        except BaseException as error:
            self._error, self.done = error, True
            raise

    def result(self) -> R:
        """Finish the fit, with a progress bar if that takes over a second."""
        began, bar = perf_counter(), None
        try:
            while self.step():
                if bar is None and sys.stderr and perf_counter() - began > _SECONDS_BEFORE_PROGRESS:
                    bar = _progress_bar(self.progress)
                if bar is not None:
                    bar.set_description_str(self.progress.stage, refresh=False)
                    bar.update(100 * self.progress.fraction - bar.n)
        finally:
            if bar is not None:
                bar.close()
        return self._result  # type: ignore[return-value]


def _progress_bar(progress: Progress) -> Any:
    from tqdm.auto import tqdm

    class Bar(tqdm):
        monitor_interval = 0  # its monitor is a thread, which not every Python can start

    in_a_log = "ipykernel" not in sys.modules and not sys.stderr.isatty()
    return Bar(
        desc=progress.stage,
        initial=100 * progress.fraction,
        total=100,
        leave=False,
        mininterval=10 if in_a_log else 0.1,
        miniters=0,
        smoothing=0,
        bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}",
    )


class Task(Generic[P, R]):
    """Call it to wait for the result, or call `.start(...)` with the same arguments for a Job."""

    def __init__(self, steps: Callable[P, Steps[R]]) -> None:
        self.steps = steps
        self.name = steps.__name__
        update_wrapper(self, steps)
        self.__signature__ = inspect.signature(steps).replace(
            return_annotation=inspect.Signature.empty
        )

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.start(*args, **kwargs).result()

    def start(self, *args: P.args, **kwargs: P.kwargs) -> Job[R]:
        return Job(self.steps(*args, **kwargs))

    def __reduce__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<validann_nb.{self.name}>"
