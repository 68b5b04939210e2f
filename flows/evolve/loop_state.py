"""The loop of a run that is being bred: it stores each generation, and knows when to stop."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from ...common.errors import InputError, ProblemError
from ...engine.carried import Carried
from ...engine.context import Context
from ...engine.loop import Loop
from ...engine.own_workflow import attributes_of
from ...engine.stopping import LoopEnd
from ...engine.trace import Edge, Trace
from ...engine.watcher import current_watcher
from ...evolution.problem_calls import baselines_of, optimum_of, random_genomes, strategy_table
from ...evolution.recipe import ADJUSTABLE
from ...scoring.scorer import Scorer
from ...store.commit_queue import CommitQueue
from ...store.state import state_table
from ...store.writer import Writer
from .branching import copy_generations
from .pace import Pace
from .plan import EvolvePlan
from .probe import checked_probe
from .warm_start import same_genes


class LoopState(Loop):
    def __init__(self, plan: EvolvePlan, writer: Writer, scorer: Scorer) -> None:
        _open_run(plan, writer, scorer)
        super().__init__(
            plan.run,
            writer.length,
            manifest=plan.manifest,
            problem=plan.problem,
            recipe=plan.recipe,
            scorer=scorer,
            workflow=plan.workflow,
        )
        self._plan, self._writer, self._commits = plan, writer, CommitQueue(writer)
        self._end = LoopEnd(plan.run, plan.recipe, plan.deadline, plan.finish_by)
        self.ending = self._end.reason()
        self._parent_edges: list[Edge] = []
        self._trace = Trace("")
        self._began = 0.0
        self._attributes = attributes_of(plan.workflow)
        self._summary: dict[str, Any] = {}
        self._watcher = current_watcher()
        self._watcher.start(plan.run.name, writer.length, plan.recipe.generations)
        if not self.ending:
            scorer.prepare(plan.recipe, writer.length, plan.problem_files)
        self._pace = Pace(plan, scorer.cost, writer.length)
        self._expect()
        if not self.ending and (words := self._pace.opening_words()):
            self._watcher.say(words)

    @contextmanager
    def generation(self) -> Iterator[Context]:
        self._began, context = time.perf_counter(), self._context(self._commits.length)
        context.warm_start = None if context.generation else self._plan.warm_start
        with self._watcher.tracing(f"generation {context.generation}") as self._trace:
            self._begin(self._trace, context, self._parent_edges)
            yield context
            assert self.parents is not None
            self._parent_edges = self._trace.edges_of(self.parents)
        self._expect()
        self._watcher.advance(self._commits.length, self._summary)

    def _expect(self) -> None:
        self._watcher.expect(self._end.generations, self._pace.seconds_left(self._commits.length))

    def ends_with(self, top_mean: float) -> bool:
        self._end.record(top_mean)
        self.ending = self._end.reason() or ("out of time" if self._end.is_late() else None)
        return self.ending is not None

    def check_target(self, grade: pl.DataFrame) -> None:
        self._end.record_grade(grade.row(0, named=True))
        self.ending = self._end.reason() or self.ending

    def seconds(self) -> float:
        return time.perf_counter() - self._began

    def commit(self, tables: dict[str, pl.DataFrame], context: Context) -> None:
        """Store a generation's tables, with all that is needed to carry on from it."""
        self._refuse_state_on_workflow()
        self._state = state_table(context.state, context.generation)
        pool = [] if self.pool is None else self.pool["player_id"].to_list()
        more = {"nodes": self._trace.table(context.generation)}
        more |= {"states": self._state} if context.state else {}
        self._commits.put(tables | more, Carried(self.island_records, pool)._asdict())
        self._summary = tables["generations"].row(0, named=True)

    def close(self) -> None:
        """Wait until every generation is on the disk."""
        self._commits.close()
        if self._plan.finish_by is not None:
            recipe, length = self._plan.recipe, self._end.generations
            budget = recipe.total_trials(length) if recipe.budget else 0
            self._writer.amend({"generations": length, "budget": budget})

    def _refuse_state_on_workflow(self) -> None:
        for name, value in attributes_of(self._plan.workflow).items():
            if self._attributes.get(name) != value:
                raise ProblemError(
                    f"{type(self._plan.workflow).__name__} changed self.{name}, which a resumed "
                    f"run would not remember. Keep it in context.state, and draw luck from "
                    "context.stream."
                )


def _open_run(plan: EvolvePlan, writer: Writer, scorer: Scorer) -> None:
    """Create the run's folder if it is new, and mark it as running."""
    problem = plan.problem
    if plan.run.length() and not same_genes(plan.run, problem):
        raise InputError(
            f"{problem.name}'s genes are no longer those of run {plan.run.name}. Pick a new --run."
        )
    probe, yardsticks = checked_probe(plan, scorer.timer), None
    if not plan.run.exists():
        yardsticks = {"optimum": optimum_of(problem), "baselines": baselines_of(problem)}
        if plan.problem_code is not None:  # a table that cannot be stored should leave no run
            strategy_table(problem, random_genomes(problem, 1)[0])
    writer.add_tables({"genes": problem.genes.gene_table, "alleles": problem.genes.allele_table})
    if yardsticks:
        writer.create(plan.manifest.model_copy(update=yardsticks))
    writer.start(
        plan.recipe.model_dump(include=ADJUSTABLE),
        problem_code=plan.problem_code,
        workflow_code=plan.workflow_code,
        code=plan.code,
        probe=probe,
        launches=plan.launches,
    )
    copy_generations(plan.manifest.branch, writer, problem)
