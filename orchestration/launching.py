"""Launching runs through the deployments of a `serve`, and choosing its nightly run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

import httpx
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.objects import DeploymentSchedule, State
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectNotFound
from prefect.settings import PREFECT_API_URL, PREFECT_CLIENT_MAX_RETRIES, temporary_settings
from prefect.states import Cancelled, Cancelling
from tzlocal import get_localzone_name

from ..common.errors import LudogenError
from .access import ANSWER_SECONDS
from .served import Served
from .settings import NIGHTLY_CRON, NIGHTLY_GENERATIONS, NIGHTLY_SLUG

_EACH_NIGHT = ("more", "time_limit", "report")
"""The parameters of the nightly schedule that do not depend on which run it extends."""


@contextmanager
def _client(served: Served) -> Iterator[SyncPrefectClient]:
    # A company proxy cannot reach this machine's loopback.
    options = {"timeout": ANSWER_SECONDS, "trust_env": urlsplit(served.api).hostname != "127.0.0.1"}
    try:
        with (
            temporary_settings({PREFECT_API_URL: served.api, PREFECT_CLIENT_MAX_RETRIES: 0}),
            get_client(sync_client=True, httpx_settings=options) as client,
        ):
            yield client
    except (httpx.HTTPError, ObjectNotFound) as error:
        raise LudogenError(
            f"`ludogen serve` is running, but its Prefect server at {served.api} did not take the "
            f"request ({type(error).__name__}). Try again, or stop `serve`."
        ) from None


def launch(served: Served, job: str, name: str, parameters: Mapping[str, Any]) -> UUID:
    with _client(served) as client:
        deployment = client.read_deployment_by_name(f"{job}/{job}")
        made = client.create_flow_run_from_deployment(
            deployment.id, name=name, parameters=dict(parameters)
        )
        return made.id


def state_of(served: Served, flow_run: UUID) -> State[Any] | None:
    with _client(served) as client:
        return client.read_flow_run(flow_run).state


def cancel(served: Served, flow_run: UUID) -> None:
    """As Cancel does in Prefect's UI."""
    with _client(served) as client:
        state = client.read_flow_run(flow_run).state
        is_waiting = state and state.is_scheduled()
        client.set_flow_run_state(flow_run, Cancelled() if is_waiting else Cancelling())


def _nightly(client: SyncPrefectClient) -> tuple[UUID, DeploymentSchedule | None]:
    deployment = client.read_deployment_by_name("evolve/evolve")
    return deployment.id, next((s for s in deployment.schedules if s.slug == NIGHTLY_SLUG), None)


def nightly_run(served: Served) -> dict[str, Any] | None:
    """The nightly schedule's parameters, with its `cron`. None if there is no such schedule."""
    with _client(served) as client:
        _, schedule = _nightly(client)
    return schedule and schedule.parameters | {"cron": getattr(schedule.schedule, "cron", None)}


def make_nightly(served: Served, parameters: Mapping[str, Any]) -> None:
    """Have each night extend the run that these parameters resume, at the same time as before."""
    with _client(served) as client:
        deployment, old = _nightly(client)
        kept = {
            key: value
            for key, value in (old.parameters if old else {}).items()
            if key in _EACH_NIGHT
        }
        default = CronSchedule(cron=NIGHTLY_CRON, timezone=get_localzone_name() or "UTC")
        new = DeploymentScheduleCreate(
            schedule=old.schedule if old and old.schedule else default,
            slug=NIGHTLY_SLUG,
            parameters={"more": NIGHTLY_GENERATIONS} | kept | dict(parameters),
        )
        if old:  # the server deletes its scheduled runs with it, which hold the old parameters
            client.delete_deployment_schedule(deployment, old.id)
        client.create_deployment_schedules(deployment, [new])
