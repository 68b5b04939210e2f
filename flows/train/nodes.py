"""The nodes of one round of training."""

import sys
import time
from pathlib import Path

import polars as pl

from ...common.errors import InputError
from ...engine.node import node
from ...evolution.streams import stream
from ...games.learning.trainer import Checkpoint, joined
from ...store.tables import TRAINING
from ...store.writer import Writer
from .plan import TrainingContext


def _checkpoint(weights: pl.DataFrame) -> Checkpoint:
    return Checkpoint.from_table(weights, "The run")


@node("Practice")
def collect(weights: pl.DataFrame, context: TrainingContext, number: int) -> int:
    """Gather this round's experience, forget the oldest, and return the number of examples."""
    experience = context.trainer.collect(_checkpoint(weights).net, context.seed, number)
    context.replay_buffer[number] = experience
    context.replay_buffer.pop(number - context.trainer.replay, None)
    return len(experience[0])


@node("Learner")
def learn(
    weights: pl.DataFrame, examples: int, context: TrainingContext, number: int
) -> tuple[pl.DataFrame, float]:
    """Fit the net to the replay buffer, and return the new weights and the loss.

    `examples` is taken only so that Prefect draws this node after the one that collects them.
    """
    experience = joined(list(context.replay_buffer.values()))
    rng = stream(context.seed, number, "learning")
    checkpoint, loss = context.trainer.learn(_checkpoint(weights), experience, rng, number)
    if not checkpoint.net.is_finite():
        raise InputError(f"The net's weights overflowed in round {number}. Lower the rate.")
    return checkpoint.table(), loss


@node("Scorer (net)")
def evaluate(weights: pl.DataFrame, context: TrainingContext) -> tuple[float, float]:
    """The net's value and the baseline's, on held-out luck that is the same in every round."""
    return context.trainer.evaluate(_checkpoint(weights).net, context.seed)


def _peak_bytes() -> float:
    """The most memory that this process has used, or 0 on Windows."""
    if sys.platform == "win32":
        return 0
    if sys.platform == "linux":  # where getrusage's peak begins at that of the parent process
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


@node("Parquet Writer (net)")
def store_round(weights: pl.DataFrame, row: dict[str, float], writer: Writer, began: float) -> None:
    """Commit the round's checkpoint and its row of the `training` view."""
    number = pl.lit(writer.length, pl.Int32).alias("round")
    row = row | {
        "round": writer.length,
        "seconds": time.perf_counter() - began,
        "bytes": _peak_bytes(),
    }
    tables = {
        "training": pl.DataFrame([row], TRAINING),
        "weights": weights.select(number, pl.all()),
    }
    writer.commit(tables, {})
