"""Perfect play over a game's table, and the exact value of any other way to choose moves.

One team maximises its expected score. Of two teams, the first maximises its share of the win, and
the second minimises that.
"""

from typing import NamedTuple

import numpy as np

from ...common.errors import InputError
from ..teams import Teams
from .kernels.table import OVER, Table
from .kernels.values import (
    AVERAGE,
    MAX_WORK,
    MAXIMISE,
    MINIMISE,
    Backup,
    chances_after,
    components,
    false_values,
    iterate,
    move_values,
)
from .outcomes import UnsolvableError

MAX_CORRECTIONS = 1000
"""Rounds of setting false values to 0, in games that can go round in circles."""
HURRY_DISCOUNT, HURRY_SETTLED, HURRY_TIE = 1 - 1e-9, 1e-15, 1e-12
"""With a discount so slight, an ending is worth 1 less a billionth for each move before it."""
NEGLIGIBLE = 1e-20
"""A share of the smallest score that no result can show."""
TAIL_WEIGHT, TAIL_SETTLED, UNLIKELY = 1e15, 1e-6, 1e-12
"""For Chernoff's bound on the chance of being cut off: the weight of a game of that length, the
precision of the bound, and the chance below which it is ignored."""


class Payoffs(NamedTuple):
    """What the first team plays for, and how finely that can be told apart."""

    at_end: np.ndarray
    """The payoff of each state in which the game is over."""
    unfinished: float
    settled: float
    tie: float
    """Moves are equally good if their values differ by less than this share of the better one."""
    unit: float
    """In that share, a smaller value counts as this large."""
    are_wins: bool
    """Whether the payoffs are wins: 1 for a win, 0 for a tie and -1 for a loss."""

    def shown(self, values: np.ndarray) -> np.ndarray:
        """The values as scores, or as shares of the win."""
        return (1 + values) / 2 if self.are_wins else values

    def start_values(self, table: Table) -> np.ndarray:
        return np.where(table.mover == OVER, self.at_end, self.unfinished)


def payoffs_of(table: Table, teams: Teams, cut_off_score: float) -> Payoffs:
    scores = teams.scores(table.scores.T)
    if len(teams) == 2:
        return Payoffs(np.sign(scores[0] - scores[1]), 0.0, 1e-13, 1e-10, 1.0, are_wins=True)
    # Scores are neither shifted nor scaled, so a small one keeps its digits beside a huge one.
    sizes = np.abs([*np.unique(scores[0]), cut_off_score])
    unit = NEGLIGIBLE * sizes[sizes > 0].min(initial=1)
    return Payoffs(scores[0], cut_off_score, 1e-15, 1e-14, unit, are_wins=False)


def best_play(table: Table, teams: Teams, payoffs: Payoffs) -> tuple[np.ndarray, np.ndarray]:
    """Each state's value, and by move whether perfect play may choose it."""
    aim = np.where(np.array(teams.of_seat)[table.mover], MINIMISE, MAXIMISE).astype(np.int8)
    every_move = np.ones(len(table.first_chance), bool)
    order = _order(table, every_move)
    backup = Backup(aim, every_move, 1.0, payoffs.settled, payoffs.unit, MAX_WORK)
    values = payoffs.start_values(table)
    for _ in range(MAX_CORRECTIONS):
        if not iterate(table, *order, backup, values):
            break
        is_best = _best_moves(table, backup, values, payoffs.tie)
        # Alone, values rise from the worst result, and so never pass the true ones.
        false = false_values(table, aim, values, is_best, payoffs.tie) if payoffs.are_wins else []
        if not len(false):
            is_behind = payoffs.are_wins & (values * aim < -payoffs.tie)
            return payoffs.shown(values), _quickest(table, order, is_best, is_behind)
        values[false] = 0
    raise UnsolvableError("its values do not settle, as its games can go round in circles")


def _quickest(
    table: Table, order: tuple[np.ndarray, np.ndarray], is_best: np.ndarray, is_behind: np.ndarray
) -> np.ndarray:
    """Of the best moves, those that end the game soonest, even if the side behind drags it out.

    That side keeps all its best moves, since haste does nothing for it.
    """
    if is_best.sum() == np.count_nonzero(table.mover != OVER):
        return is_best
    aim = np.where(is_behind, MINIMISE, MAXIMISE).astype(np.int8)
    backup = Backup(aim, is_best, HURRY_DISCOUNT, HURRY_SETTLED, NEGLIGIBLE, MAX_WORK)
    values = (table.mover == OVER).astype(float)
    iterate(table, *order, backup, values)  # values that are still rising also point to the end
    return _best_moves(table, backup, values, HURRY_TIE) | (is_best & by_move(table, is_behind))


def _best_moves(table: Table, backup: Backup, values: np.ndarray, tie: float) -> np.ndarray:
    worth = by_move(table, backup.aim) * move_values(table, values)
    worth[~backup.is_allowed] = -np.inf
    best = highest_in_state(table, worth)
    return worth >= best - tie * np.maximum(np.abs(best), backup.unit)


def value_of(table: Table, payoffs: Payoffs, is_chosen: np.ndarray, max_moves: int) -> float:
    """The game's value if moves are picked evenly among the chosen, until it ends or is cut off."""
    order, values = _order(table, is_chosen), payoffs.start_values(table)
    aim = np.full(len(values), AVERAGE, np.int8)
    if _ends_in_time(table, order, aim, is_chosen, max_moves):
        backup = Backup(aim, is_chosen, 1.0, 10 * payoffs.settled, payoffs.unit, MAX_WORK)
        if iterate(table, *order, backup, values):
            return float(payoffs.shown(values[0]))
    values = payoffs.start_values(table)
    least = NEGLIGIBLE if payoffs.are_wins else payoffs.unit / np.abs(values).max()
    if not len(chances := chances_after(table, is_chosen, max_moves, least)):
        raise InputError("These players' games last too long for their value to be computed.")
    return float(payoffs.shown(chances @ values / chances.sum()))


def _ends_in_time(
    table: Table,
    order: tuple[np.ndarray, np.ndarray],
    aim: np.ndarray,
    is_chosen: np.ndarray,
    max_moves: int,
) -> bool:
    """Whether Chernoff's bound shows that games are as good as never cut off.

    That is far quicker than following them move by move.
    """
    growth = TAIL_WEIGHT ** (1 / max_moves)
    weights = np.ones(len(aim))
    backup = Backup(aim, is_chosen, growth, TAIL_SETTLED, 1.0, max_moves)
    return iterate(table, *order, backup, weights) and weights[0] / TAIL_WEIGHT < UNLIKELY


def _order(table: Table, is_allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return components(table, np.repeat(is_allowed, np.diff(table.first_outcome)))


def by_move(table: Table, by_state: np.ndarray) -> np.ndarray:
    """For each move, the entry of its state."""
    return np.repeat(by_state, np.diff(table.first_move))


def highest_in_state(table: Table, worth: np.ndarray) -> np.ndarray:
    """For each move, the highest worth among the moves of its state."""
    is_live = table.mover != OVER
    highest = np.maximum.reduceat(worth, table.first_move[:-1][is_live])
    return np.repeat(highest, np.diff(table.first_move)[is_live])
