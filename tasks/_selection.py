"""Choosing the parents of the next generation."""

import numpy as np
import polars as pl

from ._lab import Lab
from ._node import node


def _with_ranks(players: pl.DataFrame) -> pl.DataFrame:
    """Rank 1 is the generation's champion. A tie goes to the lower id."""
    return players.with_columns(
        rank=pl.col("fitness").rank("ordinal", descending=True).cast(pl.Int32)
    )


def selected(players: pl.DataFrame) -> pl.DataFrame:
    return players.filter("selected").sort("rank")


@node("Top k Selector")
def select_top(players: pl.DataFrame, lab: Lab) -> tuple[pl.DataFrame, pl.DataFrame]:
    """All players, ranked, and the best of them."""
    ranked = _with_ranks(players).with_columns(selected=pl.col("rank") <= lab.recipe.count("top"))
    return ranked, selected(ranked)


@node("Tournament Selector")
def select_by_tournament(players: pl.DataFrame, lab: Lab) -> tuple[pl.DataFrame, pl.DataFrame]:
    """All players, ranked, and the elites with the winners of small random tournaments."""
    recipe, rng = lab.recipe, lab.stream("tournament")
    winners = list(range(1, recipe.count("elites") + 1))
    waiting = list(range(len(winners) + 1, len(players) + 1))  # ranks, best first
    while len(winners) < recipe.count("top"):
        winners.append(waiting.pop(np.min(rng.integers(len(waiting), size=recipe.tournament_size))))
    ranked = _with_ranks(players).with_columns(selected=pl.col("rank").is_in(winners))
    return ranked, selected(ranked)
