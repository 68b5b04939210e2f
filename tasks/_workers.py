"""Spreading work over threads. Scores are pure, so how the work is split changes nothing."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from ..evolution._errors import InputError

Result = TypeVar("Result")

MAX_THREADS = 1024


class Workers(Protocol):
    def count(self) -> int: ...

    def run(
        self, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]]
    ) -> list[Result]:
        """`function(*arguments)` for each of `calls`, in order."""
        ...


def thread_count(threads: int | None) -> int:
    if threads is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if not 1 <= threads <= MAX_THREADS:
        raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {threads}.")
    return threads


class _Threads:
    def __init__(self, threads: int) -> None:
        self._threads = threads
        self.pool = ThreadPoolExecutor(threads, "ludogen")

    def count(self) -> int:
        return self._threads

    def run(
        self, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]]
    ) -> list[Result]:
        futures = [self.pool.submit(function, *arguments) for arguments in calls]
        return [future.result() for future in futures]


@contextmanager
def open_workers(threads: int | None) -> Iterator[Workers]:
    workers = _Threads(thread_count(threads))
    try:
        yield workers
    finally:
        workers.pool.shutdown(wait=False, cancel_futures=True)
