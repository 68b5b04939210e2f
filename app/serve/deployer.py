"""Deploying the flows on a Prefect server, and running what is launched or scheduled."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID

import httpx
from filelock import FileLock, Timeout
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.exceptions import ObjectNotFound
from prefect.runner import Runner
from prefect.schedules import Schedule
from prefect.settings import get_current_settings
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from ...common.errors import LudogenError
from ...common.files import writing
from ...flows.deployments import FLOWS, evolve
from ...orchestration.access import server_error
from ...orchestration.launched_run import SCHEDULED_TAG
from ...orchestration.patient_client import patient_clients
from ...orchestration.settings import NIGHTLY_SLUG
from ...orchestration.stale_runs import KILLED, clear_stale, end_flow_run

POLL_SECONDS = 2
WATCH_SECONDS = 5
STOP_SECONDS = 45
OTHERS_START_TIME = timedelta(minutes=10)
"""How long another `serve` on a shared server is given to start a run."""


@contextmanager
def only_serve() -> Iterator[Path]:
    """Hold the lock that allows one `serve` for each Prefect home, and yield its path.

    Two would share a database, and each would take runs that were meant for the other's store.
    """
    home = get_current_settings().home
    path = home / "ludogen-serve.lock"
    lock = FileLock(path)
    try:
        with writing(home):
            home.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=1)
    except Timeout:
        raise LudogenError(
            f"Another `ludogen serve` is using {home}. Stop it, or set another PREFECT_HOME."
        ) from None
    try:
        yield path
    finally:
        lock.release()


def serve(
    schedule: Schedule | None,
    *,
    shared: bool,
    ready: Callable[[list[FlowRun]], None],
    say: Callable[[str], None],
) -> None:
    """Serve until Ctrl-C or SIGTERM. `ready` is told which flow runs had been killed.

    On a `shared` server, another `serve` may be running the same deployments.
    """
    runner = Runner(
        "ludogen", query_seconds=POLL_SECONDS, prefetch_seconds=0, pause_on_shutdown=not shared
    )
    with get_client(sync_client=True) as client:
        _remove_nightly_schedule(client)
        deployments: list[Any] = []
        for flow in FLOWS:
            # Prefect's CLI wants FLOW/DEPLOYMENT, so both have the same name.
            deployment: Any = flow.to_deployment(
                flow.name,
                schedules=[schedule] if schedule and flow is evolve else [],
                paused=False,
                description=(flow.description or "").split("\n\n")[0],
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
            _show_inputs(deployment._parameter_openapi_schema.properties)  # noqa: SLF001
            deployments.append(runner.add_deployment(deployment))
        overdue = datetime.now(UTC) - (OTHERS_START_TIME if shared else timedelta())
        _delete_missed_nights(client, deployments, overdue)
        killed = _crash_unstarted(client, deployments, overdue)
    killed += clear_stale()
    for watch in (partial(_watch_server, runner, say), partial(_end_if_stuck, runner, shared)):
        # Prefect's settings, with the server's address, are in the context.
        threading.Thread(target=copy_context().run, args=[watch], daemon=True).start()
    asyncio.run(_run(runner, lambda: ready(killed)))


def _show_inputs(fields: dict[str, Any]) -> None:
    """Change a deployment's schema so that the form opens with an input in every field."""
    for field in fields.values():
        if field.get("default") is None:
            field.pop("default", None)  # the form would open on the choice `None`
        # The form has no input for a mapping, but has a JSON editor for a value of no type.
        for choice in field.get("anyOf", ()):
            if choice.get("type") == "object":
                choice.clear()
                choice["title"] = "JSON"


def _remove_nightly_schedule(client: SyncPrefectClient) -> None:
    """Deploying anew would leave it in place. The server deletes its scheduled runs with it."""
    with suppress(ObjectNotFound):
        deployment = client.read_deployment_by_name(f"{evolve.name}/{evolve.name}")
        for schedule in deployment.schedules:
            if schedule.slug == NIGHTLY_SLUG:
                client.delete_deployment_schedule(deployment.id, schedule.id)


def _flow_runs(
    client: SyncPrefectClient, deployments: list[UUID], state: StateType, **where: Any
) -> list[FlowRun]:
    """All the flow runs of these deployments that are in this state, and pass the filters."""
    where |= {"deployment_id": {"any_": deployments}, "state": {"type": {"any_": [state]}}}
    wanted = FlowRunFilter.model_validate(where)
    found: list[FlowRun] = []
    while page := client.read_flow_runs(flow_run_filter=wanted, offset=len(found)):
        found += page
    return found


def _delete_missed_nights(
    client: SyncPrefectClient, deployments: list[UUID], overdue: datetime
) -> None:
    """Delete the scheduled runs that fell due while nothing served."""
    for flow_run in _flow_runs(
        client,
        deployments,
        StateType.SCHEDULED,
        tags={"all_": [SCHEDULED_TAG]},
        expected_start_time={"before_": overdue},
    ):
        if not flow_run.run_count:  # or else the user has asked for a retry
            client.delete_flow_run(flow_run.id)


def _crash_unstarted(
    client: SyncPrefectClient, deployments: list[UUID], overdue: datetime
) -> list[FlowRun]:
    """End the flow runs that were killed too early to leave a mark, and return them."""
    pending = _flow_runs(client, deployments, StateType.PENDING)
    killed = [each for each in pending if each.state and each.state.timestamp < overdue]
    for flow_run in killed:
        end_flow_run(client, flow_run.id, Crashed(message=KILLED))
    return killed


def _watch_server(runner: Runner, say: Callable[[str], None]) -> None:
    """Tell the user of outages, and tell the server how runs ended while it was away."""
    was_away = False
    while True:
        time.sleep(WATCH_SECONDS)
        away = server_error() is not None
        if runner.stopping:
            return
        if away != was_away:
            say("Prefect's server is away. Runs carry on." if away else "Prefect's server is back.")
        was_away = away
        if not away:
            with suppress(httpx.HTTPError, ObjectNotFound):
                clear_stale()


def _end_if_stuck(runner: Runner, shared: bool) -> None:
    """Exit if the runner takes too long to stop, or would have to wait for a shared server.

    If it is told to stop just as it launches a run, it waits for that whole run to finish.
    """
    while not runner.stopping:
        time.sleep(0.2)
    deadline = time.monotonic() + STOP_SECONDS
    while time.monotonic() < deadline:
        time.sleep(WATCH_SECONDS)
        if shared and server_error():
            break
    os._exit(0)  # the runs and the server each end when this process does


async def _run(runner: Runner, started: Callable[[], None]) -> None:
    # The runner takes SIGTERM as the sign to cancel its runs and stop. Ctrl-C should do the same,
    # and a second one should not cut that short.
    def stop(*_: object) -> None:
        if not runner.stopping:
            runner.handle_sigterm()

    signal.signal(signal.SIGINT, stop)
    with suppress(asyncio.CancelledError):
        async with patient_clients():
            running = asyncio.create_task(runner.start())
            while not (runner.started or running.done()):
                await asyncio.sleep(0.05)
            if runner.started:
                started()
            await running
