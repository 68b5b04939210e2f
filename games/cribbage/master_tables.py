"""The tables of `master`: building them by simulation, and reading those that ship."""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np
import polars as pl

from ..shipped import PLAYERS, champion
from .cards import DECK_SIZE, JACK, N_RANKS, N_SUITS, ranks_of
from .kernels.choosing import KernelPlayers
from .kernels.master_tables import (
    CLOSE,
    GIVEN,
    MOST_NEEDED,
    OWN,
    PEG_POINTS,
    RECORD,
    SHOW_POINTS,
    SIMULATED,
)
from .kernels.matches import points_pegged
from .kernels.tables import RANK_SETS, SPLITS, hand_tables, show_scores
from .players import Expert, heuristic_player
from .rules import CUT_PLACE, DEAL_SIZE, HAND_SIZE
from .skilled import skilled_policy

FILE = PLAYERS / "cribbage-master.parquet"
DEALS, DEALS_FOR_A_KEEP, DEALS_FOR_A_FINISH = 1_000_000, 6000, 20_000
EDGE = 0.35
"""The points a deal that `master` gains on `expert`, as fitted to its share of wins."""
PRIOR_KEEPS = 0.5
"""Added to each rank set's count, so that no hand is ruled out."""
STORED_STEPS = 2**16 - 1
"""Each table is stored in this many steps from 0 to 1."""
_NO_END = np.full(2, 1000)


class _Deals(NamedTuple):
    keeps: np.ndarray  # [deal, is the dealer, card]
    cribs: np.ndarray  # [deal, card]
    cuts: np.ndarray


def build_tables(deals: int = DEALS, seed: int = 0) -> pl.DataFrame:
    """From deals in which `expert` discards and `evolved` pegs. The same seed gives the same."""
    dealt, tables = _dealt(deals, np.random.default_rng(seed)), hand_tables()
    shows = np.array(
        [show_scores(tables, dealt.keeps[:, role].copy(), dealt.cuts, False) for role in (0, 1)]
    )
    pegged, cribs = (
        _pegged(dealt.keeps, dealt.cuts),
        show_scores(tables, dealt.cribs, dealt.cuts, True),
    )
    dealer_first = _dealer_first(dealt, pegged)
    found = {
        "wins": _win_chances(np.column_stack([pegged, shows[0], shows[1] + cribs]), dealer_first),
        "show": [np.bincount(each, minlength=SHOW_POINTS) / deals for each in shows],
        "keep_rate": [_keep_rates(dealt.keeps[:, role]) for role in (0, 1)],
        "pegged": [[_pegging_of(ranks, role, dealt) for ranks in RANK_SETS] for role in (0, 1)],
        "dealer_first": dealer_first,
    }
    steps = [np.rint(STORED_STEPS * np.ravel(found[name])).astype(np.uint16) for name in SIMULATED]
    return pl.DataFrame({"table": list(SIMULATED), "steps": list(map(pl.Series, steps))})


def _dealt(count: int, rng: np.random.Generator) -> _Deals:
    decks = rng.permuted(np.tile(np.arange(DECK_SIZE, dtype=np.uint8), (count, 1)), axis=1)
    hands, expert = np.sort(decks[:, :CUT_PLACE].reshape(count, 2, DEAL_SIZE)), Expert()
    splits = [expert.splits(hands[:, role].copy(), bool(role)) for role in (0, 1)]
    split = np.take_along_axis(hands, SPLITS[np.transpose(splits)], axis=-1)
    cribs = split[..., HAND_SIZE:].reshape(count, HAND_SIZE)
    return _Deals(split[..., :HAND_SIZE].copy(), cribs, decks[:, CUT_PLACE].copy())


def _pegged(keeps: np.ndarray, cuts: np.ndarray, needs: np.ndarray = _NO_END) -> np.ndarray:
    return points_pegged(hand_tables(), _pegger(), keeps, cuts, needs)


@cache
def _pegger() -> KernelPlayers:
    return heuristic_player(champion("cribbage-game")).stacked


def _keep_rates(keeps: np.ndarray) -> np.ndarray:
    counts = np.bincount(hand_tables().rank_set[tuple(ranks_of(keeps).T)], minlength=len(RANK_SETS))
    copies = (RANK_SETS[..., None] == np.arange(N_RANKS)).sum(axis=1)
    ways = np.array([comb(N_SUITS, count) for count in range(HAND_SIZE + 1)])[copies].prod(axis=1)
    rates = (counts + PRIOR_KEEPS) / ways
    return np.maximum(rates / rates.max(), 1 / STORED_STEPS)


def _pegging_of(ranks: np.ndarray, role: int, dealt: _Deals) -> np.ndarray:
    """[OWN or GIVEN, points]. Every keep meets the same hands, less those that share a card."""
    cards = (
        N_SUITS * ranks + (ranks + np.arange(HAND_SIZE) - np.searchsorted(ranks, ranks)) % N_SUITS
    )
    keeps, cuts = dealt.keeps[:DEALS_FOR_A_KEEP], dealt.cuts[:DEALS_FOR_A_KEEP]
    is_apart = ~np.isin(keeps[:, 1 - role], cards).any(axis=1) & ~np.isin(cuts, cards)
    keeps = keeps[is_apart]
    keeps[:, role] = np.sort(cards)
    points = np.minimum(_pegged(keeps, cuts[is_apart]), PEG_POINTS - 1)
    counts = np.zeros((2, PEG_POINTS))
    counts[OWN] = np.bincount(points[:, role], minlength=PEG_POINTS)
    counts[GIVEN] = np.bincount(points[:, 1 - role], minlength=PEG_POINTS)
    return counts / len(points)


def _dealer_first(dealt: _Deals, pegged: np.ndarray) -> np.ndarray:
    first = np.full((CLOSE, CLOSE), 0.5)
    for dealer, other in np.ndindex(CLOSE - 1, CLOSE - 1):
        needs = np.array([other + 1, dealer + 1])
        both = np.flatnonzero((pegged >= needs).all(axis=1))[:DEALS_FOR_A_FINISH]
        wins = (_pegged(dealt.keeps[both], dealt.cuts[both], needs)[:, 1] >= needs[1]).sum()
        first[dealer + 1, other + 1] = (wins + 0.5) / (len(both) + 1)
    return first


def _win_chances(deals: np.ndarray, dealer_first: np.ndarray) -> np.ndarray:
    """`deals` has the points of the non-dealer and the dealer in the play, and then in the show."""
    outcomes, counts = np.unique(deals, axis=0, return_counts=True)
    (pone_pegs, dealer_pegs, pone_shows, dealer_shows), chances = outcomes.T, counts / counts.sum()
    # [the dealer is master, the dealer's need, the non-dealer's]: the dealer's chance.
    wins = np.zeros((2, MOST_NEEDED + 1, MOST_NEEDED + 1))

    def dealers_chance(dealer: int, pone: int, next_deal: np.ndarray) -> float:
        dealer_left, pone_left = dealer - dealer_pegs - dealer_shows, pone - pone_pegs - pone_shows
        first = dealer_first[min(dealer, CLOSE - 1), min(pone, CLOSE - 1)]
        in_order = {
            "both peg out": ((dealer_pegs >= dealer) & (pone_pegs >= pone), first),
            "the dealer pegs out": (dealer_pegs >= dealer, 1),
            "the non-dealer gets there": (pone_left <= 0, 0),
            "the dealer counts out": (dealer_left <= 0, 1),
        }
        otherwise = 1 - next_deal[pone_left.clip(0), dealer_left.clip(0)]
        conditions, outcomes = zip(*in_order.values(), strict=True)
        return chances @ np.select(conditions, outcomes, otherwise)

    # The dealer always pegs, so each deal lowers the sum of the needs.
    level = np.zeros_like(wins)  # the same, before master's edge in that deal
    for dealer, pone in sorted(np.ndindex(MOST_NEEDED, MOST_NEEDED), key=sum):
        dealer, pone = dealer + 1, pone + 1
        for role in (0, 1):
            level[role, dealer, pone] = chance = dealers_chance(dealer, pone, wins[1 - role])
            ahead = level[role, max(dealer - role, 1), max(pone - (1 - role), 1)]
            wins[role, dealer, pone] = chance + EDGE * (ahead - chance)
    return np.array([1 - wins[0].T, wins[1]])


@cache
def shipped_tables() -> np.ndarray:
    return as_record(pl.read_parquet(FILE.read_bytes()))


def as_record(stored: pl.DataFrame) -> np.ndarray:
    record = np.zeros(1, RECORD)
    for name, steps in zip(stored["table"], stored["steps"], strict=True):
        record[name] = steps.to_numpy().reshape(SIMULATED[name]) / STORED_STEPS
    for name in ("show", "pegged"):  # or rounding would count as a chance of losing
        record[name] /= record[name].sum(axis=-1, keepdims=True)
    record["crib"] = [_cribs(role) for role in (0, 1)]
    record["before_other_hand"] = _before_other_hand(record["wins"][0], record["show"][0])
    return record


def _cribs(role: int) -> np.ndarray:
    """[rank, rank, the cut's rank, points], against skilled throws. Flushes are left out."""
    tables, throws = hand_tables(), skilled_policy().throws
    a, b, c, d, cut = ranks = np.indices((N_RANKS,) * 5, np.int8).reshape(5, -1)
    # The ways to draw the other's two cards, after the three that are known.
    ways = np.ones(len(a))
    for drawn, before in ((c, (a, b, cut)), (d, (a, b, cut, c))):
        ways *= np.maximum(N_SUITS - sum(drawn == each for each in before), 0)
    weights, points = (
        ways * (throws[1 - role][c, d] + 1e-9),
        tables.points[tables.rank_set[a, b, c, d], cut],
    )
    nobs = (ranks[:HAND_SIZE] == JACK).sum(axis=0) / N_SUITS * (cut != JACK)
    cribs = np.zeros((N_RANKS + 1, N_RANKS + 1, N_RANKS, SHOW_POINTS))
    for extra, share in ((0, 1 - nobs), (1, nobs)):
        np.add.at(cribs, (a, b, cut, np.minimum(points + extra, SHOW_POINTS - 1)), weights * share)
    cribs[-1, -1] = np.einsum("ab,abcp->cp", throws[role], cribs[:-1, :-1])
    return cribs / np.maximum(cribs.sum(axis=-1, keepdims=True), np.finfo(float).tiny)


def _before_other_hand(wins: np.ndarray, shows: np.ndarray) -> np.ndarray:
    """[is the dealer, own need, the other's], where 0 stands for a score that has got there."""
    own, other = np.indices(wins.shape[1:])
    chances = np.zeros(wins.shape)
    for points in range(SHOW_POINTS):
        left = np.maximum(other - points, 0)
        chances[0] += shows[1, points] * np.select(
            [own == 0, left == 0], [1, 0], wins[1, own, left]
        )
        chances[1] += shows[0, points] * np.select(
            [left == 0, own == 0], [0, 1], wins[0, own, left]
        )
    return chances
