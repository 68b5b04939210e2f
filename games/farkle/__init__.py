"""Farkle under any house rules.

`rules`, `scoring`, `moves` and `referee` are the game in plain Python, and the place to start.
`kernels` holds the compiled code, and `kernels.move_table` defines the terms that it uses.
"""

from . import consistency  # noqa: F401 (it registers the check of a view)
from .advice import Turn, advise, as_strategy, play_turn, win_probability
from .best_dice import BestDice, best_dice
from .game import Farkle
from .grading import mistakes
from .loaded_moves import LoadedMove
from .match_problem import MatchProblem
from .moves import Move
from .problems import TableProblem, TurnProblem
from .rules import Rules, load_rules
from .scoring import keeps, score
from .strategy import Strategy
from .turn_solver import TurnSolution, solve_turn, turn_value
from .view import View
from .win_rate import exact_win_rate

__all__ = [
    "BestDice",
    "Farkle",
    "LoadedMove",
    "MatchProblem",
    "Move",
    "Rules",
    "Strategy",
    "TableProblem",
    "Turn",
    "TurnProblem",
    "TurnSolution",
    "View",
    "advise",
    "as_strategy",
    "best_dice",
    "exact_win_rate",
    "keeps",
    "load_rules",
    "mistakes",
    "play_turn",
    "score",
    "solve_turn",
    "turn_value",
    "win_probability",
]
