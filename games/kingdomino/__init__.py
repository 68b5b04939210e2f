"""Kingdomino: single kingdoms, the best that can be built, and the draft."""

from ._board import Board, Region, build
from ._game import Kingdomino
from ._pieces import DOMINOES, Domino, Move, Rules, Side, domino
from ._problems import BoardProblem, DraftProblem
from ._solver import Solution, solve
from ._view import Choice, Slot, View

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
    "Side",
    "Slot",
    "Solution",
    "View",
    "build",
    "domino",
    "solve",
]
