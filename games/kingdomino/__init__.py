"""Kingdomino: single kingdoms, the best that can be built, and the draft."""

from . import consistency  # noqa: F401 (it registers the check of a view)
from .advice import Turn, advise
from .board import Board, Region, build
from .game import Kingdomino
from .pieces import DOMINOES, Domino, Move, Side, domino
from .problems import BoardProblem, DraftProblem
from .rules import Rules
from .scoring import Score, score
from .solver import Solution, solve
from .view import Choice, Slot, View

__all__ = [
    "DOMINOES",
    "Board",
    "BoardProblem",
    "Choice",
    "Domino",
    "DraftProblem",
    "Kingdomino",
    "Move",
    "Region",
    "Rules",
    "Score",
    "Side",
    "Slot",
    "Solution",
    "Turn",
    "View",
    "advise",
    "build",
    "domino",
    "score",
    "solve",
]
