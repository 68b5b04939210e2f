"""A sweep of nets: one training run for each variant and seed, several at once.

Each trains in a process of its own on one core, so the time and memory that it stores are its own.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import polars as pl

from ...common.children import Child
from ...common.errors import LudogenError
from ...common.threads import limiting_variables, thread_count
from ...engine.node import node
from ...engine.watcher import current_watcher
from ...queries.saved_questions import query
from ..job import Job
from ..train.flow import JOB as TRAIN
from ..train.plan import TrainingPlan
from .plan import NetSweepPlan, plan_net_sweep
from .request import NetSweepRequest


@node("Learner (one variant)")
def wait_for_training(training: Future[None]) -> None:
    """Stands in Prefect for a whole run of a net sweep, which trains in another process."""
    training.result()


def run_net_sweep(sweep: NetSweepPlan) -> pl.DataFrame:
    """Train every unfinished run, and return the ranking of them all."""
    watcher, children = current_watcher(), list[Child]()
    watcher.start(sweep.name, 0, len(sweep.plans))
    sweep.store_options()
    pool = ThreadPoolExecutor(thread_count(sweep.request.threads))
    try:
        started = [(plan, pool.submit(_train_in_child, plan, children)) for plan in sweep.plans]
        for done, (plan, training) in enumerate(started, 1):
            with watcher.tracing(plan.name):
                wait_for_training(training)
            watcher.advance(done, {"note": plan.request.variant})
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.stop()
    return query("compare-nets", run=[plan.name for plan in sweep.plans], runs=sweep.request.runs)


def _train_in_child(plan: TrainingPlan, children: list[Child]) -> None:
    if plan.run.length() >= plan.trainer.settings.rounds:
        return
    children.append(child := Child(environment=limiting_variables(1), log=Child.NO_LOG))
    try:
        child.call(TRAIN.plan_and_run, replace(plan.request, threads=1))
    except LudogenError as error:
        raise LudogenError(f"{plan.name} failed: {error}") from None
    finally:
        child.stop()


JOB = Job("sweep-nets", NetSweepRequest, plan_net_sweep, run_net_sweep)
sweep_nets = JOB.function()
