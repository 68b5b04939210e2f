"""Whether a game could reach a view that someone built, and what follows from the fields given."""

from collections import Counter
from dataclasses import replace

from ..views import check_range, completed, impossible
from .pieces import DOMINOES, domino
from .rules import allowed_seats, dominoes_per_kingdom, king_count
from .view import View


@completed.register
def _completed(view: View) -> View:
    """The view with `scores` and `unseen` derived, if they were left blank. Or raise InputError."""
    seats = len(view.scores)
    check_range("the number of scores", seats, allowed_seats(view.rules.size))
    _check_rows(view)
    _check_kings(view)
    unseen = _unseen(view)
    _check_shares(view)
    if view.to_move is not None and view.holding:
        piece = domino(view.holding)
        if not view.board(view.to_move).legal_moves(piece):
            raise impossible(f"{piece} fits nowhere, so it would have been discarded")
    bonuses = {"harmony": view.rules.harmony, "middle": view.rules.middle}
    scores = tuple(view.board(seat).score(**bonuses) for seat in range(seats))
    if any(view.scores) and view.scores != scores:
        raise impossible(f"scores is {view.scores}, but the kingdoms score {scores}")
    return replace(view, scores=scores, unseen=unseen)


def _check_rows(view: View) -> None:
    """Check the dominoes of the line and the offer."""
    kings = king_count(len(view.scores))
    if view.to_move is None:
        if view.line or view.offer:
            raise impossible("to_move says that the game is over, but there are dominoes to play")
        return
    check_range("the length of the line", len(view.line), range(1, kings + 1))
    if len(view.offer) not in (0, kings) or any(slot.domino is None for slot in view.offer):
        raise impossible(f"the offer has {kings} dominoes, or no slots in the last round")
    if not view.offer and (view.to_deal or not all(slot.domino for slot in view.line)):
        raise impossible("with no offer, to_deal is 0 and each king in the line has a domino")
    numbers = [slot.domino for slot in view.line if slot.domino]
    if numbers and not all(slot.domino for slot in view.line[1:]):
        raise impossible("after the first round, each king that waits in the line has a domino")
    if numbers != sorted(numbers):
        raise impossible(f"the line moves in rising order of its dominoes, not {numbers}")


def _check_kings(view: View) -> None:
    seats = len(view.scores)
    if view.line and view.line[0].king != view.to_move:
        raise impossible(f"to_move is {view.to_move}, but the line starts with {view.line[0]}")
    picked = [slot.king for slot in view.offer if slot.king is not None]
    found = Counter([slot.king for slot in view.line] + picked)
    every: Counter[int | None] = Counter(king % seats for king in range(king_count(seats)))
    if found - every or (view.offer and found != every):
        raise impossible(
            f"the kings in the line and on the offer are {list(found.elements())}, "
            f"but the game's kings are {list(every.elements())}"
        )


def _unseen(view: View) -> tuple[int, ...]:
    """The unseen dominoes. If nobody has discarded, they follow from those on the table."""
    shown = [placement[0] for kingdom in view.kingdoms for placement in kingdom]
    shown += [slot.domino for slot in view.line + view.offer if slot.domino]
    for number, copies in Counter([*shown, *view.unseen]).items():
        if copies > 1:
            raise impossible(f"{domino(number)} is there twice, and the box has only one")
    unseen = view.unseen
    if not unseen and not any(view.discards):
        unseen = tuple(each.number for each in DOMINOES if each.number not in shown)
    if view.to_deal > len(unseen):
        raise impossible(f"to_deal is {view.to_deal}, but only {len(unseen)} dominoes are unseen")
    return unseen


def _check_shares(view: View) -> None:
    """Check that each seat will have drafted just enough dominoes to fill its kingdom."""
    seats, share = len(view.scores), dominoes_per_kingdom(view.rules.size)
    if view.to_deal < 0 or view.to_deal % king_count(seats):
        raise impossible(f"to_deal is {view.to_deal}, but each round deals {king_count(seats)}")
    to_come = (view.to_deal + len(view.offer)) // seats
    for seat, (kingdom, discards) in enumerate(zip(view.kingdoms, view.discards, strict=True)):
        check_range("discards", discards, range(share + 1))
        in_line = sum(slot.king == seat for slot in view.line if slot.domino)
        if len(kingdom) + discards + in_line + to_come != share:
            raise impossible(
                f"a seat drafts {share} dominoes, but seat {seat} has {len(kingdom)} placed, "
                f"{discards} discarded, {in_line} in the line, and {to_come} to come from the "
                "offer and to_deal"
            )
