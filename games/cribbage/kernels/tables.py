"""Scoring hands and cribs by table look-up.

A card is its number (see `cards.py`), and a deal is six cards in rising order. Fifteens, pairs and
runs depend on ranks alone, so they come from a table. Flushes and nobs are added to that.
"""

from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ...compiling import as_int64, inline, kernel, routine
from ..cards import DECK_SIZE, JACK, MAX_PIPS, N_RANKS, N_SUITS, SUIT_BITS, SUIT_MASK
from ..rules import DEAL_SIZE, HAND_SIZE, MIN_RUN, THROW_SIZE

SPLITS = np.array(
    [
        [*keep, *sorted(set(range(DEAL_SIZE)) - set(keep))]
        for keep in combinations(range(DEAL_SIZE), HAND_SIZE)
    ],
    np.uint8,
)
"""[split, card]: the 15 ways to split a deal, as the four places kept and then the two thrown."""
KEPT_PLACES, THROWN_PLACES = SPLITS[:, :HAND_SIZE], SPLITS[:, HAND_SIZE:]
RANK_SETS = np.array(list(combinations_with_replacement(range(N_RANKS), HAND_SIZE)))
"""[rank set, card]: the 1,820 sets of four ranks, each in rising order."""
N_KEEP_KINDS = 2 * len(RANK_SETS)
"""A keep's kind is 2 × its rank set, plus 1 if it is a flush."""
N_CUTS = DECK_SIZE - DEAL_SIZE
"""The cards that may be cut, as far as one seat knows."""

# `sum_over_cuts` counts the cards left in each suit in one integer, with a byte for each suit.
_BYTE_BITS, _BYTE_MASK = 8, 0xFF
_FULL_SUITS = sum(N_RANKS << _BYTE_BITS * suit for suit in range(N_SUITS))

FourCards = tuple[int, int, int, int]


class HandTables(NamedTuple):
    rank_set: np.ndarray
    """[rank, rank, rank, rank], in any order: the row of RANK_SETS."""
    points: np.ndarray
    """[rank set, the cut's rank]: the points for fifteens, pairs and runs."""
    deck_points: np.ndarray
    """[rank set]: those points, summed over all 52 cards as the cut."""


def rank_points(ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points for fifteens, for pairs and for runs, in each row of `ranks[..., card]`."""
    copies = (ranks[..., None] == np.arange(N_RANKS)).sum(axis=-2)  # [..., rank]
    runs = np.zeros(ranks.shape[:-1], int)
    for length in range(MIN_RUN, ranks.shape[-1] + 1):  # a longer run replaces the shorter ones
        windows = np.lib.stride_tricks.sliding_window_view(copies, length, -1)
        ways = windows.prod(-1).sum(-1)
        runs = np.where(ways, length * ways, runs)
    fifteens = 2 * (subset_sums(ranks) == 15).sum(-1)
    pairs = (copies * (copies - 1)).sum(-1)
    return fifteens, pairs, runs


def subset_sums(ranks: np.ndarray) -> np.ndarray:
    """[..., subset]: the pips of every non-empty subset of each row of `ranks[..., card]`."""
    size = ranks.shape[-1]
    in_subset = np.arange(1, 2**size) >> np.arange(size)[:, None] & 1  # [card, subset]
    return np.minimum(ranks + 1, MAX_PIPS) @ in_subset


@cache
def hand_tables() -> HandTables:
    row_if_sorted = np.zeros((N_RANKS,) * HAND_SIZE, np.uint16)
    row_if_sorted[tuple(RANK_SETS.T)] = np.arange(len(RANK_SETS))
    rank_set = row_if_sorted[tuple(np.sort(np.indices(row_if_sorted.shape), axis=0))]
    cut_ranks = np.tile(np.arange(N_RANKS), len(RANK_SETS))
    with_cut = np.column_stack([RANK_SETS.repeat(N_RANKS, axis=0), cut_ranks])
    points = np.sum(rank_points(with_cut), axis=0).reshape(-1, N_RANKS)
    return HandTables(rank_set, points.astype(np.uint8), N_SUITS * points.sum(axis=1))


@inline
def rank_of(card: int) -> int:
    return card >> SUIT_BITS


@inline
def suit_of(card: int) -> int:
    return card & SUIT_MASK


@inline
def kept_cards(deal: np.ndarray, split: int) -> FourCards:
    places = SPLITS[split]
    a, b, c, d = deal[places[0]], deal[places[1]], deal[places[2]], deal[places[3]]
    return as_int64(a), as_int64(b), as_int64(c), as_int64(d)


@inline
def thrown_cards(deal: np.ndarray, split: int) -> tuple[int, int]:
    return as_int64(deal[SPLITS[split, HAND_SIZE]]), as_int64(deal[SPLITS[split, HAND_SIZE + 1]])


@inline
def _rank_set_of(tables: HandTables, hand: FourCards) -> int:
    a, b, c, d = hand
    return as_int64(tables.rank_set[rank_of(a), rank_of(b), rank_of(c), rank_of(d)])


@inline
def _is_flush(hand: FourCards) -> bool:
    a, b, c, d = hand
    return suit_of((a ^ b) | (a ^ c) | (a ^ d)) == 0  # no suit bit differs


@inline
def keep_kind(tables: HandTables, hand: FourCards) -> int:
    """A number below N_KEEP_KINDS that tells the four ranks, and whether they are a flush."""
    return 2 * _rank_set_of(tables, hand) + _is_flush(hand)


@routine
def show_points(tables: HandTables, hand: FourCards, cut: int, is_crib: bool) -> int:
    """What a hand or a crib scores in the show, with this cut."""
    points = as_int64(tables.points[_rank_set_of(tables, hand), rank_of(cut)])
    if _is_flush(hand):
        points += HAND_SIZE + 1 if suit_of(hand[0] ^ cut) == 0 else HAND_SIZE * (not is_crib)
    nobs = N_SUITS * JACK + suit_of(cut)
    return points + (nobs in hand)


@inline
def _left_in_suit(suits_left: int, card: int) -> int:
    return suits_left >> _BYTE_BITS * suit_of(card) & _BYTE_MASK


@routine
def sum_over_cuts(tables: HandTables, hand: FourCards, seen: np.ndarray, is_crib: bool) -> int:
    """The hand's points, summed over every cut that is not in `seen`. `seen` includes the hand.

    It starts from the sum over the whole deck and takes the few seen cards away.
    """
    rank_set, suits_left = _rank_set_of(tables, hand), _FULL_SUITS
    total = tables.deck_points[rank_set]
    for card in seen:
        total -= tables.points[rank_set, rank_of(card)]
        suits_left -= 1 << _BYTE_BITS * suit_of(card)
    for card in hand:  # his nobs
        total += (rank_of(card) == JACK) * _left_in_suit(suits_left, card)
    if _is_flush(hand):
        matching, cuts = _left_in_suit(suits_left, hand[0]), DECK_SIZE - len(seen)
        total += (HAND_SIZE + 1) * matching if is_crib else HAND_SIZE * cuts + matching
    return as_int64(total)


@kernel
def hand_sums(tables: HandTables, deals: np.ndarray) -> np.ndarray:
    """[deal, split]: the kept hand's points, summed over its 46 cuts."""
    sums = np.zeros((len(deals), len(SPLITS)), np.int32)
    for index in range(len(deals)):
        for split in range(len(SPLITS)):
            hand = kept_cards(deals[index], split)
            sums[index, split] = sum_over_cuts(tables, hand, deals[index], is_crib=False)
    return sums


@kernel
def chosen_hand_sums(tables: HandTables, deals: np.ndarray, splits: np.ndarray) -> np.ndarray:
    """[deal]: as `hand_sums`, for the one split `splits[deal]`."""
    sums = np.zeros(len(deals), np.int32)
    for index in range(len(deals)):
        hand = kept_cards(deals[index], splits[index])
        sums[index] = sum_over_cuts(tables, hand, deals[index], is_crib=False)
    return sums


@kernel
def score_splits(
    tables: HandTables, deals: np.ndarray, cuts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Two arrays [deal, split]: the keep's kind, and its points with the cut `cuts[deal]`."""
    kinds, points = np.zeros((2, len(deals), len(SPLITS)), np.uint16)
    for index in range(len(deals)):
        for split in range(len(SPLITS)):
            hand = kept_cards(deals[index], split)
            kinds[index, split] = keep_kind(tables, hand)
            points[index, split] = show_points(tables, hand, as_int64(cuts[index]), is_crib=False)
    return kinds, points


@kernel
def expected_crib(
    tables: HandTables, known: np.ndarray, first: int, second: int, other_throws: np.ndarray
) -> float:
    """The expected value of a crib that gets the cards `first` and `second`, both in `known`.

    The opponent throws two of the cards that are not `known`, with a chance in proportion to
    `other_throws[rank, rank]`.
    """
    seen, known_bits = np.zeros(len(known) + THROW_SIZE, np.uint8), 0
    for place in range(len(known)):
        seen[place] = known[place]
        known_bits = known_bits | 1 << known[place]
    total, total_weight = 0.0, 0.0
    for third in range(DECK_SIZE):
        for fourth in range(third):
            if not (known_bits >> third | known_bits >> fourth) & 1:
                seen[-2], seen[-1] = third, fourth
                crib = first, second, third, fourth
                weight = float(other_throws[rank_of(third), rank_of(fourth)])
                total += weight * sum_over_cuts(tables, crib, seen, is_crib=True)
                total_weight += weight
    return total / (total_weight * (DECK_SIZE - len(seen)))


@kernel
def show_scores(
    tables: HandTables, hands: np.ndarray, cuts: np.ndarray, is_crib: bool
) -> np.ndarray:
    """[deal]: the points of `hands[deal, card]`."""
    points = np.zeros(len(cuts), np.int64)
    for index in range(len(cuts)):
        points[index] = show_points(
            tables, kept_cards(hands[index], 0), as_int64(cuts[index]), is_crib
        )
    return points
