"""Choosing workers from the options `--threads` and `--dask`."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec

from threadpoolctl import threadpool_limits

from ..common.errors import InputError, missing_extra, quoted
from ..common.text import plain
from ..common.threads import thread_count
from .workers import Threads, Workers


def check_workers(threads: int | None, dask: str | None) -> None:
    """Refuse bad `--threads` or `--dask` options, without starting any worker."""
    thread_count(threads)
    if dask is not None:
        scheduler_address(dask)
        if not find_spec("distributed"):
            raise missing_extra("--dask", "dask")


def scheduler_address(dask: str) -> str | None:
    """The address that `--dask` gives, or None for `local`."""
    address = plain(dask).rstrip("/")
    if address != "local" and not re.fullmatch(r"(\w+://)?[\w.:\[\]-]+:\d{1,5}", address):
        raise InputError(
            f"--dask takes `local` or a scheduler's address, such as tcp://127.0.0.1:8786, "
            f"not {quoted(dask)}."
        )
    return None if address == "local" else address


@contextmanager
def open_workers(threads: int | None, dask: str | None = None) -> Iterator[Workers]:
    """A Dask cluster if `dask` is given, or else a pool of threads, for the block's length."""
    # The workers fill the cores already, and on a busy machine BLAS's own threads spin and crawl.
    with threadpool_limits(1, "blas"):
        if dask is None:
            with closing(Threads(thread_count(threads))) as workers:
                yield workers
        else:
            from .dask_cluster import open_cluster

            with open_cluster(scheduler_address(dask), thread_count(threads)) as cluster:
                yield cluster
