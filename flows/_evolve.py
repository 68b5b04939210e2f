"""One evolution from start to finish, with no Prefect in sight."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..evolution._errors import InputError
from ..evolution._problem import Problem
from ..evolution._recipe import ADJUSTABLE
from ..evolution._user_code import blaming_user_code
from ..report._report import leave_report
from ..store._run import Run
from ..store._writer import Writer, write_run
from ..tasks._workers import Workers, open_workers
from ._evolution import loop
from ._outcome import Outcome, outcome_of
from ._plan import Plan, Request, make_plan, named
from ._settlers import same_genes
from ._watcher import current_watcher


def evolve(
    problem: str | Problem | type[Problem] | None = None,
    *,
    recipe: str | Path | None = None,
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
    start_from: str | Sequence[str] | None = None,
    allow_changed_code: bool = False,
) -> Outcome:
    """Breed players in this process, storing every generation. The arguments are the flags of
    `ludogen evolve`, and `settings` is its `--set`.

    Naming a stored `run` resumes it, and whatever is left out then comes from that run.
    """
    return carry_out(Request(**locals()))


def carry_out(request: Request) -> Outcome:
    request = named(request)
    make_plan(request)  # so that bad input starts no workers, and leaves no folder
    with open_workers(request.threads, request.dask) as workers:
        return carry_out_on(workers, request)


def carry_out_on(workers: Workers, request: Request) -> Outcome:
    watcher = current_watcher()
    with blaming_user_code():
        with write_run(Run(request.run or "", request.runs)) as writer:
            plan = make_plan(request)  # only now can nobody else add to the run
            _prepare(plan, writer)
            watcher.start(plan.run.name, writer.length, plan.recipe.generations)
            writer.outcome = loop(plan, writer, workers, watcher)
        if request.report:
            leave_report(plan.run, plan.problem)
        return outcome_of(plan.run, plan.problem)


def _prepare(plan: Plan, writer: Writer) -> None:
    problem = plan.problem
    if plan.run.length() and not same_genes(plan.run, problem):
        raise InputError(
            f"{problem.name}'s genes are no longer those of run {plan.run.name}. Pick a new --run."
        )
    writer.add_tables({"genes": problem.genes._table, "alleles": problem.genes._allele_table})
    if not plan.run.exists():
        optimum = problem.optimum()
        yardsticks = {
            "optimum": None if optimum is None else float(optimum),
            "baselines": {str(name): float(value) for name, value in problem.baselines().items()},
        }
        writer.create(plan.manifest.model_copy(update=yardsticks))
    writer.start(plan.recipe.model_dump(include=ADJUSTABLE), plan.problem_code)
