"""What the loop's own nodes need of whatever drives it: a run that is being bred, or a replay."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from functools import partial

import polars as pl

from ..evolution.problem import Contest, Problem
from ..evolution.recipe import Recipe
from ..scoring.scorer import Scorer
from ..store.manifest import Manifest, Status
from ..store.run import Run
from ..store.state import state_from
from .carried import carried_after
from .checked_children import review_node_output
from .context import Context
from .own_workflow import breeding_genes
from .tables import genes_as
from .trace import LOOP_START, Edge, Trace


class Loop(ABC):
    ending: Status | None = None
    """Why the loop stops, once that is known."""

    def __init__(
        self,
        run: Run,
        length: int,
        *,
        manifest: Manifest,
        problem: Problem,
        recipe: Recipe,
        scorer: Scorer,
        workflow: object,
    ) -> None:
        """Take up the run as it stood when it held `length` generations."""
        self.run, self._manifest, self._problem = run, manifest, problem
        self._recipe, self._scorer = recipe, scorer
        self._genes = breeding_genes(problem, workflow)
        carried = carried_after(run, length - 1, has_pool=isinstance(problem, Contest))
        self.island_records = carried.islands
        self.pool: pl.DataFrame | None = None
        """Past champions, in a problem that is scored by play."""
        if carried.pool:
            self.pool = genes_as(run.players_with_genes(carried.pool), self._genes.dtype)
        self.parents: pl.DataFrame | None = None
        """None until a generation has run, or has been read back."""
        self._state = run.workflow_state(length - 1)

    @abstractmethod
    def generation(self) -> AbstractContextManager[Context]:
        """The context of the next generation, whose nodes run inside the block."""

    @abstractmethod
    def ends_with(self, top_mean: float) -> bool:
        """Count a generation whose parents have this mean fitness, and say if it is the last."""

    @abstractmethod
    def check_target(self, grade: pl.DataFrame) -> None: ...

    @abstractmethod
    def seconds(self) -> float:
        """How long this generation has taken so far."""

    @abstractmethod
    def commit(self, tables: dict[str, pl.DataFrame], context: Context) -> None:
        """Take a finished generation's tables."""

    def _context(self, generation: int) -> Context:
        context = Context(
            self._problem, recipe=self._recipe, seed=self._manifest.seed, generation=generation
        )
        # Always decoded afresh, so that an unbroken run sees just what a resumed one would.
        context.state = state_from(self._state)
        context.genes, context.scorer = self._genes, self._scorer
        return context

    def _begin(self, trace: Trace, context: Context, parent_edges: list[Edge]) -> None:
        trace.review = partial(review_node_output, context)
        if self.parents is not None:
            trace.credit(self.parents, [edge._replace(node=LOOP_START) for edge in parent_edges])
