"""Making players that have no parents."""

from typing import Annotated

import numpy as np
import polars as pl
from pydantic import Field

from ..engine.columns import CHILDREN
from ..engine.context import Context
from ..engine.heredity import Source, as_children
from ..engine.node import node
from ..evolution.recipe import Share


def founders(
    islands: np.ndarray, context: Context, warm_start: np.ndarray | None = None
) -> pl.DataFrame:
    """A random genome for each entry of `islands`, with those of `warm_start` as the first."""
    genomes = context.genes.operate(
        "sample", len(islands), context.next_stream("founders"), len(islands)
    )
    origins = np.full(len(islands), "founder")
    if warm_start is not None:
        genomes[: len(warm_start)], origins[: len(warm_start)] = warm_start, "settler"
    nobody = pl.repeat(None, len(islands), dtype=pl.Int64, eager=True)
    rows = {"parent_a": nobody, "parent_b": nobody, "island": islands, "origin": origins}
    return as_children(pl.DataFrame(rows), genomes, np.full(genomes.shape, Source.NEW, np.uint8))


@node("Random Players", gives=CHILDREN, settings=["population", "islands"])
def random_players(context: Context) -> pl.DataFrame:
    """A population drawn evenly from all legal genomes, after any that `--start-from` brings."""
    islands = np.arange(context.recipe.population, dtype=np.int32) % context.recipe.islands
    return founders(islands, context, context.warm_start)


@node("Random Immigrants", needs={"children": CHILDREN}, adds=[])
def add_immigrants(
    children: pl.DataFrame,
    context: Context,
    *,
    share: Annotated[Share, Field(description="The share of the rows to replace.")] = 0.05,
) -> pl.DataFrame:
    """Replace some children with random players, to keep up diversity. Elites stay."""
    candidates = np.flatnonzero(children["origin"] != "elite")
    count = min(round(share * len(children)), len(candidates))
    leaves = np.zeros(len(children), bool)
    leaves[context.next_stream("immigrants").choice(candidates, count, replace=False)] = True
    leaving = children.filter(leaves)
    immigrants = founders(leaving["island"].to_numpy(), context).with_columns(
        *leaving.select(pl.col("^to_mutate$")), origin=pl.lit("immigrant")
    )
    return pl.concat([children.filter(~leaves), immigrants], how="diagonal_relaxed", rechunk=True)
