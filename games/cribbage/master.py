"""The player `master`, which discards and pegs for the chance of winning."""

import numpy as np

from ..abilities import Estimating
from ..game import WINNING, Advice, Adviser, best_first
from ..views import checked_to_move
from .kernels.choosing import KernelPlayer, PlayerKind
from .kernels.master_pegging import master_plays
from .kernels.pegging import PeggingState
from .kernels.tables import hand_tables
from .master_tables import shipped_tables
from .players import PLAYER_KERNELS, CompiledPlayer, pegging_state
from .rules import HAND_SIZE
from .view import Move, View

ESTIMATES = "These are estimates, against a skilled opponent. They are not exact."
NOISE = 0.002
"""Smaller gaps between two moves' chances are within the tables' own error."""


class Master(CompiledPlayer, Adviser[View, Move], Estimating):
    thread_safe = True
    unit = WINNING

    def __init__(self) -> None:
        super().__init__(
            KernelPlayer(PlayerKind.MASTER, PlayerKind.MASTER, master=shipped_tables())
        )

    def rank(self, view: View, rng: np.random.Generator) -> list[Advice[Move]]:
        view = checked_to_move(view, View)
        if not view.cut:
            ranked = self._rank(view, rng)
        else:  # `_rank` spends no time on a card that is forced
            PLAYER_KERNELS.require(view.rules)
            moves, by_place = view.legal_moves(), play_chances(pegging_state(view))
            ranked = best_first(moves, [by_place[view.hand.index(move.cards[0])] for move in moves])
        return [Advice(each.move, min(max(each.value, 0), 1)) for each in ranked]

    def caveat(self, view: View) -> str:
        return ESTIMATES

    def noise(self, view: View) -> float:
        return NOISE


def play_chances(state: PeggingState) -> np.ndarray:
    """[place in the hand]: the chance of winning, for each card that fits."""
    chances = np.zeros(HAND_SIZE)
    master_plays(hand_tables(), shipped_tables(), state, chances)
    return chances
