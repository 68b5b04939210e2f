"""Workers, and the kinds that stay in this process. Scores are pure, so no split changes them."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any, Protocol, TypeVar

from ..common.children import fulfil

Result = TypeVar("Result")


Waiting = Callable[[int], None]
"""Called now and then with the number of calls that are done. It may raise, to abandon the rest."""
POLL_SECONDS = 0.2
WORTH_PROCESSES_SECONDS = 4.0
"""Starting processes takes a second or two, so less work than this is done without them."""
TAKING_TURNS = (0.1, 1.3)
"""The cores that threads use if they take turns. On a busy machine that is well under one."""


def just_wait(done: int) -> None: ...


class Workers(Protocol):
    def count(self) -> int:
        """How many calls can run at once."""
        ...

    def run(
        self, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], waiting: Waiting
    ) -> list[Result]:
        """`function(*arguments)` for each of `calls`, in order."""
        ...


def results_of(futures: Sequence[Future[Result]], waiting: Waiting) -> list[Result]:
    """Their results in order, or else the first error. Calls not yet begun are then dropped."""
    try:
        while (done := wait(futures, POLL_SECONDS, FIRST_EXCEPTION).done) != set(futures):
            if any(future.exception() for future in done):
                break
            waiting(len(done))
        return [future.result() for future in futures]
    except BaseException:
        for future in futures:
            future.cancel()
        raise


def threads_take_turns(work: Callable[[], object]) -> bool:
    """Do some work that keeps threads busy, and tell whether they waited for each other.

    Plain Python does, at the global interpreter lock. Compiled code and code that sleeps do not.
    """
    began, busy = time.perf_counter(), time.process_time()
    work()
    cores_used = (time.process_time() - busy) / (time.perf_counter() - began)
    return TAKING_TURNS[0] < cores_used < TAKING_TURNS[1]


class InPlace:
    """The caller's own thread."""

    def count(self) -> int:
        return 1

    def run(
        self, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], waiting: Waiting
    ) -> list[Result]:
        return [function(*arguments) for arguments in calls]


class Threads:
    """Daemon threads, unlike a `ThreadPoolExecutor`'s, so that an abandoned call delays no exit."""

    def __init__(self, threads: int) -> None:
        self._threads, self._pool = threads, ThreadPool(threads)

    def count(self) -> int:
        return self._threads

    def run(
        self, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], waiting: Waiting
    ) -> list[Result]:
        futures = [Future[Result]() for _ in calls]
        for future, arguments in zip(futures, calls, strict=True):
            self._pool.apply_async(fulfil, (future, partial(function, *arguments)))
        return results_of(futures, waiting)

    def close(self) -> None:
        self._pool.terminate()
