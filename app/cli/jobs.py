"""Running a job from the command line, with Prefect or without."""

from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from ...common.commands import command
from ...common.errors import StoreError
from ...flows.request import Request
from ...orchestration.settings import apply_defaults
from .output import err
from .progress import progress_bar

if TYPE_CHECKING:
    from ...flows.job import Job, Planned

Result = TypeVar("Result")


def run_job(
    job: "Job[Any, Planned, Result]", plan: "Planned", *, direct: bool, resume: str
) -> Result:
    """Run a job with a progress bar, and as a run of its Prefect flow unless `direct`.

    `resume` is the advice on carrying on, which is given if the job stops with some work stored.
    """
    from ...store.writer import busy

    for run in plan.stored_in:
        if run.exists() and run.busy():
            raise busy(run)
    try:
        with progress_bar():
            if direct:
                return job.run(plan)
            server = _own_server()
            from ...flows.prefect_run import run_as_new_flow

            return run_as_new_flow(job, plan, server)
    except BaseException as error:
        with suppress(StoreError):
            if any(run.length() for run in plan.stored_in):
                error.add_note(f"Finished work is stored. To carry on: {resume}")
        raise


def how_to_resume(request: Request, *words: str, has_secret: bool = False) -> str:
    """The command of these words, if the run's name is enough. A run holds no file or secret."""
    from ...flows.job import named_files

    if has_secret or named_files(request):
        return f"run the same command again, with {' '.join(words[-2:])}"
    return command(*words, runs=request.runs)


def _own_server() -> AbstractContextManager[Any] | None:
    """A server that starts when it is entered, or None if the user has configured one."""
    apply_defaults()
    from ..serve.server import configured_url, own_server

    if url := configured_url():
        err.print(f"Reporting to the Prefect server at {url} (--direct reports to none).")
        return None
    err.print("Starting a temporary Prefect server (--direct needs none).")
    return own_server(None)
