"""Whole games in compiled code. A seed deals the same cards here as it does for the referee."""

import numpy as np

from ...compiling import as_int64, inline, kernel, routine
from ...fast_paths import FastPath
from ...luck import STEPS, TOSSES, shuffle
from ...results import Results
from ..cards import DECK_SIZE, JACK
from ..rules import CUT_PLACE, DEAL_SIZE, HAND_SIZE, HEELS_POINTS, MAX_COUNT, SEATS
from .choosing import DiscardState, KernelPlayers, choose_play, choose_split
from .pegging import (
    ALL_UNSEEN,
    PeggingState,
    after_seeing,
    can_play,
    face_at,
    face_of,
    pack_hand,
    pips,
    play_points,
    with_face,
    with_place_removed,
)
from .tables import SPLITS, HandTables, kept_cards, rank_of, show_points, thrown_cards

MATCH_KERNEL = FastPath("The cribbage match kernel", frozenset({"target"}))

# The columns of `seats[seat, column]`. Most mean what they do in PeggingState.
_NEEDED = 0
_HAND = 1
_UNSEEN = 2
_SHOW = 3
_PLAYED = 4
_HELD = 5
_LEAST_PIPS = 6
_THROWN_LOW, _THROWN_HIGH = 7, 8  # the numbers of its two cards in the crib
_N_COLUMNS = 9

# Each deal has its own stretch of the random players' stream: first an index for each place in
# the hand at each turn of the play, and then one for each seat's discard.
_TOSSES_PER_DEAL = 64
_TURNS = SEATS * HAND_SIZE
_PLAY_TOSSES = _TURNS * HAND_SIZE


@routine
def _play_pegging(
    tables: HandTables,
    players: KernelPlayers,
    lineup: np.ndarray,
    seats: np.ndarray,
    dealer: int,
    cut: int,
    seed: np.uint64,
    first_toss: int,
    values: np.ndarray,
) -> None:
    """Play out both hands, or stop as soon as a seat wins."""
    seat, pile, count = 1 - dealer, 0, 0
    for turn in range(_TURNS):
        own, other = seats[seat], seats[1 - seat]
        state = PeggingState(
            hand=own[_HAND],
            pile=pile,
            count=count,
            unseen=own[_UNSEEN],
            needed=own[_NEEDED],
            other_needed=other[_NEEDED],
            is_dealer=seat == dealer,
            show=own[_SHOW],
            cut_face=face_of(cut),
            other_played=other[_PLAYED],
            other_held=other[_HELD],
            other_least_pips=other[_LEAST_PIPS],
            own_played=own[_PLAYED],
            thrown=(rank_of(own[_THROWN_LOW]), rank_of(own[_THROWN_HIGH])),
        )
        toss = first_toss + HAND_SIZE * turn
        place = choose_play(
            tables, players, player=lineup[seat], state=state, seed=seed, toss=toss, values=values
        )
        face = face_at(own[_HAND], place)
        own[_NEEDED] -= play_points(pile, count, face)
        own[_HAND] = with_place_removed(own[_HAND], place)
        own[_PLAYED] = with_face(own[_PLAYED], face)
        own[_HELD] -= 1
        other[_UNSEEN] = after_seeing(other[_UNSEEN], face)
        pile, count = with_face(pile, face), count + pips(face)
        if can_play(other[_HAND], count):
            seat = 1 - seat
        else:
            shown_by_go = (MAX_COUNT + 1 - count) * (other[_HELD] > 0)
            other[_LEAST_PIPS] = max(other[_LEAST_PIPS], shown_by_go)
            if not can_play(own[_HAND], count):
                own[_NEEDED] -= count < MAX_COUNT  # for the go, or the last card
                seat = 1 - seat if other[_HELD] else seat
                pile, count = 0, 0
        if own[_NEEDED] <= 0:
            return


@inline
def _sort_deal(deal: np.ndarray) -> None:
    """Insertion sort with no branches, as the order of shuffled cards cannot be predicted."""
    for last in range(DEAL_SIZE):
        for place in range(last, 0, -1):
            left, right = deal[place - 1], deal[place]
            deal[place - 1], deal[place] = min(left, right), max(left, right)


@routine
def _play_deal(
    tables: HandTables,
    players: KernelPlayers,
    lineup: np.ndarray,
    seats: np.ndarray,
    number: int,
    seed: np.uint64,
    deck: np.ndarray,
    values: np.ndarray,
) -> None:
    """Play this deal of the game: the discards, the cut, the play and the show."""
    dealer, first_toss = number % SEATS, TOSSES + _TOSSES_PER_DEAL * number
    for card in range(DECK_SIZE):
        deck[card] = card
    shuffle(seed, number * STEPS, deck, DECK_SIZE, CUT_PLACE + 1)
    cut = as_int64(deck[CUT_PLACE])
    for seat in range(SEATS):
        own, deal = seats[seat], deck[DEAL_SIZE * seat : DEAL_SIZE * (seat + 1)]
        _sort_deal(deal)
        state = DiscardState(
            is_dealer=seat == dealer, needed=own[_NEEDED], other_needed=seats[1 - seat, _NEEDED]
        )
        split = choose_split(
            tables,
            players,
            player=lineup[seat],
            deal=deal,
            state=state,
            seed=seed,
            toss=first_toss + _PLAY_TOSSES + seat,
            values=values,
        )
        hand, unseen = kept_cards(deal, split), after_seeing(ALL_UNSEEN, face_of(cut))
        for place in range(DEAL_SIZE):
            unseen = after_seeing(unseen, face_of(as_int64(deal[place])))
        own[_HAND], own[_UNSEEN] = pack_hand(hand), unseen
        own[_SHOW] = show_points(tables, hand, cut, is_crib=False)
        own[_THROWN_LOW], own[_THROWN_HIGH] = thrown_cards(deal, split)
        own[_PLAYED], own[_HELD], own[_LEAST_PIPS] = 0, HAND_SIZE, 1

    pone, dealing = seats[1 - dealer], seats[dealer]  # the pone is the non-dealer
    dealing[_NEEDED] -= HEELS_POINTS * (rank_of(cut) == JACK)
    if dealing[_NEEDED] > 0:
        _play_pegging(
            tables,
            players,
            lineup=lineup,
            seats=seats,
            dealer=dealer,
            cut=cut,
            seed=seed,
            first_toss=first_toss,
            values=values,
        )
    if pone[_NEEDED] > 0 and dealing[_NEEDED] > 0:
        pone[_NEEDED] -= pone[_SHOW]
        crib = pone[_THROWN_LOW], pone[_THROWN_HIGH], dealing[_THROWN_LOW], dealing[_THROWN_HIGH]
        hand_and_crib = dealing[_SHOW] + show_points(tables, crib, cut, is_crib=True)
        dealing[_NEEDED] -= hand_and_crib * (pone[_NEEDED] > 0)


@kernel
def play_games(
    tables: HandTables,
    players: KernelPlayers,
    target: int,
    lineups: np.ndarray,
    seeds: np.ndarray,
    results: Results,
) -> None:
    """Fill `results` with a game for each of `seeds[game]`, between `lineups[game, seat]`."""
    # Routines cannot allocate, so their working arrays are made here.
    seats = np.zeros((SEATS, _N_COLUMNS), np.int64)
    deck, values = np.zeros(DECK_SIZE, np.uint8), np.zeros(len(SPLITS))
    for game in range(len(seeds)):
        seats[0, _NEEDED], seats[1, _NEEDED], number = target, target, 0
        while seats[0, _NEEDED] > 0 and seats[1, _NEEDED] > 0:
            _play_deal(
                tables,
                players,
                lineup=lineups[game],
                seats=seats,
                number=number,
                seed=seeds[game],
                deck=deck,
                values=values,
            )
            number += 1
        for seat in range(SEATS):
            results.scores[game, seat] = target - max(seats[seat, _NEEDED], 0)
            results.wins[game, seat] = seats[seat, _NEEDED] <= 0


@kernel
def points_pegged(
    tables: HandTables,
    players: KernelPlayers,
    hands: np.ndarray,
    cuts: np.ndarray,
    needs: np.ndarray,
) -> np.ndarray:
    """[deal, is the dealer]: what player 0 pegs against itself, with heels, until one has its need.

    `hands` is [deal, is the dealer, card], in rising order.
    """
    seats, lineup = np.zeros((SEATS, _N_COLUMNS), np.int64), np.zeros(SEATS, np.int32)
    points, values = np.zeros((len(cuts), SEATS), np.int64), np.zeros(len(SPLITS))
    for deal in range(len(cuts)):
        cut = as_int64(cuts[deal])
        for seat in range(SEATS):
            own, hand = seats[seat], kept_cards(hands[deal, seat], 0)
            unseen = after_seeing(ALL_UNSEEN, face_of(cut))
            for card in hand:
                unseen = after_seeing(unseen, face_of(card))
            own[_NEEDED], own[_HAND], own[_UNSEEN] = needs[seat], pack_hand(hand), unseen
            own[_PLAYED], own[_HELD], own[_LEAST_PIPS] = 0, HAND_SIZE, 1
        seats[1, _NEEDED] -= HEELS_POINTS * (rank_of(cut) == JACK)
        if seats[1, _NEEDED] > 0:
            _play_pegging(tables, players, lineup, seats, as_int64(1), cut, np.uint64(0), 0, values)
        points[deal] = needs - seats[:, _NEEDED]
    return points
