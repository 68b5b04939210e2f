"""How `master` values a card in the play: expectimax over the opponent's likely hands.

Each order of its own cards is played out against each hand. The results are added up by what it
would have seen before each later choice, so that no choice uses a card that is still hidden.
"""

from typing import Any

import numpy as np

from ...compiling import inline, kernel, routine
from ..rules import HAND_SIZE
from .inference import likely_hands
from .master_discards import TIE_BREAK
from .master_tables import SHOW_POINTS, within_table
from .pegging import (
    KING,
    PeggingState,
    after_play,
    face_at,
    is_playable,
    with_place_emptied,
)
from .pegging_search import ORDERS, opponents_place, other_show
from .tables import HandTables

HANDS = 160
"""The most of the opponent's hands that one decision looks at."""
_MOST_PEGGED = 64
_SUITS_ADD = 0.3
"""The chance that the opponent's hand scores a point more than its ranks do."""
_NOT_YET = -1.0
_WON = 1 + 2 * TIE_BREAK * _MOST_PEGGED
"""More than any game that is still going can be worth, with its tie-break."""


@inline
def _after_counting(known: Any, state: PeggingState, needed: int, other_needed: int) -> float:
    """The chance of winning, where the needs have both hands in them, and only the crib is left."""
    role = 1 if state.is_dealer else 0
    if (other_needed if state.is_dealer else needed) <= 0:  # the non-dealer counts first
        return 1.0 - role
    cribs = known["crib"][role, state.thrown[0], state.thrown[1], state.cut_face - 1]
    chance = 0.0
    for crib in range(SHOW_POINTS):
        own, other = within_table(needed - crib * role, other_needed - crib * (1 - role))
        chance += cribs[crib] * (
            1.0 if own <= 0 else 0.0 if other <= 0 else known["wins"][1 - role, own, other]
        )
    return chance


@routine
def _play_out(state: PeggingState, order: np.ndarray, other_hand: int) -> tuple[int, int, int, int]:
    """The points gained and given, and the opponent's first card after each of our first two.

    It stops when either wins. Gained is -1 if the order asks for a card that does not fit.
    """
    hand, pile, count = state.hand, state.pile, state.count
    our_turn, step, gained, given, first_reply, second_reply = True, 0, 0, 0, 0, 0
    while (hand or other_hand) and gained < state.needed and given < state.other_needed:
        if our_turn:
            face, hand = face_at(hand, order[step]), with_place_emptied(hand, order[step])
            if not is_playable(face, count):
                return -1, 0, 0, 0
            step += 1
        else:
            place = opponents_place(other_hand, pile, count)
            face, other_hand = face_at(other_hand, place), with_place_emptied(other_hand, place)
            first_reply = face if step == 1 and not first_reply else first_reply
            second_reply = face if step == 2 and not second_reply else second_reply
        movers_hand, waiting_hand = (hand, other_hand) if our_turn else (other_hand, hand)
        points, pile, count, turn_passes = after_play(pile, count, face, movers_hand, waiting_hand)
        gained, given = gained + points * our_turn, given + points * (not our_turn)
        our_turn = our_turn != turn_passes
    return gained, given, first_reply, second_reply


@inline
def _is_needed(state: PeggingState, order: np.ndarray) -> bool:
    """Whether it begins with a card that fits, and has equal cards and empty places in order."""
    for step in range(HAND_SIZE):
        for later in range(step + 1, HAND_SIZE):
            face, next_face = face_at(state.hand, order[step]), face_at(state.hand, order[later])
            if (face == next_face and order[step] > order[later]) or (next_face and not face):
                return False
    return is_playable(face_at(state.hand, order[0]), state.count)


@routine
def _chance(
    known: Any, state: PeggingState, gained: int, given: int, show: int, found: np.ndarray
) -> float:
    """Of winning after these points in the play, if the opponent's ranks score `show`."""
    if gained >= state.needed or given >= state.other_needed:
        return _WON if gained >= state.needed else 0.0
    if found[gained, given + show] == _NOT_YET:
        needed, other_needed = state.needed - gained - state.show, state.other_needed - given - show
        plain = _after_counting(known, state, needed, other_needed)
        with_suits = _after_counting(known, state, needed, other_needed - 1)
        found[gained, given + show] = plain + _SUITS_ADD * (with_suits - plain)
    return found[gained, given + show] + TIE_BREAK * (_MOST_PEGGED + gained - given)


@kernel
def master_plays(
    tables: HandTables, master: np.ndarray, state: PeggingState, values: np.ndarray
) -> None:
    """Fill `values[place]`, for each playable card, with the chance of winning."""
    known = master[0]
    hands, weights = likely_hands(
        tables, known["keep_rate"][0 if state.is_dealer else 1], state, HANDS
    )
    orders = [index for index in range(len(ORDERS)) if _is_needed(state, ORDERS[index])]
    found = np.full((_MOST_PEGGED, _MOST_PEGGED + SHOW_POINTS), _NOT_YET, np.float64)
    sums = np.zeros((len(ORDERS), KING + 1, KING + 1))  # [order, first reply, second reply]
    for index, other_hand in enumerate(hands):
        show = other_show(tables, state, other_hand)
        for order in orders:
            gained, given, first, second = _play_out(state, ORDERS[order], other_hand)
            if gained >= 0:
                sums[order, first, second] += weights[index] * _chance(
                    known, state, gained, given, show, found
                )
    # The orders are in dictionary order, so these axes are for the first three choices.
    _best_choices(sums.reshape(HAND_SIZE, HAND_SIZE - 1, 2, KING + 1, KING + 1), state.hand, values)


@routine
def _best_choices(sums: np.ndarray, hand: int, values: np.ndarray) -> None:
    for place in range(HAND_SIZE):
        values[place] = 0.0
        for first in range(KING + 1):
            best = 0.0
            for choice in range(HAND_SIZE - 1):
                total = 0.0
                for second in range(KING + 1):
                    total += max(
                        sums[place, choice, 0, first, second], sums[place, choice, 1, first, second]
                    )
                best = max(best, total)
            values[place] += best
        if place and face_at(hand, place) == face_at(hand, place - 1):
            values[place] = values[place - 1]
