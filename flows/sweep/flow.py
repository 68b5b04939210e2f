"""A sweep: one evolution for each variant and seed, all in the same store."""

import time
from dataclasses import replace

import polars as pl

from ...common.errors import OutOfTimeError
from ...scoring.pools import open_workers
from ..evolve.flow import run_on_workers
from ..evolve.plan import EvolvePlan
from ..job import Job
from ..sweep_resuming import SweepPlan
from .plan import plan_sweep
from .request import SweepRequest
from .results import RESULTS, with_comparison


def run_sweep(sweep: SweepPlan[SweepRequest, EvolvePlan]) -> pl.DataFrame:
    """Breed what each run lacks, and return one row for each run."""
    limit, rows = sweep.plans[0].time_limit, []
    deadline = None if limit is None else time.monotonic() + limit
    with open_workers(sweep.request.threads, sweep.request.dask) as workers:
        sweep.store_options()
        for plan in sweep.plans:
            row = {key: getattr(plan.request, key) for key in ("sweep", "variant", "seed", "run")}
            left = None if deadline is None else round(deadline - time.monotonic(), 2)
            if left is not None and left <= 0:
                rows.append(row | {"status": "out of time"})
                continue
            try:
                outcome = run_on_workers(workers, replace(plan, time_limit=left))
            except OutOfTimeError:
                rows.append(row | {"status": "out of time"})
                continue
            row |= {key: getattr(outcome, key) for key in ("status", "generations", "optimum")}
            rows.append(row | {"value": outcome.champion.value})
    return with_comparison(pl.DataFrame(rows, RESULTS), sweep.request.runs)


JOB = Job("sweep", SweepRequest, plan_sweep, run_sweep)
sweep = JOB.function()
