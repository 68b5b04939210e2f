"""Who breeds with whom: the cross joins."""

import numpy as np
import polars as pl

from ..common.errors import ProblemError
from ..engine.columns import PARENTAGE, RANKED
from ..engine.context import Context
from ..engine.node import node
from ..engine.tables import with_columns
from ..evolution.recipe import MAX_PARENTAGE


def _check_size(rows: int, cause: str) -> None:
    """The recipe's own numbers are checked earlier, but a user's selector may choose more."""
    if rows > MAX_PARENTAGE:
        raise ProblemError(
            f"{cause} would make {rows:,} rows of parentage, and the limit is {MAX_PARENTAGE:,}. "
            "Select fewer parents, or override the pair step."
        )


@node(
    "Cross Joiner (parents)",
    needs={"parents": RANKED},
    gives=[*PARENTAGE, "rank_a", "rank_b", "fitness_a", "fitness_b"],
)
def cross_join_parents(parents: pl.DataFrame) -> pl.DataFrame:
    """Pair every parent with every parent on its island, itself included."""
    sizes = np.bincount(parents["island"].to_numpy())
    _check_size(int(np.square(sizes).sum()), f"{len(parents):,} parents")
    islands = parents["island"].to_numpy()
    natives = [np.flatnonzero(islands == island) for island in np.flatnonzero(sizes)] or [sizes]
    a = np.concatenate([rows.repeat(len(rows)) for rows in natives])
    b = np.concatenate([np.tile(rows, len(rows)) for rows in natives])
    columns = {"island": islands[a]}
    for side, rows in {"a": a, "b": b}.items():
        for name, source in {"parent": "player_id", "rank": "rank", "fitness": "fitness"}.items():
            columns[f"{name}_{side}"] = parents[source].to_numpy()[rows]
    return pl.DataFrame(columns)


@node(
    "Cross Joiner (offspring)",
    needs={"pairs": PARENTAGE},
    adds=["offspring"],
    settings=["offspring"],
)
def cross_join_offspring(pairs: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Give each pair one row for each of its `offspring`, numbered from 1."""
    _check_size(len(pairs) * context.recipe.offspring, f"{len(pairs):,} pairs")
    numbers = np.arange(1, context.recipe.offspring + 1, dtype=np.int32)
    rows = pairs if len(numbers) == 1 else pairs[np.arange(len(pairs)).repeat(len(numbers))]
    return with_columns(rows, pl.Series("offspring", np.tile(numbers, len(pairs))))
