"""Running a flow from the command line, with Prefect or without."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .._prefect_settings import apply_defaults
from ._output import err


@contextmanager
def prefect_session(meanwhile: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Use the configured server, or else start one for as long as this command runs."""
    apply_defaults()
    from .._server import configured_url, own_server

    if configured_url():
        yield
        return
    err.print("Starting a temporary Prefect server (--direct needs none).")
    with own_server(None, meanwhile):
        yield


@contextmanager
def advising(resume: Callable[[], str | None]) -> Iterator[None]:
    """When a job stops early, say how to carry on."""
    try:
        yield
    except BaseException as error:
        if advice := resume():
            error.add_note(f"Finished work is stored. To carry on: {advice}")
        raise
