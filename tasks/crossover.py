"""Crossover: each gene is labelled with a parent, and then taken from that parent."""

import numpy as np
import polars as pl

from ..engine.context import Context
from ..engine.heredity import as_children, sources_after_crossover
from ..engine.node import node
from ..engine.tables import PARENTAGE, PARENTS, column, labels, matrix, rows_of
from ..evolution.streams import random_labels

CUTS = {"one-point": 1, "two-point": 2}


def _segments(rng: np.random.Generator, children: int, genes: int, cuts: int) -> np.ndarray:
    """Labels that start false, and flip at each of `cuts` different gaps between genes."""
    gaps, from_b = genes - 1, np.zeros((children, genes), bool)
    if gaps == 0:
        return from_b
    first = rng.integers(gaps, size=(children, 1))
    from_b ^= np.arange(genes) > first
    if cuts == 2 and gaps > 1:
        second = (first + rng.integers(1, gaps, size=(children, 1))) % gaps
        from_b ^= np.arange(genes) > second
    return from_b


@node("Random Label Assigner (crossover)", needs={"parentage": PARENTS})
def label_parents(parentage: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Label the genes that each child takes from `parent_b`, by the recipe's `crossover`."""
    rng, recipe = context.next_stream("crossover"), context.recipe
    shape = len(parentage), len(context.genes)
    if recipe.crossover == "uniform":
        from_b = random_labels(rng, shape, recipe.crossover_share)
    else:
        from_b = _segments(rng, *shape, cuts=CUTS[recipe.crossover])
    return parentage.with_columns(column("from_b", from_b.view(np.uint8)))


@node("Crossover", needs={"labelled": [*PARENTAGE, "from_b"], "parents": ["player_id", "genes"]})
def cross_genes(labelled: pl.DataFrame, parents: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Cross each row's parents as it is labelled. A parent paired with itself makes a clone."""
    a, b = (matrix(parents)[rows_of(labelled[parent], parents)] for parent in PARENTS)
    from_b = labels(labelled, "from_b", len(context.genes))
    genomes = context.genes.operate("cross", len(labelled), a, b, from_b)
    sources = sources_after_crossover(genomes, a, b, claimed=from_b.view(np.uint8))
    return as_children(labelled, genomes, sources)
