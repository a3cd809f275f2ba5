"""Sharing work between the machine's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Lock, Thread
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


class _BlasLimit:
    """The limit belongs to the process, so the last of several concurrent fits lifts it."""

    def __init__(self) -> None:
        self.lock, self.holders = Lock(), 0
        self.limit: Any = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self.lock:
            if not self.holders:
                self.limit = _blas().limit(limits=1)
                # threadpoolctl lets no other thread lift a limit until this one leaves a block.
                with _blas().limit(limits=None):
                    pass
            self.holders += 1
        try:
            yield
        finally:
            with self.lock:
                self.holders -= 1
                if not self.holders:
                    with self.limit:  # leaving it restores the limits
                        pass


# BLAS threads only slow these small products down, and change their rounding.
one_blas_thread = _BlasLimit()


_has_one_core = ContextVar("has_one_core", default=False)


@contextmanager
def one_core() -> Iterator[None]:
    """For one of several tasks that run side by side."""
    token = _has_one_core.set(True)
    try:
        with one_blas_thread():
            yield
    finally:
        _has_one_core.reset(token)


@cache
def core_count() -> int:
    try:
        Thread(target=int).start()
    except RuntimeError:  # Python in a browser has no threads
        return 1
    return os.process_cpu_count() or 1


def worker_count() -> int:
    # The interpreter lock is held between array operations, so more threads only queue for it.
    return 1 if _has_one_core.get() else min(core_count(), 4)


def map_on_cores[T, R](work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    workers = min(worker_count(), len(items))
    if workers <= 1:
        return [work(item) for item in items]
    with one_blas_thread():
        pool = ThreadPoolExecutor(workers)
        try:
            return list(pool.map(one_core()(work), items))
        finally:
            pool.shutdown(cancel_futures=True)
