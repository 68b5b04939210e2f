"""The jobs that the lab starts: through `ludogen serve` if it is up, or else directly."""

import signal
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...common.children import Child, ChildDiedError
from ...common.errors import InputError, LudogenError
from ...common.user_code import file_named, is_code, split
from ...flows.evolve.flow import JOB as EVOLVE
from ...flows.evolve.request import EvolveRequest
from ...flows.job import Job, named_files
from ...flows.sweep.flow import JOB as SWEEP
from ...flows.sweep.request import SweepRequest
from ...orchestration.served import Served
from ...orchestration.settings import apply_defaults
from ...store.run import Run
from ...store.saved_workflows import is_saved_workflow
from ...store.sweeps import stored_sweep

MAX_RUNNING = 4
START_SECONDS = 180
"""A game's kernels may have to compile before the run's folder appears."""
STOP_SECONDS = 10

Launchable = EvolveRequest | SweepRequest


def job_of(request: Launchable) -> Job[Any, Any, Any]:
    return SWEEP if isinstance(request, SweepRequest) else EVOLVE


def _work_until_stopped(request: Launchable) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it stops as on Ctrl-C
    job_of(request).plan_and_run(request)


class Direct:
    """A job in a process of the lab's."""

    link = None

    def __init__(self, request: Launchable) -> None:
        self._child = Child(log=Child.NO_LOG)
        self._ending = self._child.submit(_work_until_stopped, request)
        self._ending.add_done_callback(lambda _: self._child.stop())

    def is_running(self) -> bool:
        return not self._ending.done()

    def failure(self) -> str | None:
        error = self._ending.exception() if self._ending.done() else None
        was_stopped = isinstance(error, ChildDiedError)
        return error.on_page if isinstance(error, LudogenError) and not was_stopped else None

    def stop(self) -> None:
        self._child.stop(STOP_SECONDS)
        self._ending.exception()  # waits until it no longer counts as running


class Deployed:
    """A flow run of one of the deployments of `serve`. It outlives the lab."""

    def __init__(self, served: Served, request: Launchable, name: str) -> None:
        self._served, self._ended, self._store = served, None, Path(str(request.runs))
        parameters = parameters_for(served, request)
        self._id = prefect().launch(served, job_of(request).name, name, parameters)
        self.link = f"{served.ui}/runs/flow-run/{self._id}"

    def is_running(self) -> bool:
        if self._ended or Served.of(self._store) != self._served:
            return False
        with suppress(LudogenError):  # a run carries on while the server is away
            state = prefect().state_of(self._served, self._id)
            self._ended = state if state and (state.is_final() or state.is_paused()) else None
        return not self._ended

    def failure(self) -> str | None:
        has_failed = self._ended and (self._ended.is_failed() or self._ended.is_crashed())
        return self._ended.message if self._ended and has_failed else None

    def stop(self) -> None:
        prefect().cancel(self._served, self._id)


def prefect() -> Any:
    """The module that talks to a `serve`. Prefect is slow to import, and most labs never do."""
    apply_defaults()
    from ...orchestration import launching

    return launching


def parameters_for(served: Served, request: Launchable) -> dict[str, Any]:
    """The request as a deployment takes it. Raise InputError if `serve` would refuse a file."""
    files = [*named_files(request).values(), *map(file_named, request.allow or ())]
    for file in filter(None, files):
        if file not in served.files and not is_saved_workflow(file, Path(str(request.runs))):
            raise InputError(
                f"`ludogen serve` is running, and may not load {file.name}. Start it again as "
                f"`ludogen serve --allow {file}`, or stop it."
            )
    parameters = request.given(local=False)
    for name in ("problem", "workflow"):  # `serve` may have another working folder
        if isinstance(text := parameters.get(name), str) and is_code(text):
            parameters[name] = f"{file_named(text)}:{split(text)[1]}"
    return parameters


class Launches:
    def __init__(self, store: Path) -> None:
        self._store, self._lock = store, threading.Lock()
        self._launches: dict[str, Direct | Deployed] = {}

    def start(self, request: Launchable, *, resuming: bool = False) -> str:
        """Return the run's or the sweep's name once it has begun. Bad input starts nothing."""
        with self._lock:
            key = "name" if isinstance(request, SweepRequest) else "run"
            name = getattr(request, key)
            if not resuming:
                self.refuse_if_taken(name)
            elif self.is_running(name):
                raise InputError(f"{name} is running already.")
            plan = job_of(request).plan(request)
            request = replace(request, **{key: plan.name})
            # A deployment takes a workflow only by name.
            if (served := Served.of(self._store)) and isinstance(request.workflow, str | None):
                launch = Deployed(served, request, plan.name)
            elif len(self.running_here()) >= MAX_RUNNING:
                raise InputError(f"The lab runs {MAX_RUNNING} at a time. Stop one, or wait for it.")
            else:
                launch = Direct(request)
            self._launches[plan.name] = launch
        _wait_for_start(launch, plan.stored_in)
        return plan.name

    def is_taken(self, name: str) -> bool:
        is_stored = Run(name, self._store).exists() or stored_sweep(name, self._store)
        return bool(is_stored) or self.is_running(name)

    def refuse_if_taken(self, name: str | None) -> None:
        if name and self.is_taken(name):
            raise InputError(f"There is a run named {name} already. Pick another name.")

    def of(self, name: str) -> Direct | Deployed | None:
        return self._launches.get(name)

    def is_running(self, name: str) -> bool:
        return name in self._launches and self._launches[name].is_running()

    def running_here(self) -> list[str]:
        launches = list(self._launches.items())
        return [name for name, it in launches if isinstance(it, Direct) and it.is_running()]

    def stop(self, name: str) -> None:
        """Stop a run as Ctrl-C would. Its finished generations stay."""
        if not self.is_running(name):
            raise InputError(f"The lab is not running {name}. Stop it where it was started.")
        self._launches[name].stop()

    def forget(self, name: str) -> None:
        self._launches.pop(name, None)

    def close(self) -> None:
        for name in self.running_here():
            self.stop(name)


def _wait_for_start(launch: Direct | Deployed, runs: Sequence[Run]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not any(run.progress_file.exists() and run.status() == "running" for run in runs):
        if not launch.is_running():
            if any(run.progress_file.exists() for run in runs):
                return
            raise InputError(launch.failure() or "The run ended before it began.")
        if time.monotonic() > deadline:
            raise InputError("The run is slow to begin. It will be under Runs once it has.")
        time.sleep(0.1)
