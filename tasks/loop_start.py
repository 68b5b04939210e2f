"""The nodes that come before fitness in every workflow: the parents, the ids and the opponents."""

import polars as pl

from ..engine.context import Context
from ..engine.island_records import stalled_islands
from ..engine.loop import Loop
from ..engine.node import stock_node
from ..engine.tables import genes_as
from ..evolution.problem import Contest
from ..store.run import Run
from .islands import migrate, migrates, restart_islands
from .merge import assign_ids
from .opponents import pick_opponents
from .select import parents_among


@stock_node("Parquet Reader")
def read_parents(run: Run, context: Context) -> pl.DataFrame:
    """The parents that the last stored generation selected."""
    last = context.generation - 1
    genomes = genes_as(run.read("genomes", last).select("player_id", "genes"), context.genes._dtype)
    return parents_among(run.read("players", last).join(genomes, "player_id"))


def previous_parents(loop: Loop, context: Context) -> pl.DataFrame:
    """The last generation's parents, from the store if the run has just resumed."""
    context._parents = read_parents(loop.run, context) if loop.parents is None else loop.parents
    return context._parents


def enrol(children: pl.DataFrame, loop: Loop, context: Context) -> pl.DataFrame:
    """The children as players with ids, after any migration, and any restart of an island."""
    if migrates(context) and context._parents is not None:
        children = migrate(children, context._parents, context)
    if stalled := stalled_islands(loop.island_records, context.recipe, context.generation):
        children = restart_islands(children, stalled, context)
    return assign_ids(children, context)


def opponents_of(players: pl.DataFrame, loop: Loop, context: Context) -> pl.DataFrame | None:
    """None, unless the problem is scored by play."""
    if not isinstance(context.problem, Contest):
        return None
    return pick_opponents(players, loop.pool, context)
