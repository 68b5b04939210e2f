"""What the opponent may still hold, given what good players keep and how it has played so far."""

from itertools import combinations_with_replacement

import numpy as np

from ...compiling import inline, kernel, routine
from ..rules import HAND_SIZE
from .pegging import (
    FIELD_BITS,
    KING,
    PeggingState,
    face_at,
    four_faces,
    is_playable,
    pips,
    unseen_copies,
    with_face,
)
from .pegging_search import opponents_value
from .tables import HandTables

_BY_SIZE = [
    list(combinations_with_replacement(range(1, KING + 1), n)) for n in range(HAND_SIZE + 1)
]
_HANDS = np.array(
    [
        sum(face << FIELD_BITS * place for place, face in enumerate(faces))
        for each in _BY_SIZE
        for faces in each
    ]
)
_FIRST_HAND = np.cumsum([0, *map(len, _BY_SIZE)])
"""Every packed hand, and where those of each size begin."""
SHARPNESS = 1.5
"""For each point that a play is worth to the opponent, the log of its odds rises by this."""
WHIM = 0.03
"""Added to the chance of any play, since an opponent need not think as the model does."""
UNKNOWN_PLAY = -1
"""Stands for `own_played` if the order of the earlier cards is not known."""


@inline
def _size(cards: int) -> int:
    return (
        (face_at(cards, 0) > 0)
        + (face_at(cards, 1) > 0)
        + (face_at(cards, 2) > 0)
        + (face_at(cards, 3) > 0)
    )


@inline
def _next_fits(played: int, left: int, count: int) -> bool:
    return left > 0 and is_playable(face_at(played, left - 1), count)


@routine
def _replay(state: PeggingState, odds: np.ndarray) -> None:
    """Fill `odds[place in other_played, face]`: how the opponent would have liked each card then.

    A seat had a go exactly when its next card did not fit, so the two orders tell the whole play.
    """
    own_left, other_left = _size(state.own_played), _size(state.other_played)
    is_own, pile, count = not state.is_dealer, 0, 0
    while other_left:
        own_fits = _next_fits(state.own_played, own_left, count)
        other_fits = _next_fits(state.other_played, other_left, count)
        if not (own_fits or other_fits):
            pile, count = 0, 0
            continue
        if own_fits and (is_own or not other_fits):
            own_left, face, is_own = own_left - 1, face_at(state.own_played, own_left - 1), False
        else:
            other_left, face, is_own = (
                other_left - 1,
                face_at(state.other_played, other_left - 1),
                True,
            )
            for each in range(1, KING + 1):
                if is_playable(each, count):
                    odds[other_left, each] = np.exp(SHARPNESS * opponents_value(pile, count, each))
        pile, count = with_face(pile, face), count + pips(face)


@inline
def _ways(unseen: int, hand: int, size: int) -> float:
    """In how many ways the unseen cards can make this sorted hand."""
    ways, copies = 1.0, 0
    for place in range(size):
        face = face_at(hand, place)
        copies = copies + 1 if place and face == face_at(hand, place - 1) else 1
        ways *= max(unseen_copies(unseen, face) - copies + 1, 0) / copies
    return ways


@inline
def _likelihood(odds: np.ndarray, played: int, hand: int) -> float:
    """That the opponent would have played as it did, if it had these cards too."""
    likelihood = 1.0
    for place in range(_size(played)):
        total = 0.0
        for later in range(place + 1):
            total += odds[place, face_at(played, later)]
        for held in range(HAND_SIZE):
            total += odds[place, face_at(hand, held)]
        likelihood *= WHIM + odds[place, face_at(played, place)] / total
    return likelihood


@kernel
def likely_hands(
    tables: HandTables, keep_rates: np.ndarray, state: PeggingState, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `most` packed hands, and their chances. If there are more, it samples them evenly."""
    odds, size = np.zeros((HAND_SIZE, KING + 1)), state.other_held
    if state.own_played != UNKNOWN_PLAY:
        _replay(state, odds)
    hands = _HANDS[_FIRST_HAND[size] : _FIRST_HAND[size + 1]]
    weights = np.zeros(len(hands))
    for index, hand in enumerate(hands):
        ways = _ways(state.unseen, hand, size)
        if ways and (not size or face_at(hand, 0) >= state.other_least_pips):
            a, b, c, d = four_faces(state.other_played << FIELD_BITS * size | hand)
            weights[index] = ways * keep_rates[tables.rank_set[a - 1, b - 1, c - 1, d - 1]]
            if state.own_played != UNKNOWN_PLAY:
                weights[index] *= _likelihood(odds, state.other_played, hand)
    weights /= weights.sum()
    if np.count_nonzero(weights) > most:
        passed = np.floor(np.cumsum(weights) * most + 0.5)
        weights[0], weights[1:] = passed[0] / most, (passed[1:] - passed[:-1]) / most
    return hands[weights > 0], weights[weights > 0]
