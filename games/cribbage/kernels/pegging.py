"""The play (pegging): how its cards are packed into integers, and what they score.

Suits do not matter in the play, so a card is just its face, from 1 (ace) to 13 (king). Each of
these is one integer of four-bit fields, so that a search copies a position in a few registers:

- A hand has a face in each place, with its lowest card in place 0. An empty place holds 0.
- A pile has its last card in place 0, the card before in place 1, and so on.
- The unseen cards have, in the place of each face, how many of that face a seat has not seen.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ...compiling import inline, routine
from ..cards import MAX_PIPS, N_RANKS, N_SUITS, rank
from ..rules import HAND_SIZE, MAX_COUNT, MIN_RUN
from .tables import FourCards, rank_of

FIELD_BITS = 4
FIELD_MASK = (1 << FIELD_BITS) - 1
KING = N_RANKS
ALL_UNSEEN = sum(N_SUITS << FIELD_BITS * face for face in range(1, KING + 1))


class PeggingState(NamedTuple):
    """All that the player to move may know. `other` is the opponent."""

    hand: int
    pile: int
    count: int  # pyright: ignore[reportIncompatibleMethodOverride]
    unseen: int
    needed: int
    """The points that this player still needs to win."""
    other_needed: int
    is_dealer: bool
    show: int
    """What this player's hand will score in the show."""
    cut_face: int
    other_played: int
    """The opponent's cards so far in this deal, packed as a pile."""
    other_held: int
    """How many cards the opponent still holds."""
    other_least_pips: int
    """By saying go, the opponent has shown that it holds no card below this."""
    own_played: int
    thrown: tuple[int, int]
    """The ranks of this player's two cards in the crib."""


def pack_cards(cards: Iterable[str]) -> int:
    """Named cards as packed faces, with the first in place 0."""
    return sum((rank(card) + 1) << FIELD_BITS * place for place, card in enumerate(cards))


def pack_unseen(seen: Iterable[str]) -> int:
    """The unseen cards of a seat that has seen these."""
    return ALL_UNSEEN - sum(1 << FIELD_BITS * (rank(card) + 1) for card in seen)


@inline
def face_of(card: int) -> int:
    return rank_of(card) + 1


@inline
def pips(face: int) -> int:
    return min(face, MAX_PIPS)


@inline
def pack_hand(cards: FourCards) -> int:
    hand = 0
    for place in range(HAND_SIZE):
        hand |= face_of(cards[place]) << FIELD_BITS * place
    return hand


@inline
def face_at(cards: int, place: int) -> int:
    return cards >> FIELD_BITS * place & FIELD_MASK


@inline
def four_faces(hand: int) -> tuple[int, int, int, int]:
    return face_at(hand, 0), face_at(hand, 1), face_at(hand, 2), face_at(hand, 3)


@inline
def last_face(pile: int) -> int:
    """The face that was played last, or 0 if the pile is empty."""
    return pile & FIELD_MASK


@inline
def with_face(pile: int, face: int) -> int:
    return pile << FIELD_BITS | face


@inline
def with_place_emptied(hand: int, place: int) -> int:
    """The hand without one card. The others stay in their places."""
    return hand & ~(FIELD_MASK << FIELD_BITS * place)


@inline
def with_place_removed(hand: int, place: int) -> int:
    """The hand without one card. Those above it move down a place."""
    lower = hand & ((1 << FIELD_BITS * place) - 1)
    higher = hand >> FIELD_BITS * (place + 1)
    return higher << FIELD_BITS * place | lower


@inline
def unseen_copies(unseen: int, face: int) -> int:
    return unseen >> FIELD_BITS * face & FIELD_MASK


@inline
def after_seeing(unseen: int, face: int) -> int:
    return unseen - (1 << FIELD_BITS * face)


@inline
def is_playable(face: int, count: int) -> bool:
    """Whether this is a card, not an empty place, and keeps the count within 31."""
    return (face > 0) & (count + pips(face) <= MAX_COUNT)


@inline
def could_join_in_run(face: int, other: int) -> bool:
    """Whether one more card could make a run of these two."""
    return (face != other) & (abs(face - other) < MIN_RUN)


@routine
def can_play(hand: int, count: int) -> bool:
    a, b, c, d = four_faces(hand)
    either_low = is_playable(a, count) | is_playable(b, count)
    return either_low | is_playable(c, count) | is_playable(d, count)


@routine
def play_points(pile: int, count: int, face: int) -> int:
    """The points for playing this face on the pile, without any for a go."""
    count += pips(face)
    points = 2 * ((count == 15) | (count == MAX_COUNT))
    alike = 1
    while last_face(pile) == face:
        pile, alike = pile >> FIELD_BITS, alike + 1
    if alike > 1:
        return points + alike * (alike - 1)
    # Go back through the pile until a face repeats. Distinct faces with no gap are a run.
    face_bits, low, high, length, run = 1 << face, face, face, 1, 0
    while pile and not face_bits >> last_face(pile) & 1:
        face, pile, length = last_face(pile), pile >> FIELD_BITS, length + 1
        face_bits, low, high = face_bits | 1 << face, min(low, face), max(high, face)
        if length >= MIN_RUN and high - low + 1 == length:
            run = length
    return points + run


@inline
def after_play(
    pile: int, count: int, face: int, movers_hand: int, waiting_hand: int
) -> tuple[int, int, int, bool]:
    """A card's points, the pile and count that follow, and whether the turn passes.

    `movers_hand` is without the card. If neither hand can go on, the count begins again.
    """
    points = play_points(pile, count, face)
    pile, count = with_face(pile, face), count + pips(face)
    turn_passes = can_play(waiting_hand, count)
    if not turn_passes and not can_play(movers_hand, count):
        points += count < MAX_COUNT  # for the go, or the last card
        pile, count, turn_passes = 0, 0, waiting_hand > 0
    return points, pile, count, turn_passes
