"""How `expert` values a card in the play: Monte Carlo search over the opponent's hidden cards.

For each sampled hand of the opponent, it plays out every order of its own cards against a simple
model of the opponent. All its cards meet the same samples (common random numbers).
"""

from itertools import permutations

import numpy as np

from ...compiling import as_int64, inline, routine
from ...luck import below
from ..cards import MAX_PIPS
from ..rules import HAND_SIZE, MAX_COUNT
from .pegging import (
    FIELD_BITS,
    KING,
    PeggingState,
    after_play,
    after_seeing,
    could_join_in_run,
    face_at,
    four_faces,
    is_playable,
    last_face,
    pips,
    play_points,
    unseen_copies,
    with_face,
    with_place_emptied,
)
from .tables import HandTables

SAMPLES = 40
"""The hands that are drawn for the opponent, for each decision."""
WIN_BONUS = 25.0
"""What `expert` reckons that winning the game is worth, in points."""
_SMALL_CRIB = 3
"""The points that a dealer can count on from the crib."""
_WORST_VALUE = -1000.0
_HAND_SEED_SHIFT = 20
"""Keeps the hand's bits apart from most of the pile's, in the seed of the samples."""

ORDERS = np.array(list(permutations(range(HAND_SIZE))))
"""[order, step]: places in the hand. The orders that start with the same place lie together."""
_ORDERS_PER_PLACE = len(ORDERS) // HAND_SIZE
_LAST_MOVED = np.max((np.arange(HAND_SIZE) != ORDERS) * np.arange(HAND_SIZE), axis=1)
"""[order]: the highest place that it moves. A hand with no card there can skip that order."""

# The model of the opponent, in points.
_COUNT_RISKS = np.zeros(MAX_COUNT + 1)  # [count]: of leaving that count
_COUNT_RISKS[15 - MAX_PIPS : 15] = 0.3  # one card makes it 15
_COUNT_RISKS[[15 - MAX_PIPS, MAX_COUNT - MAX_PIPS]] = 0.9  # any ten makes it 15 or 31
_RUN_RISK = 0.5  # of leaving two cards that a third makes a run
_RUN_RISK_BELOW = 26  # from this count on, a third card seldom fits
_FACES_PER_POINT = 50  # a slight liking for playing high cards first


@inline
def opponents_value(pile: int, count: int, face: int) -> float:
    """What the modelled opponent thinks of a card. It takes points and avoids giving them."""
    after = count + pips(face)
    # `&` and not `and`, because branches that cannot be predicted are slow.
    invites_run = (pile > 0) & could_join_in_run(last_face(pile), face)
    risk = _COUNT_RISKS[after] + _RUN_RISK * (invites_run & (after < _RUN_RISK_BELOW))
    return play_points(pile, count, face) - risk + face / _FACES_PER_POINT


@inline
def opponents_place(hand: int, pile: int, count: int) -> int:
    """The place that the modelled opponent plays."""
    best, choice = _WORST_VALUE, 0
    for place in range(HAND_SIZE):
        face = face_at(hand, place)
        if is_playable(face, count):
            value = opponents_value(pile, count, face)
            if value > best:
                best, choice = value, place
    return choice


@routine
def _play_out(state: PeggingState, order: np.ndarray, other_hand: int, show: int) -> float:
    """Our lead over the rest of the play, if we always lay the first card of `order` that fits.

    Whoever wins the game, in the play or in the show that follows, gets WIN_BONUS on top.
    """
    hand, pile, count = state.hand, state.pile, state.count
    our_turn, gained, given = True, 0, 0
    while hand or other_hand:
        if our_turn:
            step = 0
            while not is_playable(face_at(hand, order[step]), count):
                step += 1
            face, hand = face_at(hand, order[step]), with_place_emptied(hand, order[step])
        else:
            place = opponents_place(other_hand, pile, count)
            face, other_hand = face_at(other_hand, place), with_place_emptied(other_hand, place)
        movers_hand, waiting_hand = (hand, other_hand) if our_turn else (other_hand, hand)
        points, pile, count, turn_passes = after_play(pile, count, face, movers_hand, waiting_hand)
        gained, given = gained + points * our_turn, given + points * (not our_turn)
        if gained >= state.needed or given >= state.other_needed:
            return gained - given + (WIN_BONUS if our_turn else -WIN_BONUS)
        our_turn = our_turn != turn_passes
    wins = gained + state.show + _SMALL_CRIB * state.is_dealer >= state.needed
    other_wins = given + show + _SMALL_CRIB * (not state.is_dealer) >= state.other_needed
    if wins and other_wins:  # the non-dealer counts first
        wins, other_wins = not state.is_dealer, state.is_dealer
    return gained - given + WIN_BONUS * (wins - other_wins)


@inline
def _sample_other_hand(state: PeggingState, candidates: int, seed: np.uint64, sample: int) -> int:
    """A hand for the opponent, drawn from the `candidates` unseen cards that it may hold."""
    unseen, hand = state.unseen, 0
    for drawn in range(state.other_held):
        face = state.other_least_pips
        skip = below(seed, HAND_SIZE * sample + drawn, candidates - drawn)
        while skip >= unseen_copies(unseen, face):
            face, skip = face + 1, skip - unseen_copies(unseen, face)
        unseen, hand = after_seeing(unseen, face), with_face(hand, face)
    return hand


@inline
def other_show(tables: HandTables, state: PeggingState, other_hand: int) -> int:
    """What the opponent would score in the show, without flushes and nobs."""
    a, b, c, d = four_faces(state.other_played << FIELD_BITS * state.other_held | other_hand)
    rank_set = tables.rank_set[a - 1, b - 1, c - 1, d - 1]
    return as_int64(tables.points[rank_set, state.cut_face - 1])


@routine
def search_plays(tables: HandTables, state: PeggingState, values: np.ndarray) -> None:
    """Fill `values[place]`, for each playable card, with its mean lead by the end of the play."""
    # The seed comes from the position, so that a position always gets the same advice.
    seed = np.uint64(state.unseen ^ state.hand << _HAND_SEED_SHIFT ^ state.pile)
    candidates = 0
    for face in range(state.other_least_pips, KING + 1):
        candidates += unseen_copies(state.unseen, face)
    for place in range(HAND_SIZE):
        values[place] = 0.0
    for sample in range(SAMPLES):
        other_hand = _sample_other_hand(state, candidates, seed, sample)
        show = other_show(tables, state, other_hand)
        for place in range(HAND_SIZE):
            if is_playable(face_at(state.hand, place), state.count):
                best = _WORST_VALUE
                for order in range(_ORDERS_PER_PLACE * place, _ORDERS_PER_PLACE * (place + 1)):
                    if face_at(state.hand, _LAST_MOVED[order]):
                        best = max(best, _play_out(state, ORDERS[order], other_hand, show))
                values[place] += best / SAMPLES
