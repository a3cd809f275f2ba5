"""Making many fits: in turn, with other processes to help, or on the user's executor."""

import warnings
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import closing, nullcontext
from dataclasses import replace
from time import perf_counter, sleep
from typing import Any, NamedTuple

lazy import loky

from ..engine.cores import one_core, worker_count
from ..engine.trainer import Progress, Steps, watch_futures
from ..notes import warn
from .job import Job
from .model import Model
from .recipes import RECIPES

# A process takes about a second to start, and a copy of the table.
_SECONDS_BEFORE_HELP, _SECONDS_WORTH_HELP, _MOST_CELLS_TO_COPY, _MOST_HELPERS = 0.5, 3, 2_000_000, 7
type Results = dict[str, Model | str]  # by name, a model or why there is none


class Call(NamedTuple):
    method: str
    arguments: dict[str, Any]

    def start(self) -> Job[Model]:
        return RECIPES[self.method].start(**self.arguments)


def _fit_or_explain(call: Call) -> Model | str:
    job = call.start()
    try:
        while job.step():
            pass
    except ValueError as error:
        return str(error)
    return job.result()


def _as_a_helper(call: Call) -> tuple[Model | str, list[str]]:
    with one_core(), warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", UserWarning)
        result = _fit_or_explain(call)
    return result, [str(note.message) for note in notes if note.category is UserWarning]


class _Helpers:
    """Processes that take fits from the far end of the queue, once that is worth their start."""

    def __init__(self, calls: Mapping[str, Call], waiting: deque[str], results: Results) -> None:
        self.calls, self.waiting, self.results = calls, waiting, results
        self.began, self.count = perf_counter(), 0
        self.pool: Any = None
        self.busy: dict[str, Future] = {}
        cells = max(call.arguments["data"].size for call in calls.values()) if calls else 0
        self.are_wanted = worker_count() > 1 and cells <= _MOST_CELLS_TO_COPY

    def tend(self, fraction_done: float) -> None:
        spent = perf_counter() - self.began
        is_long = spent * (1 - fraction_done) > _SECONDS_WORTH_HELP * fraction_done
        if self.are_wanted and self.waiting and spent > _SECONDS_BEFORE_HELP and is_long:
            self.are_wanted = False
            self.count = min(loky.cpu_count() - 1, len(self.waiting), _MOST_HELPERS)
            self.pool = loky.ProcessPoolExecutor(self.count) if self.count else None
        for name in [name for name, future in self.busy.items() if future.done()]:
            self._collect(name, self.busy.pop(name))
        while self.waiting and len(self.busy) < self.count:
            name = self.waiting.pop()
            self.busy[name] = self.pool.submit(_as_a_helper, self.calls[name])

    def _collect(self, name: str, future: Future) -> None:
        if future.exception() is None:
            self.results[name], notes = future.result()
            for note in notes:
                warn(note)
        else:  # as when a user's function cannot be sent; any true error then shows here
            self.count = 0
            self.waiting.append(name)

    def close(self) -> None:
        if self.pool is not None:
            self.pool.shutdown(kill_workers=True)


def fit_here(calls: Mapping[str, Call], results: Results) -> Steps[None]:
    """A stop keeps those that have finished."""
    waiting = deque(calls)
    with closing(_Helpers(calls, waiting, results)) as helpers:
        while waiting or helpers.busy:
            steps = _fitting(waiting.popleft(), calls, results, helpers) if waiting else _pause()
            for own in steps:
                done = (sum(name in results for name in calls) + own.fraction) / len(calls)
                helpers.tend(done)
                if (yield replace(own, fraction=done)):
                    return


def _fitting(
    name: str, calls: Mapping[str, Call], results: Results, helpers: _Helpers
) -> Iterator[Progress]:
    job = calls[name].start()
    try:
        while True:
            with one_core() if helpers.busy else nullcontext():
                if not job.step():
                    break
            yield replace(job.progress, stage=f"Fitting {name}")
        results[name] = job.result()
    except ValueError as error:
        results[name] = str(error)


def _pause() -> Iterator[Progress]:
    sleep(0.01)
    yield Progress(0, "Fitting the last")


def fit_on(executor: Executor, calls: Mapping[str, Call], results: Results) -> Steps[None]:
    futures = {name: executor.submit(_fit_or_explain, call) for name, call in calls.items()}
    with closing(watch_futures(list(futures.values()))) as watching:
        for _ in watching:
            results |= {n: f.result() for n, f in futures.items() if n not in results and f.done()}
            if (yield Progress(len(results) / len(calls), "Fitting")):
                return
