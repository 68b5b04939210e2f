"""Making children. Rows carry `genes`, and `sources`: where each gene came from."""

import numpy as np
import polars as pl

from ..evolution._streams import random_labels
from ..store._tables import IDS_PER_GENERATION, Source
from ._lab import Lab, column, matrix
from ._node import node
from ._selection import leading


def _genomes_of(ids: pl.Series, parents: pl.DataFrame) -> np.ndarray:
    known = parents["player_id"].to_numpy()
    order = np.argsort(known)
    return matrix(parents)[order[np.searchsorted(known, ids.to_numpy(), sorter=order)]]


def _children(
    parentage: pl.DataFrame, origin: pl.Expr, genes: np.ndarray, sources: np.ndarray
) -> pl.DataFrame:
    return parentage.select("parent_a", "parent_b", "island").with_columns(
        origin.alias("origin"),
        pl.lit(0, pl.Int32).alias("mutated_genes"),
        column("genes", genes),
        column("sources", sources),
    )


def _copies(rows: pl.DataFrame, parent: str, parents: pl.DataFrame, origin: str) -> pl.DataFrame:
    genes = _genomes_of(rows[parent], parents)
    parentage = rows.select("island", parent_a=parent, parent_b=parent)
    return _children(parentage, pl.lit(origin), genes, np.zeros(genes.shape, np.uint8))


def founders(islands: np.ndarray, lab: Lab, settlers: np.ndarray | None = None) -> pl.DataFrame:
    genes, origin = lab.genes.sample(lab.stream("founders"), len(islands)), pl.lit("founder")
    if settlers is not None:
        genes[: len(settlers)] = settlers
        origin = (
            pl.when(pl.int_range(pl.len()) < len(settlers))
            .then(pl.lit("settler"))
            .otherwise(origin)
        )
    nobody = pl.repeat(None, len(genes), dtype=pl.Int64, eager=True)
    parentage = pl.DataFrame({"parent_a": nobody, "parent_b": nobody, "island": islands})
    return _children(parentage, origin, genes, np.full(genes.shape, Source.NEW, np.uint8))


@node("Random Players")
def random_players(lab: Lab, settlers: np.ndarray | None) -> pl.DataFrame:
    """Generation 0, drawn evenly from all legal genomes, but for any settlers from other runs."""
    return founders(
        np.arange(lab.recipe.population, dtype=np.int32) % lab.recipe.islands, lab, settlers
    )


@node("Random Label Assigner (crossover)")
def label_parents(parentage: pl.DataFrame, lab: Lab) -> pl.DataFrame:
    """Give each gene of each child to one of its parents."""
    shape = len(parentage), len(lab.genes)
    from_b = random_labels(lab.stream("crossover"), shape, lab.recipe.crossover_share)
    return parentage.with_columns(column("sources", from_b.view(np.uint8)))


@node("Crossover")
def crossover(labelled: pl.DataFrame, parents: pl.DataFrame, lab: Lab) -> pl.DataFrame:
    """Take each gene from the parent that it was given to. A self-pair makes a clone."""
    a, b = (_genomes_of(labelled[parent], parents) for parent in ("parent_a", "parent_b"))
    sources = matrix(labelled, "sources")
    self_pair = pl.col("parent_a") == pl.col("parent_b")
    origin = pl.when(self_pair).then(pl.lit("clone")).otherwise(pl.lit("crossover"))
    return _children(labelled, origin, lab.genes.cross(a, b, sources.view(bool)), sources)


@node("Joiner")
def join_parent(parentage: pl.DataFrame, parents: pl.DataFrame) -> pl.DataFrame:
    """Start each child that will only be mutated as a copy of its first parent."""
    return _copies(parentage, "parent_a", parents, "mutation")


@node("Random Label Assigner (mutation)")
def label_mutations(lab: Lab, *children: pl.DataFrame) -> pl.DataFrame:
    """Label a random share of each child's genes as new."""
    rows = pl.concat(children, rechunk=True)
    sources = matrix(rows, "sources").copy()
    share = lab.recipe.mutation_share(len(lab.genes))
    cells = np.flatnonzero(random_labels(lab.stream("mutation labels"), sources.shape, share))
    sources.ravel()[cells] = Source.NEW
    mutated = np.bincount(cells // len(lab.genes), minlength=len(rows)).astype(np.int32)
    return rows.with_columns(column("sources", sources), mutated_genes=mutated)


@node("Mutation")
def mutate(labelled: pl.DataFrame, lab: Lab) -> pl.DataFrame:
    """Give each labelled gene a random legal value."""
    new = matrix(labelled, "sources") == np.uint8(Source.NEW)
    genes = lab.genes.mutate(
        lab.stream("mutation"), matrix(labelled), new, lab.recipe.mutation_step
    )
    changed_clone = (pl.col("origin") == "clone") & (pl.col("mutated_genes") > 0)
    origin = pl.when(changed_clone).then(pl.lit("mutation")).otherwise("origin")
    return labelled.with_columns(column("genes", genes), origin=origin)


@node("Row Filter (elites)")
def copy_elites(parents: pl.DataFrame, lab: Lab) -> pl.DataFrame:
    """The best parents go on unchanged. They play again on fresh dice, so luck does not last."""
    best = parents.filter(leading(lab.recipe.count("elites"), lab))
    return _copies(best, "player_id", parents, "elite")


@node("Concatenate")
def concatenate(*children: pl.DataFrame) -> pl.DataFrame:
    """Bring the branches together as one generation."""
    return pl.concat(children, rechunk=True)


@node("RowID")
def assign_ids(children: pl.DataFrame, lab: Lab) -> pl.DataFrame:
    """Give each player a fresh 64-bit id."""
    return children.with_columns(
        generation=pl.lit(lab.generation, pl.Int32),
        player_id=lab.generation * IDS_PER_GENERATION + np.arange(len(children), dtype=np.int64),
    )
