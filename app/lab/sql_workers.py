"""Running the browser's SQL in child processes.

DuckDB's own limits miss some memory, and some work cannot be interrupted. A process can always be
ended, and the lab stays up.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path

import psutil

from ...common.children import Child, ChildDiedError
from ...common.errors import InputError
from ...queries.runner import too_much
from ..arena.models import RefusedError
from .sql_process import MAX_MEGABYTES, MAX_SECONDS, Csv, answer_query, warm_up

MAX_AT_ONCE = 3
POLL_SECONDS = 0.005
IDLE_MEGABYTES = 500
"""A process that holds more after a query is replaced."""


def _start_worker() -> Child:
    worker = Child()
    worker.submit(warm_up)
    return worker


def _megabytes(worker: Child) -> float:
    with suppress(psutil.Error):
        return psutil.Process(worker.process.pid).memory_info().rss / 1e6
    return 0


class SqlWorkers:
    def __init__(self, store: Path) -> None:
        self._store, self._idle, self._busy = store, [_start_worker()], set[Child]()

    async def answer(self, query: str, csv: Csv, is_unwanted: Callable[[], Awaitable[bool]]) -> str:
        """The result as JSON. The query is ended as soon as nobody waits for it."""
        if len(self._busy) >= MAX_AT_ONCE:
            reason = f"The lab runs {MAX_AT_ONCE} queries at a time. Stop one, or wait for it."
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, reason)
        worker, is_sound = self._idle.pop() if self._idle else Child(), False
        self._busy.add(worker)
        try:
            reply = worker.submit(answer_query, query, self._store, csv)
            await _watch(worker, reply, is_unwanted)
            is_sound = worker.is_alive() and _megabytes(worker) < IDLE_MEGABYTES
            return reply.result()
        except ChildDiedError:
            raise InputError("The query's process ended before it could answer.") from None
        finally:
            self._busy.remove(worker)
            if is_sound and not self._idle:
                self._idle.append(worker)
            else:
                worker.stop()
                self._idle = self._idle or [_start_worker()]  # ready for the next query

    def close(self) -> None:
        for worker in [*self._idle, *self._busy]:
            worker.stop()


async def _watch(
    worker: Child, reply: Future[str], is_unwanted: Callable[[], Awaitable[bool]]
) -> None:
    """Return when the worker has answered. Raise InputError if it has to be ended first."""
    deadline = time.monotonic() + MAX_SECONDS
    while not reply.done():
        if time.monotonic() > deadline:
            raise InputError(too_much(f"{MAX_SECONDS} seconds"))
        if _megabytes(worker) > MAX_MEGABYTES:
            raise InputError(too_much(f"{MAX_MEGABYTES:,} MB of memory"))
        if await is_unwanted():
            raise InputError("The query was stopped.")
        await asyncio.sleep(POLL_SECONDS)
