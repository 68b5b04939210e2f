"""Perfect two-player Farkle: the limits of the solver, its cached solution, and look-ups in it."""

from functools import lru_cache

import numpy as np

from ...common.errors import InputError
from ..cache import cached
from . import fast_paths
from .kernels.game_solver import solve
from .kernels.move_table import move_table_of
from .kernels.turn_state import kernel_rules_of, solved_scores, standing_of
from .kernels.win_chances import WinChances, chances_after_turn, rolling_chances, unsolved
from .loaded_solver import why_too_many_dice
from .rules import Rules
from .view import View

MAX_GOAL = 600
"""The largest target that is solved, in steps. Time grows with its cube."""
METHOD_VERSION = 1
"""Part of the key of a cached solution. Raise it when the solver's results change."""


def why_too_large(rules: Rules) -> str | None:
    """The reason that the game is too large to solve, or None if it is not."""
    if rules.loaded:
        return why_too_many_dice(rules)
    move_table = move_table_of(rules)
    if move_table.steps(max(rules.target, rules.opening, rules.min_bank)) <= MAX_GOAL:
        return None
    return (
        f"The whole game is solved for up to {MAX_GOAL} scoring steps, which under these rules is "
        f"{MAX_GOAL * move_table.step:,} points. Lower the target, or use rounder scores."
    )


def why_not_exact(rules: Rules, seats: int = 2) -> str | None:
    """The reason that there is no perfect play, and no exact chance of winning. None if there is.

    Every claim of either comes from here.
    """
    if seats > 2:
        return "The game is solved for two players, so with more these chances are not exact."
    return why_turns_not_exact(rules) or why_too_large(rules)


def why_turns_not_exact(rules: Rules) -> str | None:
    """The reason that the mean of a turn is not all that it costs or gains. None if it is."""
    if rules.three_farkle_penalty:
        return "The solver leaves out the three-farkle penalty, so these figures are not exact."
    return None


@lru_cache(maxsize=8)
def win_chances_of(rules: Rules) -> WinChances:
    """The solved game, from the cache on disk if it is there."""
    fast_paths.GAME_SOLVER.require(rules)
    if reason := why_too_large(rules):
        raise InputError(reason)
    move_table = move_table_of(rules)
    chances = unsolved(move_table, goal=move_table.steps(rules.target))
    inputs = rules.model_dump_json(exclude={"three_farkle_penalty"})
    solved = cached(
        "farkle", lambda: {"wins": solve(chances)}, version=METHOD_VERSION, inputs=inputs
    )
    return chances._replace(wins=solved["wins"], other_wins=solved["wins"])


def turn_chances(view: View) -> tuple[np.ndarray, np.ndarray]:
    """The mover's chance of winning on banking, by [total], and on rolling, by [total, dice].

    Totals are in steps, and the last stands for all higher ones.
    """
    chances, rules = win_chances_of(view.rules), kernel_rules_of(move_table_of(view.rules))
    own, other = solved_scores(rules, chances.goal, standing_of(view))
    if_banked, if_farkled = chances_after_turn(chances, own, other)
    return if_banked, rolling_chances(chances.classes, if_banked, if_farkled)
