"""Value iteration over a table. Seat 0 wants high values, seat 1 low, and endless play is 0."""

import numpy as np

from ...compiling import inline, kernel, routine
from .table import OVER, Table

SETTLED = 1e-13
"""Sweeps stop when no value changes by more. Final values are scaled to lie within ±1."""
TIE = 1e-10
"""Moves whose values are closer than this are equally good."""
MAX_WORK = 5_000_000_000
"""States visited in all sweeps together."""
_UNSEEN, _PLACED = -1, 2**31 - 1


@kernel
def components(table: Table, is_possible: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Tarjan's strongly connected components of the states that play can reach, last first.

    Return the states in order, and where each component ends. `is_possible` is by outcome.
    """
    size = len(table.mover)
    found_as, lowest = np.full(size, _UNSEEN, np.int32), np.zeros(size, np.int32)
    path, next_outcome = np.zeros(size, np.int32), np.zeros(size, np.int32)
    waiting, order, ends = np.zeros(size, np.int32), np.zeros(size, np.uint32), np.zeros_like(path)
    depth, found, waits, placed, count = 0, 1, 1, 0, 0
    found_as[0] = 0
    while depth >= 0:
        state, outcome = path[depth], next_outcome[depth]
        if outcome < table.first_outcome[table.first_move[state + 1]]:
            next_outcome[depth] += 1
            target = table.target[outcome]
            if is_possible[outcome] and found_as[target] == _UNSEEN:
                found_as[target] = lowest[target] = found
                waiting[waits] = path[depth + 1] = target
                next_outcome[depth + 1] = table.first_outcome[table.first_move[target]]
                depth, found, waits = depth + 1, found + 1, waits + 1
            elif is_possible[outcome]:
                lowest[state] = min(lowest[state], found_as[target])
            continue
        depth -= 1
        if lowest[state] < found_as[state]:
            lowest[path[depth]] = min(lowest[path[depth]], lowest[state])
            continue
        while found_as[state] != _PLACED:
            waits -= 1
            order[placed], found_as[waiting[waits]] = waiting[waits], _PLACED
            placed += 1
        ends[count] = placed
        count += 1
    return order[:placed], ends[:count]


@inline
def _move_value(table: Table, values: np.ndarray, move: int) -> float:
    total, chance = np.float64(0), table.first_chance[move]
    for outcome in range(table.first_outcome[move], table.first_outcome[move + 1]):
        total += table.chance[chance] * values[table.target[outcome]]
        chance += np.uint32(1)
    return float(total)


@inline
def _state_value(table: Table, values: np.ndarray, odds: np.ndarray, state: int) -> float:
    sign = 1 - 2 * table.mover[state]
    best, mean = -np.inf, 0.0
    for move in range(table.first_move[state], table.first_move[state + 1]):
        if not len(odds):
            best = max(best, sign * _move_value(table, values, move))
        elif odds[move]:
            mean += odds[move] * _move_value(table, values, move)
    return mean if len(odds) else sign * best


@routine
def _sweep(table: Table, states: np.ndarray, odds: np.ndarray, values: np.ndarray) -> float:
    """Bring each state's value up to date, and return the largest change."""
    change = 0.0
    for state in states:
        if table.mover[state] != OVER:
            value = _state_value(table, values, odds, state)
            change = max(change, abs(value - values[state]))
            values[state] = value
    return change


@kernel
def iterate(
    table: Table, order: np.ndarray, ends: np.ndarray, odds: np.ndarray, values: np.ndarray
) -> bool:
    """Sweep each component until its values settle, and return whether they all did.

    `odds` is the chance that each move is chosen. If it is empty, each seat chooses its best.
    """
    first = work = 0
    for end in ends:
        change = 1.0
        while change > SETTLED:
            change = _sweep(table, order[first:end], odds, values)
            work += end - first
            if work > MAX_WORK:
                return False
        first = end
    return True


@inline
def _makes_progress(
    table: Table, values: np.ndarray, is_done: np.ndarray, state: int, move: int
) -> bool:
    """Whether the move may lead out of any circle of equally good states."""
    for target in table.target[table.first_outcome[move] : table.first_outcome[move + 1]]:
        if is_done[target] or abs(values[target] - values[state]) > 100 * TIE:
            return True
    return False


@kernel
def best_moves(table: Table, values: np.ndarray, is_best: np.ndarray) -> np.ndarray:
    """Mark each state's best moves, and return the states whose values are false.

    Going round in a circle keeps a value but never cashes it. So the side that is ahead gets only
    moves that bring the end nearer, and a value that no such move bears out is false.
    """
    for state in range(len(values)):
        for move in range(table.first_move[state], table.first_move[state + 1]):
            is_best[move] = abs(_move_value(table, values, move) - values[state]) <= TIE
    is_done = (table.mover == OVER) | (np.abs(values) <= TIE)
    waiting = np.flatnonzero(~is_done)
    while True:
        is_ready = np.zeros(len(waiting), np.bool_)
        for place, state in enumerate(waiting):
            moves = range(table.first_move[state], table.first_move[state + 1])
            best = onward = 0
            for move in moves:
                best += is_best[move]
                onward += is_best[move] and _makes_progress(table, values, is_done, state, move)
            is_ahead = (values[state] > 0) == (table.mover[state] == 0)
            is_ready[place] = onward > 0 if is_ahead else onward == best
            if is_ahead and is_ready[place]:
                for move in moves:
                    is_best[move] &= _makes_progress(table, values, is_done, state, move)
        if not is_ready.any():
            return waiting
        for state in waiting[is_ready]:
            is_done[state] = True
        waiting = waiting[~is_ready]
