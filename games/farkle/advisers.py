"""Advisers for what the compiled players leave out: loaded dice, several opponents, the penalty."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..abilities import SlowToStart
from ..game import WINNING, Advice, Adviser, best_first, with_seat
from ..views import checked, trusted
from .compiled_player import checked_with_roll
from .dice import ALL_DICE
from .game_solver import why_not_exact
from .kernels.loaded_classes import strides_of
from .kernels.move_table import move_table_of
from .kernels.solved_game import win_chances_of
from .kernels.turn_state import Standing, kernel_rules_of, solved_scores
from .kernels.win_chances import FORBIDDEN, WinChances, chances_after_turn, rolling_chances
from .loaded_solver import best_turn, loaded_win_chances, turn_values_from, why_too_many_dice
from .moves import Move, dice_left
from .rules import FARKLES_FOR_PENALTY, Rules
from .view import View


def largest_banks_first(view: View) -> list[Move]:
    """The legal moves, in the order in which to rank those of equal value, such as sure wins."""
    return sorted(
        view.legal_moves(), key=lambda move: (move.action != "bank", -view.points_of(move))
    )


def _outcomes(view: View, moves: list[Move]) -> tuple[np.ndarray, list[int], list[bool]]:
    """Each move's turn total in steps, the number for its dice left, and whether it banks."""
    points = np.array([view.total + view.points_of(move) for move in moves], int)
    if view.rules.loaded:
        strides = strides_of(view.rules.hand_of(view.mover))
        left = [sum(strides[kind] for kind in view.dice_after(move)) for move in moves]
    else:
        left = [dice_left(view.dice, move.keep, ALL_DICE) for move in moves]
    return points // move_table_of(view.rules).step, left, [m.action == "bank" for m in moves]


def ranked_by(
    view: View, if_banked: np.ndarray, if_rolled: np.ndarray, first: int = 0
) -> list[Advice[Move]]:
    """The tables are by total, from `first` steps. Their last rows stand for all higher totals."""
    moves = largest_banks_first(view)
    totals, left, banks = _outcomes(view, moves)
    banked = if_banked[np.minimum(totals - first, len(if_banked) - 1)]
    rolled = if_rolled[np.minimum(totals - first, len(if_rolled) - 1), left]
    return best_first(moves, np.where(banks, banked, rolled))


class LoadedMaxTurn(Adviser[View, Move]):
    """Maximises the mean points of each turn with loaded dice, but takes a bank that wins."""

    thread_safe = True

    def rank(self, view: View, rng: np.random.Generator) -> list[Advice[Move]]:
        view = checked_with_roll(view)
        rules, hand, step = (
            view.rules,
            view.rules.hand_of(view.mover),
            move_table_of(view.rules).step,
        )
        horizon = best_turn(rules, hand).horizon
        first = view.total // step // horizon * horizon
        if_rolled = turn_values_from(rules, hand, first)
        return ranked_by(view, (first + np.arange(len(if_rolled))) * step, if_rolled, first)

    def move(self, view: View, rng: np.random.Generator) -> Move:
        view = checked_with_roll(view)
        moves = [each.move for each in self.rank(view, rng)]
        banks = {
            m: view.score + view.total + view.points_of(m) for m in moves if m.action == "bank"
        }
        if view.closer is not None:
            ahead = [move for move, score in banks.items() if score > view.opponent]
            is_last = view.closer == (view.mover + 1) % len(view.scores)
            useful = [move for move in moves if move not in banks or move in ahead]
            return (ahead if is_last and ahead else useful)[0]
        wins = [move for move, score in banks.items() if score >= view.rules.target]
        return wins[0] if wins and not view.rules.final_round else moves[0]

    def caveat(self, view: View) -> str:
        by_turn = "These values are mean points for the turn. They take no account of the scores."
        return " ".join(filter(None, [by_turn, why_too_many_dice(view.rules)]))


class WholeGame(Adviser[View, Move], SlowToStart):
    """Maximises the chance of winning, from the solved game against each opponent.

    With several, the odds of losing to each are added up, as in Luce's model of choice. The
    three-farkle penalty counts only if a farkle now would be the third.
    """

    thread_safe = True
    unit = WINNING

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.prepare(2)

    def prepare(self, seats: int) -> None:
        for seat in range(seats):
            for other in range(seat):
                _pair_chances(self._rules, seat, other)

    def rank(self, view: View, rng: np.random.Generator) -> list[Advice[Move]]:
        view = checked_with_roll(view)
        return ranked_by(view, *table_chances(view))

    def caveat(self, view: View) -> str | None:
        view = checked(view, View)
        return why_not_exact(view.rules, len(view.scores))


def _pair_chances(rules: Rules, seat: int, other: int) -> WinChances:
    return loaded_win_chances(rules, seat, other) if rules.loaded else win_chances_of(rules)


def table_chances(view: View) -> tuple[np.ndarray, np.ndarray]:
    """The mover's chance of winning on banking, by [total], and on rolling, by [total, dice]."""
    start = replace(view, dice=(), kinds=(), total=0, rolls=0, turn=view.mover, events=())
    return _table_chances(trusted(start))


@lru_cache(maxsize=64)
def _table_chances(view: View) -> tuple[np.ndarray, np.ndarray]:
    if_banked, if_farkled = _after_turn(view)
    mover, penalty = view.mover, view.rules.three_farkle_penalty
    if penalty and view.farkles[mover] == FARKLES_FOR_PENALTY - 1 and view.closer is None:
        # The solver knows no score below 0, so what is missing goes to the others instead.
        lift, highest = max(penalty - view.score, 0), view.rules.target - 1
        scores = tuple(min(score + lift, highest) for score in view.scores)
        scores = with_seat(scores, mover, view.score - penalty + lift)
        _, if_farkled = _after_turn(replace(view, scores=scores))
    classes = _pair_chances(view.rules, mover, (mover + 1) % len(view.scores)).classes
    return if_banked, rolling_chances(classes, if_banked, if_farkled)


def _after_turn(view: View) -> tuple[np.ndarray, float]:
    """The chance of winning after banking each total that matters, and after a farkle."""
    seats = len(view.scores)
    order = [(view.mover + ahead) % seats for ahead in range(1, seats)]
    if view.closer is None:
        pairs = [_against(view, seat) for seat in order]
    else:  # the leader has to be passed, and then those who have yet to play must not catch up
        leader, chasers = max(order, key=view.scores.__getitem__), order[: order.index(view.closer)]
        pairs = [_against(view, leader), *(_ahead_of(view, seat) for seat in chasers)]
    length = max(len(if_banked) for if_banked, _ in pairs)
    banked = np.array([np.pad(each, (0, length - len(each)), "edge") for each, _ in pairs])
    if_banked = np.where(banked[0] == FORBIDDEN, FORBIDDEN, _against_all(banked))
    return if_banked, float(_against_all(np.array([if_farkled for _, if_farkled in pairs])))


def _against_all(chances: np.ndarray) -> np.ndarray:
    if len(chances) == 1:
        return chances[0]
    return 1 / (1 + (1 / np.maximum(chances, 1e-300) - 1).sum(axis=0))


def _against(view: View, seat: int) -> tuple[np.ndarray, float]:
    chances, mover = _pair_chances(view.rules, view.mover, seat), view.mover
    standing = Standing(
        view.score, view.scores[seat], view.on_board[mover], view.on_board[seat], False
    )
    own, other = solved_scores(kernel_rules_of(move_table_of(view.rules)), chances.goal, standing)
    return chances_after_turn(chances, own, other)


def _ahead_of(view: View, seat: int) -> tuple[np.ndarray, float]:
    """In the final round: the chance that this seat's last turn does not catch up."""
    catch_up = _pair_chances(view.rules, view.mover, seat).other_catch_up[int(view.on_board[seat])]
    lead = (view.score - view.scores[seat]) // move_table_of(view.rules).step
    leads = np.arange(lead, max(len(catch_up), lead + 1))
    return 1 - catch_up[leads.clip(0, len(catch_up) - 1)], 0.0
