"""The draft in plain Python, for two to four players. The kernels are tested against it.

In each round the kings move in the order of the line. Each places the domino that it is on, and
then picks one from the offer, which becomes the next round's line.
"""

from dataclasses import dataclass, field, replace

from ...common.errors import InputError
from ..game import Event, with_seat
from ..luck import Luck
from ..results import Result
from ..views import check_turn
from .pieces import DOMINOES, Move, domino
from .rules import Rules, dominoes_per_kingdom, king_count
from .view import Choice, Placement, Slot, View

PILE_SHUFFLE, KINGS_SHUFFLE = range(2)
"""A game's two shuffles, as `Luck.draw` numbers them."""


@dataclass(frozen=True)
class State:
    seen: View
    """What everyone can see, as an onlooker's view."""
    pile: tuple[int, ...] = field(repr=False)
    """The numbers of the dominoes still to be dealt, in order."""


def start(rules: Rules, seats: int, luck: Luck) -> State:
    dealt, kings = dominoes_per_kingdom(rules.size) * seats, king_count(seats)
    pile = tuple(index + 1 for index in luck.draw(PILE_SHUFFLE, len(DOMINOES), dealt))
    line = tuple(Slot(None, king % seats) for king in luck.draw(KINGS_SHUFFLE, kings, kings))
    view = View(
        rules=rules,
        seat=None,
        to_move=line[0].king,
        scores=(0,) * seats,
        kingdoms=((),) * seats,
        discards=(0,) * seats,
        line=line,
        offer=(),
        unseen=tuple(each.number for each in DOMINOES),
        to_deal=len(pile),
    )
    return _deal(view, pile)


def check(view: View, choice: Choice) -> None:
    """Raise InputError, with the reason, if the choice is illegal."""
    if view.holding:
        if not choice.place or choice.place[0] != view.holding:
            raise InputError(f"First place {domino(view.holding)}.")
        board = view.board(check_turn(view.to_move))
        if reason := board.objection(Move.from_placement(*choice.place)):
            raise InputError(f"{reason}.")
    elif choice.place or Slot(choice.pick, None) not in view.offer:
        free = ", ".join(f"#{slot.domino}" for slot in view.offer if slot.king is None)
        raise InputError(f"Pick one of the free dominoes: {free}.")


def apply(state: State, choice: Choice) -> State:
    """Check and make the choice, and return the state at the next one."""
    view, seat = state.seen, check_turn(state.seen.to_move)
    check(view, choice)
    view = _place(view, seat, choice.place) if choice.place else _pick(view, seat, choice.pick or 0)
    return _advance(view, state.pile)


def result(view: View) -> Result:
    """Ties go to the largest region, then to the most crowns, and are then shared."""
    return Result.ranked_by(view.scores, ranks_of(view))


def tie_break(view: View) -> str | None:
    """What decided the game, in words, if the best scores are level."""
    best, second = sorted(ranks_of(view), reverse=True)[:2]
    if best[0] != second[0]:
        return None
    if best[1] != second[1]:
        return f"Level on points, so the largest region decides: {best[1]} squares to {second[1]}."
    if best[2] != second[2]:
        return f"Level on points and largest region, so crowns decide: {best[2]} to {second[2]}."
    return "Level on points, on the largest region and on crowns, so the win is shared."


def ranks_of(view: View) -> list[tuple[int, int, int]]:
    """By seat: its score, its largest region and its crowns."""
    ranks = []
    for seat, score in enumerate(view.scores):
        regions = view.board(seat).regions
        largest = max((len(region.squares) for region in regions), default=0)
        ranks.append((score, largest, sum(region.crowns for region in regions)))
    return ranks


def _deal(view: View, pile: tuple[int, ...]) -> State:
    """Lay out a new offer from the top of the pile, in order of number."""
    kings = king_count(len(view.scores))
    drawn, pile = sorted(pile[:kings]), pile[kings:]
    offer = tuple(Slot(number, None) for number in drawn)
    unseen = tuple(number for number in view.unseen if number not in drawn)
    return State(replace(view, offer=offer, unseen=unseen, to_deal=len(pile)), pile)


def _place(view: View, seat: int, placement: Placement) -> View:
    view = replace(view, kingdoms=with_seat(view.kingdoms, seat, (*view.kingdoms[seat], placement)))
    score = view.board(seat).score(harmony=view.rules.harmony, middle=view.rules.middle)
    return replace(
        view,
        scores=with_seat(view.scores, seat, score),
        line=(Slot(None, seat), *view.line[1:]),
        events=(
            Event(
                seat,
                f"places {domino(placement[0])} and has {score}",
                points=score - view.scores[seat],
                kind="place",
            ),
        ),
    )


def _pick(view: View, seat: int, number: int) -> View:
    return replace(
        view,
        offer=tuple(Slot(number, seat) if slot.domino == number else slot for slot in view.offer),
        line=view.line[1:],
        events=(Event(seat, f"picks {domino(number)}", kind="pick"),),
    )


def _discard(view: View, seat: int, number: int) -> View:
    return replace(
        view,
        discards=with_seat(view.discards, seat, view.discards[seat] + 1),
        line=(Slot(None, seat), *view.line[1:]),
        events=(
            *view.events,
            Event(seat, f"cannot place {domino(number)}, and discards it", kind="discard"),
        ),
    )


def _advance(view: View, pile: tuple[int, ...]) -> State:
    """Go on to the next choice or the end of the game, through any discards and new rounds."""
    while view.line or view.offer:
        if not view.line:
            dealt = _deal(replace(view, line=view.offer), pile)
            view, pile = dealt.seen, dealt.pile
        seat = check_turn(view.line[0].king)
        if view.holding and not view.board(seat).legal_moves(domino(view.holding)):
            view = _discard(view, seat, view.holding)
        if view.holding or view.offer:
            return State(replace(view, to_move=seat), pile)
        view = replace(view, line=view.line[1:])  # the last round has nothing to pick
    return State(replace(view, to_move=None), pile)
