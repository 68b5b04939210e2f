"""Perfect two-player Farkle: the limits of the solver, its cached solution, and look-ups in it."""

import numpy as np

from .kernels.move_table import move_table_of
from .kernels.solved_game import why_too_long, win_chances_of
from .kernels.turn_state import kernel_rules_of, solved_scores, standing_of
from .kernels.win_chances import chances_after_turn, rolling_chances
from .loaded_solver import why_too_many_dice
from .rules import Rules
from .view import View


def why_too_large(rules: Rules) -> str | None:
    """The reason that the game is too large to solve, or None if it is not."""
    return why_too_many_dice(rules) if rules.loaded else why_too_long(rules)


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


def turn_chances(view: View) -> tuple[np.ndarray, np.ndarray]:
    """The mover's chance of winning on banking, by [total], and on rolling, by [total, dice].

    Totals are in steps, and the last stands for all higher ones.
    """
    chances, rules = win_chances_of(view.rules), kernel_rules_of(move_table_of(view.rules))
    own, other = solved_scores(rules, chances.goal, standing_of(view))
    if_banked, if_farkled = chances_after_turn(chances, own, other)
    return if_banked, rolling_chances(chances.classes, if_banked, if_farkled)
