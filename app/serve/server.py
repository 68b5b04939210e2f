"""Finding a Prefect server: the configured one, or one of our own on loopback."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from http import HTTPStatus
from pathlib import Path

import httpx
from filelock import FileLock
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

from ...common.children import Child, ChildDiedError
from ...common.errors import LudogenError
from ...common.files import writing
from ...orchestration.access import server_error
from ...orchestration.settings import own_database
from ..ports import LOOPBACK, free_port

START_SECONDS = 180
STOP_SECONDS = 5
_WITHOUT_BLOCKS = {
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
}
"""Only the UI needs Prefect's catalogue of block types, which is slow to load."""


def configured_url() -> str | None:
    """The API that the user pointed Prefect at, if any. It is an error if it cannot be used."""
    url = get_current_settings().api.url
    if url:
        _check_access(url)
    return url


def _check_access(url: str) -> None:
    """Raise LudogenError unless the server that Prefect is pointed at answers a query."""
    if (error := server_error()) is None:
        return
    status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise LudogenError(
            f"The Prefect server at {url} needs a password, which is missing or wrong. Set "
            "PREFECT_API_AUTH_STRING to USER:PASSWORD (or PREFECT_API_KEY, for Prefect Cloud)."
        )
    cause = f"HTTP {status}" if status else type(error).__name__
    raise LudogenError(
        f"Cannot reach the Prefect server at {url} ({cause}). Start it, "
        "or unset PREFECT_API_URL (in the environment, or with `prefect config unset`)."
    )


@contextmanager
def own_server(port: int | None) -> Iterator[str]:
    """Run a server and point Prefect at it. With no port it has no UI and runs no schedules."""
    temporary = port is None
    port = free_port(port or 0)
    url = f"http://{LOOPBACK}:{port}/api"
    home = get_current_settings().home
    log = home / "ludogen-server.log"
    with ExitStack() as stack:
        with writing(home):
            home.mkdir(parents=True, exist_ok=True)
        # Two servers that create one new database at the same moment break each other.
        with FileLock(home / "ludogen-server.lock"):
            serving = stack.enter_context(_server_process(port, temporary, url, log))
            _wait_for(serving, url, log)
        stack.enter_context(_pointing_at(url))
        _check_access(url)  # the user may have set a password for servers, but none for clients
        yield url


@contextmanager
def _server_process(port: int, temporary: bool, url: str, log: Path) -> Iterator[Future[None]]:
    home = get_current_settings().home
    settings = {
        "PREFECT_API_URL": url,
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": url.removesuffix("/api"),
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING",
        # Whatever the user configured here belongs to their own Prefect.
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{own_database(home)}",
        "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "true",
        "PREFECT_SERVER_MEMO_STORE_PATH": str(home / "ludogen-memo.toml"),
        "PREFECT_SERVER_DOCKET_URL": "memory://",
        "PREFECT_SERVER_EVENTS_MESSAGING_BROKER": "prefect.server.utilities.messaging.memory",
        "PREFECT_SERVER_EVENTS_MESSAGING_CACHE": "prefect.server.utilities.messaging.memory",
    } | (_WITHOUT_BLOCKS if temporary else {})
    with log.open("wb") as output:
        child = Child(environment=settings, log=output)
    try:
        # By name, so that this process need not import Prefect's server.
        yield child.submit(f"{__package__}.server_process:run_server", port, temporary)
    finally:
        child.stop(STOP_SECONDS)


def _wait_for(serving: Future[None], url: str, log: Path) -> None:
    """Return once the server answers. Raise LudogenError if it exits or takes too long."""
    deadline = time.monotonic() + START_SECONDS
    with httpx.Client(trust_env=False) as client:
        while not serving.done() and time.monotonic() < deadline:
            try:
                if client.get(f"{url}/health").is_success:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.05)
    error = serving.exception() if serving.done() else None
    cause = f"{log} says why" if error is None or isinstance(error, ChildDiedError) else error
    raise LudogenError(f"Prefect's server did not start; {cause}. --direct needs no server.")


@contextmanager
def _pointing_at(url: str) -> Iterator[None]:
    # A company proxy cannot reach this machine's loopback.
    unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    bypass = f"{unproxied},{LOOPBACK}" if unproxied else LOOPBACK
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = bypass
    with temporary_settings({PREFECT_API_URL: url}):
        try:
            yield
        finally:
            # Left to the end of the process, these would wait a minute for a server that is gone.
            for worker in (APILogWorker, EventsWorker):
                worker.drain_all(timeout=5)
