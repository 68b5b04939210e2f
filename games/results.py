"""How games ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


@dataclass(frozen=True)
class Result:
    """By seat. Rivals who tie split the win, and partners each get their team's share."""

    scores: tuple[float, ...]
    wins: tuple[float, ...]

    @classmethod
    def ranked_by(cls, scores: Sequence[float], ranks: Sequence[Any]) -> "Result":
        winners = [rank == max(ranks) for rank in ranks]
        return cls(tuple(scores), tuple(won / sum(winners) for won in winners))


class Results(NamedTuple):
    """Many games' results, as [game, seat]."""

    scores: np.ndarray
    wins: np.ndarray
