"""A record of the nodes that ran in one pass of a loop, and of the tables that went between them.

It gives the diagram its boxes and edges, Prefect its edges, and an error the node to blame.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import Context, ContextVar
from typing import Any, NamedTuple

import polars as pl

from ..common.errors import ProblemError
from ..store.tables import NODES
from .declaration import Declaration

LOOP_START = "Loop Start"
"""The source of the tables that come from the pass before."""

Review = Callable[[pl.DataFrame, str, Sequence[pl.DataFrame]], pl.DataFrame]
"""Takes a table from a user's node, whom to blame for it, and that node's input tables."""


class Edge(NamedTuple):
    node: str
    rows: int
    output: pl.DataFrame
    """The very object that the node returned, by which Prefect knows its task."""


class NodeTables(NamedTuple):
    """What passed through one node."""

    inputs: dict[str, pl.DataFrame]
    """The input tables, by the name of the node's parameter."""
    outputs: list[pl.DataFrame]
    declaration: Declaration | None = None
    """None for a step that is not a node."""
    state: pl.DataFrame | None = None
    """What the node keeps for the next generation, if it shows that."""


class AsTasks(NamedTuple):
    """How the nodes of a pass that Prefect is shown become its tasks."""

    context: Context
    """The context variables in which a task belongs to the pass's subflow."""
    task_of: Callable[[Any], Callable[..., Any]]


def _is_among(edge: Edge, edges: Sequence[Edge]) -> bool:
    return any(edge.node == other.node and edge.output is other.output for other in edges)


class Trace:
    def __init__(self, label: str, as_tasks: AsTasks | None = None) -> None:
        self.label, self.as_tasks = label, as_tasks
        self.nodes: list[dict[str, Any]] = []
        self.tasks = 0
        """How many of them ran as Prefect tasks."""
        self.running: str | None = None
        """The node that is running now."""
        self.review: Review | None = None
        self.observer: Callable[[str, NodeTables], None] | None = None
        """Is told of each node that ends."""
        self._since = time.perf_counter()
        self._step: str | None = None
        self._latest: list[Edge] = []
        self._unread: list[Edge] = []
        """What the user's step was given or has made, and no node has read yet."""
        self.faults: dict[int, ProblemError] = {}
        """By a table's id: what is wrong with it, unless the user's next node puts it right."""
        self._sound: dict[int, tuple[pl.DataFrame, pl.DataFrame]] = {}
        """By id: a table that only stock nodes have made, and a clone that shares its memory."""
        # Each table is held, so that its id cannot pass to another.
        self._edges: dict[int, tuple[pl.DataFrame, list[Edge]]] = {}

    def add_node(self, name: str, edges: Sequence[Edge]) -> str:
        """Record a node, and return its name, numbered if this pass has had one of that name."""
        taken, unique, number = {node["node"] for node in self.nodes}, name, 1
        while unique in taken:
            unique = f"{name} #{(number := number + 1)}"
        inputs = [{"node": edge.node, "rows": edge.rows} for edge in edges]
        self.nodes.append({"node": unique, "inputs": inputs})
        self._unread = [edge for edge in self._unread if not _is_among(edge, edges)]
        return unique

    def start_clock(self) -> None:
        self._since = time.perf_counter()

    def stop_clock(self) -> None:
        """Put the time since the clock last started or stopped down to the newest node."""
        self.nodes[-1]["seconds"] = time.perf_counter() - self._since
        self.start_clock()

    def table(self, generation: int) -> pl.DataFrame:
        """The rows of `nodes`. The node that is running counts as far as it has got."""
        self.stop_clock()
        rows = [node | {"generation": generation, "step": n} for n, node in enumerate(self.nodes)]
        return pl.DataFrame(rows, NODES)

    def credit(self, table: pl.DataFrame, edges: Sequence[Edge]) -> None:
        """Record where a table came from."""
        self._latest = list(edges)
        self._edges[id(table)] = table, self._latest
        self._unread = [edge for edge in self._unread if not _is_among(edge, edges)] + self._latest

    def vouch_for(self, tables: Sequence[pl.DataFrame]) -> None:
        self._sound |= {id(table): (table, table.clone()) for table in tables}

    def is_sound(self, table: object) -> bool:
        """Whether stock nodes made it from the loop's tables, and it was not changed in place."""
        found = self._sound.get(id(table))
        return found is not None and found[0].equals(found[1])

    def is_in_users_code(self) -> bool:
        return self._step is not None or self.running is not None

    def is_from_step(self, table: pl.DataFrame) -> bool:
        """Whether a user's step made this table itself, and not through a node."""
        return self._step is not None and not self.running and id(table) not in self._edges

    def edges_of_all(self, tables: Sequence[pl.DataFrame]) -> list[Edge]:
        """The edges into a node. Those that are known cannot also be behind a step's own table."""
        known = [edge for t in tables if id(t) in self._edges for edge in self.edges_of(t)]
        self._unread = [edge for edge in self._unread if not _is_among(edge, known)]
        return [edge for table in tables for edge in self.edges_of(table)]

    def edges_of(self, table: pl.DataFrame) -> list[Edge]:
        """Where a table came from. One that a user's step made without a node gets a box too."""
        if id(table) not in self._edges:
            if self._step is None:
                return [Edge(LOOP_START, len(table), table)]
            sources = self._unread or self._latest
            name = self.add_node(self._step, sources)
            upstream = sources[0].output if sources else table
            self.credit(table, [Edge(name, len(table), upstream)])
            self.stop_clock()
            if self.observer:
                self.observer(name, NodeTables({e.node: e.output for e in sources}, [table]))
        return self._edges[id(table)][1]

    def maker_of(self, table: object) -> str:
        """The words with which an error about this table begins."""
        _, edges = self._edges.get(id(table), (None, []))
        name = self.running or (edges[0].node if len(edges) == 1 else None)
        if name is None or name == LOOP_START or name.partition(" #")[0] == self._step:
            return self._step or "The workflow"
        return f'In {self._step}, the node "{name}"' if self._step else f'The node "{name}"'

    @contextmanager
    def user_step(self, name: str, inputs: Sequence[pl.DataFrame]) -> Iterator[None]:
        """Mark the time in which a method of the user's workflow runs."""
        if not self.running:
            self._latest = self.edges_of(inputs[0]) if inputs else []
        outer, outer_unread = (
            self._step,
            [e for e in self._unread if not _is_among(e, self._latest)],
        )
        self._step, self._unread = name, self._latest
        if not self.running:
            self.start_clock()
        try:
            yield
        finally:
            self._step, self._unread = outer, outer_unread + self._unread


_current: ContextVar[Trace | None] = ContextVar("trace", default=None)


@contextmanager
def tracing(label: str, as_tasks: AsTasks | None = None) -> Iterator[Trace]:
    trace = Trace(label, as_tasks)
    if as_tasks:
        as_tasks.context.run(_current.set, trace)
    token = _current.set(trace)
    try:
        yield trace
    finally:
        _current.reset(token)


def current_trace() -> Trace | None:
    return _current.get()


def derived(table: pl.DataFrame, *sources: pl.DataFrame) -> pl.DataFrame:
    """Return `table`, which was made from `sources` outside any node, with their edges."""
    trace = current_trace()
    if trace and not trace.running:
        edges = trace.edges_of_all(sources)
        if len(sources) == 1 and len(table) != len(sources[0]):  # a part of that table
            whole = [edge for edge in edges if edge.rows == len(table)]
            edges = whole[:1] or [edge._replace(rows=len(table)) for edge in edges[:1]]
        trace.credit(table, edges)
    return table
