"""Where a job becomes a Prefect flow, and a node a Prefect task.

The job has the calling thread and Prefect another, so that an outage never stops a run.
"""

import inspect
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from prefect import Task, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.client.orchestration import get_client
from prefect.client.schemas.objects import State
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed

from ..engine.node import Node
from ..engine.trace import current_trace
from ..engine.watcher import current_watcher, watching
from ..orchestration.reporter import Reporter
from ..orchestration.stale_runs import clear_stale, mark_alive
from ..orchestration.view import PrefectView
from .artifacts import publish
from .job import Job, Planned

Result = TypeVar("Result")

CLOSING_SECONDS = 20
"""For a flow run to take its final state, and for a temporary server to stop."""


@cache
def task_of(node: Node[..., Any]) -> Task[..., Any]:
    """The Prefect task that runs a node. It takes a tuple of arguments and a dict of keywords."""

    def run_name() -> str:
        trace = current_trace()
        return f"{trace.running} · {trace.label}" if trace else node.name

    # Not the node's own signature, in which Prefect reserves names such as `wait_for`.
    def run_node(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return node.timed(*arguments, **keywords)

    # Prefect tells its tasks apart by this.
    run_node.__qualname__ = getattr(node.function, "__qualname__", node.name)
    # Hashing tables is slow, and Parquet is the record: Prefect caches and keeps nothing.
    return task(
        name=node.name,
        description=inspect.getdoc(node.function),
        task_run_name=run_name,
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=0,
    )(run_node)


def run_in_this_flow(job: Job[Any, Planned, Result], plan: Planned) -> Result:
    """Inside a flow: run the job, show some of its nodes as tasks, and publish its result."""
    reporter = Reporter()
    mark_alive(UUID(flow_run.get_id()))
    reporter.submit(lambda: _name_flow_run(plan.name))
    _start(reporter.work)
    return _run_reported(job, plan, reporter)


def run_as_new_flow(
    job: Job[Any, Planned, Result], plan: Planned, own_server: AbstractContextManager[Any] | None
) -> Result:
    """Run the job at once, and as a run of its flow as soon as there is a server.

    Entering `own_server` starts one. With None, the configured one is used.
    """
    reporter, ending = Reporter(server_is_starting=own_server is not None), Future[State[Any]]()

    @flow(
        name=job.name,
        flow_run_name=plan.name,
        persist_result=False,
        retries=0,
        timeout_seconds=None,
    )
    def body() -> State[Any]:
        mark_alive(UUID(flow_run.get_id()))
        reporter.work()
        return ending.result()

    def keep_flow_run() -> None:
        try:
            with own_server or nullcontext():
                body(return_state=True)
        except Exception as error:
            reporter.give_up()
            failures.append(error)

    failures: list[Exception] = []
    thread, state = _start(keep_flow_run), Cancelled(message="Stopped. Finished work is stored.")
    try:
        result = _run_reported(job, plan, reporter)
        state = Completed()
        return result
    except Exception as error:
        state = Failed(message=str(error))
        raise
    finally:
        ending.set_result(state)
        if not (reporter.server_is_starting or reporter.is_away()):
            thread.join(CLOSING_SECONDS)
        for failure in failures:
            warnings.warn(f"Prefect has no whole record of this job. {failure}", stacklevel=2)


def _start(work: Callable[[], None]) -> threading.Thread:
    """In a daemon thread, which a server that never answers cannot make the process wait for."""
    thread = threading.Thread(target=copy_context().run, args=[work], name="prefect", daemon=True)
    thread.start()
    return thread


def _run_reported(job: Job[Any, Planned, Result], plan: Planned, reporter: Reporter) -> Result:
    view, succeeded = PrefectView(current_watcher(), reporter, task_of), False
    reporter.submit(clear_stale)
    try:
        with watching(view):
            result = job.run(plan)
        reporter.submit(lambda: publish(plan.name, result))
        succeeded = True
        return result
    finally:
        view.finish()
        last = reporter.submit(lambda: None)
        reporter.close()
        # A job that fails while its server is still starting should say so now.
        if (succeeded or not reporter.server_is_starting) and not reporter.wait_until(last.done):
            _abandon(reporter)


def _abandon(reporter: Reporter) -> None:
    if not reporter.server_is_starting:
        warnings.warn("Prefect's server does not answer, so its record is not whole.", stacklevel=2)
    reporter.give_up()
    for worker in (APILogWorker, EventsWorker):  # or they would wait for it as the process exits
        worker.drain_all(timeout=0)


def _name_flow_run(title: str) -> None:
    with get_client(sync_client=True) as client:
        client.set_flow_run_name(UUID(flow_run.get_id()), title)
