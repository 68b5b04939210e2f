"""Choosing the parents of the next generation.

Each selector returns `top` different players, evenly from the islands, with the elites among them.
"""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ..common.errors import ProblemError
from ..engine.added_columns import TIMES_SELECTED, added_columns, stored_columns
from ..engine.context import Context
from ..engine.heredity import as_copies
from ..engine.node import stock_node
from ..engine.tables import RANKED
from ..engine.trace import derived
from ..evolution.problem_calls import FORBIDDEN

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


@stock_node("Top k Selector", players=RANKED)
def select_top(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """The fittest players."""
    return _select(players, context, lambda _, count: np.arange(count))


@stock_node("Tournament Selector", players=RANKED)
def select_by_tournament(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """The winners of tournaments, each among `tournament_size` random players."""
    rng, size = context._next_stream("tournament"), context.recipe.tournament_size

    def winners(fitness: np.ndarray, count: int) -> list[int]:
        waiting = list(range(len(fitness)))  # best first, so the lowest index wins
        return [waiting.pop(np.min(rng.integers(len(waiting), size=size))) for _ in range(count)]

    return _select(players, context, winners)


@stock_node("Roulette Selector", players=RANKED)
def select_by_roulette(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Random players, with chances in proportion to their fitness above the island's worst."""
    rng = context._next_stream("roulette")

    def spins(fitness: np.ndarray, count: int) -> np.ndarray:
        return _weighted_sample(rng, fitness - fitness[-1], count)

    return _select(players, context, spins)


@stock_node("Rank Selector", players=RANKED)
def select_by_rank(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Random players, with chances that fall evenly from the best one's n to the worst one's 1."""
    rng = context._next_stream("rank")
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


@stock_node("Row Filter (elites)", parents=["player_id", "island", "rank", "genes"])
def copy_elites(parents: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Copies of the best parents. They play again on fresh dice, so luck does not last."""
    from_each_island = context.recipe.count("elites") // context.recipe.islands
    best = parents.select("island", "rank", parent_a="player_id").filter(
        pl.col("rank").is_first_distinct(),
        pl.col("rank").rank("dense").over("island") <= from_each_island,
    )
    return as_copies(best.drop("rank"), parents, origin="elite")


def with_ranks(players: pl.DataFrame) -> pl.DataFrame:
    """Rank 1 is the fittest. A tie goes to the lower id."""
    if players["fitness"].max() == FORBIDDEN:
        raise ProblemError(
            f"Every player of generation {players['generation'][0]} is forbidden, so there is no "
            "champion. Use a larger population, or low scores that lead towards what is allowed."
        )
    rank = pl.col("fitness").rank("ordinal", descending=True).cast(pl.Int32)
    return derived(players.with_columns(rank=rank), players)


def fittest(players: pl.DataFrame) -> pl.DataFrame:
    return derived(players.filter(pl.col("rank") == 1), players)


def with_selected(players: pl.DataFrame, parents: pl.DataFrame) -> pl.DataFrame:
    """The players with `selected`, and with any columns that the selector gave the parents."""
    # Ids count up from the first row, so an id's offset is its row.
    rows = parents["player_id"].to_numpy() - players["player_id"][0]
    times = np.bincount(rows, minlength=len(players))
    marked = players.with_columns(selected=times > 0)
    if times.max() > 1:
        marked = marked.with_columns(pl.Series(TIMES_SELECTED, times))
    if added := added_columns(parents):
        once = parents.select("player_id", *added).unique("player_id", keep="first")
        marked = marked.with_columns(
            pl.lit(None, kind).alias(name)
            for name, kind in once.schema.items()
            if name not in marked
        ).update(once, on="player_id")
    return derived(marked, parents)


def parents_among(players: pl.DataFrame) -> pl.DataFrame:
    """The selected players with their stored columns, best first, as often as each was chosen."""
    parents = players.select(*stored_columns(players), "genes").filter("selected").sort("rank")
    if TIMES_SELECTED in parents:
        times = parents[TIMES_SELECTED].fill_null(1).to_numpy()
        parents = parents[np.repeat(np.arange(len(parents)), times)]
    return parents
