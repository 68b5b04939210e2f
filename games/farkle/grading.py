"""Where a strategy loses its points.

A move's regret is the expected value that it gives up, if play is perfect afterwards. Weighted by
how often the strategy comes to each position, the regrets add up to exactly its gap to the optimum.
"""

import numpy as np
import polars as pl

from .dice import show_dice
from .kernels.move_table import decode_moves
from .kernels.turn_values import visit_chances
from .strategy import Strategy
from .turn_solver import solution_of

NEGLIGIBLE = 1e-12
"""A cost, in points a turn, that may be only rounding error."""
RARITY = 100
"""A mistake's range leaves out totals this many times rarer than its commonest, which would
only mislead."""


def mistakes(strategy: Strategy) -> pl.DataFrame:
    """Each kind of mistake, costliest first. `cost` is in points a turn.

    Rolls that offer the same keeps count together: `dice` is the costliest of `rolls` such rolls.
    """
    move_table = strategy.move_table
    visits = pl.col("visits")
    usual_totals = pl.col("total").filter(visits >= visits.max() / RARITY)
    grouped = (
        _costly_positions(strategy)
        .group_by("kind", "played", "better", maintain_order=True)
        .agg(
            roll=pl.col("roll").get(pl.col("cost").arg_max()),
            rolls=pl.col("roll").n_unique(),
            from_total=usual_totals.min(),
            to_total=usual_totals.max(),
            per_100_turns=100 * visits.sum(),
            cost=pl.col("cost").sum(),
        )
        .sort("cost", descending=True, maintain_order=True)
    )

    def in_words(column: str) -> pl.Series:
        moves = grouped.select("roll", column).iter_rows()
        return pl.Series(column, [str(move_table.move(*move)) for move in moves], pl.String)

    dice = [show_dice(move_table.rolls[roll]) for roll in grouped["roll"]]
    return grouped.select(
        pl.Series("dice", dice, pl.String),
        "rolls",
        "from_total",
        "to_total",
        in_words("played"),
        in_words("better"),
        "per_100_turns",
        "cost",
    )


def _costly_positions(strategy: Strategy) -> pl.DataFrame:
    """A row for each total and roll at which the strategy's move is not the best."""
    move_table = strategy.move_table
    arrays, best = move_table.arrays, solution_of(move_table)
    played, better = strategy.moves_to_horizon(), best.strategy.moves_to_horizon()
    totals, rolls = np.mgrid[: move_table.horizon, : len(move_table.rolls)]

    def expected_points(moves: np.ndarray) -> np.ndarray:
        keeps, banks = decode_moves(moves)
        after = totals + arrays.gain[rolls, keeps]
        if_rolled = best.worth[after, arrays.dice_left[rolls, keeps]]
        return np.where(banks, after * move_table.step, if_rolled)

    visits = visit_chances(arrays, played)
    cost = visits * (expected_points(better) - expected_points(played))
    costly = cost > NEGLIGIBLE
    return pl.DataFrame(
        {
            "kind": move_table.kinds[rolls[costly]],
            "played": played[costly],
            "better": better[costly],
            "roll": rolls[costly],
            "total": totals[costly] * move_table.step,
            "visits": visits[costly],
            "cost": cost[costly],
        }
    )
