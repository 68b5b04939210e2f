"""Choosing the parents of the next generation.

Each selector returns `top` different players, evenly from the islands, with the elites among them.
"""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ..engine.columns import CHILDREN, RANKED
from ..engine.context import Context
from ..engine.heredity import as_copies
from ..engine.node import node
from ..evolution.problem_calls import FORBIDDEN

_SETTINGS = ("selection", "top")

Draw = Callable[[np.ndarray, int], ArrayLike]
"""Takes the candidates' fitness, best first, and a count. Returns that many different indices."""


def _select(players: pl.DataFrame, context: Context, draw: Draw) -> pl.DataFrame:
    """From each island, its elites and those that `draw` picks from the rest. Best first.

    A forbidden player is taken only where there are too few others.
    """
    recipe = context.recipe
    top, elites = (recipe.count(setting) // recipe.islands for setting in ("top", "elites"))
    best_first = np.argsort(players["rank"].to_numpy())
    islands, fitness = (players[name].to_numpy()[best_first] for name in ("island", "fitness"))
    chosen = np.zeros(len(players), bool)
    for island in range(recipe.islands):
        natives = np.flatnonzero(islands == island)
        chosen[natives[:elites]] = True
        candidates = natives[elites:][fitness[natives[elites:]] > FORBIDDEN]
        if len(candidates) < top - elites:
            chosen[natives[:top]] = True
        elif top > elites:
            chosen[candidates[np.asarray(draw(fitness[candidates], top - elites))]] = True
    return players[best_first[chosen]]


def _weighted_sample(rng: np.random.Generator, weights: np.ndarray, count: int) -> np.ndarray:
    """Draws without replacement, each with a chance in proportion to its weight.

    The first to arrive in a race of exponential waits is such a draw, and so is each next one.
    Those with no weight come last, in random order.
    """
    waits = rng.exponential(size=len(weights))
    arrivals = np.divide(waits, weights, out=np.full(len(weights), np.inf), where=weights > 0)
    return np.lexsort([waits, arrivals])[:count]


@node("Top k Selector", needs={"players": RANKED}, adds=[], settings=_SETTINGS)
def select_top(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """The fittest players."""
    return _select(players, context, lambda _, count: np.arange(count))


@node(
    "Tournament Selector",
    needs={"players": RANKED},
    adds=[],
    settings=[*_SETTINGS, "tournament_size"],
)
def select_by_tournament(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """The winners of tournaments, each among `tournament_size` random players."""
    rng, size = context.next_stream("tournament"), context.recipe.tournament_size

    def winners(fitness: np.ndarray, count: int) -> list[int]:
        waiting = list(range(len(fitness)))  # best first, so the lowest index wins
        return [waiting.pop(np.min(rng.integers(len(waiting), size=size))) for _ in range(count)]

    return _select(players, context, winners)


@node("Roulette Selector", needs={"players": RANKED}, adds=[], settings=_SETTINGS)
def select_by_roulette(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Random players, with chances in proportion to their fitness above the island's worst."""
    rng = context.next_stream("roulette")

    def spins(fitness: np.ndarray, count: int) -> np.ndarray:
        return _weighted_sample(rng, fitness - fitness[-1], count)

    return _select(players, context, spins)


@node("Rank Selector", needs={"players": RANKED}, adds=[], settings=_SETTINGS)
def select_by_rank(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Random players, with chances that fall evenly from the best one's n to the worst one's 1."""
    rng = context.next_stream("rank")
    return _select(
        players,
        context,
        lambda fitness, count: _weighted_sample(rng, np.arange(len(fitness), 0, -1), count),
    )


SELECTORS = {
    "top": select_top,
    "tournament": select_by_tournament,
    "roulette": select_by_roulette,
    "rank": select_by_rank,
}


@node(
    "Row Filter (elites)",
    needs={"parents": ["player_id", "island", "rank", "genes"]},
    gives=CHILDREN,
    settings=["elites"],
)
def copy_elites(parents: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Copies of the best parents. They play again on fresh dice, so luck does not last."""
    from_each_island = context.recipe.count("elites") // context.recipe.islands
    islands, ranks = parents["island"].to_numpy(), parents["rank"].to_numpy()
    _, best_first = np.unique(ranks, return_index=True)  # a parent may be listed more than once
    is_elite = np.zeros(len(parents), bool)
    for island in np.unique(islands):
        is_elite[best_first[islands[best_first] == island][:from_each_island]] = True
    ids = parents["player_id"].to_numpy()
    best = pl.DataFrame({"island": islands[is_elite], "parent_a": ids[is_elite]})
    return as_copies(best, parents, origin="elite")
