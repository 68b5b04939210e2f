"""Value iteration over a table, and the chance of each ending within a number of moves."""

from typing import NamedTuple

import numpy as np

from ...compiling import inline, kernel, routine
from .table import OVER, Table

MAX_WORK = 5_000_000_000
"""States visited in all sweeps together."""
MAXIMISE, MINIMISE, AVERAGE = 1, -1, 0
_UNSEEN, _PLACED = -1, 2**31 - 1


class Backup(NamedTuple):
    """How a state's value follows from those of its moves."""

    aim: np.ndarray
    """By state: MAXIMISE, MINIMISE, or AVERAGE over moves that are equally likely."""
    is_allowed: np.ndarray
    """Whether each move may be chosen."""
    discount: float
    """What each move multiplies the value by."""
    settled: float
    """Sweeps stop when no value changes by more than this share of itself."""
    unit: float
    """In that share, a smaller value counts as this large."""
    max_sweeps: int


@kernel
def components(table: Table, is_allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Tarjan's strongly connected components of the states that play can reach, last first.

    Return the states in order, and where each component ends. `is_allowed` is by outcome.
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
            if is_allowed[outcome] and found_as[target] == _UNSEEN:
                found_as[target] = lowest[target] = found
                waiting[waits] = path[depth + 1] = target
                next_outcome[depth + 1] = table.first_outcome[table.first_move[target]]
                depth, found, waits = depth + 1, found + 1, waits + 1
            elif is_allowed[outcome]:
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
    lowest, highest = np.inf, -np.inf
    for outcome in range(table.first_outcome[move], table.first_outcome[move + 1]):
        value = float(values[table.target[outcome]])
        total += table.chance[chance] * value
        lowest, highest = min(lowest, value), max(highest, value)
        chance += np.uint32(1)
    # Chances add up to 1 only to within rounding, which a loop would otherwise compound.
    return min(max(float(total), lowest), highest)


@kernel
def move_values(table: Table, values: np.ndarray) -> np.ndarray:
    """Each move's expected value."""
    by_move = np.zeros(len(table.first_chance))
    for move in range(len(by_move)):
        by_move[move] = _move_value(table, values, move)
    return by_move


@inline
def _state_value(table: Table, backup: Backup, values: np.ndarray, state: int) -> float:
    aim, best, total, count = backup.aim[state], -np.inf, 0.0, 0
    for move in range(table.first_move[state], table.first_move[state + 1]):
        if backup.is_allowed[move]:
            value = _move_value(table, values, move)
            best, total, count = max(best, aim * value), total + value, count + 1
    return backup.discount * (total / count if aim == AVERAGE else aim * best)


@routine
def _sweep(table: Table, backup: Backup, states: np.ndarray, values: np.ndarray) -> bool:
    """Bring each state's value up to date, and return whether they had all settled."""
    is_settled = True
    for state in states:
        if table.mover[state] != OVER:
            value = _state_value(table, backup, values, state)
            tolerance = backup.settled * max(abs(value), backup.unit)
            is_settled &= abs(value - values[state]) <= tolerance
            values[state] = value
    return is_settled


@kernel
def iterate(
    table: Table, order: np.ndarray, ends: np.ndarray, backup: Backup, values: np.ndarray
) -> bool:
    """Sweep each component until its values settle, and return whether they all did."""
    first = work = 0
    for end in ends:
        sweeps = 0
        while not _sweep(table, backup, order[first:end], values):
            sweeps, work = sweeps + 1, work + end - first
            if sweeps > backup.max_sweeps or work > MAX_WORK:
                return False
        first = end
    return True


@inline
def _leads_out(
    table: Table, values: np.ndarray, is_sound: np.ndarray, state: int, move: int, step: float
) -> bool:
    """Whether the move may leave any loop of equally good states."""
    for target in table.target[table.first_outcome[move] : table.first_outcome[move + 1]]:
        if is_sound[target] or abs(values[target] - values[state]) > step:
            return True
    return False


@kernel
def false_values(
    table: Table, aim: np.ndarray, values: np.ndarray, is_best: np.ndarray, tie: float
) -> np.ndarray:
    """The states whose values rest on a loop alone, where endless play is worth 0.

    Going round in a loop keeps a value but never cashes it. So a value is sound only if the side
    that is ahead has a best move that leads out, and the other side has none that does not.
    """
    is_sound = (table.mover == OVER) | (np.abs(values) <= tie)
    waiting = np.flatnonzero(~is_sound)
    while True:
        is_ready = np.zeros(len(waiting), np.bool_)
        for place, state in enumerate(waiting):
            best = leading_out = 0
            for move in range(table.first_move[state], table.first_move[state + 1]):
                if is_best[move]:
                    best += 1
                    leading_out += _leads_out(table, values, is_sound, state, move, 100 * tie)
            is_ahead = values[state] * aim[state] > 0
            is_sound[state] = is_ready[place] = leading_out > 0 if is_ahead else leading_out == best
        if not is_ready.any():
            return waiting
        waiting = waiting[~is_ready]


@kernel
def chances_after(table: Table, is_allowed: np.ndarray, moves: int, least: float) -> np.ndarray:
    """The chance of being in each state after this many moves, chosen evenly among the allowed.

    A game that has ended stays where it is. Chances under `least` are dropped. The result is empty
    if it would take too long.
    """
    size = len(table.mover)
    chances, arriving = np.zeros(size), np.zeros(size)
    live, reached = np.zeros(size, np.uint32), np.zeros(size, np.uint32)
    chances[0], count, work = 1, 1, 0
    for _ in range(moves + 1):  # the set-up's deal comes first
        arrivals = 0
        for state in live[:count]:
            first, end = table.first_move[state], table.first_move[state + 1]
            share, chances[state] = chances[state] / is_allowed[first:end].sum(), 0
            for move in range(first, end):
                outcomes = table.target[table.first_outcome[move] : table.first_outcome[move + 1]]
                for place, target in enumerate(outcomes if is_allowed[move] else outcomes[:0]):
                    chance = share * table.chance[table.first_chance[move] + place]
                    if chance > 0 and not arriving[target]:
                        reached[arrivals], arrivals = target, arrivals + 1
                    arriving[target] += chance
        count, work = 0, work + arrivals
        for state in reached[:arrivals]:
            if table.mover[state] == OVER:
                chances[state] += arriving[state]
            elif arriving[state] >= least:
                chances[state], live[count], count = arriving[state], state, count + 1
            arriving[state] = 0
        if work > MAX_WORK:
            return chances[:0]
    return chances
