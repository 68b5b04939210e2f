"""The base class of the players whose choices are compiled."""

from abc import abstractmethod
from typing import TypeGuard

import numpy as np

from ...common.errors import InputError
from ..game import Player
from ..views import checked_to_move
from . import fast_paths
from .kernels.choosing import choose_for_rolls
from .kernels.move_table import MoveTable, move_table_of
from .kernels.seating import PackedPlayer, seating_of, turn_cache_for
from .kernels.turn_state import standing_of
from .moves import Move
from .view import View


class CompiledPlayer(Player[View, Move]):
    """A player that can play inside a kernel. Under the referee, it chooses with the same code."""

    @abstractmethod
    def pack(self, move_table: MoveTable) -> PackedPlayer:
        """This player as arrays. It raises InputError if it cannot play under these rules."""

    def move(self, view: View, rng: np.random.Generator) -> Move:
        view = checked_with_fair_dice(view)
        move_table = move_table_of(view.rules)
        roll = move_table.scoring_roll(view.dice)
        return move_table.move(roll, int(self.move_codes(view, np.array([roll]), rng)[0]))

    def move_codes(self, view: View, rolls: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The code of the move that it would make for each of `rolls`, in place of `view.dice`."""
        move_table = move_table_of(view.rules)
        players = [self.pack(move_table)]
        return choose_for_rolls(
            arrays=move_table.arrays,
            seating=seating_of(move_table, players),
            cache=turn_cache_for(move_table, players),
            standing=standing_of(view),
            rolls=rolls,
            total=view.total // move_table.step,
            earlier_rolls=view.rolls,
            seed=np.uint64(rng.integers(2**63)),
        )


def checked_with_roll(view: View) -> View:
    """The view, checked for a player. It has to show a roll."""
    view = checked_to_move(view, View)
    if not view.dice:
        raise InputError("The view has no dice, so there is no move to make.")
    return view


def checked_with_fair_dice(view: View) -> View:
    view = checked_with_roll(view)
    fast_paths.require_fair_dice(view.rules, "This player")
    return view


def is_compiled(player: Player[View, Move]) -> TypeGuard[CompiledPlayer]:
    """Whether a kernel can play for it. A subclass that overrides `move` needs the referee."""
    return isinstance(player, CompiledPlayer) and type(player).move is CompiledPlayer.move
