"""Mutation: some genes are labelled, and then given new values."""

import numpy as np
import polars as pl

from ..engine.context import Context
from ..engine.heredity import as_copies, with_mutations
from ..engine.node import node
from ..engine.tables import CHILDREN, column, labels
from ..evolution.streams import random_labels


@node("Joiner", needs={"parentage": ["parent_a", "island"], "parents": ["player_id", "genes"]})
def join_parent(parentage: pl.DataFrame, parents: pl.DataFrame) -> pl.DataFrame:
    """Start each child that will only be mutated as a copy of its first parent."""
    return as_copies(parentage, parents, origin="mutation")


@node("Random Label Assigner (mutation)", needs={"children": ["genes"]})
def label_mutations(children: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Label each gene for mutation, with the chance `mutation_rate`."""
    genes = len(context.genes)
    share = context.recipe.mutation_share(genes)
    to_mutate = random_labels(context.next_stream("mutation labels"), (len(children), genes), share)
    return children.with_columns(column("to_mutate", to_mutate.view(np.uint8)))


@node("Mutation", needs={"labelled": [*CHILDREN, "to_mutate"]})
def mutate_genes(labelled: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Give each labelled gene a random legal value, by the recipe's `mutation_step`."""
    before, mutated = context.genomes(labelled), labels(labelled, "to_mutate", len(context.genes))
    rng, step = context.next_stream("mutation"), context.recipe.mutation_step
    genomes = context.genes.operate("mutate", len(labelled), rng, before, mutated, step)
    mutated = mutated | (genomes != before)  # a swap also changes a gene that had no label
    return with_mutations(labelled.drop("to_mutate"), genomes, mutated)
