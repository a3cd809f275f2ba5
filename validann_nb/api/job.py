"""A fit in progress, and the public face of a recipe."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import update_wrapper
from threading import RLock

from ..engine.trainer import Progress, Steps
from .progress import ProgressLine


class Job[R]:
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

    def steps(self) -> Steps[R]:
        """As a part of a larger job."""
        while self.step():
            if (yield self.progress):
                self.stop()
        return self.result()

    def result(self) -> R:
        """Finish the fit, and show its progress if that takes over a second."""
        with ProgressLine() as line:
            while self.step():
                line.show(self.progress)
        return self._result  # type: ignore[return-value]


class Task[**P, R]:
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
