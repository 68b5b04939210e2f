"""Six-card cribbage for two."""

from . import consistency  # noqa: F401 (it registers the check of a view)
from .advice import Keep, discard, hand_values
from .game import Cribbage
from .grading import Grade, grade
from .pegging_advice import Play, play
from .problems import DiscardProblem, GameProblem, NetProblem, TableProblem
from .rules import Rules
from .scoring import Count, peg, score
from .view import Move, View

__all__ = [
    "Count",
    "Cribbage",
    "DiscardProblem",
    "GameProblem",
    "Grade",
    "Keep",
    "Move",
    "NetProblem",
    "Play",
    "Rules",
    "TableProblem",
    "View",
    "discard",
    "grade",
    "hand_values",
    "peg",
    "play",
    "score",
]
