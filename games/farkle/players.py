"""The built-in players. `kernels/choosing.py` holds the code by which each kind chooses."""

from dataclasses import dataclass

import numpy as np

from ...common.errors import InputError
from ..game import WINNING, Advice, Adviser
from ..learning.nets import Net
from ..views import checked
from .advisers import ranked_by
from .compiled_player import CompiledPlayer, checked_with_fair_dice
from .dice import ALL_DICE
from .game_solver import turn_chances, why_not_exact
from .kernels.choosing import ACTIONS, INPUTS
from .kernels.heuristic import for_dice
from .kernels.move_table import NEVER, MoveTable, move_table_of
from .kernels.seating import PackedPlayer, PlayerKind
from .kernels.solved_game import win_chances_of
from .moves import Move
from .rules import MAX_TARGET, RulesLike, load_rules
from .turn_solver import solution_of
from .view import View

DQN = "farkle-dqn"


class Random(CompiledPlayer):
    """Makes any legal move, each with the same chance."""

    thread_safe = True

    def pack(self, move_table: MoveTable) -> PackedPlayer:
        return PackedPlayer(PlayerKind.RANDOM)


@dataclass(frozen=True)
class Threshold(CompiledPlayer):
    """Keeps the most points, and banks from `points` if at most `dice` are left.

    When it trails by `behind` or more, counting the turn's earlier rolls, it banks only with
    one die fewer.
    """

    thread_safe = True

    points: int = 300
    dice: int = 3
    behind: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.dice <= ALL_DICE:
            raise InputError(f"dice must be from 0 to {ALL_DICE}, not {self.dice}.")
        if not (0 <= self.points <= MAX_TARGET and 0 <= (self.behind or 0) <= MAX_TARGET):
            raise InputError(f"points and behind must be from 0 to {MAX_TARGET:,}.")

    def pack(self, move_table: MoveTable) -> PackedPlayer:
        behind = NEVER if self.behind is None else self.behind
        dice = self.dice + (self.dice >= move_table.rules.dice) * (ALL_DICE - move_table.rules.dice)
        thresholds = [move_table.steps(self.points), dice, behind]
        return PackedPlayer(PlayerKind.THRESHOLD, np.array(thresholds, np.float32))


NAIVE = Threshold(points=0, dice=2, behind=1000)
"""The farkle-simulation package's player."""


class HeuristicPlayer(CompiledPlayer):
    """Values its moves by a formula whose numbers are a genome of `farkle-match`."""

    thread_safe = True

    def __init__(self, genome: np.ndarray) -> None:
        self._genes = genome.astype(np.float32)

    def pack(self, move_table: MoveTable) -> PackedPlayer:
        return PackedPlayer(PlayerKind.HEURISTIC, for_dice(self._genes, move_table))


class NetPlayer(CompiledPlayer):
    """Takes the legal action to which a net gives the highest Q-value."""

    thread_safe = True

    def __init__(self, net: Net, source: str = "It") -> None:
        self._net = net.checked_for(DQN, INPUTS, ACTIONS, source)

    def pack(self, move_table: MoveTable) -> PackedPlayer:
        return PackedPlayer(PlayerKind.NET, self._net.packed)


class MaxTurn(CompiledPlayer, Adviser[View, Move]):
    """Maximises the expected points of each turn, whatever the scores."""

    thread_safe = True

    def pack(self, move_table: MoveTable) -> PackedPlayer:
        return solution_of(move_table).strategy.pack(move_table)

    def rank(self, view: View, rng: np.random.Generator) -> list[Advice[Move]]:
        view = checked_with_fair_dice(view)
        move_table = move_table_of(view.rules)
        if_rolled, first = solution_of(move_table).worth, view.total // move_table.step
        if_banked = (first + np.arange(move_table.arrays.gain.max() + 1)) * move_table.step
        return ranked_by(view, if_banked, if_rolled[min(first, len(if_rolled) - 1) :], first)

    def caveat(self, view: View) -> str:
        return "These values are mean points for the turn. They take no account of the scores."


class Perfect(CompiledPlayer, Adviser[View, Move]):
    """Maximises the chance of winning against one perfect opponent: of several, the leader."""

    thread_safe = True  # each thread has its own cache of solved turns

    unit = WINNING

    def __init__(self, rules: RulesLike = "standard") -> None:
        win_chances_of(load_rules(rules))  # now, so that the first move does not wait for it

    def pack(self, move_table: MoveTable) -> PackedPlayer:
        return PackedPlayer(PlayerKind.PERFECT)

    def rank(self, view: View, rng: np.random.Generator) -> list[Advice[Move]]:
        view = checked_with_fair_dice(view)
        return ranked_by(view, *turn_chances(view))

    def caveat(self, view: View) -> str | None:
        view = checked(view, View)
        return why_not_exact(view.rules, len(view.scores))
