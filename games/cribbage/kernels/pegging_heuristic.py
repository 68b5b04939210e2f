"""How an evolved player values a card in the play: a weighted sum of `PLAY_FEATURES`."""

import numpy as np

from ...compiling import inline, routine
from ..cards import MAX_PIPS
from ..rules import MAX_COUNT
from .pegging import (
    PeggingState,
    can_play,
    could_join_in_run,
    face_at,
    four_faces,
    is_playable,
    last_face,
    pips,
    play_points,
    unseen_copies,
    with_place_emptied,
)
from .play_features import PLAY_FEATURES

# Each feature's place among the weights.
_POINTS = PLAY_FEATURES.index("points scored")
_PIPS = PLAY_FEATURES.index("its pips")
_REPLIES_15 = PLAY_FEATURES.index("replies that make 15")
_REPLIES_31 = PLAY_FEATURES.index("replies that make 31")
_REPLIES_PAIR = PLAY_FEATURES.index("replies that pair it")
_REPLIES_RUN = PLAY_FEATURES.index("replies that make a run")
_REPLIES_UNPLAYABLE = PLAY_FEATURES.index("replies that cannot be played")
_HOLDS_TWIN = PLAY_FEATURES.index("holding its twin")
_HOLDS_NEIGHBOUR = PLAY_FEATURES.index("holding its neighbour")
_HOLDS_ANSWER = PLAY_FEATURES.index("holding an answer to a ten")
_CAN_GO_ON = PLAY_FEATURES.index("being able to go on")
_PIPS_LEADING = PLAY_FEATURES.index("its pips, when leading")

# These divisors bring the features to about the same size, so that one range suits every weight.
_REPLY_SCALE = 12
_UNPLAYABLE_SCALE = 10

_TEN_FITS_UP_TO = MAX_COUNT - MAX_PIPS
"""Above this count, the opponent may have to say go."""


@inline
def _unseen_with_pips(unseen: int, wanted: int) -> int:
    """How many unseen cards have this many pips."""
    if wanted == MAX_PIPS:
        ten, jack, queen, king = MAX_PIPS, MAX_PIPS + 1, MAX_PIPS + 2, MAX_PIPS + 3
        tens_and_jacks = unseen_copies(unseen, ten) + unseen_copies(unseen, jack)
        return tens_and_jacks + unseen_copies(unseen, queen) + unseen_copies(unseen, king)
    return unseen_copies(unseen, wanted) if 0 < wanted < MAX_PIPS else 0


@routine
def heuristic_play_value(state: PeggingState, place: int, weights: np.ndarray) -> float:
    """The value of playing the card in this place of the hand, by `weights[feature]`."""
    face, last, unseen = face_at(state.hand, place), last_face(state.pile), state.unseen
    count, rest = state.count + pips(face), with_place_emptied(state.hand, place)

    # The opponent's replies, counted in unseen cards.
    pairing = is_playable(face, count) * unseen_copies(unseen, face)
    twice_runs, unplayable = 0, 0
    if last and could_join_in_run(last, face):
        low, high = min(last, face), max(last, face)
        # For 6 and 7, the replies are 5 and 8, each counted double. For 6 and 8, both are the 7.
        times = 3 - (high - low)
        for reply in (high - 2, low + 2):
            twice_runs += is_playable(reply, count) * unseen_copies(unseen, max(reply, 0)) * times
    for reply in range(MAX_COUNT + 1 - count, MAX_PIPS + 1):
        unplayable += _unseen_with_pips(unseen, reply)
    replies = weights[_REPLIES_15] * _unseen_with_pips(unseen, 15 - count)
    replies += weights[_REPLIES_PAIR] * pairing
    replies += weights[_REPLIES_31] * _unseen_with_pips(unseen, MAX_COUNT - count)
    replies += (
        weights[_REPLIES_RUN] * twice_runs / 2
        + weights[_REPLIES_UNPLAYABLE] * unplayable / _UNPLAYABLE_SCALE
    )

    # What this player could do next, if the opponent pairs the card or plays a ten.
    twin, neighbour, answer = False, False, False
    for held in four_faces(rest):
        fits_after_pair = is_playable(held, count + pips(face))
        twin |= (held == face) & fits_after_pair
        neighbour |= could_join_in_run(held, face) & fits_after_pair
        answer |= (held > 0) & (count + MAX_PIPS + pips(held) in (15, MAX_COUNT))
    can_go_on = (count > _TEN_FITS_UP_TO) & can_play(rest, count)

    value = weights[_POINTS] * play_points(state.pile, state.count, face)
    value += weights[_HOLDS_TWIN] * twin
    value += weights[_HOLDS_NEIGHBOUR] * neighbour
    value += weights[_HOLDS_ANSWER] * answer + weights[_CAN_GO_ON] * can_go_on
    value += weights[_PIPS if last else _PIPS_LEADING] * pips(face) / MAX_PIPS
    return value + replies * state.other_held / _REPLY_SCALE
