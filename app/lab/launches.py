"""Starting changed runs. Each is a branch of a stored run, and is bred in a process of its own."""

import signal
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ...common.children import Child, ChildDiedError
from ...common.commands import command
from ...common.errors import InputError
from ...flows.evolve.flow import JOB as EVOLVE
from ...flows.evolve.request import EvolveRequest
from ...store.run import Run
from .own_files import OwnFiles

MAX_RUNNING = 4
START_SECONDS = 120
"""A game's kernels may have to compile before the run's folder appears."""
STOP_SECONDS = 10
MAX_STEM = 56
"""The most characters kept of a run's name, which leaves room for a number."""


class _Launch(NamedTuple):
    request: EvolveRequest
    child: Child
    ending: Future[None]


def _evolve_until_stopped(request: EvolveRequest) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it stops as on Ctrl-C
    EVOLVE.plan_and_run(request)


class Launches:
    def __init__(self, store: Path, files: OwnFiles) -> None:
        self._store, self._files, self._lock = store, files, threading.Lock()
        self._launches: dict[str, _Launch] = {}

    def start(
        self, original: Run, generation: int, settings: Mapping[str, str], name: str | None
    ) -> Run:
        """Branch a run, and return once the new one is stored. Bad input starts no process."""
        manifest = original.manifest.as_in(generation)
        code = self._files.required_code(manifest)
        sources = [str(each) for each in self._files.strategies if each.name in manifest.settlers]
        if sources:  # a branch that names any of what its original started from has to name all
            sources += {each.partition(":")[0] for each in manifest.settlers if ":" in each}
        with self._lock:
            if len(self.running()) >= MAX_RUNNING:
                raise InputError(f"The lab runs {MAX_RUNNING} at a time. Stop one, or wait for it.")
            run = Run(name or self._fresh_name(original), self._store)
            if self._is_taken(run):
                raise InputError(f"There is a run named {run.name} already. Pick another name.")
            request = EvolveRequest(
                problem=code.problem,
                workflow=code.workflow,
                branch=f"{original.name}@{generation}",
                settings=dict(settings),
                start_from=sources,
                run=run.name,
                runs=self._store,
            )
            EVOLVE.plan(request)
            child = Child(log=Child.NO_LOG)
            ending = child.submit(_evolve_until_stopped, request)
            ending.add_done_callback(lambda _: child.stop())
            self._launches[run.name] = _Launch(request, child, ending)
        deadline = time.monotonic() + START_SECONDS
        while not run.progress_file.exists() and time.monotonic() < deadline:
            if ending.done() and not run.progress_file.exists():
                raise InputError(self.failure(run.name) or "The run ended before it began.")
            time.sleep(0.05)
        return run

    def _is_taken(self, run: Run) -> bool:
        return run.exists() or run.name in self.running()

    def _fresh_name(self, original: Run) -> str:
        names = (f"{original.name[:MAX_STEM]}-{number}" for number in count(2))
        return next(name for name in names if not self._is_taken(Run(name, self._store)))

    def running(self) -> list[str]:
        launches = list(self._launches.items())
        return [name for name, launch in launches if not launch.ending.done()]

    def failure(self, name: str) -> str | None:
        """The error that a run which the lab started has ended with."""
        launch = self._launches.get(name)
        error = launch.ending.exception() if launch and launch.ending.done() else None
        return None if error is None or isinstance(error, ChildDiedError) else str(error)

    def resume_command(self, name: str) -> str:
        request = self._launches[name].request
        own = [str(request.problem)] if request.problem else []
        own += ["--workflow", str(request.workflow)] if request.workflow else []
        return command("evolve", *own, "--run", name, runs=self._store)

    def stop(self, name: str) -> None:
        """Stop a run as Ctrl-C would. Its finished generations stay."""
        if name not in self.running():
            raise InputError(f"The lab is not running {name}. Stop it where it was started.")
        self._launches[name].child.stop(STOP_SECONDS)
        self._launches[name].ending.exception()  # waits until it no longer counts as running

    def close(self) -> None:
        for name in self.running():
            self.stop(name)
