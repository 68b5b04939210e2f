"""Ranking the 15 ways to discard."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...common.errors import InputError, unknown
from ...common.settings import rules_from
from ...common.text import as_name
from .cards import DECK, DECK_SIZE, Cards, as_numbers, check_count, in_order, read_cards
from .kernels.master_discards import master_discards
from .kernels.tables import N_CUTS, SPLITS, expected_crib, hand_sums, hand_tables, score_splits
from .master_tables import shipped_tables
from .rules import DEAL_SIZE, HAND_SIZE, Rules, RulesLike
from .skilled import RANDOM_THROWS, skilled_policy
from .typed_cards import read_groups

_OPPONENTS = ("random", "skilled")


@dataclass(frozen=True)
class Keep:
    """One way to discard, with its expected values over every cut."""

    keep: Cards
    discard: Cards
    hand: float
    crib: float
    value: float
    """The hand plus the crib for the dealer, and the hand less the crib for the non-dealer."""
    least: int
    """The hand's points with its worst cut."""
    most: int
    """The hand's points with its best cut."""
    win_probability: float | None = None
    """The chance of winning as `master` estimates it, against a skilled opponent."""


def hand_values(cards: str | Iterable[str]) -> dict[Cards, float]:
    """The expected value of the hand, for each of the 15 ways to keep four of these six cards."""
    deal = in_order(read_cards(cards, DEAL_SIZE, "A deal"))
    sums = hand_sums(hand_tables(), as_numbers(deal)[None])[0].tolist()
    keeps = combinations(deal, HAND_SIZE)
    return {keep: total / N_CUTS for keep, total in zip(keeps, sums, strict=True)}


def discard(
    cards: str | Iterable[str],
    *,
    dealer: bool = False,
    opponent: str = "random",
    score: int | None = None,
    opponent_score: int | None = None,
    rules: RulesLike = "standard",
) -> list[Keep]:
    """Every keep, best first: by points, or if a score is given, by the chance of winning.

    For the points, the `opponent` throws at `random`, or as a `skilled` player does. Cards with no
    suits make no flush.
    """
    typed = read_groups(cards)
    check_count(typed.groups[0], DEAL_SIZE, "A deal")
    tables, deal = hand_tables(), as_numbers(typed.groups[0])
    chances, needs = np.zeros(len(SPLITS)), points_needed(score or 0, opponent_score or 0, rules)
    master_discards(tables, shipped_tables(), deal, bool(dealer), *needs, chances)
    if as_name(opponent) not in _OPPONENTS:
        raise unknown("opponent", opponent, _OPPONENTS)
    is_skilled = as_name(opponent) == "skilled"
    other_throws = skilled_policy().throws[int(not dealer)] if is_skilled else RANDOM_THROWS
    cuts = np.setdiff1d(np.arange(DECK_SIZE, dtype=np.uint8), deal)
    _, points = score_splits(tables, np.tile(deal, (N_CUTS, 1)), cuts)  # [cut, split]
    keeps = []
    for split, by_cut, chance in zip(deal[SPLITS].tolist(), points.T, chances, strict=True):
        names, (first, second) = typed.shown(DECK[card] for card in split), split[HAND_SIZE:]
        hand, crib = float(by_cut.mean()), expected_crib(tables, deal, first, second, other_throws)
        keeps.append(
            Keep(
                keep=names[:HAND_SIZE],
                discard=names[HAND_SIZE:],
                hand=hand,
                crib=crib,
                value=hand + crib if dealer else hand - crib,
                least=int(by_cut.min()),
                most=int(by_cut.max()),
                win_probability=float(chance.clip(0, 1)),
            )
        )
    keeps.sort(key=lambda keep: -keep.value)
    if score is not None or opponent_score is not None:
        keeps.sort(key=lambda keep: -(keep.win_probability or 0))
    return keeps


def discard_note(keeps: list[Keep], opponent: str) -> str:
    """What the figures of `discard` assume, and which are exact."""
    throws = (
        "discards as a skilled player does"
        if as_name(opponent) == "skilled"
        else "discards at random"
    )
    has_suits = all(len(card) > 1 for card in keeps[0].keep + keeps[0].discard)
    return (
        f"The points are exact means if the opponent {throws}. "
        + ("" if has_suits else "Without suits, they count no flush, and his nobs roughly. ")
        + "The chance of winning is an estimate, against a skilled opponent."
    )


def points_needed(score: int, opponent_score: int, rules: RulesLike) -> tuple[int, int]:
    target = rules_from(Rules, rules, "cribbage").target
    for whose, points in (("Your", score), ("The opponent's", opponent_score)):
        if points not in range(target):
            raise InputError(
                f"{whose} score must be from 0 to {target - 1}, not {points}: "
                f"the game ends at {target}."
            )
    return target - int(score), target - int(opponent_score)
