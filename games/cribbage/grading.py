"""Grading discards: a player's exact mean hand over all 20,358,520 deals."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..game import Player
from ..playing import ask
from .cards import DECK
from .deals import deals_starting_with, deals_up_to_suit, is_held_out, map_all_deals
from .kernels.tables import N_CUTS, THROWN_PLACES, chosen_hand_sums, hand_sums, hand_tables
from .master import Master
from .net_player import NetPlayer
from .players import GREEDY, RANDOM, is_compiled
from .referee import check
from .rules import Rules
from .view import Move, View


@dataclass(frozen=True)
class Grade:
    """Mean points of the hand at a score of 0–0, averaged over dealer and non-dealer."""

    mean_hand: float
    optimum: float
    """The expected value of a player that always keeps the best hand."""
    random: float
    """The expected value of a player that discards at random."""
    held_out: float
    """The mean hand on the deals that no net trains on."""
    held_out_optimum: float


class MeanHand(NamedTuple):
    all_deals: float
    held_out: float


def grade(player: Player[View, Move]) -> Grade:
    """Grade a player's discards exactly, under the standard rules.

    Of deals that differ only in the names of the suits, a player of your own is asked about one.
    So it must treat the suits alike.
    """
    graded, optimum = mean_hand(player), optimal_mean_hand()
    return Grade(
        mean_hand=graded.all_deals,
        optimum=optimum.all_deals,
        random=random_mean_hand().all_deals,
        held_out=graded.held_out,
        held_out_optimum=optimum.held_out,
    )


@cache
def optimal_mean_hand() -> MeanHand:
    return mean_hand(GREEDY)


@cache
def random_mean_hand() -> MeanHand:
    return mean_hand(RANDOM)


def mean_hand(player: Player[View, Move]) -> MeanHand:
    """The expected value of the hand that this player keeps."""
    tables = hand_tables()
    if player is RANDOM or player is GREEDY:  # however it breaks ties, its points are the same
        deals, weights = deals_up_to_suit()
        by_split = hand_sums(tables, deals)
        points = by_split.mean(axis=1) if player is RANDOM else by_split.max(axis=1)
        totals = _totals(deals, points, weights)
    elif isinstance(player, Master):  # too slow for every deal, but it treats the suits alike
        deals, weights = deals_up_to_suit()
        by_role = [
            chosen_hand_sums(tables, deals, player.splits(deals, role)) for role in (False, True)
        ]
        totals = _totals(deals, np.mean(by_role, axis=0), weights)
    elif isinstance(player, NetPlayer) or is_compiled(player):
        minds_the_crib = is_compiled(player) and player.kernel_player.throw_values.any()
        roles = (False, True) if minds_the_crib else (False,)
        # This builds any table of the player's before the threads need it.
        player.splits(deals_starting_with(0, 1), is_dealer=False)

        def totals_of(deals: np.ndarray) -> np.ndarray:
            splits = (player.splits(deals, is_dealer) for is_dealer in roles)
            by_role = [chosen_hand_sums(tables, deals, chosen) for chosen in splits]
            return _totals(deals, np.mean(by_role, axis=0), np.ones(len(deals)))

        totals = np.sum(map_all_deals(totals_of), axis=0)
    else:
        deals, weights = deals_up_to_suit()
        splits = (_ask_for_splits(player, deals, dealer) for dealer in (0, 1))
        by_role = [chosen_hand_sums(tables, deals, chosen) for chosen in splits]
        totals = _totals(deals, np.mean(by_role, axis=0), weights)
    total_points, total_weights = totals
    return MeanHand(*map(float, total_points / total_weights / N_CUTS))


def _totals(deals: np.ndarray, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """[weighted points or weights, all deals or held-out deals]: sums over these deals."""
    held_out = weights * is_held_out(deals)
    total_points = [(weights * points).sum(), (held_out * points).sum()]
    return np.array([total_points, [weights.sum(), held_out.sum()]])


def _ask_for_splits(player: Player[View, Move], deals: np.ndarray, dealer: int) -> np.ndarray:
    """[deal]: the split that the player chooses in seat 0, when the seat `dealer` deals."""
    rules, rng, splits = Rules(), np.random.default_rng(0), []
    split_of = {tuple(places): split for split, places in enumerate(THROWN_PLACES.tolist())}
    for deal in deals.tolist():
        hand = tuple(DECK[card] for card in deal)
        view = View(rules, seat=0, to_move=0, scores=(0, 0), dealer=dealer, hand=hand)
        move = ask(player, view, rng, Move)
        check(view, move)
        splits.append(split_of[tuple(map(hand.index, move.cards))])
    return np.array(splits)
