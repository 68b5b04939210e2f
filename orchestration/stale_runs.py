"""Flow runs whose process is gone, but which Prefect would show as running for ever.

Each flow run leaves a mark in the Prefect home, and holds the mark's lock for as long as its
process lives. So a free lock shows a dead one, and the runs of other homes are never judged.
"""

import time
from contextlib import suppress
from pathlib import Path
from uuid import UUID

from filelock import FileLock, Timeout
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun, State, StateType
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings
from prefect.states import Cancelled, Crashed

from ..common.files import replace

UNFINISHED = [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]
KILLED = "Its process was killed. Finished work is stored: launch the same run to carry on."
CANCEL_SECONDS = 20
"""How long Prefect's runner is given to finish a cancel itself."""
FOREIGN_MARK_SECONDS = 7 * 24 * 3600
"""How long a mark is kept for another server, if this one does not know its flow run."""

_UUID_GLOB = "????????-????-????-????-????????????"

_held: dict[UUID, FileLock] = {}
"""Kept here because a lock is released when it is garbage collected."""


def _folder() -> Path:
    folder = get_current_settings().home / "ludogen-flow-runs"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def mark_alive(flow_run: UUID) -> None:
    """Leave the flow run's mark, and hold its lock until this process ends."""
    if flow_run in _held:
        return
    mark = _folder() / str(flow_run)
    lock = FileLock(mark.with_suffix(".lock"), thread_local=False)
    lock.acquire()
    _held[flow_run] = lock
    mark.write_bytes(b"")  # after the lock, or a run that is starting could be taken for a dead one


def record_ending(flow_run: UUID, state: State) -> None:
    """Write a final state into the flow run's mark, in case the server never hears of it."""
    ending = state.model_dump_json(include={"type", "name", "message"})
    replace(_folder() / str(flow_run), ending.encode())


def clear_stale() -> list[FlowRun]:
    """Give the flow runs of dead processes their final states. Return those that were killed."""
    killed = []
    with get_client(sync_client=True) as client:
        # Recorded endings come first, because they also end the subflows, whose marks are empty.
        for mark in sorted(_folder().glob(_UUID_GLOB), key=_is_empty):
            lock = mark.with_suffix(".lock")
            # A lock that is held belongs to a live process. Another may have just cleared a mark.
            with suppress(Timeout, FileNotFoundError), FileLock(lock, timeout=0):
                age = time.time() - mark.stat().st_mtime
                try:
                    flow_run = client.read_flow_run(UUID(mark.name))
                except ObjectNotFound:
                    if age < FOREIGN_MARK_SECONDS:
                        continue
                else:
                    if flow_run.state_type == StateType.CANCELLING and age < CANCEL_SECONDS:
                        continue
                    if state := _missing_state(flow_run, mark.read_bytes()):
                        end_flow_run(client, flow_run.id, state)
                        if state.is_crashed() and not flow_run.parent_task_run_id:
                            killed.append(flow_run)
                mark.unlink()
                lock.unlink(missing_ok=True)
    return killed


def _is_empty(mark: Path) -> bool:
    with suppress(FileNotFoundError):
        return not mark.read_bytes()
    return True


def _missing_state(flow_run: FlowRun, ending: bytes) -> State | None:
    """The state that a dead process's flow run should be given, if it needs one."""
    # A pending one is being retried, by a process that has yet to leave its mark.
    shown = flow_run.state_type
    if ending and shown in (StateType.RUNNING, StateType.CANCELLING, StateType.CRASHED):
        return State.model_validate_json(ending)
    if shown == StateType.CANCELLING:
        return Cancelled()
    return Crashed(message=KILLED) if shown == StateType.RUNNING else None


def end_flow_run(client: SyncPrefectClient, flow_run: UUID, state: State) -> None:
    """Force a final state on a flow run, and on its unfinished subflows and task runs."""
    this = {"any_": [flow_run]}
    unfinished = {"state": {"type": {"any_": UNFINISHED}}}
    subflows = FlowRunFilter.model_validate({"parent_flow_run_id": this} | unfinished)
    for subflow in client.read_flow_runs(flow_run_filter=subflows):
        end_flow_run(client, subflow.id, state)
    for task in client.read_task_runs(
        flow_run_filter=FlowRunFilter.model_validate({"id": this}),
        task_run_filter=TaskRunFilter.model_validate(unfinished),
    ):
        client.set_task_run_state(task.id, state, force=True)
    client.set_flow_run_state(flow_run, state, force=True)
