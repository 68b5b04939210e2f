"""What Prefect is shown of a run. Parquet is the record; Prefect is the view."""

import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from prefect.client.orchestration import get_client
from prefect.context import FlowRunContext

from ..tasks._node import Trace, tracing
from ._watcher import Watcher, current_watcher, watching

FIRST_TASKS = 1500
"""Shown as they come. That covers a default run, and fits in the server's queue."""
LATER_SECONDS = 30
"""After those, one pass of the loop is shown this often."""
DELIVERY_SECONDS = 60


class _PrefectView(Watcher):
    def __init__(self, inner: Watcher) -> None:
        self._inner = inner
        self.tasks = 0
        self._shown_at = 0.0

    def start(self, title: str, done: int, total: int) -> None:
        self._inner.start(title, done, total)

    def tracing(self, label: str) -> AbstractContextManager[Trace]:
        due = self.tasks < FIRST_TASKS or time.monotonic() - self._shown_at > LATER_SECONDS
        return self._showing(label) if due else super().tracing(label)

    @contextmanager
    def _showing(self, label: str) -> Iterator[Trace]:
        with tracing(label, as_tasks=True) as trace:
            yield trace
        self.tasks += len(trace.nodes)
        self._shown_at = time.monotonic()

    def advance(self, done: int, summary: Mapping[str, Any]) -> None:
        self._inner.advance(done, summary)


@contextmanager
def shown_in_prefect() -> Iterator[None]:
    """Inside a flow, run the nodes as tasks."""
    view = _PrefectView(current_watcher())
    with watching(view):
        yield
    _await_records(view.tasks)


def _await_records(tasks: int) -> None:
    """Task records trail behind the run, and would be lost if its server stopped with it."""
    context = FlowRunContext.get()
    if not (context and context.flow_run):
        return
    finished = {
        "flow_runs": {"id": {"any_": [str(context.flow_run.id)]}},
        "task_runs": {"state": {"type": {"any_": ["COMPLETED"]}}},
    }
    deadline = time.monotonic() + DELIVERY_SECONDS
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            if client.request("POST", "/task_runs/count", json=finished).json() >= tasks:
                return
            time.sleep(0.2)
