"""Islands: parts of the population that breed apart, trade players, and restart if they stall."""

import numpy as np
import polars as pl

from ..engine.context import Context
from ..engine.heredity import as_copies
from ..engine.node import node
from .initialise import founders


@node("Random Players (restart)", settings=["restart_after"])
def restart_islands(children: pl.DataFrame, islands: list[int], context: Context) -> pl.DataFrame:
    """Put fresh founders in place of these islands' children."""
    restarting = pl.col("island").is_in(islands)
    fresh = founders(children.filter(restarting)["island"].to_numpy(), context)
    return pl.concat([children.filter(~restarting), fresh], how="diagonal_relaxed", rechunk=True)


def migrates(context: Context) -> bool:
    every = context.recipe.migrate_every
    return bool(every and context.generation and context.generation % every == 0)


@node("Migration", settings=["migrate_every", "migrants"])
def migrate(children: pl.DataFrame, parents: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Copies of each island's best parents replace the last children of the next, in a ring."""
    recipe = context.recipe
    best = parents.unique("player_id", keep="first", maintain_order=True).filter(
        pl.col("rank").rank().over("island") <= recipe.migrants
    )
    moves = best.select(parent_a="player_id", island=(pl.col("island") + 1) % recipe.islands)
    arrivals = np.bincount(moves["island"].to_numpy(), minlength=recipe.islands)
    from_the_end = pl.int_range(pl.len()).reverse().over("island")
    staying = children.filter(from_the_end >= pl.Series(arrivals[children["island"].to_numpy()]))
    migrants = as_copies(moves, parents, origin="migrant").head(len(children) - len(staying))
    return pl.concat([staying, migrants], how="diagonal_relaxed", rechunk=True)
