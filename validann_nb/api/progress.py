"""A line of progress that leaves nothing behind."""

import sys
from time import perf_counter
from typing import Any, Self

lazy from IPython.display import DisplayHandle

from ..checks import true_or_false
from ..engine.trainer import Progress
from ..views.text import printable

_SECONDS_BEFORE, _SECONDS_BETWEEN, _BAR_WIDTH = 1.0, 0.25, 20


def show_progress(shown: bool) -> None:
    """Turn the progress of long fits on or off. It is never written to a file or a log.

    Parameters
    ----------
    shown : bool
    """
    ProgressLine.is_on = true_or_false("shown", shown)


class ProgressLine:
    is_on = True

    def __enter__(self) -> Self:
        self._due, self._width = perf_counter() + _SECONDS_BEFORE, 0
        self._output: Any = None
        return self

    def show(self, progress: Progress) -> None:
        if self.is_on and perf_counter() > self._due:
            self._due = perf_counter() + _SECONDS_BETWEEN
            bar = ("#" * round(_BAR_WIDTH * progress.fraction)).ljust(_BAR_WIDTH, ".")
            self._write(printable(f"[{bar}] {progress.fraction:4.0%} {progress.stage}")[:79])

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._write("")

    def _write(self, text: str) -> None:
        self._width = max(self._width, len(text))
        shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
        if hasattr(shell, "kernel"):
            if self._output is None:
                self._output = DisplayHandle()
                self._output.display({"text/plain": text}, raw=True)
            else:
                self._output.update({"text/plain": text}, raw=True)
        elif sys.stderr and sys.stderr.isatty():
            print(f"\r{text:{self._width}}\r", end="", file=sys.stderr, flush=True)
