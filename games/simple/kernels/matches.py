"""Whole games over a table. They are the very games that `matches.play_game` plays in Python."""

from typing import NamedTuple

import numpy as np

from ...compiling import as_int64, inline, kernel
from ...luck import STEPS, TOSSES, uniform
from .table import OVER, Table

LANES = 64
"""Games are played side by side, one stage at a time, so that their reads from memory overlap."""


class Policies(NamedTuple):
    """By player: its share of random moves, and what it goes by otherwise."""

    slip: np.ndarray
    is_perfect: np.ndarray
    weights: np.ndarray
    is_best: np.ndarray
    """By move."""
    features: np.ndarray
    """As [move, feature]."""


@inline
def _worth(policies: Policies, player: int, move: int) -> float:
    if policies.is_perfect[player]:
        return 1.0 * policies.is_best[move]
    total = 0.0
    for feature in range(policies.features.shape[1]):
        total += policies.weights[player, feature] * policies.features[move, feature]
    return total


@inline
def _choose(policies: Policies, player: int, first: int, end: int, toss: float) -> int:
    slip = policies.slip[player]
    if toss < slip:
        return first + as_int64(toss / slip * (end - first))
    top, ties, chosen = -np.inf, 0, first
    for move in range(first, end):
        worth = _worth(policies, player, move)
        ties = 1 if worth > top else ties + (worth == top)
        chosen = move if worth > top else chosen
        top = max(top, worth)
    for _ in range(as_int64((toss - slip) / (1 - slip) * ties)):
        chosen += 1
        while _worth(policies, player, chosen) != top:
            chosen += 1
    return chosen


@kernel
def last_states(
    table: Table, policies: Policies, lineups: np.ndarray, seeds: np.ndarray, max_moves: int
) -> np.ndarray:
    """The state in which each game ended, or was stopped."""
    last = np.zeros(len(seeds), np.int64)
    # Each of these is by lane. A game begins at the set-up, which is move 0 and place 0.
    game, made, mover, turn, place = np.zeros((5, LANES), np.int64)
    state, seat, move, end, outcome, chances = np.zeros((6, LANES), np.int64)
    lanes = begun = 0
    while lanes or begun < len(seeds):
        while lanes < LANES and begun < len(seeds):
            game[lanes], mover[lanes] = begun, OVER
            made[lanes] = turn[lanes] = place[lanes] = move[lanes] = 0
            lanes, begun = lanes + 1, begun + 1
        for n in range(lanes):
            outcome[n], end[n] = table.first_outcome[move[n]], table.first_outcome[move[n] + 1]
            chances[n] = table.first_chance[move[n]]
        for n in range(lanes):
            fraction, passed = uniform(seeds[game[n]], place[n]), 0
            for each in range(chances[n], chances[n] + end[n] - outcome[n] - 1):
                passed += fraction >= table.cumulative[each]
            outcome[n] += passed
        for n in range(lanes):
            state[n] = table.target[outcome[n]]
        for n in range(lanes):
            seat[n] = table.mover[state[n]]
            move[n], end[n] = table.first_move[state[n]], table.first_move[state[n] + 1]
        for n in range(lanes - 1, -1, -1):
            if seat[n] == OVER or made[n] == max_moves:
                last[game[n]] = state[n]
                lanes -= 1
                for column in (game, made, mover, turn, place, move):
                    column[n] = column[lanes]
                continue
            toss = uniform(seeds[game[n]], TOSSES + made[n])
            move[n] = _choose(policies, lineups[game[n], seat[n]], move[n], end[n], toss)
            is_new_turn = seat[n] != mover[n]
            turn[n] += is_new_turn
            place[n] = turn[n] * STEPS if is_new_turn else place[n] + 1
            mover[n] = seat[n]
            made[n] += 1
    return last
