"""Cuts batches into chunks that fit the cache, and trains them while yielding progress."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import ceil
from time import perf_counter, sleep
from typing import Any

from .batch import Batch, Glimpse, Plan, Trained
from .cores import map_on_cores, one_blas_thread, worker_count
from .curvature import curvature_cells
from .descent import Descent
from .network import Architecture
from .objective import LONGEST_BLOCK, cells_per_row

SLICE_SECONDS = 0.05
# Array operations this large outweigh the interpreter and its lock, and stay in the last cache.
_CHUNK_CELLS = 1_000_000
# On shorter tables, threads lose more in passing that lock around than they gain.
_FEWEST_ROWS_FOR_THREADS = 50


@dataclass(frozen=True)
class Progress:
    fraction: float
    stage: str
    glimpse: Glimpse | None = None


# Send True instead of calling next() to ask for a stop that keeps what has finished.
type Steps[T] = Generator[Progress, bool | None, T]


def as_a_part[T](steps: Steps[T], span: tuple[float, float] = (0, 1), stage: str = "") -> Steps[T]:
    """The same steps as this part of the progress, and perhaps under one name."""
    with closing(steps):
        try:
            progress = next(steps)
            while True:
                fraction = span[0] + progress.fraction * (span[1] - span[0])
                progress = steps.send(
                    (yield Progress(fraction, stage or progress.stage, progress.glimpse))
                )
        except StopIteration as end:
            return end.value


class _Chunk:
    def __init__(self, plan: Plan, batches: list[Batch]) -> None:
        self.plan, self.batches = plan, batches
        self.descent: Descent | None = None
        self.trained: Trained | None = None
        self.glimpse: Glimpse | None = None

    def advance(self) -> None:
        if self.descent is None:
            self.descent = Descent(self.plan, self.batches)
            self.glimpse = self.descent.glimpse
        else:
            self.descent.advance()
        if self.descent.finished:
            self.trained, self.descent = self.descent.result(), None

    @property
    def fraction_done(self) -> float:
        return self.descent.fraction_done if self.descent else float(self.trained is not None)

    def result(self) -> Trained:
        if self.descent:
            return self.descent.result()
        return self.trained or Trained.join([Trained.untouched(b.starts) for b in self.batches])


def _finish(plan: Plan, batches: list[Batch]) -> Trained:
    chunk = _Chunk(plan, batches)
    with one_blas_thread():
        while chunk.trained is None:
            chunk.advance()
    return chunk.trained


def member_cells(arch: Architecture, rows: int) -> int:
    """The working memory that one member needs, in numbers."""
    return rows * cells_per_row(arch) + curvature_cells(arch, rows)


def _chunks(plan: Plan, batches: Sequence[Batch]) -> list[_Chunk]:
    """The cuts depend on shapes alone, so results are the same with any number of workers."""
    chunks: list[_Chunk] = []
    room = 0
    for batch in batches:
        rows = batch.table.shape[1]
        cells = member_cells(plan.arch, min(rows, LONGEST_BLOCK))
        members = ceil(len(batch) / ceil(len(batch) * cells / _CHUNK_CELLS))
        for first in range(0, len(batch), members):
            piece = batch.take(slice(first, first + members))
            if len(piece) * cells > room or rows >= LONGEST_BLOCK:
                chunks.append(_Chunk(plan, []))
                room = _CHUNK_CELLS
            chunks[-1].batches.append(piece)
            room -= len(piece) * cells
    return chunks


class Trainer:
    """Runs the stages of one fit, and remembers whether the user asked it to stop."""

    def __init__(self, executor: Executor | None = None) -> None:
        self.executor = executor
        self.stopped = False
        self._stoppable = True
        self._span = (0.0, 1.0)

    @contextmanager
    def share(self, start: float, end: float) -> Iterator[None]:
        """Training inside this block covers that part of the enclosing progress."""
        outer = self._span
        self._span = (self._overall(start), self._overall(end))
        yield
        self._span = outer

    @contextmanager
    def unstoppable(self) -> Iterator[None]:
        """For short work that makes the finished part usable."""
        self._stoppable = False
        yield
        self._stoppable = True

    def _overall(self, fraction: float) -> float:
        return self._span[0] + fraction * (self._span[1] - self._span[0])

    def train(self, stage: str, plan: Plan, batches: Sequence[Batch]) -> Steps[list[Trained]]:
        """After a stop, members come back as they stood; those never begun say so."""
        chunks = _chunks(plan, batches)
        slices = _run_here(chunks) if self.executor is None else _run_on(self.executor, chunks)
        try:
            for _ in () if self.stopped and self._stoppable else slices:
                fraction = sum(chunk.fraction_done for chunk in chunks) / len(chunks)
                glimpse = next((c.glimpse for c in chunks if c.descent), chunks[-1].glimpse)
                if (yield Progress(self._overall(fraction), stage, glimpse)):
                    self.stopped = True
                    if self._stoppable:
                        break
        finally:
            slices.close()
        trained = Trained.join([chunk.result() for chunk in chunks])
        bounds = pairwise(accumulate(map(len, batches), initial=0))
        return [trained.take(slice(*bound)) for bound in bounds]

    def run[T](
        self, stage: str, work: Callable[..., T], jobs: Sequence[tuple[Any, ...]]
    ) -> Steps[list[T | None]]:
        """Work that cannot be paused, job by job. After a stop, those not done are None."""
        done: dict[int, T] = {}
        futures = [self.executor.submit(work, *job) for job in jobs] if self.executor else []
        with closing(watch_futures(futures)) as watching:
            while len(done) < len(jobs) and not self.stopped:
                if futures:
                    next(watching, None)
                    done = {n: future.result() for n, future in enumerate(futures) if future.done()}
                else:
                    done[len(done)] = work(*jobs[len(done)])
                self.stopped = bool((yield Progress(self._overall(len(done) / len(jobs)), stage)))
        return [done.get(number) for number in range(len(jobs))]


def _run_here(chunks: list[_Chunk]) -> Generator[None]:
    """No thread outlives a slice, so between slices a fit can be stopped or dropped safely."""
    waiting = deque(chunks)

    def work_until(deadline: float) -> None:
        while perf_counter() < deadline:
            try:
                chunk = waiting.popleft()
            except IndexError:
                return
            while chunk.trained is None and perf_counter() < deadline:
                chunk.advance()
            if chunk.trained is None:
                waiting.appendleft(chunk)

    # A user's loss is Python code, which threads would not speed up and might upset.
    first = chunks[0].batches[0]
    alone = first.custom_loss or first.table.shape[1] < _FEWEST_ROWS_FOR_THREADS
    workers = 1 if alone else worker_count()
    while waiting:
        with one_blas_thread():
            map_on_cores(work_until, [perf_counter() + SLICE_SECONDS] * min(workers, len(waiting)))
        yield


def watch_futures(futures: Sequence[Future]) -> Generator[None]:
    """Yield until all are done, and cancel the rest if closed before that."""
    try:
        pending = list(futures)
        while pending:
            sleep(0.005)
            pending = [future for future in pending if not future.done()]
            yield
    finally:
        for future in futures:
            future.cancel()


def _run_on(executor: Executor, chunks: list[_Chunk]) -> Generator[None]:
    futures = [
        executor.submit(_finish, chunk.plan, [replace(b, origin=None) for b in chunk.batches])
        for chunk in chunks
    ]
    for _ in watch_futures(futures):
        for chunk, future in zip(chunks, futures, strict=True):
            if chunk.trained is None and future.done():
                chunk.trained = future.result()
        yield
