"""Grading a player over the whole game, with no simulation."""

import numpy as np

from ...common.errors import InputError
from ..cache import cached
from ..game import Player
from . import fast_paths
from .compiled_player import is_compiled
from .game_solver import why_not_exact
from .kernels.move_table import move_table_of
from .kernels.seating import PlayerKind
from .kernels.solved_game import METHOD_VERSION
from .kernels.win_rate import first_player_win_rate
from .players import Perfect
from .rules import Rules, RulesLike, load_rules
from .strategy import Strategy

WIN_RATE_VERSION = 1
"""Part of the key of a cached win rate. Raise it when `exact_win_rate` changes its results."""


def exact_win_rate(player: Player, opponent: Player, rules: RulesLike = "standard") -> float:
    """How often `player` beats `opponent`, seats averaged, to within 1e-6.

    It works for the built-in and stored players that look only at the scores, the turn total
    and the roll: all but `random` and nets.
    """
    rules = load_rules(rules)
    fast_paths.EXACT_WIN_RATE.require(rules)
    move_table = move_table_of(rules)
    packed = [each.pack(move_table) for each in (player, opponent) if is_compiled(each)]
    if len(packed) < 2 or any(each.kind in (PlayerKind.RANDOM, PlayerKind.NET) for each in packed):
        raise InputError("These players have no exact result. Play a match instead.")
    if reason := why_not_exact(rules):
        raise InputError(reason)
    return first_player_win_rate(move_table, packed)


def win_rate_against_perfect(strategy: Strategy, rules: Rules) -> float:
    """Exact, but for the three-farkle penalty, which it leaves out. It is cached on disk."""
    rules = rules.model_copy(update={"three_farkle_penalty": 0})

    def grade() -> dict[str, np.ndarray]:
        return {"wins": np.array(exact_win_rate(strategy, Perfect(rules), rules))}

    inputs = f"solver {METHOD_VERSION} {rules.model_dump_json()} {strategy.table().write_csv()}"
    return float(cached("farkle-win-rate", grade, version=WIN_RATE_VERSION, inputs=inputs)["wins"])
