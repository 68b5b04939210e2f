"""Driving the loop through one stored generation again, to see the tables between its nodes.

Random streams are addressed by generation, so the stored parents are all that it takes. What comes
out is compared with what was stored, and so cannot pass for the real thing when it is not.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import polars as pl

from ..common.errors import InputError
from ..evolution.problem import Problem
from ..evolution.recipe import Recipe
from ..scoring.scorer import Scorer
from ..store.run import Run
from .context import Context
from .loop import Loop
from .tables import genes_as, matrix
from .trace import LOOP_START, Edge, NodeTables, tracing

LAST_BREEDING_NODE, WRITER = "RowID", "Parquet Writer"
_PEDIGREE = ("player_id", "parent_a", "parent_b", "origin", "mutated_genes")
_SCORES = ("fitness", "rank", "selected")


class BreedingDoneError(BaseException):
    """Leaves the loop before it plays any trials. No handler of ordinary errors can stop it."""


class ReplayLoop(Loop):
    def __init__(
        self,
        run: Run,
        generation: int,
        *,
        problem: Problem,
        recipe: Recipe,
        scorer: Scorer,
        workflow: object,
        warm_start: np.ndarray | None,
        breeding_only: bool,
    ) -> None:
        manifest = run.manifest.as_in(generation)
        super().__init__(
            run,
            generation,
            manifest=manifest,
            problem=problem,
            recipe=recipe,
            scorer=scorer,
            workflow=workflow,
        )
        self._generation, self._breeding_only = generation, breeding_only
        self._summary = run.summary(generation)
        self.context = self._context(generation)
        self.context.warm_start = warm_start
        self.tables: dict[str, NodeTables] = {}
        """Each node's tables, in the order that the nodes ran."""
        self.nodes = pl.DataFrame()
        """The rows of the table `nodes`, once the generation has ended."""
        self.kept_genomes = 0

    @contextmanager
    def generation(self) -> Iterator[Context]:
        with tracing(f"generation {self._generation}") as self._trace:
            self._trace.observer = self._observe
            if (parents := self.parents) is not None:
                self.tables[LOOP_START] = NodeTables({}, [parents])
            edges = [] if parents is None else [Edge(LOOP_START, len(parents), parents)]
            self._begin(self._trace, self.context, edges)
            yield self.context

    def _observe(self, node: str, tables: NodeTables) -> None:
        self.tables[node] = tables._replace(outputs=self._written) if node == WRITER else tables
        if node == LAST_BREEDING_NODE:
            self._check_breeding(tables.outputs[0])
            if self._breeding_only:
                raise BreedingDoneError

    def ends_with(self, top_mean: float) -> bool:
        self.ending = "finished"
        return self._summary["exact"] is not None  # as the last generation is always graded exactly

    def check_target(self, grade: pl.DataFrame) -> None: ...

    def seconds(self) -> float:
        return self._summary["seconds"]

    def commit(self, tables: dict[str, pl.DataFrame], context: Context) -> None:
        stored = self.run.read("players", self._generation)
        self._require(tables["players"].select(_SCORES).equals(stored.select(_SCORES)), "scores")
        self._written = [tables["players"], tables["generations"]]
        self.nodes = self._trace.table(self._generation)

    def _check_breeding(self, players: pl.DataFrame) -> None:
        stored = self.run.read("players", self._generation).select(_PEDIGREE)
        self._require(players.select(_PEDIGREE).cast(stored.schema).equals(stored), "parents")
        genomes = self.run.read("genomes", self._generation)
        rebuilt = players.join(genomes, "player_id", "semi", maintain_order="left")
        same = np.array_equal(matrix(genes_as(genomes, self._genes.dtype)), matrix(rebuilt))
        self._require(same, "genes")
        self.kept_genomes = len(genomes)

    def _require(self, is_same: bool, what: str) -> None:
        if not is_same:
            raise InputError(
                f"Generation {self._generation} of run {self.run.name} cannot be rebuilt: its "
                f"players come out with other {what} than the stored ones. The problem's or the "
                "workflow's code has changed since, or a library has, or some luck is not drawn "
                "from the seed."
            )
