"""Who breeds with whom: the cross joins."""

import numpy as np
import polars as pl

from ..common.errors import ProblemError
from ..engine.columns import PARENTAGE, RANKED
from ..engine.context import Context
from ..engine.node import node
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
    a = parents.select("island", parent_a="player_id", rank_a="rank", fitness_a="fitness")
    b = parents.select("island", parent_b="player_id", rank_b="rank", fitness_b="fitness")
    return a.sort("island", maintain_order=True).join(b, "island", maintain_order="left_right")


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
    return pairs.drop("offspring", strict=False).join(
        pl.DataFrame({"offspring": numbers}), how="cross", maintain_order="left_right"
    )
