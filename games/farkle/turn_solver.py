"""The exact expected value of a turn under any strategy, and the strategy that maximises it.

The values are for a player who is already on the board, and leave out the three-farkle penalty.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import numpy as np

from . import fast_paths
from .advisers import LoadedMaxTurn
from .dice import ALL_DICE, DICE_COUNTS
from .kernels.move_table import MoveTable, move_table_of
from .kernels.turn_values import best_strategy, strategy_value
from .loaded_solver import best_turn
from .rules import RulesLike, load_rules
from .strategy import Strategy


@dataclass(frozen=True)
class TurnSolution:
    """The best way to play one turn for points."""

    turn_value: float
    bank_from: dict[int, int | None]
    """By dice left, the least turn total at which banking beats rolling; None for never.
    It is empty for loaded dice, where it matters which are left."""
    strategy: Strategy
    """The best strategy. For loaded dice it is a player with no table."""
    worth: np.ndarray
    """[total in steps, dice about to be rolled]: the expected points of the turn."""


def turn_value(strategy: Strategy) -> float:
    """The mean points that a strategy banks in a turn."""
    move_table = strategy.move_table
    fast_paths.TURN_SOLVER.require(move_table.rules)
    return strategy_value(move_table.arrays, strategy.codes) * move_table.step


def solve_turn(rules: RulesLike = "standard", seat: int = 0) -> TurnSolution:
    """The strategy with the highest mean turn under these rules, with this seat's dice."""
    rules = load_rules(rules)
    if rules.loaded:
        value = best_turn(rules, rules.hand_of(seat)).value
        return TurnSolution(value, {}, cast(Strategy, LoadedMaxTurn()), np.zeros((0, 0)))
    return solution_of(move_table_of(rules))


@lru_cache(maxsize=8)
def solution_of(move_table: MoveTable) -> TurnSolution:
    fast_paths.TURN_SOLVER.require(move_table.rules)
    values, moves = best_strategy(move_table.arrays, move_table.horizon)
    totals = bankable_totals(move_table)
    banks = [totals > values[totals, dice] for dice in DICE_COUNTS]
    values *= move_table.step
    return TurnSolution(
        turn_value=float(values[0, ALL_DICE]),
        bank_from=first_banks(move_table, banks),
        strategy=Strategy(move_table, moves),
        worth=values,
    )


def bankable_totals(move_table: MoveTable) -> np.ndarray:
    """Every turn total, in steps, that the rules let a player bank, up to the horizon."""
    return np.arange(max(move_table.min_bank, 1), move_table.horizon)


def first_banks(move_table: MoveTable, banks: list[np.ndarray]) -> dict[int, int | None]:
    """By dice left, the least total in points at which a player banks; None for never.

    `banks[dice left - 1]` says whether it would like to bank at each of `bankable_totals`.
    """
    points, first = bankable_totals(move_table) * move_table.step, {}
    for dice, count in move_table.dice_counts.items():
        wanted, must_roll = (
            banks[dice - 1],
            dice == ALL_DICE and move_table.rules.must_roll_hot_dice,
        )
        first[count] = int(points[wanted][0]) if wanted.any() and not must_roll else None
    return first
