"""Farkle under any house rules."""

from ._answers import Turn, advise, as_strategy, play_turn, win_probability
from ._duel import exact_win_rate
from ._exact import TurnSolution, solve_turn, turn_value
from ._game import Farkle
from ._match_problem import MatchProblem
from ._mistakes import mistakes
from ._problems import TableProblem, TurnProblem
from ._rules import Rules, load_rules
from ._scoring import keeps, score
from ._strategy import Strategy
from ._turn import Move
from ._view import View

__all__ = [
    "Farkle",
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
