"""The tables that `master` plays by, as one record."""

import numpy as np

from ...compiling import inline
from ..cards import N_RANKS
from .tables import RANK_SETS

MOST_NEEDED = 121
SHOW_POINTS, PEG_POINTS, CLOSE = 30, 16, 13
"""The lengths of axes by points in a show, in the play, and still needed when both may peg out."""
UNKNOWN_RANK = N_RANKS
OWN, GIVEN = range(2)
_BY_NEEDS = (MOST_NEEDED + 1, MOST_NEEDED + 1)

SIMULATED = {
    # [is the dealer, own need, the other's]: the chance of winning, before a deal.
    "wins": (2, *_BY_NEEDS),
    # [is the dealer, points]: the chance of each score for a hand.
    "show": (2, SHOW_POINTS),
    # [is the dealer, rank set]: how likely it is to be kept, for each way to give it suits.
    "keep_rate": (2, len(RANK_SETS)),
    # [is the dealer, rank set, OWN or GIVEN, points]: the chance of each score in the play.
    "pegged": (2, len(RANK_SETS), 2, PEG_POINTS),
    # [the dealer's need, the non-dealer's]: if both would peg out, the dealer's chance.
    "dealer_first": (CLOSE, CLOSE),
}
DERIVED = {
    # [is the dealer, rank, rank, the cut's rank, points]: the crib that gets this throw.
    "crib": (2, N_RANKS + 1, N_RANKS + 1, N_RANKS, SHOW_POINTS),
    # [is the dealer, own need, the other's]: the chance of winning, before the other's hand counts.
    "before_other_hand": (2, *_BY_NEEDS),
}
RECORD = np.dtype([(name, np.float32, shape) for name, shape in (SIMULATED | DERIVED).items()])


@inline
def within_table(needed: int, other_needed: int) -> tuple[int, int]:
    """A longer game counts as one of the standard length, with the same lead."""
    excess = max(needed, other_needed, MOST_NEEDED) - MOST_NEEDED
    return max(needed - excess, min(needed, MOST_NEEDED // 2)), max(
        other_needed - excess, min(other_needed, MOST_NEEDED // 2)
    )
