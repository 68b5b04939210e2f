"""Training a net, round by round. Each stored round is a checkpoint."""

import time
from dataclasses import replace

import polars as pl

from ...common.user_code import blaming_user_code
from ...engine.watcher import current_watcher
from ...evolution.streams import stream
from ...games.learning.trainer import Checkpoint
from ...store.manifest import Status
from ...store.run import Run
from ...store.writer import Writer, write_run
from ..job import Job
from .nodes import collect, evaluate, learn, store_round
from .plan import TrainingContext, TrainingPlan, plan_training
from .processes import on_every_core
from .request import TrainRequest
from .trained import Trained, trained_of


def run_training(plan: TrainingPlan) -> Trained:
    """Train and store each round that the run lacks, and return the best of them all."""
    with blaming_user_code(), on_every_core(plan):
        plan = _fitted_to_budget(plan)
        with write_run(plan.run) as writer:
            writer.create(plan.manifest)
            writer.start({"rounds": plan.trainer.settings.rounds}, code=plan.code)
            writer.outcome = _train_rounds(plan, writer)
    return trained_of(plan.run)


def _fitted_to_budget(plan: TrainingPlan) -> TrainingPlan:
    if not plan.fits_to_deadline or plan.deadline is None:
        return plan
    trainer = plan.trainer
    sizes = trainer.sizes_for(plan.deadline - time.monotonic(), plan.fixed)
    trainer.settings = trainer.settings.model_copy(update=sizes)
    fitted = {"recipe": trainer.settings.model_dump(mode="json"), "fitted": bool(sizes)}
    return replace(plan, manifest=plan.manifest.model_copy(update=fitted))


def _train_rounds(plan: TrainingPlan, writer: Writer) -> Status:
    rounds = plan.trainer.settings.rounds
    watcher = current_watcher()
    watcher.start(plan.run.name, writer.length, rounds)
    if writer.length >= rounds:
        return "finished"
    context = TrainingContext(plan.trainer, plan.manifest.seed)
    weights = _restore(plan.run, context, writer.length)
    for number in range(writer.length, rounds):
        with watcher.tracing(f"round {number}"):
            began = time.perf_counter()
            examples = collect(weights, context, number)
            weights, loss = learn(weights, examples, context, number)
            seconds = time.perf_counter() - began
            value, baseline = evaluate(weights, context)
            row = {"loss": loss, "value": value, "baseline": baseline, "learning_seconds": seconds}
            store_round(weights, row, writer, began)
        watcher.advance(number + 1, {"note": f"{value:.4g} {plan.trainer.unit}"})
        if number + 1 < rounds and plan.out_of_time():
            return "out of time"
    return "finished"


def _restore(run: Run, context: TrainingContext, next_round: int) -> pl.DataFrame:
    """Fill the replay buffer as it stood before this round, and return the weights to go on from.

    The buffer is not stored. The nets that filled it are, and they collect the same examples again.
    """
    oldest = max(next_round - context.trainer.replay + 1, 0)
    if oldest == 0:
        weights = Checkpoint(context.trainer.begin(stream(context.seed, 0, "net"))).table()
    else:
        weights = run.weights(oldest - 1)
    for number in range(oldest, next_round):
        collect(weights, context, number)
        weights = run.weights(number)
    return weights


JOB = Job("train", TrainRequest, plan_training, run_training)
train = JOB.function()
