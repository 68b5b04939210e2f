"""The nodes that come before fitness in every workflow: the parents, the ids and the opponents."""

import numpy as np
import polars as pl

from ..engine.columns import WORKING_COLUMNS
from ..engine.context import Context
from ..engine.island_records import stalled_islands
from ..engine.loop import Loop
from ..engine.node import node
from ..engine.tables import genes_as, with_columns
from ..evolution.problem import Contest
from ..store.run import Run
from ..store.tables import IDS_PER_GENERATION
from .islands import migrate, migrates, restart_islands
from .opponents import pick_opponents
from .ranking import parents_among


@node("Parquet Reader")
def read_parents(run: Run, context: Context) -> pl.DataFrame:
    """The parents that the last stored generation selected."""
    last = context.generation - 1
    genomes = genes_as(run.read("genomes", last).select("player_id", "genes"), context.genes.dtype)
    return parents_among(run.read("players", last).join(genomes, "player_id"))


def previous_parents(loop: Loop, context: Context) -> pl.DataFrame:
    """The last generation's parents, from the store if the run has just resumed."""
    context.parents = read_parents(loop.run, context) if loop.parents is None else loop.parents
    return context.parents


@node("RowID", settings=["migrate_every", "restart_after"])
def assign_ids(children: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Make the children players, each with a fresh 64-bit id."""
    first_id = context.generation * IDS_PER_GENERATION
    return with_columns(
        children,
        pl.Series("generation", np.full(len(children), context.generation, np.int32)),
        pl.Series("player_id", first_id + np.arange(len(children), dtype=np.int64)),
        without=WORKING_COLUMNS,
    )


def as_players(children: pl.DataFrame, loop: Loop, context: Context) -> pl.DataFrame:
    """The children as players with ids, after any migration, and any restart of an island."""
    if migrates(context) and context.parents is not None:
        children = migrate(children, context.parents, context)
    if stalled := stalled_islands(loop.island_records, context.recipe, context.generation):
        children = restart_islands(children, stalled, context)
    return assign_ids(children, context)


def opponents_of(players: pl.DataFrame, loop: Loop, context: Context) -> pl.DataFrame | None:
    """None, unless the problem is scored by play."""
    if not isinstance(context.problem, Contest):
        return None
    return pick_opponents(players, loop.pool, context)
