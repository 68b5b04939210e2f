"""The whole game in plain Python. The match kernel is tested against it.

Seat 0 deals first. The game ends the moment that anyone reaches the target, so the order of
scoring matters: heels, the play, the non-dealer's hand, the dealer's hand, the crib.
"""

from dataclasses import dataclass, field, replace

from ...common.errors import InputError
from ..game import Event, with_seat
from ..luck import Luck
from ..views import check_turn, trusted
from .cards import DECK, DECK_SIZE, JACK, Cards, in_order, pips, rank
from .rules import CUT_PLACE, DEAL_SIZE, HEELS_POINTS, MAX_COUNT, SEATS, THROW_SIZE, Rules
from .scoring import count_hand, count_play
from .view import Move, View


@dataclass(frozen=True)
class State:
    """A game at a decision, hidden cards and all. Tuples are by seat, as they are in `View`."""

    rules: Rules
    scores: tuple[int, ...]
    deal: int
    """How many deals came before this one."""
    hands: tuple[Cards, ...] = field(repr=False)
    cut: str = field(repr=False)
    """Drawn with the hands, but shown only once both seats have discarded."""
    to_move: int | None
    discards: tuple[Cards, ...] = field(default=((), ()), repr=False)
    pile: Cards = ()
    played: tuple[Cards, ...] = ((), ())
    least_pips: tuple[int, ...] = (1, 1)
    events: tuple[Event, ...] = ()

    @property
    def dealer(self) -> int:
        return self.deal % SEATS


def view(state: State, seat: int | None) -> View:
    """What this seat may know. None is an onlooker."""
    return View(
        rules=state.rules,
        seat=seat,
        to_move=state.to_move,
        scores=state.scores,
        dealer=state.dealer,
        hand=() if seat is None else state.hands[seat],
        discards=() if seat is None else state.discards[seat],
        held=tuple(map(len, state.hands)),
        cut=state.cut if all(state.discards) else None,
        pile=state.pile,
        played=state.played,
        least_pips=state.least_pips,
        events=state.events,
    )


def deal(rules: Rules, scores: tuple[int, ...], number: int, luck: Luck) -> State:
    """The start of this deal of the game. The non-dealer discards first."""
    cards = [DECK[card] for card in luck.draw(number, DECK_SIZE, CUT_PLACE + 1)]
    dealer = number % SEATS
    return State(
        rules=rules,
        scores=scores,
        deal=number,
        hands=(in_order(cards[:DEAL_SIZE]), in_order(cards[DEAL_SIZE:CUT_PLACE])),
        cut=cards[CUT_PLACE],
        to_move=1 - dealer,
        events=(Event(dealer, "deals", kind="deal"),),
    )


def check(seen: View, move: Move) -> None:
    """Raise InputError if the move is illegal."""
    if missing := [card for card in move.cards if card not in seen.hand]:
        raise InputError(f"You do not hold {missing[0]}.")
    if len(move.cards) != (THROW_SIZE if seen.cut is None else 1):
        raise InputError("Discard two cards." if seen.cut is None else "Play one card.")
    if seen.cut and seen.count + pips(move.cards[0]) > MAX_COUNT:
        raise InputError(f"The count is {seen.count}, so {move.cards[0]} would pass {MAX_COUNT}.")


def apply(state: State, move: Move, luck: Luck) -> State:
    """The state at the next decision, or at the end of the game."""
    seat = check_turn(state.to_move)
    check(trusted(view(state, seat)), move)
    left = tuple(card for card in state.hands[seat] if card not in move.cards)
    state = replace(state, hands=with_seat(state.hands, seat, left), events=())
    if len(move.cards) == THROW_SIZE:
        return _discard(state, seat, move.cards)
    state = _play(state, seat, move.cards[0])
    return state if state.to_move is None or any(state.hands) else _show(state, luck)


def _announce(
    state: State, seat: int, kind: str, text: str, cards: Cards = (), points: int = 0
) -> State:
    """Record an event and score its points, which may end the game. After that, do nothing."""
    if state.to_move is None:
        return state
    score = min(state.scores[seat] + points, state.rules.target)
    if (needed := score - state.scores[seat]) < points:
        text += f", but it takes only {needed} to win"
    return replace(
        state,
        scores=with_seat(state.scores, seat, score),
        to_move=None if score == state.rules.target else state.to_move,
        events=(*state.events, Event(seat, text, cards, needed, kind)),
    )


def _discard(state: State, seat: int, cards: Cards) -> State:
    """Put two cards in the crib. The dealer, who discards second, then turns the cut."""
    state = replace(state, discards=with_seat(state.discards, seat, cards), to_move=1 - seat)
    state = _announce(state, seat, "discard", "discards")
    if seat != state.dealer:
        return state
    heels = HEELS_POINTS if rank(state.cut) == JACK else 0
    text = f"turns the cut: {heels} for his heels" if heels else "turns the cut"
    return _announce(state, seat, "cut", text, cards=(state.cut,), points=heels)


def _play(state: State, seat: int, card: str) -> State:
    """Lay a card on the pile, score it and any go, and find who plays next."""
    pile, other = (*state.pile, card), 1 - seat
    count, scored = sum(map(pips, pile)), count_play(pile)
    played = with_seat(state.played, seat, (*state.played[seat], card))
    state = replace(state, pile=pile, played=played)
    text = f"plays for a count of {count}" + (f": {scored}" if scored.items else "")
    state = _announce(state, seat, "play", text, cards=(card,), points=scored.points)
    if state.to_move is None:
        return state
    can_play = [any(count + pips(held) <= MAX_COUNT for held in hand) for hand in state.hands]
    if can_play[other]:
        return replace(state, to_move=other)
    if state.hands[other] and count < MAX_COUNT:
        least = max(state.least_pips[other], MAX_COUNT + 1 - count)
        state = replace(state, least_pips=with_seat(state.least_pips, other, least))
        state = _announce(state, other, "go", "says go")
    if can_play[seat]:
        return state
    # Neither can play, so a new pile starts.
    state = replace(state, pile=(), to_move=other if state.hands[other] else seat)
    if count == MAX_COUNT:
        return state  # its 2 points include the go
    reason = "go" if any(state.hands) else "last card"
    return _announce(state, seat, "peg", f"pegs 1 for the {reason}", points=1)


def _show(state: State, luck: Luck) -> State:
    """Count both hands and the crib, and deal again if nobody has won."""
    dealer = state.dealer
    for seat, what, cards in (
        (1 - dealer, "hand", in_order(state.played[1 - dealer])),
        (dealer, "hand", in_order(state.played[dealer])),
        (dealer, "crib", in_order(state.discards[0] + state.discards[1])),
    ):
        count = count_hand(cards, state.cut, is_crib=what == "crib")
        text = f"counts the {what}: {count}"
        state = _announce(state, seat, what, text, cards=(*cards, state.cut), points=count.points)
    if state.to_move is None:
        return state
    next_deal = deal(state.rules, state.scores, state.deal + 1, luck)
    return replace(next_deal, events=state.events + next_deal.events)
