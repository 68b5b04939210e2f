"""What every deployed flow does around its job: skipping a night, failing, stopping, ending."""

import os
import signal
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NoReturn

from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun, State, StateType
from prefect.context import FlowRunContext
from prefect.exceptions import Abort, TerminationSignal
from prefect.logging import get_run_logger
from prefect.states import Cancelled, Completed, Failed

from ..common.errors import LudogenError
from ..store.writer import BusyError
from .access import server_error
from .serving import started_by_serve
from .stale_runs import end_flow_run, mark_alive, record_ending

SCHEDULED_TAG = "auto-scheduled"
"""Prefect puts it on the runs that a schedule makes."""
RETRY_SECONDS = 5
STOPPED = (
    "Stopped. Finished work is stored. To carry on, press Retry, or launch the same run again."
)


class _Ended(Abort):
    """Tells Prefect's engine that the flow run has its final state, so that it exits quietly."""

    def __init__(self, state: State) -> None:
        super().__init__(state.message)
        self.state = state


def this_flow_run() -> FlowRun:
    context = FlowRunContext.get()
    assert context and context.flow_run, "not inside a flow"
    return context.flow_run


def run_launched(work: Callable[[], str]) -> State | None:
    """Inside a deployed flow: do the work, which returns a summary. Return the flow's state."""
    flow_run = this_flow_run()
    mark_alive(flow_run.id)
    try:
        state = _final_state(flow_run, work)
        _announce(flow_run, state)
    except (TerminationSignal, KeyboardInterrupt):
        _stop(flow_run)
    return None if state.name == "Completed" else state


def _final_state(flow_run: FlowRun, work: Callable[[], str]) -> State:
    """Do the work, unless this is a night that should be skipped, and return how it ended."""
    nightly = SCHEDULED_TAG in flow_run.tags and flow_run.run_count <= 1
    if nightly and _a_later_night_is_due(flow_run):
        return Completed(name="Skipped", message="A later scheduled run takes its place.")
    try:
        return Completed(message=work())
    except LudogenError as error:
        if nightly and isinstance(error, BusyError):
            return Completed(name="Skipped", message="The run is still being written.")
        return Failed(message=str(error))


def _announce(flow_run: FlowRun, state: State) -> None:
    """Say how the flow run ended, in the terminal and the UI's log.

    If the server is away, the process exits here, and `serve` reports the state when it can.
    """
    record_ending(flow_run.id, state)
    text = f"Error: {state.message}" if state.is_failed() else state.message
    print(f"\n{text}", flush=True)
    while server_error():
        if started_by_serve(flow_run):
            os._exit(0)  # an orderly exit would wait for the server too
        time.sleep(RETRY_SECONDS)  # a worker would not report it
    get_run_logger().info(text)


def _stop(flow_run: FlowRun) -> NoReturn:
    """End as Cancelled. Left to Prefect's engine, a signal is logged as a crash."""
    for number in (signal.SIGINT, signal.SIGTERM):  # Ctrl-C brings both
        signal.signal(number, signal.SIG_IGN)
    state = Cancelled(message=STOPPED)
    _announce(flow_run, state)
    with get_client(sync_client=True) as client:
        # Whoever passed on a cancel sets the state a little later, which would undo a quick Retry.
        if client.read_flow_run(flow_run.id).state_type != StateType.CANCELLING:
            end_flow_run(client, flow_run.id, state)
    raise _Ended(state) from None


def _a_later_night_is_due(flow_run: FlowRun) -> bool:
    due = {
        "deployment_id": {"any_": [flow_run.deployment_id]},
        "tags": {"all_": [SCHEDULED_TAG]},
        "expected_start_time": {
            "after_": flow_run.expected_start_time,
            "before_": datetime.now(UTC),
        },
    }
    with get_client(sync_client=True) as client:
        return client.count_flow_runs(flow_run_filter=FlowRunFilter.model_validate(due)) > 1
