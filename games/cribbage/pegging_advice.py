"""Ranking the cards in a pegging position, of which someone may give only a part."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...common.errors import InputError
from .advice import points_needed
from .cards import DECK, MAX_PIPS, Cards, check_count, in_order, pips, rank
from .kernels.inference import UNKNOWN_PLAY
from .kernels.pegging import PeggingState, pack_cards, pack_unseen
from .master import play_chances
from .players import thrown_ranks
from .rules import HAND_SIZE, MAX_COUNT, THROW_SIZE, RulesLike
from .scoring import count_hand, count_play
from .typed_cards import read_groups

GUESSES = 52
"""How many guesses are made at the cards that were not given. The answer is their mean."""

TypedCards = str | Iterable[str] | None


@dataclass(frozen=True)
class Play:
    """A card that may be played on the pile."""

    card: str
    count: int
    points: int
    """That it pegs at once, without any go."""
    win_probability: float
    """The chance of winning as `master` estimates it, against a skilled opponent."""


class _Position(NamedTuple):
    hand: Cards
    pile: Cards
    own: Cards
    others: Cards
    """Each one's known cards of this deal, the pile's included, in the order of play."""
    other_count: int
    """How many the opponent has played."""
    is_dealer: bool


def play(
    hand: str | Iterable[str],
    pile: TypedCards = None,
    *,
    score: int = 0,
    opponent_score: int = 0,
    dealer: bool | None = None,
    cut: str | None = None,
    discards: TypedCards = None,
    played: TypedCards = None,
    opponent_played: TypedCards = None,
    go: bool = False,
    rules: RulesLike = "standard",
) -> list[Play]:
    """The cards that fit, best first. If there are none, it is a go. Suits may be left out.

    `played` and `opponent_played` are the cards of this deal's earlier piles. `go` says that the
    opponent has said go on this one. The scores include all that has been pegged so far.
    """
    typed = read_groups(hand, pile, cut, discards, played, opponent_played)
    held, on_pile, starter, thrown, own, others = typed.groups
    check_count(held, range(1, HAND_SIZE + 1), "A hand in the play")
    if starter:
        check_count(starter, 1, "The cut")
    if thrown:
        check_count(thrown, THROW_SIZE, "A discard")
    needs, count = points_needed(score, opponent_score, rules), sum(map(pips, on_pile))
    if count >= MAX_COUNT:
        raise InputError(
            f"That pile counts {count}. At {MAX_COUNT} a new one starts, and it cannot pass that."
        )
    if go and count + MAX_PIPS <= MAX_COUNT:
        raise InputError(f"On a count of {count} any card fits, so nobody can have said go.")
    position = _position(in_order(held), on_pile, own, others, dealer, go)
    unseen = [card for card in DECK if not any(card in group for group in typed.groups)]
    states = _guessed_states(position, starter, thrown, unseen, needs, go)
    chances = np.mean([play_chances(state) for state in states], axis=0)
    return [
        Play(
            typed.shown([card])[0],
            count + pips(card),
            count_play((*on_pile, card)).points,
            float(np.clip(chance, 0, 1)),
        )
        for card, chance in sorted(zip(position.hand, chances, strict=False), key=lambda e: -e[1])
        if count + pips(card) <= MAX_COUNT
    ]


def _position(
    hand: Cards, pile: Cards, own: Cards, others: Cards, dealer: bool | None, go: bool
) -> _Position:
    """Who played what. On the pile the two have taken turns, and the last was the opponent's."""
    own_count, alone = HAND_SIZE - len(hand), int(go)
    # After a go, or once the opponent has no cards left, the last card is one's own.
    if len(others) + (len(pile) + 1) // 2 > HAND_SIZE:
        alone = max(len(pile) - 2 * (HAND_SIZE - len(others)), 1)
    in_turns = pile[: len(pile) - alone]
    is_first_pile = not (own or others) and len(in_turns) // 2 + alone == own_count
    own, others = (
        own + in_turns[-2::-2][::-1] + pile[len(in_turns) :],
        others + in_turns[::-2][::-1],
    )
    if len(own) > own_count:
        raise InputError(
            f"You hold {len(hand)} cards and have played {len(own)}, but a hand has {HAND_SIZE}. "
            "Leave the cards that are on the pile out of the hand."
        )
    if len(others) > HAND_SIZE:
        raise InputError(
            f"The opponent has played {len(others)} cards, but a hand has {HAND_SIZE}."
        )
    has_led = len(in_turns) % 2 == 0
    if is_first_pile and dealer is not None and dealer == has_led:
        who = "you" if has_led else "the opponent"
        raise InputError(f"The non-dealer leads, and here that is {who}. Check who has the crib.")
    is_dealer = not has_led if is_first_pile else bool(dealer)
    is_complete = len(own) == own_count and (is_first_pile or len(own + others) > len(pile))
    other_count = len(others) if is_complete else max(len(others), own_count + is_dealer - alone)
    return _Position(hand, pile, own, others, other_count, is_dealer)


def _guessed_states(
    position: _Position,
    cut: Cards,
    thrown: Cards,
    unseen: list[str],
    needs: tuple[int, int],
    go: bool,
) -> list[PeggingState]:
    hand, pile, own, others, other_count, is_dealer = position
    count, states = sum(map(pips, pile)), []
    missing = HAND_SIZE - len(hand) - len(own), other_count - len(others)
    rng = np.random.default_rng(0)
    for guess in range(len(unseen) if not cut else GUESSES if any(missing) else 1):
        starter = cut[0] if cut else unseen[guess]
        rest = [str(card) for card in rng.permutation(unseen) if card != starter]
        all_own, all_others = (
            (*rest[: missing[0]], *own),
            (*rest[missing[0] : sum(missing)], *others),
        )
        states.append(
            PeggingState(
                hand=pack_cards(hand),
                pile=pack_cards(reversed(pile)),
                count=count,
                unseen=pack_unseen((*hand, *thrown, *all_own, *all_others, starter)),
                needed=needs[0],
                other_needed=needs[1],
                is_dealer=is_dealer,
                show=count_hand(hand + all_own, starter, is_crib=False).points,
                cut_face=rank(starter) + 1,
                other_played=pack_cards(reversed(all_others)),
                other_held=HAND_SIZE - other_count,
                other_least_pips=MAX_COUNT + 1 - count if go else 1,
                own_played=UNKNOWN_PLAY if any(missing) else pack_cards(reversed(own)),
                thrown=thrown_ranks(thrown),
            )
        )
    return states
