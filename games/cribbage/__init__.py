"""Six-card cribbage for two."""

from ._discard import Keep, discard, hand_values
from ._game import Cribbage
from ._grading import Grade, grade
from ._problems import DiscardProblem, GameProblem, NetProblem, TableProblem
from ._scoring import Count, peg, score
from ._view import Move, Rules, View

__all__ = [
    "Count",
    "Cribbage",
    "DiscardProblem",
    "GameProblem",
    "Grade",
    "Keep",
    "Move",
    "NetProblem",
    "Rules",
    "TableProblem",
    "View",
    "discard",
    "grade",
    "hand_values",
    "peg",
    "score",
]
