"""All calls to Prefect's API go through one queue, which a thread of its own works off.

So a slow or absent server holds up that thread, and never the job.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from .access import through_outages

Result = TypeVar("Result")

PATIENCE_SECONDS = 10
"""A server that leaves one call unanswered for this long counts as away."""
_POLL_SECONDS = 0.02


class Reporter:
    def __init__(self, server_is_starting: bool = False) -> None:
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._trying_since = None if server_is_starting else time.monotonic()
        self._gave_up = False
        self.server_is_starting = server_is_starting
        """True until a server of the job's own is up, and has the flow run."""

    def submit(self, call: Callable[[], Result]) -> Future[Result]:
        """Have the call made, after those before it. It may be cancelled until its turn comes."""
        future: Future[Result] = Future()
        self._calls.put((call, future))
        return future

    def work(self) -> None:
        """In the reporter's thread, inside the flow run: make the calls until `close`."""
        self.server_is_starting, self._trying_since = False, None
        while item := self._calls.get():
            call, future = item
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._until_answered(call))
                except Exception as error:  # such as a flow run that the user has deleted
                    future.set_exception(error)

    def _until_answered(self, call: Callable[[], Result]) -> Result:
        self._trying_since = time.monotonic()
        try:
            return through_outages(call, give_up=lambda: self._gave_up)()
        finally:
            self._trying_since = None

    def note_answer(self) -> None:
        """For a call that asks the server many times: it has just answered, so it is not away."""
        self._trying_since = time.monotonic()

    def is_away(self) -> bool:
        since = self._trying_since
        return self._gave_up or (since is not None and time.monotonic() - since > PATIENCE_SECONDS)

    def wait_until(self, is_done: Callable[[], bool]) -> bool:
        """Whether it came true before the server counted as away."""
        while not is_done() and not self.is_away():
            time.sleep(_POLL_SECONDS)
        return is_done()

    def close(self) -> None:
        self._calls.put(None)

    def give_up(self) -> None:
        self._gave_up = True
