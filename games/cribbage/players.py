"""The built-in players that choose in compiled code: random, greedy, evolved and expert."""

from typing import TypeGuard

import numpy as np

from ..fast_paths import FastPath
from ..game import Advice, Adviser, Player, best_first
from ..views import checked_to_move
from .cards import Cards, as_numbers, rank
from .features import KEEP_FEATURES, keep_features, throw_features
from .kernels.choosing import (
    DiscardState,
    KernelPlayer,
    PlayerKind,
    choose_splits,
    play_values,
    stack_players,
)
from .kernels.master_tables import UNKNOWN_RANK
from .kernels.pegging import PeggingState, pack_cards, pack_unseen
from .kernels.play_features import PLAY_FEATURES
from .kernels.tables import hand_tables
from .scoring import count_hand
from .skilled import skilled_policy
from .view import Move, View

PLAYER_KERNELS = FastPath("This built-in cribbage player", frozenset({"target"}))

_FAR_FROM_WINNING = 1000
"""So many points still needed that the end of the game plays no part in a choice."""


class CompiledPlayer(Player[View, Move]):
    """A player that chooses in compiled code, and so can also play in the match kernel."""

    thread_safe = True

    def __init__(self, kernel_player: KernelPlayer) -> None:
        self.kernel_player = kernel_player
        self.stacked = stack_players([kernel_player])

    def splits(self, deals: np.ndarray, is_dealer: bool) -> np.ndarray:
        """[deal]: the split that it chooses early in a game."""
        state = DiscardState(is_dealer, needed=_FAR_FROM_WINNING, other_needed=_FAR_FROM_WINNING)
        splits, _ = choose_splits(hand_tables(), self.stacked, deals, state, np.uint64(0))
        return splits

    def _rank(self, view: View, rng: np.random.Generator) -> list[Advice[Move]]:
        """Every legal move with this player's value for it, best first."""
        view = checked_to_move(view, View)
        if not self.kernel_player.discarding == self.kernel_player.pegging == PlayerKind.RANDOM:
            PLAYER_KERNELS.require(view.rules)  # a random choice suits any rules
        moves, seed = view.legal_moves(), np.uint64(rng.integers(2**63))
        if view.cut:
            by_place = play_values(hand_tables(), self.stacked, pegging_state(view), seed)
            return best_first(moves, [by_place[view.hand.index(move.cards[0])] for move in moves])
        deals, state = as_numbers(view.hand)[None], _discard_state(view)
        _, by_split = choose_splits(hand_tables(), self.stacked, deals, state, seed)
        return best_first(moves, by_split)

    def move(self, view: View, rng: np.random.Generator) -> Move:
        return self._rank(view, rng)[0].move


def thrown_ranks(discards: Cards) -> tuple[int, int]:
    first, second = map(rank, discards) if discards else (UNKNOWN_RANK, UNKNOWN_RANK)
    return first, second


def _discard_state(view: View) -> DiscardState:
    own, target = view.seat or 0, view.rules.target
    return DiscardState(
        is_dealer=own == view.dealer,
        needed=target - view.scores[own],
        other_needed=target - view.scores[1 - own],
    )


def pegging_state(view: View) -> PeggingState:
    assert view.seat is not None and view.cut
    own, other, target = view.seat, 1 - view.seat, view.rules.target
    seen = (*view.hand, *view.discards, *view.played[0], *view.played[1], view.cut)
    return PeggingState(
        hand=pack_cards(view.hand),
        pile=pack_cards(reversed(view.pile)),
        count=view.count,
        unseen=pack_unseen(seen),
        needed=target - view.scores[own],
        other_needed=target - view.scores[other],
        is_dealer=own == view.dealer,
        show=count_hand(view.hand + view.played[own], view.cut, is_crib=False).points,
        cut_face=rank(view.cut) + 1,
        other_played=pack_cards(reversed(view.played[other])),
        other_held=view.held[other],
        other_least_pips=view.least_pips[other],
        own_played=pack_cards(reversed(view.played[own])),
        thrown=thrown_ranks(view.discards),
    )


def is_compiled(player: Player[View, Move]) -> TypeGuard[CompiledPlayer]:
    """Whether a kernel can stand in for it. That is not so of a subclass with its own `move`."""
    return type(player).move is CompiledPlayer.move


RANDOM = CompiledPlayer(KernelPlayer(discarding=PlayerKind.RANDOM, pegging=PlayerKind.RANDOM))
GREEDY = CompiledPlayer(KernelPlayer(discarding=PlayerKind.GREEDY, pegging=PlayerKind.GREEDY))
"""Keeps the best hand, whoever has the crib. Pegs the most points now, then the highest card."""


def heuristic_player(genome: np.ndarray) -> CompiledPlayer:
    """The player for a genome of `cribbage-game`, which holds a weight for each feature."""
    starts = [len(KEEP_FEATURES), len(genome) - len(PLAY_FEATURES)]
    keep_weights, throw_weights, play_weights = np.split(genome, starts)
    by_role = throw_weights.reshape(2, 1, 1, -1)  # [is the dealer, rank, rank, feature]
    return CompiledPlayer(
        KernelPlayer(
            discarding=PlayerKind.HEURISTIC,
            pegging=PlayerKind.HEURISTIC,
            keep_values=(keep_features() * keep_weights).sum(axis=1),
            throw_values=(throw_features() * by_role).sum(axis=-1),
            play_weights=play_weights,
        )
    )


class Expert(CompiledPlayer, Adviser[View, Move]):
    """Discards for hand and crib against a skilled opponent, and pegs by Monte Carlo search."""

    thread_safe = True

    def __init__(self) -> None:
        crib_sign = np.array([-1, 1])[:, None, None]  # the crib counts against the non-dealer
        super().__init__(
            KernelPlayer(
                discarding=PlayerKind.EXPERT,
                pegging=PlayerKind.EXPERT,
                throw_values=skilled_policy().crib * crib_sign,
            )
        )

    def rank(self, view: View, rng: np.random.Generator) -> list[Advice[Move]]:
        return self._rank(view, rng)

    def caveat(self, view: View) -> str:
        return "These are the expert's estimates, with a bonus for going out near the end."
