"""A sweep: one evolution for each variant and seed, all in the same store."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from ..common.errors import OutOfTimeError
from ..common.text import as_seconds
from ..games.catalog import ProblemLike
from ..runtime.plan import Request
from ..runtime.results import RESULTS, with_comparison
from ..runtime.sweep_plan import requests_of
from ..runtime.workers import open_workers
from .evolve import Workflow, plan_evolution, run_on_workers


def sweep(
    problem: ProblemLike | None = None,
    *,
    plan: str | Path | None = None,
    grid: Mapping[str, Sequence[Any]] | None = None,
    seeds: str | int | Iterable[int] | None = None,
    name: str | None = None,
    recipe: str | Path | None = None,
    workflow: str | Workflow | type[Workflow] | None = None,
    rules: Any = None,
    generations: int | None = None,
    settings: Mapping[str, Any] | None = None,
    time_limit: str | float | None = None,
    threads: int | None = None,
    dask: str | None = None,
    runs: str | Path | None = None,
    rule: Mapping[str, Any] | None = None,
) -> pl.DataFrame:
    """Evolve every point of a grid with every seed, and return one row for each run.

    The arguments are the flags of `ludogen sweep`. The same call again resumes it.
    """
    base = Request(
        problem=problem,
        recipe=recipe,
        workflow=workflow,
        rules=rules,
        generations=generations,
        settings=settings,
        time_limit=time_limit,
        threads=threads,
        dask=dask,
        runs=runs,
        rule=rule,
    )
    return run_sweep(requests_of(base, plan, grid, seeds, name))


def run_sweep(requests: Sequence[Request]) -> pl.DataFrame:
    for request in requests:
        plan_evolution(request)  # a mistake in the last variant should not wait until morning
    first, rows = requests[0], []
    limit = first.time_limit
    deadline = None if limit is None else time.monotonic() + as_seconds(limit)
    with open_workers(first.threads, first.dask) as workers:
        for request in requests:
            row = {key: getattr(request, key) for key in ("sweep", "variant", "seed", "run")}
            left = None if deadline is None else round(deadline - time.monotonic(), 2)
            if left is not None and left <= 0:
                rows.append(row | {"status": "out of time"})
                continue
            try:
                outcome = run_on_workers(workers, replace(request, time_limit=left))
            except OutOfTimeError:
                rows.append(row | {"status": "out of time"})
                continue
            row |= {key: getattr(outcome, key) for key in ("status", "generations", "optimum")}
            rows.append(row | {"value": outcome.champion.value})
    return with_comparison(pl.DataFrame(rows, RESULTS), first.runs)
