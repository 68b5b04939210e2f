"""How many threads to use. One setting governs Ludogen's own pools and its libraries'."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import InputError, quoted
from .numbers import NotANumberError, read_whole

MAX_THREADS = 1024
VARIABLE = "LUDOGEN_THREADS"
LIBRARY_VARIABLES = ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PJRT_NPROC")
"""Polars, NumPy and JAX read these when they are first used."""


def read_threads(text: str) -> int:
    try:
        return read_whole(text)
    except NotANumberError:
        raise InputError(f"threads must be a whole number, not {quoted(text)}.") from None


def thread_count(threads: int | None = None) -> int:
    """These threads, or else the limit that is in force, or else one for each core."""
    if threads is None and (limit := os.environ.get(VARIABLE)):
        threads = read_threads(limit)
    if threads is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if not 1 <= threads <= MAX_THREADS:
        raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {threads}.")
    return threads


def limiting_variables(threads: int) -> dict[str, str]:
    """The environment that holds a process to this many threads in each pool."""
    return dict.fromkeys([VARIABLE, *LIBRARY_VARIABLES], str(threads))


@contextmanager
def limited_to(threads: int | None) -> Iterator[None]:
    """Hold each pool that starts in the block, here or in a child process, to these threads."""
    if threads is None and not os.environ.get(VARIABLE):
        yield
        return
    variables = limiting_variables(thread_count(threads))
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
