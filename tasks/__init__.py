"""The stock nodes, to wire into a `ludogen.Workflow`, and helpers for writing your own.

The names in `__all__` are public. docs/own-workflow.md lists each node's columns.
"""

from ..engine.tables import genomes_of, parent_genomes, stacked, with_genomes
from .crossover import cross_genes, label_parents
from .evaluate import measure_fitness, replay_contenders
from .initialise import random_players
from .merge import concatenate
from .mutate import join_parent, label_mutations, mutate_genes
from .pair import cross_join_offspring, cross_join_parents, sample_rows
from .select import (
    copy_elites,
    select_by_rank,
    select_by_roulette,
    select_by_tournament,
    select_top,
)
from .split import split_rows

__all__ = [
    "concatenate",
    "copy_elites",
    "cross_genes",
    "cross_join_offspring",
    "cross_join_parents",
    "genomes_of",
    "join_parent",
    "label_mutations",
    "label_parents",
    "measure_fitness",
    "mutate_genes",
    "parent_genomes",
    "random_players",
    "replay_contenders",
    "sample_rows",
    "select_by_rank",
    "select_by_roulette",
    "select_by_tournament",
    "select_top",
    "split_rows",
    "stacked",
    "with_genomes",
]
