"""Farkle under any house rules."""

from ._exact import TurnSolution, solve_turn, turn_value
from ._problems import TableProblem, TurnProblem
from ._rules import Rules, load_rules
from ._scoring import keeps, score
from ._strategy import Strategy
from ._turn import Move

__all__ = [
    "Move",
    "Rules",
    "Strategy",
    "TableProblem",
    "TurnProblem",
    "TurnSolution",
    "keeps",
    "load_rules",
    "score",
    "solve_turn",
    "turn_value",
]
