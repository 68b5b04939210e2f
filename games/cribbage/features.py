"""The features that evolved players weigh: of the keep, of the throw, and of a card in the play.

None is an expected value over the cuts, so evolution has to find what each is worth. The names
are gene labels. The features of the play are computed in `kernels/pegging_heuristic.py`.
"""

from functools import cache
from itertools import combinations

import numpy as np

from .cards import JACK, MAX_PIPS, N_RANKS, RANKS
from .kernels.tables import RANK_SETS, rank_points, subset_sums
from .rules import HAND_SIZE

KEEP_FEATURES = (
    "fifteens",
    "pairs",
    "cards in runs",
    "neighbours outside a run",
    "neighbours at an end",
    "neighbours but one",
    "sums to five",
    "sums from 6 to 14",
    "jacks",
    "a flush",
)
THROW_FEATURES = (
    "a pair",
    "a fifteen",
    "fives",
    "neighbours",
    "neighbours but one",
    "jacks",
    "a sum to five",
    "kings",
    "queens, tens and nines",
    "aces",
)


@cache
def keep_features() -> np.ndarray:
    """[keep kind, feature]: the values of KEEP_FEATURES."""
    fifteen_points, pair_points, run_points = rank_points(RANK_SETS)
    two_places = list(combinations(range(HAND_SIZE), 2))
    low, high = np.moveaxis(RANK_SETS[:, two_places], -1, 0)  # each is [rank set, two cards]
    no_run = (run_points == 0)[:, None]
    at_end = (low == RANKS.index("A")) | (high == RANKS.index("K"))
    sums = subset_sums(RANK_SETS)
    by_rank_set = {
        "fifteens": fifteen_points // 2,
        "pairs": pair_points // 2,
        "cards in runs": run_points,
        "neighbours outside a run": ((high - low == 1) & no_run & ~at_end).sum(axis=1),
        "neighbours at an end": ((high - low == 1) & no_run & at_end).sum(axis=1),
        "neighbours but one": ((high - low == 2) & no_run).sum(axis=1),
        "sums to five": (sums == 5).sum(axis=1),
        "sums from 6 to 14": ((sums >= 6) & (sums <= 14)).sum(axis=1),
        "jacks": (RANK_SETS == JACK).sum(axis=1),
    }
    # Each rank set is two kinds of keep: without a flush, and with one.
    columns = {name: column.repeat(2) for name, column in by_rank_set.items()}
    columns["a flush"] = np.tile([0, 1], len(RANK_SETS))
    return np.column_stack([columns[name] for name in KEEP_FEATURES]).astype(float)


@cache
def throw_features() -> np.ndarray:
    """[rank, rank, feature]: the values of THROW_FEATURES."""
    ranks = np.indices((N_RANKS, N_RANKS))  # [which card, rank, rank]
    gap, total_pips = abs(ranks[0] - ranks[1]), np.minimum(ranks + 1, MAX_PIPS).sum(axis=0)

    def count_of(wanted: str) -> np.ndarray:
        return np.isin(ranks, [RANKS.index(rank) for rank in wanted]).sum(axis=0)

    columns = {
        "a pair": gap == 0,
        "a fifteen": total_pips == 15,
        "fives": count_of("5"),
        "neighbours": gap == 1,
        "neighbours but one": gap == 2,
        "jacks": count_of("J"),
        "a sum to five": total_pips == 5,
        "kings": count_of("K"),
        "queens, tens and nines": count_of("QT9"),
        "aces": count_of("A"),
    }
    return np.dstack([columns[name] for name in THROW_FEATURES]).astype(float)
