"""Many deals at once: random ones, all of them, and those held out from training.

Deals are an array [deal, card] of card numbers, with each deal in rising order.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import combinations
from math import factorial

import numpy as np

from ...common.threads import thread_count
from ..cache import cached
from .cards import DECK_SIZE, N_RANKS, N_SUITS, ranks_of, suit_major
from .rules import DEAL_SIZE

# A hash of a deal's ranks. The numbers are arbitrary, but the shipped net was trained with them.
_RANK_HASHES = np.array([3, 14, 159, 26, 535, 89, 793, 238, 46, 264, 338, 327, 950]) ** 2
_HELD_OUT_ONE_IN = 11
_DEALS_VERSION = 1
"""Part of the key of the cached deals. Raise it when `deals_up_to_suit` changes its result."""


def is_held_out(deals: np.ndarray) -> np.ndarray:
    """About one deal in eleven, by its ranks alone. No net trains on these, in any suits."""
    return _RANK_HASHES[ranks_of(deals)].sum(axis=1) % _HELD_OUT_ONE_IN == 0


def random_deals(rng: np.random.Generator, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Deals, and a cut for each."""
    size = DEAL_SIZE + 1
    cards = rng.integers(DECK_SIZE - np.arange(size), size=(count, size)).astype(np.uint8)
    for drawn in reversed(range(DEAL_SIZE)):  # each later card skips over those drawn before it
        cards[:, drawn + 1 :] += cards[:, drawn + 1 :] >= cards[:, drawn, None]
    return np.sort(cards[:, :DEAL_SIZE], axis=1), cards[:, DEAL_SIZE].copy()


@cache
def all_four_cards() -> np.ndarray:
    """[set, card]: every set of four cards, in lexicographic order."""
    return np.array(list(combinations(range(DECK_SIZE), 4)), np.uint8)


def deals_starting_with(first: int, second: int) -> np.ndarray:
    """Every deal whose two lowest cards are these."""
    fours = all_four_cards()
    rest = fours[np.searchsorted(fours[:, 0], second + 1) :]
    deals = np.empty((len(rest), DEAL_SIZE), np.uint8)
    deals[:, 0], deals[:, 1], deals[:, 2:] = first, second, rest
    return deals


def map_all_deals(function: Callable[[np.ndarray], np.ndarray]) -> list[np.ndarray]:
    """Call `function` on threads, with batches that together hold every deal once."""
    lowest_two = combinations(range(DECK_SIZE - 4), 2)  # four higher cards have to follow
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(lambda two: function(deals_starting_with(*two)), lowest_two))


@cache
def deals_up_to_suit() -> tuple[np.ndarray, np.ndarray]:
    """The 962,988 deals that differ by more than the suits' names, and how many each stands for."""

    def compute() -> dict[str, np.ndarray]:
        return {"rows": np.vstack(map_all_deals(_canonical_deals))}

    rows = cached("cribbage-deals", compute, version=_DEALS_VERSION, inputs="")["rows"]
    return rows[:, :DEAL_SIZE].copy(), rows[:, DEAL_SIZE].astype(np.int64)


def _canonical_deals(deals: np.ndarray) -> np.ndarray:
    """The deals whose suits fall in order, with a last column for how many each stands for.

    A suit's holding is a bit for each rank. Renaming the suits puts the holdings in any order, so
    exactly one of a group of equivalent deals has them falling.
    """
    bits = np.zeros(len(deals), np.int64)
    for cards in deals.T.astype(np.int64):
        bits |= 1 << suit_major(cards)
    a, b, c, d = (bits >> N_RANKS * suit & (2**N_RANKS - 1) for suit in range(N_SUITS))
    is_canonical = (a >= b) & (b >= c) & (c >= d)
    # The renamings that change nothing, because they swap suits with equal holdings.
    symmetries = (1 + (a == b)) * (1 + (a == c) + (b == c)) * (1 + (a == d) + (b == d) + (c == d))
    stands_for = factorial(N_SUITS) // symmetries[is_canonical]
    return np.column_stack([deals[is_canonical], stands_for]).astype(np.uint8)
