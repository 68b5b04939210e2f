"""Workers on a Dask cluster. Each call carries all that it needs, so they share no disk."""

import logging
import pickle
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.parse import urlsplit

from distributed import Client, Future, KilledWorker, LocalCluster

from ..common.errors import LudogenError
from .pickling import pickled_by_value
from .workers import Waiting

Result = TypeVar("Result")

CONNECT_SECONDS = 5
LOCAL_START_SECONDS = 60
RECHECK_SECONDS = 1
"""How often to check that the cluster still has workers, while waiting for a result."""
WORKER_SECONDS = 120
"""How long to wait while the cluster has no worker at all."""


@cache
def _version() -> str:
    return version("ludogen")


def _on_worker(expected: str, function: Callable[..., Result], arguments: Sequence[Any]) -> Result:
    """Make the call, if this worker has the expected version of Ludogen."""
    if _version() != expected:
        raise LudogenError(f"A Dask worker has Ludogen {_version()}. Install {expected} on it.")
    return function(*arguments)


class _Call:
    """Unpickling this makes the call. The scheduler sees only bytes, and needs no Ludogen."""

    def __init__(self, function: Callable[..., Any], arguments: Sequence[Any]) -> None:
        self._call = _version(), function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, self._call


class _Cluster:
    def __init__(self, client: Client) -> None:
        self._client = client

    def count(self) -> int:
        """The workers' threads in all. If there is no worker, it waits a while for one."""
        deadline = time.monotonic() + WORKER_SECONDS
        with _explaining_failures():
            while not (threads := self._threads()):
                if time.monotonic() > deadline:
                    raise LudogenError("The Dask scheduler has no workers. Start one, and resume.")
                time.sleep(0.2)
        return threads

    def _threads(self) -> int:
        if self._client.status != "running":
            raise OSError(self._client.status)
        by_worker: Any = self._client.nthreads()
        return sum(by_worker.values())

    def run(
        self, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], waiting: Waiting
    ) -> list[Result]:
        payloads = [pickled_by_value(_Call(function, arguments)) for arguments in calls]
        with _explaining_failures():
            futures = [self._client.submit(pickle.loads, each, pure=False) for each in payloads]
            for done, future in enumerate(futures):
                self._wait_for(future, partial(waiting, done))
            for future, arguments in zip(futures, calls, strict=True):
                if future.status == "error" and not isinstance(future.exception(), KilledWorker):
                    # A worker's traceback lacks the user's file names. The call is pure, so
                    # repeating it here raises the same error with a full traceback.
                    function(*arguments)
            return [future.result() for future in futures]

    def _wait_for(self, future: Future, meanwhile: Callable[[], None]) -> None:
        """Dask passes a dead worker's calls to the others, but waits for ever if none is left."""
        while not future.done():
            try:
                future.exception(timeout=RECHECK_SECONDS)
            except TimeoutError:
                self.count()  # raises if the cluster stays empty
            meanwhile()


@contextmanager
def _explaining_failures() -> Iterator[None]:
    """Turn Dask's failures into errors that say what to do."""
    try:
        yield
    except KilledWorker:
        raise LudogenError("The same work killed several Dask workers. See their logs.") from None
    except ModuleNotFoundError as error:
        raise LudogenError(f"A Dask worker lacks {error.name}. Install it there.") from None
    except (OSError, CancelledError) as error:
        raise LudogenError(f"Lost the Dask scheduler ({error!r}). Start it, and resume.") from None


def _expect_greeting(address: str) -> None:
    """Raise OSError unless the port sends first, as a scheduler does. Dask would hang on it."""
    url = urlsplit(address if "://" in address else f"tcp://{address}")
    if url.scheme == "tcp":
        with socket.create_connection((url.hostname, url.port or 0), CONNECT_SECONDS) as peer:
            peer.recv(1)


def _local_cluster(processes: int) -> LocalCluster:
    return LocalCluster(
        n_workers=processes,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )


@contextmanager
def open_cluster(address: str | None, processes: int) -> Iterator[_Cluster]:
    """The scheduler at `address`, or else a cluster on loopback that ends with the block."""
    # Dask logs every closed connection as an error, and `_explaining_failures` reports ours.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    stack = ExitStack()
    try:
        try:
            if address:
                _expect_greeting(address)
            cluster = address or stack.enter_context(_local_cluster(processes))
            seconds = CONNECT_SECONDS if address else LOCAL_START_SECONDS
            client = stack.enter_context(Client(cluster, timeout=seconds, set_as_default=False))
        except (OSError, ValueError) as error:
            raise LudogenError(
                f"Cannot reach a Dask scheduler at {address or 'local'} ({error}). "
                "Start it with `dask scheduler`, or use --dask local."
            ) from None
        yield _Cluster(client)
    finally:
        with suppress(OSError):
            stack.close()
