"""Whole games over a table. They are the very games that `matches.play_game` plays in Python."""

from typing import NamedTuple

import numpy as np

from ...compiling import as_int64, inline, kernel, routine, select
from ...luck import STEPS, TOSSES, uniform
from .blocks import (
    FIRST_CHANCE,
    FIRST_MOVE,
    FIRST_TARGET,
    HEAD,
    MOVE,
    MOVER,
    MOVES,
    ONLY_BEST,
    STATE,
    TARGETS,
    TIED,
    prefetch,
)

LANES = 32
"""Games are played side by side, a move at a time, so that their reads from memory overlap."""
_LANE = 6
"""A lane holds its game, block, moves made, last mover, turn, and moves in that turn."""
_NOBODY = 2**32 - 1
LINE_BYTES = 64


class Policies(NamedTuple):
    """Each player's share of random moves, and what it goes by otherwise."""

    slip: np.ndarray
    is_perfect: np.ndarray
    weights: np.ndarray
    is_best: np.ndarray
    """Whether each move is among the best."""
    features: np.ndarray
    """The features, as [move, feature]."""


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


@inline
def _place_of(fraction: float, bounds: np.ndarray, first: int, count: int) -> int:
    """Which of a move's outcomes the fraction falls in.

    The first guess is right if they are equally likely, so the processor foresees both branches.
    """
    place = first + as_int64(fraction * count)
    while fraction < bounds[np.uint32(place)]:
        place -= 1
    while fraction >= bounds[np.uint32(place + 1)]:
        place += 1
    return place - first


@inline
def _chosen(policies: Policies, player: int, blocks: np.ndarray, block: int, toss: float) -> int:
    """The place of the player's move. Random and perfect play mostly need no branch."""
    slip, count, best = policies.slip[player], blocks[block + MOVES], blocks[block + ONLY_BEST]
    if (slip == 1) | (policies.is_perfect[player] & (slip == 0) & (best != TIED)):
        return select(slip == 1, as_int64(toss * count), as_int64(best))
    first = as_int64(blocks[block + FIRST_MOVE])
    return _choose(policies, player, first, first + count, toss) - first


class Games(NamedTuple):
    lineups: np.ndarray
    seeds: np.ndarray
    max_moves: int


@kernel
def last_states(
    blocks: np.ndarray, bounds: np.ndarray, policies: Policies, games: Games
) -> np.ndarray:
    """The state in which each game ended, or was stopped."""
    last = np.zeros(len(games.seeds), np.int64)
    _play(blocks, bounds, policies, games, np.zeros((LANES, _LANE), np.uint32), last)
    return last


@routine
def _play(
    blocks: np.ndarray,
    bounds: np.ndarray,
    policies: Policies,
    games: Games,
    lanes: np.ndarray,
    last: np.ndarray,
) -> None:
    busy = begun = 0
    while busy or begun < len(last):
        while busy < LANES and begun < len(last):
            # The set-up is block 0. Its one move deals, from place 0 of the luck.
            dealt = _after(blocks, bounds, HEAD, uniform(games.seeds[begun], 0))
            _store(lanes, busy, (begun, dealt, 0, _NOBODY, 0, 0))
            busy, begun = busy + 1, begun + 1
        for n in range(busy if policies.features.size else 0):
            row = blocks[lanes[n, 1] + FIRST_MOVE] * policies.features.shape[1]
            prefetch(policies.features, row)
            prefetch(policies.features, row + LINE_BYTES // 8 - 1)
        for n in range(busy - 1, -1, -1):
            game, block, made, mover, turn, step = _load(lanes, n)
            seat, seed = as_int64(blocks[block + MOVER]), games.seeds[game]
            if not blocks[block + MOVES] or made == games.max_moves:
                last[game], busy = blocks[block + STATE], busy - 1
                _store(lanes, n, _load(lanes, busy))
                continue
            toss = uniform(seed, TOSSES + made)
            move = _chosen(policies, games.lineups[game, seat], blocks, block, toss)
            turn += seat != mover
            step = (step + 1) * (seat == mover)
            fraction = uniform(seed, turn * STEPS + step)
            block = _after(blocks, bounds, np.uint32(block + HEAD + MOVE * move), fraction)
            _store(lanes, n, (game, block, made + 1, seat, turn, step))


@inline
def _after(blocks: np.ndarray, bounds: np.ndarray, entry: int, fraction: float) -> int:
    """The block that the move with this entry leads to, which is then on its way from memory."""
    place = _place_of(fraction, bounds, blocks[entry + FIRST_CHANCE], blocks[entry + TARGETS])
    block = as_int64(blocks[np.uint32(blocks[entry + FIRST_TARGET] + place)])
    prefetch(blocks, block)
    prefetch(blocks, block + LINE_BYTES // 4)
    return block


@inline
def _load(lanes: np.ndarray, n: int) -> tuple[int, ...]:
    lane = lanes[np.uint32(n)]
    return (
        as_int64(lane[0]),
        as_int64(lane[1]),
        as_int64(lane[2]),
        as_int64(lane[3]),
        as_int64(lane[4]),
        as_int64(lane[5]),
    )


@inline
def _store(lanes: np.ndarray, n: int, lane: tuple[int, ...]) -> None:
    for cell in range(_LANE):
        lanes[np.uint32(n), cell] = lane[cell]
