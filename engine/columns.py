"""The columns of the tables that nodes pass."""

from collections.abc import Collection

PARENTS = ("parent_a", "parent_b")
PARENTAGE = (*PARENTS, "island")
CHILDREN = (*PARENTAGE, "origin", "mutated_genes", "genes", "sources")
RANKED = ("player_id", "island", "fitness", "rank")
"""These four are lists of columns for a node's `needs`."""
WORKING_COLUMNS = (
    "rank_a",
    "rank_b",
    "fitness_a",
    "fitness_b",
    "offspring",
    "from_b",
    "on_line",
    "to_mutate",
)
"""These serve the breeding, and are not stored."""


def kind_of(columns: Collection[str]) -> str | None:
    """What the rows of a table with these columns are: players, children or parentage."""
    telling = {"player_id": "players", "genes": "children", "parent_a": "parentage"}
    return next((kind for name, kind in telling.items() if name in columns), None)
