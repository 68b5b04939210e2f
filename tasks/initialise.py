"""Making players that have no parents."""

import numpy as np
import polars as pl

from ..engine.context import Context
from ..engine.heredity import Source, as_children
from ..engine.node import node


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


@node("Random Players")
def random_players(context: Context) -> pl.DataFrame:
    """A population drawn evenly from all legal genomes, after any that `--start-from` brings."""
    islands = np.arange(context.recipe.population, dtype=np.int32) % context.recipe.islands
    return founders(islands, context, context.warm_start)
