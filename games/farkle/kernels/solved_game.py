"""The whole game's solution under fair dice, which is found once and then cached."""

from functools import lru_cache

from ....common.errors import InputError
from ...cache import cached
from .. import fast_paths
from ..rules import Rules
from .game_solver import solve
from .move_table import move_table_of
from .win_chances import WinChances, unsolved

MAX_GOAL = 600
"""The largest target that is solved, in steps. Time grows with its cube."""
METHOD_VERSION = 1
"""Part of the key of a cached solution. Raise it when the solver's results change."""


def why_too_long(rules: Rules) -> str | None:
    """The reason that the game is too long to solve, or None if it is not."""
    move_table = move_table_of(rules)
    if move_table.steps(max(rules.target, rules.opening, rules.min_bank)) <= MAX_GOAL:
        return None
    return (
        f"The whole game is solved for up to {MAX_GOAL} scoring steps, which under these rules is "
        f"{MAX_GOAL * move_table.step:,} points. Lower the target, or use rounder scores."
    )


@lru_cache(maxsize=8)
def win_chances_of(rules: Rules) -> WinChances:
    """The solved game, from the cache on disk if it is there."""
    fast_paths.GAME_SOLVER.require(rules)
    if reason := why_too_long(rules):
        raise InputError(reason)
    move_table = move_table_of(rules)
    chances = unsolved(move_table, goal=move_table.steps(rules.target))
    inputs = rules.model_dump_json(exclude={"three_farkle_penalty"})
    solved = cached(
        "farkle", lambda: {"wins": solve(chances)}, version=METHOD_VERSION, inputs=inputs
    )
    return chances._replace(wins=solved["wins"], other_wins=solved["wins"])
