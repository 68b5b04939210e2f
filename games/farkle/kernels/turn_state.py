"""The rules of a whole game and the scores at the start of a turn, as kernels take them."""

from typing import NamedTuple

import numpy as np

from ...compiling import as_int64, inline, kernel
from ..view import View
from .move_table import NEVER, MoveTable

POINTS_UNIT = 1000.0
"""Nets and heuristic players count in thousands of points, which keeps their numbers near 1."""


class KernelRules(NamedTuple):
    """The rules that `MoveArrays` leaves out."""

    step: int  # in points
    target: int  # in points
    min_bank: int  # in steps
    opening: int  # in steps
    penalty: int  # in points
    final_round: bool


class Standing(NamedTuple):
    """Where the player to move stands. With several opponents, the leader stands for them all."""

    score: int  # in points
    opponent: int  # in points
    on_board: bool
    opponent_on_board: bool
    last_turn: bool  # whether this turn ends the final round


class TurnState(NamedTuple):
    """What holds through a turn. The two scores are in points, and the other numbers in steps."""

    score: int
    opponent: int
    to_go: int  # to the target
    opponent_to_go: int
    least_bank: int  # that the rules allow
    useful_bank: int  # the least worth making: in the final round, enough to take the lead
    winning_bank: int  # the least that wins at once
    on_board: bool
    opponent_on_board: bool


def kernel_rules_of(move_table: MoveTable) -> KernelRules:
    rules = move_table.rules
    return KernelRules(
        step=move_table.step,
        target=rules.target,
        min_bank=move_table.min_bank,
        opening=move_table.steps(rules.opening),
        penalty=rules.three_farkle_penalty,
        final_round=rules.final_round,
    )


def standing_of(view: View) -> Standing:
    seats, mover = len(view.scores), view.mover
    others = [(view.scores[seat], view.on_board[seat]) for seat in range(seats) if seat != mover]
    _, leader_on_board = max(others)
    return Standing(
        score=view.score,
        opponent=view.opponent,
        on_board=view.on_board[mover],
        opponent_on_board=leader_on_board,
        last_turn=view.closer == (mover + 1) % seats,
    )


@inline
def turn_state_of(rules: KernelRules, standing: Standing) -> TurnState:
    score, opponent = standing.score, standing.opponent
    least_bank = rules.min_bank if standing.on_board else max(rules.min_bank, rules.opening)
    useful_bank, winning_bank = least_bank, NEVER
    to_go = as_int64(np.ceil((rules.target - score) / rules.step))
    opponent_to_go = max(as_int64(np.ceil((rules.target - opponent) / rules.step)), 0)
    if not rules.final_round:
        winning_bank = max(least_bank, to_go)
    elif opponent >= rules.target:
        useful_bank = max(least_bank, (opponent - score) // rules.step + 1)
        winning_bank = useful_bank if standing.last_turn else NEVER
    return TurnState(
        score=score,
        opponent=opponent,
        to_go=to_go,
        opponent_to_go=opponent_to_go,
        least_bank=least_bank,
        useful_bank=useful_bank,
        winning_bank=winning_bank,
        on_board=standing.on_board,
        opponent_on_board=standing.opponent_on_board,
    )


@inline
def nearest_pair(rules: KernelRules, goal: int, state: TurnState) -> tuple[int, int]:
    """The nearest scores, in steps, that the solver knows. Only a penalty leads to any others."""
    own = min(max(state.score // rules.step, as_int64(state.on_board)), goal - 1)
    other = max(state.opponent // rules.step, as_int64(state.opponent_on_board))
    return own, min(other, goal - 1) if state.opponent < rules.target else max(other, goal)


@kernel
def solved_scores(rules: KernelRules, goal: int, standing: Standing) -> tuple[int, int]:
    """`nearest_pair`, for callers in Python."""
    return nearest_pair(rules, goal, turn_state_of(rules, standing))
