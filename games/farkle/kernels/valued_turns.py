"""How the turns of `perfect` and of heuristic players end.

Each gives a value to every total and number of dice left, and makes the keep that leads to the
highest. So a turn needs that table once, and no call to `choose`. The tests hold the two together.
"""

import numpy as np

from ...compiling import inline, kernel, routine
from ..dice import ALL_DICE
from .game_solver import LANE_MULTIPLE, solve_turns
from .heuristic import value_of_rolling
from .move_table import DICE_AXIS
from .turn_state import POINTS_UNIT, KernelRules, Standing, TurnState, turn_state_of
from .win_chances import (
    RollClasses,
    WinChances,
    after_bank,
    after_farkle,
    rolling_at_top,
    row_after,
    top_total,
)

_WINNING = 1e9
"""The value of a bank that wins, which is always taken."""


@inline
def state_at(rules: KernelRules, own: int, other: int) -> TurnState:
    standing = Standing(
        score=own * rules.step,
        opponent=other * rules.step,
        on_board=own > 0,
        opponent_on_board=other > 0,
        last_turn=True,  # with two players, a final round has only one turn
    )
    return turn_state_of(rules, standing)


@routine
def _follow(
    classes: RollClasses,
    values: np.ndarray,
    is_bank: np.ndarray,
    top: int,
    cutoff: float,
    reach: np.ndarray,
    banked: np.ndarray,
) -> float:
    """Fill `banked[total]`, and return the chance of a farkle.

    The other arrays are indexed as by `row_after`. `reach` starts and ends as zeros.
    """
    farkled, reach[ALL_DICE] = 0.0, 1.0
    for total in range(top + 1):
        for dice in range(1, ALL_DICE + 1):
            row = total * DICE_AXIS + dice
            reached, reach[row] = reach[row], 0.0
            if total and is_bank[row]:
                banked[total] += reached
            elif total == top:
                banks = reached * rolling_at_top(classes, dice, 1.0, 0.0)
                banked[total], farkled = banked[total] + banks, farkled + reached - banks
            elif reached >= cutoff:
                farkled += reached * classes.farkle_chance[dice]
                for roll_class in range(classes.first_class[dice], classes.first_class[dice + 1]):
                    first = classes.first_keep[roll_class]
                    best = row_after(classes, first, total, top)
                    for keep in range(first + 1, classes.first_keep[roll_class + 1]):
                        after = row_after(classes, keep, total, top)
                        best = after if values[after] >= values[best] else best
                    reach[best] += reached * classes.chance[roll_class]
    return farkled


@kernel
def perfect_turns(
    chances: WinChances,
    own: np.ndarray,
    other: np.ndarray,
    cutoffs: np.ndarray,
    banked: np.ndarray,
    farkled: np.ndarray,
) -> None:
    """Fill `banked[pair, total]` and `farkled[pair]`."""
    pairs, classes, top = len(own), chances.classes, 1
    for pair in range(pairs):
        top = min(max(top, top_total(chances, own[pair], other[pair])), banked.shape[1] - 1)
    lanes, rows = -(-pairs // LANE_MULTIPLE) * LANE_MULTIPLE, (top + 1) * DICE_AXIS
    if_banked, if_farkled = np.zeros((top + 1, lanes)), np.zeros(lanes)
    for pair in range(pairs):
        if_farkled[pair] = after_farkle(chances, own[pair], other[pair])
        for total in range(1, top + 1):
            if_banked[total, pair] = after_bank(chances, own[pair], other[pair], total)
    best = np.zeros((rows, lanes))
    solve_turns(classes, if_banked, if_farkled, top, np.zeros(lanes), best)
    values, is_bank, reach = np.zeros(rows), np.zeros(rows, np.bool_), np.zeros(rows)
    for pair in range(pairs):
        for row in range(rows):
            must_roll = classes.must_roll_hot_dice and row % DICE_AXIS == ALL_DICE
            values[row] = best[row, pair]
            is_bank[row] = if_banked[row // DICE_AXIS, pair] >= values[row] and not must_roll
        farkled[pair] = _follow(classes, values, is_bank, top, cutoffs[pair], reach, banked[pair])


@kernel
def heuristic_turns(
    classes: RollClasses,
    rules: KernelRules,
    genes: np.ndarray,
    own: np.ndarray,
    other: np.ndarray,
    cutoffs: np.ndarray,
    banked: np.ndarray,
    farkled: np.ndarray,
) -> None:
    """As `perfect_turns`, for the player with these genes."""
    rows, unit = banked.shape[1] * DICE_AXIS, np.float32(rules.step / POINTS_UNIT)
    values, is_bank, reach = np.zeros(rows), np.zeros(rows, np.bool_), np.zeros(rows)
    for pair in range(len(own)):
        state = state_at(rules, own[pair], other[pair])
        to_go, other_to_go = np.float32(state.to_go) * unit, np.float32(state.opponent_to_go) * unit
        top = min(state.winning_bank, banked.shape[1] - 1)
        for total in range(1, top + 1):
            at_stake = np.float32(total) * unit
            for dice in range(1, ALL_DICE + 1):
                row = total * DICE_AXIS + dice
                if_rolled = value_of_rolling(genes, 0, 1, dice, at_stake, to_go, other_to_go)
                must_roll = classes.must_roll_hot_dice and dice == ALL_DICE
                may_bank = total >= state.useful_bank and not must_roll
                wins = may_bank and total >= state.winning_bank
                is_bank[row] = wins or (may_bank and at_stake >= if_rolled)
                values[row] = _WINNING if wins else at_stake if is_bank[row] else if_rolled
        farkled[pair] = _follow(classes, values, is_bank, top, cutoffs[pair], reach, banked[pair])
