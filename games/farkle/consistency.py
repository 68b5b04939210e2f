"""Whether a game could reach a view that someone built, and what follows from the fields given."""

from dataclasses import replace

from ..views import check_range, completed, impossible
from .kernels.move_table import NEVER, move_table_of
from .rules import FARKLES_FOR_PENALTY, HIGHEST_SCORE, LOWEST_SCORE, MAX_SEATS, MAX_TURNS
from .typed_rolls import check_roll, check_size
from .view import View


@completed.register
def _completed(view: View) -> View:
    """The view with `turn` and `closer` derived, if they were left out. Or raise InputError."""
    seats = len(view.scores)
    check_range("the number of scores", seats, range(2, MAX_SEATS + 1))
    check_range("rolls", view.rolls, range(NEVER))
    check_range("turn", view.turn, range(MAX_TURNS + 1))
    for farkles in view.farkles:
        check_range("farkles", farkles, range(FARKLES_FOR_PENALTY))
    if view.closer is not None:
        check_range("closer", view.closer, range(seats))
    _check_points(view)
    _check_dice(view)
    if view.to_move is None:
        return view
    turn = view.turn or view.to_move
    if turn % seats != view.to_move:
        raise impossible(
            f"turn counts every seat's turns from 0, so turn {turn} is seat {turn % seats}'s, "
            f"but to_move is {view.to_move}"
        )
    return replace(view, turn=turn, closer=_closer(view))


def _check_dice(view: View) -> None:
    if view.dice:
        check_size(view.dice, view.rules)
    if view.kinds and not view.rules.loaded:
        raise impossible("it has `kinds`, but the rules have no loaded dice")
    if view.kinds:
        check_roll(view.dice, view.kinds, view.rules.hand_of(view.mover))


def _check_points(view: View) -> None:
    rules, move_table = view.rules, move_table_of(view.rules)
    highest = HIGHEST_SCORE + move_table.horizon * move_table.step
    penalty = rules.three_farkle_penalty
    lowest = min(LOWEST_SCORE, -MAX_TURNS * penalty) if penalty else 0
    for seat, score in enumerate(view.scores):
        check_range("a score", score, range(lowest, highest + 1))
        if rules.opening and score > 0 and not view.on_board[seat]:
            raise impossible(f"seat {seat} has banked {score:,}, but on_board says that it has not")
    check_range("total", view.total, range(highest + 1))
    if view.total % move_table.step:
        raise impossible(f"total is {view.total:,}, but scores go in steps of {move_table.step}")


def _closer(view: View) -> int | None:
    """The seat that began the final round, in a game that is still going."""
    target = view.rules.target
    reached = [seat for seat, score in enumerate(view.scores) if score >= target]
    if reached and (not view.rules.final_round or view.to_move in reached):
        raise impossible(f"a score has reached the target of {target:,}, so the game is over")
    if view.closer is None:
        if len(reached) > 1:
            raise impossible("several seats have reached the target, so it needs `closer`")
        return reached[0] if reached else None
    if view.closer not in reached:
        raise impossible(f"closer is seat {view.closer}, which has not reached the target")
    return view.closer
