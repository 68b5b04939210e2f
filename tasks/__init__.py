"""The stock nodes, to wire into a `ludogen.Workflow`, and helpers for writing your own.

The names in `__all__` are public. docs/own-workflow.md lists each node's columns. These
nodes use nothing but public names, so any of them can be copied and changed.
"""

from ..engine.heredity import (
    Source,
    as_children,
    as_copies,
    sources_after_crossover,
    with_mutations,
)
from ..engine.tables import (
    CHILDREN,
    PARENTAGE,
    PARENTS,
    RANKED,
    column,
    genomes_of,
    labels,
    matrix,
    parent_genomes,
    rows_of,
    stacked,
    with_genomes,
)
from ..evolution.problem_calls import FORBIDDEN, forbidden_by_luck
from ..evolution.recipe import MAX_PARENTAGE
from ..evolution.split_rule import SPLIT_COLUMNS, parse_rule
from ..evolution.streams import random_labels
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
    "CHILDREN",
    "FORBIDDEN",
    "MAX_PARENTAGE",
    "PARENTAGE",
    "PARENTS",
    "RANKED",
    "SPLIT_COLUMNS",
    "Source",
    "as_children",
    "as_copies",
    "column",
    "concatenate",
    "copy_elites",
    "cross_genes",
    "cross_join_offspring",
    "cross_join_parents",
    "forbidden_by_luck",
    "genomes_of",
    "join_parent",
    "label_mutations",
    "label_parents",
    "labels",
    "matrix",
    "measure_fitness",
    "mutate_genes",
    "parent_genomes",
    "parse_rule",
    "random_labels",
    "random_players",
    "replay_contenders",
    "rows_of",
    "sample_rows",
    "select_by_rank",
    "select_by_roulette",
    "select_by_tournament",
    "select_top",
    "sources_after_crossover",
    "split_rows",
    "stacked",
    "with_genomes",
    "with_mutations",
]
