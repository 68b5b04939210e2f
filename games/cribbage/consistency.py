"""Whether a game could reach a view that someone built, and what follows from the fields given."""

from dataclasses import replace

from ..game import with_seat
from ..views import check_by_seat, check_range, completed, impossible
from .cards import MAX_PIPS, Cards, check_distinct, pips
from .rules import DEAL_SIZE, HAND_SIZE, MAX_COUNT, SEATS, THROW_SIZE
from .view import View

_AS_DEALT = (DEAL_SIZE,) * SEATS
"""The default of `held`."""
_ANY_CARD_FITS = MAX_COUNT - MAX_PIPS
"""Up to this count, nobody has to say go."""


@completed.register
def _completed(view: View) -> View:
    """The view with `held` and `played` derived, if they were left out. Or raise InputError."""
    check_by_seat(
        SEATS, scores=view.scores, held=view.held, played=view.played, least_pips=view.least_pips
    )
    check_range("dealer", view.dealer, range(SEATS))
    for score, least in zip(view.scores, view.least_pips, strict=True):
        if view.to_move is not None and score >= view.rules.target:
            raise impossible(f"a score of {score} has reached the target, so the game is over")
        check_range("a score", score, range(view.rules.target + 1))
        check_range("least_pips", least, range(1, MAX_PIPS + 1))
    if len(view.discards) not in (0, THROW_SIZE):
        raise impossible(f"discards has {THROW_SIZE} cards or none, not {len(view.discards)}")
    if view.seat is None and (view.hand or view.discards):
        raise impossible("an onlooker has no cards, so say whose seat it is")
    played = view.played[0] + view.played[1]
    on_table = played + tuple(card for card in view.pile if card not in played)
    check_distinct((*view.hand, *view.discards, *on_table, *filter(None, [view.cut])))
    return _before_the_cut(view) if view.cut is None else _in_the_play(view)


def _before_the_cut(view: View) -> View:
    if view.pile or any(view.played):
        raise impossible("cards have been played, so it needs a cut")
    if not set(view.held) <= {HAND_SIZE, DEAL_SIZE}:
        raise impossible(f"before the cut, held is {DEAL_SIZE} or {HAND_SIZE}, not {view.held}")
    if view.seat is None:
        return view
    if view.discards and view.seat == view.to_move:
        raise impossible("the seat to move has discarded, so it needs a cut")
    size = DEAL_SIZE - len(view.discards)
    if len(view.hand) != size:
        raise impossible(f"with no cut, the hand needs {size} cards, not {len(view.hand)}")
    return _with_held(view, with_seat(view.held, view.seat, size))


def _in_the_play(view: View) -> View:
    count = sum(map(pips, view.pile))
    if count > MAX_COUNT:
        raise impossible(f"the pile counts {count}, which is over {MAX_COUNT}")
    if len(view.hand) > HAND_SIZE:
        raise impossible(f"after the cut, a hand has up to {HAND_SIZE} cards, not {len(view.hand)}")
    is_to_move = view.seat is not None and view.seat == view.to_move
    if is_to_move and not any(count + pips(card) <= MAX_COUNT for card in view.hand):
        raise impossible(f"the seat to move has no card that fits on a count of {count}")
    if is_to_move and view.pile and not any(view.played):
        view = replace(view, played=_played_in_turn(view, count))
    played = view.played[0] + view.played[1]
    if missing := [card for card in view.pile if card not in played]:
        raise impossible(f"{missing[0]} is on the pile, so `played` has to say who played it")
    held = tuple(HAND_SIZE - len(cards) for cards in view.played)
    if min(held) < 0:
        raise impossible(f"a seat has played more than {HAND_SIZE} cards")
    if view.seat is not None and len(view.hand) != held[view.seat]:
        raise impossible(
            f"a seat keeps {HAND_SIZE} cards, but this one has {len(view.hand)} in `hand` and "
            f"{len(view.played[view.seat])} in `played`"
        )
    if any(held) and not view.pile and 0 < sum(map(pips, played)) <= _ANY_CARD_FITS:
        raise impossible("the cards in `played` are too low to have ended a pile, but it is empty")
    return _with_held(view, held)


def _played_in_turn(view: View, count: int) -> tuple[Cards, ...]:
    """Each seat's cards, if the pile is the deal's first and the seats have taken turns on it."""
    own, others = view.pile[-2::-2][::-1], view.pile[::-2][::-1]
    has_led = len(own) == len(others)
    may_follow_go = count > _ANY_CARD_FITS and has_led == (view.seat == view.dealer)
    if may_follow_go or len(own) + len(view.hand) != HAND_SIZE:
        raise impossible("the pile does not show who has played what, so it needs `played`")
    return (own, others) if view.seat == 0 else (others, own)


def _with_held(view: View, held: tuple[int, ...]) -> View:
    if view.held not in (held, _AS_DEALT):
        raise impossible(f"`held` is {view.held}, but `hand` and `played` make it {held}")
    return replace(view, held=held)
