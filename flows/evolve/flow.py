"""The job `evolve`: it opens the run and the workers, and runs the loop of `workflow.py`.

It knows nothing of Prefect, which `../deployments.py` and `../prefect_run.py` put around it.
"""

import time
import warnings
from contextlib import closing
from dataclasses import replace

from ...common.errors import OutOfTimeError
from ...common.user_code import blaming_user_code
from ...engine.watcher import current_watcher
from ...report.next_commands import OwnCode
from ...report.report import prepare_to_draw, remove_report, write_run_report
from ...scoring.pools import open_workers
from ...scoring.scorer import Scorer
from ...scoring.workers import Workers
from ...store.manifest import Status
from ...store.writer import Writer, write_run
from ..job import Job
from .loop_state import LoopState
from .outcome import Outcome, outcome_of
from .plan import EvolvePlan, plan_evolution
from .request import EvolveRequest
from .time_budget import fitted_to_time
from .workflow import run_loop


def run_evolution(plan: EvolvePlan) -> Outcome:
    with open_workers(plan.request.threads, plan.request.dask) as workers:
        return run_on_workers(workers, plan)


def run_on_workers(workers: Workers, plan: EvolvePlan) -> Outcome:
    """Breed the generations that the run lacks, and write its report however that ends."""
    request = plan.request
    with blaming_user_code(), write_run(plan.run) as writer:
        if plan.is_out_of_date():  # only now can nobody else add to the run
            plan = replace(plan_evolution(request), time_limit=plan.time_limit)
        plan = replace(plan, began=time.monotonic())
        for name, reason in sorted(plan.unused.items()):
            warnings.warn(f"{name} has no effect, as {reason}.", stacklevel=2)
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
                write_run_report(
                    plan.run,
                    plan.problem,
                    OwnCode.of(request.problem, request.workflow, request.allow),
                )


def _run_plan(plan: EvolvePlan, writer: Writer, workers: Workers, report: bool) -> Status:
    """Size the run if its budget is a time, and breed until it ends. Return why it did."""
    try:
        show = current_watcher().scoring
        with closing(Scorer(plan.problem, plan.recipe, workers, plan.deadline, show)) as scorer:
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


JOB = Job("evolve", EvolveRequest, plan_evolution, run_evolution)
evolve = JOB.function()
