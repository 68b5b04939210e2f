"""Players as arrays, so that one kernel can seat any mix of them."""

import threading
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...learning.nets import MAX_WIDTH
from ..rules import MAX_TURNS
from .move_table import DICE_AXIS, MoveTable
from .solved_game import win_chances_of
from .turn_state import KernelRules, kernel_rules_of
from .win_chances import WinChances, unsolved

CACHE_BYTES = 256 * 2**20
"""The size of each thread's `TurnCache`. Only the pages that are used take memory."""
BANK_FROM, MOST_DICE, BEHIND = range(3)
"""A threshold player's parameters: a total in steps, a number of dice, and a deficit in points."""

_this_thread = threading.local()


class PlayerKind(IntEnum):
    RANDOM = 0
    THRESHOLD = 1
    TABLE = 2
    HEURISTIC = 3
    NET = 4
    PERFECT = 5


class PackedPlayer(NamedTuple):
    """One player as arrays."""

    kind: PlayerKind
    parameters: np.ndarray = np.zeros(0, np.float32)  # thresholds, genes or a packed net
    moves: np.ndarray = np.zeros((0, 0), np.uint8)  # [total, scoring roll]: a table's move codes


class Seating(NamedTuple):
    """All the players of a batch of games, and the conditions under which they play."""

    rules: KernelRules
    kinds: np.ndarray  # [player]
    parameters: np.ndarray  # [player, parameter]
    moves: np.ndarray  # [row, scoring roll]: everyone's tables, one after another
    first_row: np.ndarray  # [player]: where its table starts in `moves`
    activations: np.ndarray  # [2, unit]: scratch for a net's layers, which use the rows in turn
    exploration: float = 0.0  # how often a net takes a random action
    starting_score: int = 0
    max_turns: int = MAX_TURNS


class TurnCache(NamedTuple):
    """The turns that `perfect` has solved. Each pair of scores has one slot, shared with others."""

    chances: WinChances
    pair: np.ndarray  # [slot]: the pair of scores that it holds, as one number, or -1
    top: np.ndarray  # [slot]: that pair's `top_total`
    if_rolled: np.ndarray  # [slot, total, dice]: the chance of winning
    if_banked: np.ndarray  # [total]: scratch for `solve_one_turn`
    best: np.ndarray  # [total × dice]: scratch for `solve_one_turn`


def seating_of(move_table: MoveTable, players: Sequence[PackedPlayer]) -> Seating:
    longest = max(len(player.parameters) for player in players)
    parameters = np.zeros((len(players), longest), np.float32)
    for row, player in zip(parameters, players, strict=True):
        row[: len(player.parameters)] = player.parameters
    tables = [player.moves.reshape(-1, len(move_table.rolls)) for player in players]
    return Seating(
        rules=kernel_rules_of(move_table),
        kinds=np.array([player.kind for player in players]),
        parameters=parameters,
        moves=np.concatenate(tables),
        first_row=np.cumsum([0, *map(len, tables)]),
        activations=np.zeros((2, MAX_WIDTH), np.float32),
    )


def turn_cache_for(move_table: MoveTable, players: Sequence[PackedPlayer]) -> TurnCache:
    """This thread's own cache. Unless `perfect` plays, it has no slots and nothing is solved."""
    if all(player.kind != PlayerKind.PERFECT for player in players):
        return _cache_without_slots(move_table)
    if getattr(_this_thread, "move_table", None) is not move_table:
        chances = win_chances_of(move_table.rules)
        totals = max(chances.goal, int(chances.least_bank.max())) + chances.catch_up.shape[1] + 2
        slot_bytes = totals * DICE_AXIS * np.dtype(np.float32).itemsize
        # An odd number of slots spreads the pairs more evenly.
        slots = min(CACHE_BYTES // slot_bytes, chances.goal * totals) | 1
        _this_thread.cache = _new_cache(chances, slots, totals)
        _this_thread.move_table = move_table
    return _this_thread.cache


@lru_cache(maxsize=8)
def _cache_without_slots(move_table: MoveTable) -> TurnCache:
    return _new_cache(unsolved(move_table, goal=0), slots=0, totals=0)


def _new_cache(chances: WinChances, slots: int, totals: int) -> TurnCache:
    return TurnCache(
        chances=chances,
        pair=np.full(slots, -1),
        top=np.zeros(slots, np.int64),
        if_rolled=np.zeros((slots, totals, DICE_AXIS), np.float32),
        if_banked=np.zeros(totals),
        best=np.zeros(totals * DICE_AXIS),
    )
