"""What Prefect is shown of a job: its progress, and a few passes of its loop as subflows.

A graph of every generation could not be read, and Parquet is the record in any case.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import ArtifactCreate, ArtifactUpdate
from prefect.context import FlowRunContext
from prefect.logging import get_run_logger
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed

from ..engine.trace import AsTasks, Trace, tracing
from ..engine.watcher import Watcher, headline
from .reporter import Reporter
from .subflows import Subflow, Subflows

MAX_SHOWN = 40
AT_EACH_END = 2
"""This many passes at the start of a run are shown, and as many at its planned end."""
GROWTH, SPACED_EVENLY = 4, 8
"""Between those, the gaps grow this many times over, up to this part of the run's length."""
OPENING_SECONDS = 2
"""The longest that a pass at either end waits for a running server to open its subflow."""
PROGRESS_SECONDS = 5
DELIVERY_SECONDS = 30


class PrefectView(Watcher):
    """Its public methods belong in the job's thread, and it hands the rest to the reporter."""

    def __init__(self, inner: Watcher, reporter: Reporter, task_of: Callable[[Any], Any]) -> None:
        self._inner, self._reporter, self._task_of = inner, reporter, task_of
        self._title, self._done, self._total = "", 0, 1
        self._passes = self._next_shown = self._shown = self._tasks = 0
        self._opening: Future[Subflow] | None = None
        self._is_slow = False
        self._progress: Future[None] | None = None
        self._reported_at = 0.0
        self._flow = FlowRunContext.get()

    def start(self, title: str, done: int, total: int) -> None:
        self._inner.start(title, done, total)
        self._title, self._done, self._total = title, done, total

    def say(self, words: str) -> None:
        self._inner.say(words)
        self._reporter.submit(lambda: get_run_logger().info(words))

    def expect(self, total: int, seconds_left: float) -> None:
        self._inner.expect(total, seconds_left)
        self._total = total

    def scoring(self, share: float) -> None:
        self._inner.scoring(share)
        self._stop_if_paused()

    def _stop_if_paused(self) -> None:
        """Pause in the UI asks the process to exit, and Resume starts another.

        Prefect acts on that only between the flow's own tasks, and ours belong to its subflows.
        """
        if self._flow:
            self._flow.flow_run_suspension_request.raise_if_requested()

    @contextmanager
    def tracing(self, label: str) -> Iterator[Trace]:
        subflow = self._subflow_if_due()
        self._passes += 1
        if subflow is None:
            with tracing(label) as trace:
                yield trace
            return
        self._reporter.submit(lambda: self._subflows.name(subflow, label))
        state = Cancelled(message="The job was stopped.")
        with tracing(label, AsTasks(subflow.context, self._task_of)) as trace:
            try:
                yield trace
                state = Completed(message=f"Of {self._title}.")
            except Exception as error:
                state = Failed(message=str(error))
                raise
            finally:
                if not state.is_cancelled():  # a task that Ctrl-C cuts short may leave no record
                    self._tasks += trace.tasks
                self._reporter.submit(lambda: self._subflows.close(subflow, state))

    def _subflow_if_due(self) -> Subflow | None:
        """A subflow is asked for when one is due, and goes to the first pass that finds it open."""
        is_first, is_last = self._passes < AT_EACH_END, self._total - self._done <= AT_EACH_END
        if self._shown >= MAX_SHOWN:
            return None
        if self._opening is None and (is_first or is_last or self._passes >= self._next_shown):
            key = uuid4().hex
            self._opening = self._reporter.submit(lambda: self._subflows.open(key))
        if (opening := self._opening) is None:
            return None
        if is_last:  # if the job outruns its own server's start, it has to wait for it in any case
            self._reporter.wait_until(lambda: not self._reporter.server_is_starting)
        if (is_first or is_last) and not (self._reporter.server_is_starting or self._is_slow):
            deadline = time.monotonic() + OPENING_SECONDS
            self._reporter.wait_until(lambda: opening.done() or time.monotonic() > deadline)
            self._is_slow = not opening.done()
        if not opening.done():
            return None
        self._opening, self._is_slow, self._shown = None, False, self._shown + 1
        evenly = self._passes + self._total // SPACED_EVENLY
        self._next_shown = min(GROWTH * self._passes, evenly)
        return None if opening.exception() else opening.result()

    def advance(self, done: int, summary: Mapping[str, Any]) -> None:
        self._inner.advance(done, summary)
        self._done = done
        if done == self._total or time.monotonic() - self._reported_at > PROGRESS_SECONDS:
            words = f"{self._title}: {done:,} of {self._total:,}, {headline(summary)}"
            update = ArtifactUpdate(data=100 * done // self._total, description=words)
            if self._progress:
                self._progress.cancel()  # if it is still waiting, it is out of date
            self._progress = self._reporter.submit(lambda: self._show_progress(update))
            self._reported_at = time.monotonic()
        self._stop_if_paused()

    def finish(self) -> None:
        """Have the reporter tidy up, and see that every task's record has arrived."""
        if (opening := self._opening) and not opening.cancel():
            self._reporter.submit(lambda: self._subflows.discard(opening.result()))
        self._reporter.submit(self._await_records)

    @cached_property
    def _subflows(self) -> Subflows:
        return Subflows()

    @cached_property
    def _progress_artifact(self) -> UUID:
        artifact = ArtifactCreate(type="progress", data=0, flow_run_id=UUID(flow_run.get_id()))
        with get_client(sync_client=True) as client:
            return client.create_artifact(artifact).id

    def _show_progress(self, update: ArtifactUpdate) -> None:
        with get_client(sync_client=True) as client:
            client.update_artifact(self._progress_artifact, update)

    def _await_records(self) -> None:
        """Task records trail behind their tasks, and would be lost if the server stopped now."""
        deadline = time.monotonic() + DELIVERY_SECONDS
        while self._tasks > self._subflows.recorded_tasks() and time.monotonic() < deadline:
            self._reporter.note_answer()
            time.sleep(0.1)
