"""Perfect play over a game's table, and the exact value of any other way to choose moves.

One team maximises its expected score. Of two teams, the first maximises its share of the win, and
the second minimises that. Rivals who play for their scores each maximise their own.
"""

from collections.abc import Sequence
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
FULL_CORRECTIONS, EASING = 100, 0.97
"""After this many, each moves the values less far. One side's correction can give the other a new
false value, in proportion to its size, and so on in a cycle."""
HURRY_DISCOUNT, HURRY_SETTLED, HURRY_TIE = 1 - 1e-9, 1e-15, 1e-12
"""With a discount so slight, an ending is worth 1 less a billionth for each move before it."""
NEGLIGIBLE = 1e-20
"""A share of the smallest score that no result can show."""
TAIL_WEIGHT, TAIL_SETTLED, UNLIKELY = 1e15, 1e-6, 1e-12
"""For Chernoff's bound on the chance of being cut off: the weight of a game of that length, the
precision of the bound, and the chance below which it is ignored."""
_UNSETTLED = "its values do not settle, as its games can go round in circles"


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


def rivals_payoffs(table: Table, teams: Teams) -> list[Payoffs]:
    """Each team's own scores. Gains and losses can cancel, so the largest sets the precision."""
    scores = teams.scores(table.scores.T)
    unit = float(np.abs(scores).max()) or 1.0
    return [Payoffs(own, 0.0, 1e-14, 1e-11, unit, are_wins=False) for own in scores]


def best_play(table: Table, teams: Teams, payoffs: Payoffs) -> tuple[np.ndarray, np.ndarray]:
    """Each state's value, and by move whether perfect play may choose it."""
    aim = np.where(np.array(teams.of_seat)[table.mover], MINIMISE, MAXIMISE).astype(np.int8)
    every_move = np.ones(len(table.first_chance), bool)
    order = _order(table, every_move)
    values, is_best = _solved(table, order, payoffs, aim, every_move)
    is_behind = payoffs.are_wins & (values * aim < -payoffs.tie)
    return payoffs.shown(values), _quickest(table, order, is_best, is_behind)


def best_response(
    table: Table, payoffs: Payoffs, is_responders: np.ndarray, is_chosen: np.ndarray, aim: int
) -> float:
    """The game's value if one side has this aim, and the other picks evenly among the chosen.

    `is_responders` is by state.
    """
    aims = np.where(is_responders, aim, AVERAGE).astype(np.int8)
    is_allowed = is_chosen | by_move(table, is_responders)
    values, _ = _solved(table, _order(table, is_allowed), payoffs, aims, is_allowed)
    return float(payoffs.shown(values[0]))


def _solved(
    table: Table,
    order: tuple[np.ndarray, np.ndarray],
    payoffs: Payoffs,
    aim: np.ndarray,
    is_allowed: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    backup = Backup(aim, is_allowed, 1.0, payoffs.settled, payoffs.unit, MAX_WORK)
    values = payoffs.start_values(table)
    for correction in range(MAX_CORRECTIONS):
        if not iterate(table, *order, backup, values):
            break
        is_best = _best_moves(table, backup, values, payoffs.tie)
        # Alone, values rise from the worst result, and so never pass the true ones.
        if not payoffs.are_wins:
            return values, is_best
        # A side that picks at random leaves a loop as surely as one that is ahead.
        leaning = np.where(aim == AVERAGE, np.sign(values), aim).astype(np.int8)
        if not len(false := false_values(table, leaning, values, is_best, payoffs.tie)):
            return values, is_best
        values[false] *= 1 - EASING ** max(correction - FULL_CORRECTIONS, 0)
    raise UnsolvableError(_UNSETTLED)


def best_play_for_scores(
    table: Table, teams: Teams, payoffs: Sequence[Payoffs]
) -> tuple[np.ndarray, np.ndarray]:
    """The values as [team, state], and the best moves, where each team has its own `payoffs`.

    This is policy iteration. A team picks evenly among moves that are equally good for itself.
    """
    if _can_go_on_for_ever(table):
        raise UnsolvableError("its players can keep it from ending, so a mean score has no value")
    is_best = every_move = np.ones(len(table.first_chance), bool)
    order, size = _order(table, every_move), len(table.mover)
    team = by_move(table, np.array(teams.of_seat)[table.mover])
    values = np.array([each.start_values(table) for each in payoffs])
    for _ in range(MAX_CORRECTIONS):
        improved = np.zeros_like(is_best)
        for number, own in enumerate(payoffs):
            backup = Backup(np.zeros(size, np.int8), is_best, 1.0, own.settled, own.unit, MAX_WORK)
            if not iterate(table, *order, backup, values[number]):
                raise UnsolvableError(_UNSETTLED)
            choosing = backup._replace(aim=np.ones(size, np.int8), is_allowed=every_move)
            improved |= (team == number) & _best_moves(table, choosing, values[number], own.tie)
        if np.array_equal(improved, is_best):
            return values, is_best
        is_best = improved
    raise UnsolvableError(_UNSETTLED)


def _can_go_on_for_ever(table: Table) -> bool:
    """Whether some states each have a move that is sure to lead to another of them."""
    is_live = table.mover != OVER
    may_stay = is_live
    while True:
        stays = np.logical_and.reduceat(may_stay[table.target], table.first_outcome[:-1])
        fewer = np.zeros_like(may_stay)
        fewer[is_live] = np.logical_or.reduceat(stays, table.first_move[:-1][is_live])
        if np.array_equal(fewer, may_stay):
            return bool(fewer.any())
        may_stay = fewer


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
