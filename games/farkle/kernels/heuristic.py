"""The formula by which a player of `farkle-match` values rolling on. `MatchProblem` explains it."""

import numpy as np

from ...compiling import inline, select
from ..dice import ALL_DICE
from .move_table import MoveTable
from .turn_state import POINTS_UNIT

# Where each gene lies in a genome, in the order of `MatchProblem`'s labels. Each of the first
# three starts a run of six genes, for 1 to 6 dice.
HOPE, NERVE, TEMPER = 0, ALL_DICE, 2 * ALL_DICE
GENES = 29
(
    HANDICAP,
    HOME_STRAIGHT,
    OWN_REACH,
    OPPONENT_REACH,
    BOLD_BEHIND,
    BOLD_FAR_BEHIND,
    CAUTION_AHEAD,
    CAUTION_FAR_AHEAD,
    BOLD_NEAR_OWN,
    BOLD_NEAR_BOTH,
    BOLD_NEAR_OPPONENT,
) = range(TEMPER + ALL_DICE, GENES)


def for_dice(genomes: np.ndarray, move_table: MoveTable) -> np.ndarray:
    """One genome or many, with the genes for each number of dice where the kernels look."""
    if move_table.rules.dice == ALL_DICE:
        return genomes
    *by_dice, rest = np.split(genomes, [NERVE, TEMPER, HANDICAP], axis=-1)
    return np.ascontiguousarray(np.concatenate([*map(move_table.by_dice, by_dice), rest], axis=-1))


@inline
def value_of_rolling(
    genes: np.ndarray,
    offset: int,
    stride: int,
    dice: int,
    at_stake: float,
    to_go: float,
    opponent_to_go: float,
) -> np.float32:
    """What the player thinks that rolling `dice` is worth, to compare with banking `at_stake`.

    Amounts are in thousands of points. `to_go` is the distance to the target before this turn.
    Gene n is `genes[offset + n × stride]`, so that the genomes of many players can be interleaved.
    """

    def gene(number: int) -> np.float32:
        return genes[np.uint64(offset) + np.uint64(number * stride)]

    zero, one = np.float32(0), np.float32(1)
    own_to_go = select(to_go > at_stake, to_go - at_stake, zero)
    # How far it is behind, as a share of the way that both have left. Below 0, it is ahead.
    deficit = own_to_go - opponent_to_go + gene(HANDICAP)
    trailing = deficit / (own_to_go + opponent_to_go + gene(HOME_STRAIGHT))
    slope_behind = gene(BOLD_BEHIND) + gene(BOLD_FAR_BEHIND) * trailing
    slope_ahead = gene(CAUTION_AHEAD) - gene(CAUTION_FAR_AHEAD) * trailing
    from_scores = trailing * select(trailing > zero, slope_behind, slope_ahead)

    # How near each player is to the target: from 0 when far away, to 1 on reaching it.
    near_own = gene(OWN_REACH) / (gene(OWN_REACH) + own_to_go)
    near_opponent = gene(OPPONENT_REACH) / (gene(OPPONENT_REACH) + opponent_to_go)
    near_own, near_opponent = near_own * near_own, near_opponent * near_opponent
    from_own_finish = near_own * (gene(BOLD_NEAR_OWN) + gene(BOLD_NEAR_BOTH) * near_opponent)
    from_finish = from_own_finish + gene(BOLD_NEAR_OPPONENT) * near_opponent

    boldness = gene(TEMPER + dice - 1) * (from_scores + from_finish)
    # The first terms of the series for exp(|boldness|), which are cheaper than exp itself.
    growth = one + abs(boldness) + np.float32(0.5) * boldness * boldness
    factor = select(boldness > zero, growth, one / growth)
    hope = gene(HOPE + dice - 1) * np.float32(1 / POINTS_UNIT) * factor
    return hope + gene(NERVE + dice - 1) * at_stake
