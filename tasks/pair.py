"""Who breeds with whom: the cross joins, and the sample that fits them to the population."""

import numpy as np
import polars as pl

from ..common.errors import ProblemError
from ..engine.context import Context
from ..engine.node import node
from ..engine.tables import PARENTAGE, RANKED
from ..evolution.recipe import MAX_PARENTAGE


def _check_size(rows: int, cause: str) -> None:
    """The recipe's own numbers are checked earlier, but a user's selector may choose more."""
    if rows > MAX_PARENTAGE:
        raise ProblemError(
            f"{cause} would make {rows:,} rows of parentage, and the limit is {MAX_PARENTAGE:,}. "
            "Select fewer parents, or override the pair step."
        )


@node("Cross Joiner (parents)", needs={"parents": RANKED})
def cross_join_parents(parents: pl.DataFrame) -> pl.DataFrame:
    """Pair every parent with every parent on its island, itself included."""
    sizes = np.bincount(parents["island"].to_numpy())
    _check_size(int(np.square(sizes).sum()), f"{len(parents):,} parents")
    a = parents.select("island", parent_a="player_id", rank_a="rank", fitness_a="fitness")
    b = parents.select("island", parent_b="player_id", rank_b="rank", fitness_b="fitness")
    return a.sort("island", maintain_order=True).join(b, "island", maintain_order="left_right")


@node("Cross Joiner (offspring)", needs={"pairs": PARENTAGE})
def cross_join_offspring(pairs: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Give each pair one row for each of its `offspring`, numbered from 1."""
    _check_size(len(pairs) * context.recipe.offspring, f"{len(pairs):,} pairs")
    numbers = np.arange(1, context.recipe.offspring + 1, dtype=np.int32)
    return pairs.join(
        pl.DataFrame({"offspring": numbers}), how="cross", maintain_order="left_right"
    )


@node("Row Sampling", needs={"parentage": PARENTAGE})
def sample_rows(parentage: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Fill each island's places: every row as often as all fit, then a random sample of them."""
    rng, islands = context.next_stream("parentage"), parentage["island"].to_numpy()
    chosen = []
    for island in range(context.recipe.islands):
        if not len(rows := np.flatnonzero(islands == island)):
            raise ProblemError(
                f'The node "Row Sampling" was given no parentage for island {island}.'
            )
        repeats, rest = divmod(context.places // context.recipe.islands, len(rows))
        sample = np.sort(rng.choice(len(rows), rest, replace=False))
        chosen += [np.tile(rows, repeats), rows[sample]]
    return parentage[np.concatenate(chosen)]
