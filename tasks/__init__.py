"""The stock nodes, to wire into a `ludogen.Workflow`, and helpers for writing your own.

The names in `__all__` are public. docs/nodes.md lists each node's columns and settings.
These nodes use nothing but public names, so any of them can be copied and changed.
"""

from ..engine.columns import CHILDREN, PARENTAGE, PARENTS, RANKED, kind_of
from ..engine.heredity import (
    Source,
    as_children,
    as_copies,
    sources_after_crossover,
    with_mutations,
)
from ..engine.tables import (
    column,
    genomes_of,
    labels,
    matrix,
    parent_genomes,
    rows_of,
    stacked,
    with_columns,
    with_genomes,
    within_bounds,
)
from ..evolution.problem_calls import FORBIDDEN, forbidden_by_luck
from ..evolution.recipe import MAX_PARENTAGE, Share, count_or_share
from ..evolution.split_rule import SPLIT_COLUMNS, ColumnName, Rule, column_named, parse_rule
from ..evolution.streams import random_labels
from .crossover import blend_genes, cross_genes, cross_simulated_binary, label_parents
from .evaluate import measure_fitness, replay_contenders
from .initialise import add_immigrants, random_players
from .merge import concatenate
from .mutate import (
    insert_items,
    invert_items,
    join_parent,
    label_mutations,
    mutate_gaussian,
    mutate_genes,
    mutate_polynomial,
    scramble_items,
    swap_items,
)
from .pair import cross_join_offspring, cross_join_parents
from .rows import filter_rows, sample_rows, sort_rows
from .select import (
    copy_elites,
    select_by_rank,
    select_by_roulette,
    select_by_tournament,
    select_top,
)
from .split import split_by_share, split_rows

__all__ = [
    "CHILDREN",
    "FORBIDDEN",
    "MAX_PARENTAGE",
    "PARENTAGE",
    "PARENTS",
    "RANKED",
    "SPLIT_COLUMNS",
    "ColumnName",
    "Rule",
    "Share",
    "Source",
    "add_immigrants",
    "as_children",
    "as_copies",
    "blend_genes",
    "column",
    "column_named",
    "concatenate",
    "copy_elites",
    "count_or_share",
    "cross_genes",
    "cross_join_offspring",
    "cross_join_parents",
    "cross_simulated_binary",
    "filter_rows",
    "forbidden_by_luck",
    "genomes_of",
    "insert_items",
    "invert_items",
    "join_parent",
    "kind_of",
    "label_mutations",
    "label_parents",
    "labels",
    "matrix",
    "measure_fitness",
    "mutate_gaussian",
    "mutate_genes",
    "mutate_polynomial",
    "parent_genomes",
    "parse_rule",
    "random_labels",
    "random_players",
    "replay_contenders",
    "rows_of",
    "sample_rows",
    "scramble_items",
    "select_by_rank",
    "select_by_roulette",
    "select_by_tournament",
    "select_top",
    "sort_rows",
    "sources_after_crossover",
    "split_by_share",
    "split_rows",
    "stacked",
    "swap_items",
    "with_columns",
    "with_genomes",
    "with_mutations",
    "within_bounds",
]
