"""Crossover: each gene is taken from the parent that it is labelled with, or blended from both."""

from typing import Annotated

import numpy as np
import polars as pl
from pydantic import Field

from ..engine.columns import CHILDREN, PARENTAGE, PARENTS
from ..engine.context import Context
from ..engine.heredity import as_children, sources_after_crossover
from ..engine.node import node
from ..engine.tables import (
    column,
    labels,
    matrix,
    parent_genomes,
    rows_of,
    with_columns,
    within_bounds,
)
from ..evolution.genes import Integers, Reals
from ..evolution.streams import random_labels

CUTS = {"one-point": 1, "two-point": 2}
LINE_REACH = 1.0
"""How far beyond either parent a child of line crossover may lie, as a share of their distance.
Such a child follows a ridge on which genes have to change together."""
_GENOMES = ("player_id", "genes")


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


@node(
    "Random Label Assigner (crossover)",
    needs={"parentage": PARENTS},
    adds=["from_b", "on_line"],
    settings=["crossover", "crossover_share", "line_share"],
)
def label_parents(parentage: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Label the genes that each child takes from `parent_b`.

    A child of line crossover has a place `on_line` instead: 0 is `parent_a`, and 1 `parent_b`.
    """
    rng, recipe = context.next_stream("crossover"), context.recipe
    shape = len(parentage), len(context.genes)
    if recipe.crossover == "uniform":
        from_b = random_labels(rng, shape, recipe.crossover_share)
    else:
        from_b = _segments(rng, *shape, cuts=CUTS[recipe.crossover])
    places = np.full(len(parentage), np.nan)
    if recipe.line_share and isinstance(context.genes, Reals):
        is_on_line = rng.random(len(places)) < recipe.line_share
        places[is_on_line] = rng.uniform(-LINE_REACH, 1 + LINE_REACH, is_on_line.sum())
    on_line = pl.Series("on_line", places, nan_to_null=True)
    return with_columns(parentage, column("from_b", from_b.view(np.uint8)), on_line)


@node("Crossover", needs={"labelled": [*PARENTAGE, "from_b"], "parents": _GENOMES}, gives=CHILDREN)
def cross_genes(labelled: pl.DataFrame, parents: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Cross each row's parents as it is labelled. A parent paired with itself makes a clone."""
    a, b = (matrix(parents)[rows_of(labelled[parent], parents)] for parent in PARENTS)
    from_b = labels(labelled, "from_b", len(context.genes))
    genomes = context.genes.operate("cross", len(labelled), a, b, from_b)
    sources = from_b.view(np.uint8)
    has_lines = "on_line" in labelled and labelled["on_line"].null_count() < len(labelled)
    if has_lines:
        places = labelled["on_line"].to_numpy()
        rows = ~np.isnan(places)
        genomes[rows] = within_bounds(a[rows] + places[rows, None] * (b - a)[rows], context.genes)
    if has_lines or not context.genes.follows_labels():
        sources = sources_after_crossover(genomes, a, b, claimed=sources)
    return as_children(labelled, genomes, sources)


def _blended(
    parentage: pl.DataFrame, parents: pl.DataFrame, shares: np.ndarray, context: Context
) -> pl.DataFrame:
    """Children whose genes lie these shares of the way from `parent_a`'s to `parent_b`'s."""
    a, b = parent_genomes(parentage, parents)
    if "from_b" in parentage:
        shares = shares * labels(parentage, "from_b", len(context.genes))
    genomes = within_bounds(a + shares * (b - a), context.genes)
    sources = sources_after_crossover(genomes, a, b, claimed=np.zeros(a.shape, np.uint8))
    return as_children(parentage, genomes, sources)


@node(
    "Blend Crossover",
    needs={"parentage": PARENTAGE, "parents": _GENOMES},
    gives=CHILDREN,
    suits=[Reals, Integers],
)
def blend_genes(
    parentage: pl.DataFrame,
    parents: pl.DataFrame,
    context: Context,
    *,
    alpha: Annotated[
        float,
        Field(ge=0, le=10, description="How far beyond the parents, as a share of their distance."),
    ] = 0.5,
) -> pl.DataFrame:
    """BLX-α: draw each gene evenly from around the parents' values.

    If genes are labelled, it blends only those, and takes the rest from `parent_a`.
    """
    shape = len(parentage), len(context.genes)
    shares = context.next_stream("blend").uniform(-alpha, 1 + alpha, shape)
    return _blended(parentage, parents, shares, context)


@node(
    "Simulated Binary Crossover",
    needs={"parentage": PARENTAGE, "parents": _GENOMES},
    gives=CHILDREN,
    suits=[Reals, Integers],
)
def cross_simulated_binary(
    parentage: pl.DataFrame,
    parents: pl.DataFrame,
    context: Context,
    *,
    eta: Annotated[
        float,
        Field(ge=0, le=1000, description="The higher it is, the nearer a child is to a parent."),
    ] = 10,
) -> pl.DataFrame:
    """SBX: draw each gene from near one parent's value, in proportion to their distance.

    If genes are labelled, it crosses only those, and takes the rest from `parent_a`.
    """
    rng, shape = context.next_stream("simulated binary"), (len(parentage), len(context.genes))
    draws = rng.random(shape)
    spread = np.where(draws <= 0.5, 2 * draws, 0.5 / (1 - draws)) ** (1 / (eta + 1))
    shares = (1 + rng.choice([-1, 1], shape) * spread) / 2
    return _blended(parentage, parents, shares, context)
