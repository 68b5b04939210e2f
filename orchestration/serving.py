"""The options that a machine's owner fixes for its flow runs. A launch cannot change them.

They are those of `ludogen serve`, or else come from the environment of a Prefect worker.
"""

import os
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from filelock import FileLock
from prefect.client.orchestration import get_client
from prefect.client.schemas.objects import FlowRun
from pydantic import BaseModel

from ..common.errors import InputError, quoted
from ..common.text import as_path
from ..common.user_code import file_named
from ..store.run import store_folder
from ..store.saved_workflows import is_saved_workflow

_VARIABLE = "LUDOGEN_SERVING"


def started_by_serve(flow_run: FlowRun) -> bool:
    return _VARIABLE in os.environ and flow_run.work_pool_name is None


class Serving(BaseModel):
    runs: Path
    files: list[Path]
    """The only files of the user's that a flow run may load."""
    dask: str | None = None
    arena: str | None = None
    lock: Path | None = None
    """Held by `serve` while it lives. A worker has none."""

    @property
    def allow(self) -> list[Path] | None:
        """The files in which a launched run looks for the user's nodes."""
        return self.files or None

    def hand_down(self) -> None:
        """Put these options in the environment, where the flow runs' processes will find them."""
        os.environ[_VARIABLE] = self.model_dump_json()

    @classmethod
    def of(cls, flow_run: FlowRun) -> Self:
        """The options for this process's flow run, which will now not outlive its `serve`."""
        if not started_by_serve(flow_run):
            _refuse_job_variables(flow_run)
            return cls(runs=_workers_store(), files=_workers_files())
        serving = cls.model_validate_json(os.environ[_VARIABLE])
        threading.Thread(target=_end_with_serve, args=[serving.lock], daemon=True).start()
        return serving

    def admit(self, files: Mapping[str, Path]) -> None:
        """Raise InputError if the owner has not allowed one of these files, by their names."""
        for name, file in files.items():
            if file not in self.files and not is_saved_workflow(file, self.runs):
                remedy = (
                    "Start `ludogen serve` again with --allow FILE."
                    if self.lock
                    else "Start the worker again with its path in LUDOGEN_ALLOW."
                )
                raise InputError(f"{quoted(name)} was not allowed, so it is not loaded. {remedy}")


def _end_with_serve(lock: Path) -> None:
    """Wait for the lock, which comes free only if `serve` dies, and then exit."""
    FileLock(lock).acquire(poll_interval=0.25)
    os._exit(1)  # commits are atomic, so a sudden exit harms no stored run


def _refuse_job_variables(flow_run: FlowRun) -> None:
    """A launch's job variables can replace the worker's environment, and so what it allows."""
    if not (flow_run.job_variables and flow_run.deployment_id):
        return
    with get_client(sync_client=True) as client:
        deployed = client.read_deployment(flow_run.deployment_id).job_variables
    if changed := [
        key for key, value in flow_run.job_variables.items() if deployed.get(key) != value
    ]:
        raise InputError(
            f"A launch cannot set the job variable {quoted(changed[0])}. Set it on the deployment."
        )


def _workers_files() -> list[Path]:
    names = os.environ.get("LUDOGEN_ALLOW", "").split(os.pathsep)
    return [file_named(name) or as_path(name).resolve() for name in names if name.strip()]


def _workers_store() -> Path:
    store = store_folder()
    # A worker gives each flow run a folder such as /tmp/tmp1a2b3c4dprefect.
    scratch = Path(tempfile.gettempdir()).resolve() / "tmp*prefect"
    if any(folder.match(str(scratch)) for folder in store.parents):
        raise InputError(
            f"The worker would delete {store} after this run. Start it again with LUDOGEN_RUNS "
            "set to a folder's full path."
        )
    return store
