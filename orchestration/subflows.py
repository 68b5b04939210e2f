"""A subflow for one pass of a loop, such as a generation, whose nodes run as its tasks.

Prefect's own engine would make the loop wait for each call to the API. Here the reporter's thread
opens and closes the subflow. The loop runs only the tasks, which send events and never wait.
"""

from contextvars import Context, copy_context
from typing import Any, NamedTuple, cast
from uuid import UUID

from prefect import Flow, Task
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.objects import State
from prefect.context import FlowRunContext
from prefect.states import Running

from .settings import SUBFLOW
from .stale_runs import mark_alive


def _one_pass() -> None:
    """One pass of a loop, with a task for each node."""


class Subflow(NamedTuple):
    id: UUID
    stand_in: UUID
    """The task run that represents it in its parent's graph."""
    context: Context
    """Tasks that are called in it belong to this subflow."""


class Subflows:
    """Those of the current flow run. Its methods belong in the reporter's thread."""

    def __init__(self) -> None:
        parent = FlowRunContext.get()
        assert parent and parent.flow_run, "not inside a flow"
        self._parent, self._parent_id = parent, parent.flow_run.id
        self._client = cast(SyncPrefectClient, parent.client)
        self._closed: list[Subflow] = []

    def open(self, key: str) -> Subflow:
        """A running subflow. `key` tells it from its parent's others."""
        stand_in = self._client.create_task_run(Task(_one_pass, name=SUBFLOW), self._parent_id, key)
        flow = Flow(_one_pass, name=SUBFLOW, retries=0)
        flow_run = self._client.create_flow_run(
            flow, name="next", parent_task_run_id=stand_in.id, state=Running()
        )
        mark_alive(flow_run.id)
        own = FlowRunContext(
            flow=flow,
            flow_run=flow_run,
            client=self._client,
            task_runner=self._parent.task_runner,
            result_store=self._parent.result_store,
            persist_result=False,
        )
        context = copy_context()
        context.run(own.__enter__)  # never left: the copy is dropped instead
        return Subflow(flow_run.id, stand_in.id, context)

    def name(self, subflow: Subflow, label: str) -> None:
        self._client.set_flow_run_name(subflow.id, label)

    def close(self, subflow: Subflow, state: State[Any]) -> None:
        self._client.set_flow_run_state(subflow.id, state, force=True)
        self._closed.append(subflow)

    def discard(self, subflow: Subflow) -> None:
        """Delete a subflow that was opened for a pass that never came."""
        self._client.delete_flow_run(subflow.id)
        self._client.delete_task_run(subflow.stand_in)

    def recorded_tasks(self) -> int:
        """How many tasks of the closed subflows the server knows to have ended."""
        ids = [str(each.id) for each in self._closed]
        ended = {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}}
        where = {"flow_runs": {"id": {"any_": ids}}, "task_runs": ended}
        return self._client.request(
            "POST", "/task_runs/count", json=where
        ).json()  # it has no typed call
