"""How `master` values a keep: by the chance of winning, with each score counted in its turn.

The play comes first, then the non-dealer's hand, the dealer's hand and the crib.
"""

from typing import Any

import numpy as np

from ...compiling import inline, kernel, routine
from ..cards import DECK_SIZE, N_RANKS
from .master_tables import CLOSE, GIVEN, OWN, PEG_POINTS, SHOW_POINTS, within_table
from .tables import (
    N_CUTS,
    SPLITS,
    HandTables,
    keep_kind,
    kept_cards,
    rank_of,
    show_points,
    thrown_cards,
)

_TOTALS = PEG_POINTS + 2 * SHOW_POINTS
_NEGLIGIBLE = 1e-7
TIE_BREAK = 1e-7
"""What a point adds to a chance, so that a game that is all but decided is still played well."""


@routine
def _after_pegging(pegged: np.ndarray, needed: int, shows: np.ndarray, totals: np.ndarray) -> float:
    """Fill `totals[points]` for the play and the show. Return the chance of pegging out instead."""
    totals[:] = 0
    for points in range(min(needed, PEG_POINTS)):
        for show in range(2 * SHOW_POINTS):
            totals[points + show] += pegged[points] * shows[show]
    out = 0.0
    for points in range(needed, PEG_POINTS):
        out += pegged[points]
    return out


@inline
def _after_shows(
    chances: Any, needed: int, other_needed: int, own: np.ndarray, given: np.ndarray
) -> float:
    total, end = 0.0, _TOTALS
    while end and given[end - 1] < _NEGLIGIBLE:
        end -= 1
    for gained in range(_TOTALS):
        if own[gained] > _NEGLIGIBLE:
            row = chances[max(needed - gained, 0)]
            for lost in range(end):
                chance = row[max(other_needed - lost, 0)] + TIE_BREAK * (gained - lost)
                total += own[gained] * given[lost] * chance
    return total


@kernel
def master_discards(
    tables: HandTables,
    master: np.ndarray,
    deal: np.ndarray,
    is_dealer: bool,
    needed: int,
    other_needed: int,
    values: np.ndarray,
) -> None:
    """Fill `values[split]` with the chance of winning."""
    known, role = master[0], 1 if is_dealer else 0
    needed, other_needed = within_table(needed, other_needed)
    close, other_close = min(needed, CLOSE - 1), min(other_needed, CLOSE - 1)
    first_out = (
        known["dealer_first"][close, other_close]
        if is_dealer
        else 1 - known["dealer_first"][other_close, close]
    )
    is_dealt = np.zeros(DECK_SIZE, np.bool_)
    for card in deal:
        is_dealt[card] = True
    hands, shows, totals = (
        np.zeros((N_RANKS, SHOW_POINTS)),
        np.zeros((2, 2 * SHOW_POINTS)),
        np.zeros((2, _TOTALS)),
    )
    for split in range(len(SPLITS)):
        hand, (low, high) = kept_cards(deal, split), thrown_cards(deal, split)
        hands[:], shows[:] = 0, 0
        for cut in range(DECK_SIZE):
            if not is_dealt[cut]:
                hands[rank_of(cut), show_points(tables, hand, cut, is_crib=False)] += 1 / N_CUTS
        _add_crib(hands, known["crib"][role, rank_of(low), rank_of(high)], is_dealer, shows)
        pegged = known["pegged"][role, keep_kind(tables, hand) // 2]
        out = _after_pegging(pegged[OWN], needed, shows[OWN], totals[OWN])
        other_out = _after_pegging(pegged[GIVEN], other_needed, shows[GIVEN], totals[GIVEN])
        later = _after_shows(
            known["before_other_hand"][role], needed, other_needed, totals[OWN], totals[GIVEN]
        )
        values[split] = out * (1 - other_out * (1 - first_out)) + later


@routine
def _add_crib(hands: np.ndarray, cribs: np.ndarray, is_dealer: bool, shows: np.ndarray) -> None:
    """Fill `shows[OWN or GIVEN, points]`. The hand and the crib are [the cut's rank, points]."""
    shows[GIVEN, 0] = is_dealer
    for cut in range(N_RANKS):
        for points in range(SHOW_POINTS):
            chance = hands[cut, points]
            if chance and is_dealer:
                for crib in range(SHOW_POINTS):
                    shows[OWN, points + crib] += chance * cribs[cut, crib]
            elif chance:
                shows[OWN, points] += chance
                for crib in range(SHOW_POINTS):
                    shows[GIVEN, crib] += chance * cribs[cut, crib]
