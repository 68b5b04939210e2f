"""Whom a generation plays, in a problem that is scored by play."""

import polars as pl

from ..engine.context import Context
from ..engine.node import node

_COLUMNS = ("player_id", "genes")


@node("Row Sampling (opponents)", settings=["rivals"])
def pick_opponents(
    players: pl.DataFrame, pool: pl.DataFrame | None, context: Context
) -> pl.DataFrame:
    """The same for everyone: a few of this generation, and the pool of past champions."""
    least = 1 if context.generation == 0 else 0  # there are no past champions yet
    count = min(max(context.recipe.rivals, least), len(players))
    rows = context.stream("rivals").choice(len(players), count, replace=False)
    rivals = players[rows].select(_COLUMNS)
    return rivals if pool is None else pl.concat([rivals, pool], rechunk=True)


@node("Concatenate (pool)", settings=["pool", "pool_every"])
def add_to_pool(
    champion: pl.DataFrame, pool: pl.DataFrame | None, context: Context
) -> pl.DataFrame:
    """Every few generations the champion joins the pool, and the oldest member leaves."""
    if pool is not None and context.generation % context.recipe.pool_every:
        return pool.clone()
    champion = champion.select(_COLUMNS)
    return (champion if pool is None else pl.concat([pool, champion])).tail(context.recipe.pool)
