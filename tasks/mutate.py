"""Mutation: some genes are labelled, and then given new values.

A mutation node labels the genes itself, unless its input has labels already.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
import polars as pl
from pydantic import Field

from ..engine.columns import CHILDREN
from ..engine.context import Context
from ..engine.heredity import as_copies, with_mutations
from ..engine.node import node
from ..engine.tables import column, labels, with_columns, within_bounds
from ..evolution.genes import Integers, Ordering, Reals
from ..evolution.recipe import Share
from ..evolution.streams import random_labels


@node(
    "Joiner",
    needs={"parentage": ["parent_a", "island"], "parents": ["player_id", "genes"]},
    gives=CHILDREN,
)
def join_parent(parentage: pl.DataFrame, parents: pl.DataFrame) -> pl.DataFrame:
    """Start each child that will only be mutated as a copy of its first parent."""
    return as_copies(parentage, parents, origin="mutation")


def _labels(children: pl.DataFrame, context: Context) -> np.ndarray:
    genes = len(context.genes)
    share = context.recipe.mutation_share(genes)
    return random_labels(context.next_stream("mutation labels"), (len(children), genes), share)


def _labelled_genes(children: pl.DataFrame, context: Context) -> np.ndarray:
    if "to_mutate" in children:
        return labels(children, "to_mutate", len(context.genes))
    return _labels(children, context)


@node(
    "Random Label Assigner (mutation)",
    needs={"children": ["genes"]},
    adds=["to_mutate"],
    settings=["mutation_rate", "mutate_all"],
)
def label_mutations(children: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Label each gene for mutation, with the chance `mutation_rate`."""
    return with_columns(children, column("to_mutate", _labels(children, context).view(np.uint8)))


_MUTATION: dict[str, Any] = {
    "needs": {"labelled": CHILDREN},
    "gives": CHILDREN,
    "unless": {"mutation_rate": "to_mutate"},
}
"""What every mutation node declares."""


@node("Mutation", settings=["mutation_rate", "mutation_step"], **_MUTATION)
def mutate_genes(labelled: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Give each labelled gene a random legal value, in the way of its gene type."""
    before, mutated = context.genomes(labelled), _labelled_genes(labelled, context)
    rng, step = context.next_stream("mutation"), context.recipe.mutation_step
    genomes = context.genes.operate("mutate", len(labelled), rng, before, mutated, step)
    if not context.genes.follows_labels():  # a swap also changes a gene that had no label
        mutated = mutated | (genomes != before)
    return with_mutations(labelled, genomes, mutated)


def _stepped(children: pl.DataFrame, steps: np.ndarray, context: Context) -> pl.DataFrame:
    """The children, with each labelled gene moved by its step, which is a share of its range."""
    genes, before = context.genes, context.genomes(children)
    assert isinstance(genes, Reals | Integers)
    moves = steps * (genes.high - genes.low) * _labelled_genes(children, context)
    if isinstance(genes, Integers):  # or most small steps would be rounded away
        moves = np.copysign(np.ceil(np.abs(moves)), moves)
    genomes = within_bounds(before + moves, genes)
    return with_mutations(children, genomes, genomes != before)


@node("Gaussian Mutation", settings=["mutation_rate"], suits=[Reals, Integers], **_MUTATION)
def mutate_gaussian(
    labelled: pl.DataFrame,
    context: Context,
    *,
    sigma: Annotated[
        Share, Field(description="The standard deviation, as a share of a gene's range.")
    ] = 0.1,
) -> pl.DataFrame:
    """Add normal noise to each labelled gene, within its bounds."""
    shape = len(labelled), len(context.genes)
    return _stepped(labelled, context.next_stream("gaussian").normal(0, sigma, shape), context)


@node("Polynomial Mutation", settings=["mutation_rate"], suits=[Reals, Integers], **_MUTATION)
def mutate_polynomial(
    labelled: pl.DataFrame,
    context: Context,
    *,
    eta: Annotated[
        float, Field(ge=0, le=1000, description="The higher it is, the smaller the steps.")
    ] = 20,
) -> pl.DataFrame:
    """Move each labelled gene by a step that is mostly small, and at most its whole range."""
    draws = context.next_stream("polynomial").uniform(-1, 1, (len(labelled), len(context.genes)))
    steps = np.sign(draws) * (1 - np.abs(draws) ** (1 / (eta + 1)))
    return _stepped(labelled, steps, context)


def _reordered(
    children: pl.DataFrame,
    move: Callable[[np.ndarray, np.random.Generator], np.ndarray],
    context: Context,
) -> pl.DataFrame:
    """The children, after a move from each labelled place to another that is drawn at random.

    `move` reorders the items from the one place to the other, which it gets in that direction.
    """
    before, length = context.genomes(children), len(context.genes)
    genomes, rng = before.copy(), context.next_stream("ordering moves")
    rows, starts = np.nonzero(_labelled_genes(children, context))
    ends = (starts + rng.integers(1, max(length, 2), len(starts))) % length
    for row, start, end in zip(rows, starts, ends, strict=True):
        stretch = (
            genomes[row, start : end + 1] if start < end else genomes[row, end : start + 1][::-1]
        )
        stretch[:] = move(stretch.copy(), rng)
    genomes = context.genes.check(genomes)
    return with_mutations(children, genomes, genomes != before)


@node("Swap Mutation", settings=["mutation_rate"], suits=[Ordering], **_MUTATION)
def swap_items(labelled: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Swap the item at each labelled place with any other."""

    def swapped(items: np.ndarray, _: np.random.Generator) -> np.ndarray:
        items[[0, -1]] = items[[-1, 0]]
        return items

    return _reordered(labelled, swapped, context)


@node("Insertion Mutation", settings=["mutation_rate"], suits=[Ordering], **_MUTATION)
def insert_items(labelled: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Move the item at each labelled place to any other place. Those between close the gap."""
    return _reordered(labelled, lambda items, _: np.roll(items, -1), context)


@node("Inversion Mutation", settings=["mutation_rate"], suits=[Ordering], **_MUTATION)
def invert_items(labelled: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Reverse the items from each labelled place to any other. In a tour, this is a 2-opt move."""
    return _reordered(labelled, lambda items, _: items[::-1], context)


@node("Scramble Mutation", settings=["mutation_rate"], suits=[Ordering], **_MUTATION)
def scramble_items(labelled: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Shuffle the items from each labelled place to any other."""
    return _reordered(labelled, lambda items, rng: rng.permutation(items), context)
