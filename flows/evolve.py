"""The evolution flow: its steps in the order of the KNIME canvas, then the loop that runs them."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import polars as pl

from .. import tasks
from ..common.errors import OutOfTimeError
from ..common.user_code import blaming_user_code
from ..games.catalog import ProblemLike
from ..report.next_commands import OwnCode
from ..report.report import leave_report, prepare_to_draw, remove_report
from ..runtime.context import Context
from ..runtime.loop import Loop
from ..runtime.loop_state import LoopState
from ..runtime.outcome import Outcome, outcome_of
from ..runtime.plan import Plan, Request, make_plan, named
from ..runtime.recipe_plan import warn_of_unused
from ..runtime.scorer import Scorer
from ..runtime.time_budget import fitted_to_time
from ..runtime.workers import Workers, open_workers
from ..store.manifest import Status
from ..store.run import Run
from ..store.writer import Writer, write_run
from ..tasks.loop_end import end_generation
from ..tasks.loop_start import enrol, opponents_of, previous_parents
from ..tasks.select import SELECTORS, fittest, with_ranks, with_selected


class Workflow:
    """A genetic algorithm, with a method for each step. Subclass it, and override any of them.

    Each step takes Polars tables and the `Context`, and returns a table that nodes have made.
    Whatever has to outlive a generation belongs in `context.state`, never on `self`.
    """

    version: int = 1
    """Raise it when the search changes its meaning: old runs then refuse to resume."""

    def validate(self, context: Context) -> None:
        """Raise `InputError` if the search does not fit the problem or the recipe. Nothing has
        been stored yet.
        """

    def initialise(self, context: Context) -> pl.DataFrame:
        """Generation 0: a row with `genes` for each place in the population."""
        return tasks.random_players(context)

    def evaluate(
        self, players: pl.DataFrame, opponents: pl.DataFrame | None, context: Context
    ) -> pl.DataFrame:
        """The players with their `fitness`. There are `opponents` only in a `Contest`."""
        players = tasks.measure_fitness(players, opponents, context)
        if context.recipe.replays_contenders:
            players = tasks.replay_contenders(players, opponents, context)
        return players

    def select(self, players: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The rows of the players, who now have a `rank`, that become parents."""
        return SELECTORS[context.recipe.selection](players, context)

    def record(self, players: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The players, now marked as `selected` or not, with any more columns to store."""
        return players

    def champion(self, players: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The row of the one player that is graded, and stands for the generation."""
        return fittest(players)

    def breed(self, parents: pl.DataFrame, context: Context) -> pl.DataFrame:
        """Each later generation: a row with `genes` for each place in the population."""
        parentage = self.pair(parents, context)
        to_cross, to_mutate = self.split(parentage, context)
        crossed = self.crossover(to_cross, parents, context)
        copied = tasks.join_parent(to_mutate, parents)
        elites = [tasks.copy_elites(parents, context)] if context.recipe.count("elites") else []
        if context.recipe.mutate_all:
            return tasks.concatenate(*elites, self.mutate(tasks.stacked(crossed, copied), context))
        return tasks.concatenate(*elites, crossed, self.mutate(copied, context))

    def pair(self, parents: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The parentage: `parent_a` and `parent_b` for each of `context.places` children."""
        pairs = tasks.cross_join_parents(parents)
        parentage = tasks.cross_join_offspring(pairs, context)
        if len(parentage) != context.places:
            parentage = tasks.sample_rows(parentage, context)
        return parentage

    def split(self, parentage: pl.DataFrame, context: Context) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The rows of parentage that cross, and those that only mutate."""
        return tasks.split_rows(parentage, context)

    def crossover(
        self, parentage: pl.DataFrame, parents: pl.DataFrame, context: Context
    ) -> pl.DataFrame:
        """The parentage, with each child's `genes`."""
        labelled = tasks.label_parents(parentage, context)
        return tasks.cross_genes(labelled, parents, context)

    def mutate(self, children: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The children, with some of their `genes` changed."""
        labelled = tasks.label_mutations(children, context)
        return tasks.mutate_genes(labelled, context)


def run_loop(workflow: Workflow, loop: Loop) -> None:
    """The only loop: Prefect, direct, resumed and replayed runs all go through it."""
    while not loop.ending:
        with loop.generation() as context:
            if context.generation == 0:
                children = workflow.initialise(context)
            else:
                children = workflow.breed(previous_parents(loop, context), context)
            players = enrol(children, loop, context)
            opponents = opponents_of(players, loop, context)
            players = with_ranks(workflow.evaluate(players, opponents, context))
            players = with_selected(players, workflow.select(players, context))
            players = workflow.record(players, context)
            champion = workflow.champion(players, context)
            end_generation(players, champion, opponents, loop, context)


def evolve(
    problem: ProblemLike | None = None,
    *,
    recipe: str | Path | None = None,
    workflow: str | Workflow | type[Workflow] | None = None,
    rules: Any = None,
    generations: int | None = None,
    more: int | None = None,
    seed: int | None = None,
    run: str | None = None,
    settings: Mapping[str, Any] | None = None,
    time_limit: str | float | None = None,
    threads: int | None = None,
    dask: str | None = None,
    runs: str | Path | None = None,
    report: bool = True,
    start_from: str | Path | Sequence[str | Path] | None = None,
    allow_changed_code: bool = False,
    budget: str | float | None = None,
    rule: Mapping[str, Any] | None = None,
    branch: str | None = None,
) -> Outcome:
    """Breed players in this process, storing every generation. The arguments are the flags of
    `ludogen evolve`, and `settings` is its `--set`.

    Naming a stored `run` resumes it, and whatever is left out then comes from that run.
    """
    return run_evolution(Request(**locals()))


def plan_evolution(request: Request) -> Plan:
    """Check a request, and load what it names. Nothing is written."""
    return make_plan(request, stock_workflow)


def stock_workflow(search: str) -> type[Workflow]:
    # Imported here, because they build on this module.
    from .searches.cma import CmaWorkflow
    from .searches.eda import EdaWorkflow

    return {"genetic": Workflow, "cma": CmaWorkflow, "eda": EdaWorkflow}[search]


def run_evolution(request: Request) -> Outcome:
    request = named(request)
    plan_evolution(request)  # so that bad input starts no workers, and leaves no folder
    with open_workers(request.threads, request.dask) as workers:
        return run_on_workers(workers, request)


def run_on_workers(workers: Workers, request: Request) -> Outcome:
    with blaming_user_code(), write_run(Run(request.run or "", request.runs)) as writer:
        plan = plan_evolution(request)  # only now can nobody else add to the run
        if request.workflow is None:
            warn_of_unused(plan.recipe, plan.fixed)
        try:
            ending = _run_plan(plan, writer, workers, request.report)
        except BaseException as error:
            writer.stop(error)
            raise
        else:
            writer.finish(ending)
            return outcome_of(plan.run, plan.problem)
        finally:
            if request.report and writer.length:
                leave_report(plan.run, plan.problem, OwnCode.of(request.problem, request.workflow))


def _run_plan(plan: Plan, writer: Writer, workers: Workers, report: bool) -> Status:
    """Size the run if its budget is a time, and breed until it ends. Return why it did."""
    try:
        with closing(Scorer(plan.problem, plan.recipe, workers, plan.deadline)) as scorer:
            plan = fitted_to_time(plan, scorer.timer)
            with closing(LoopState(plan, writer, scorer)) as loop:
                if report:
                    prepare_to_draw()
                if not loop.ending:
                    remove_report(plan.run)
                run_loop(plan.workflow, loop)
            return loop.ending or "finished"
    except OutOfTimeError:
        if writer.length:
            return "out of time"
        raise OutOfTimeError(
            "The time limit passed before the first generation was scored, so there is no "
            "champion. Allow more time, or leave the sizes to a budget, such as --budget 1m."
        ) from None
