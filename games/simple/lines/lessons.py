"""Positions, with what each move costs there in a teacher's judgement."""

from collections.abc import Sequence

import numpy as np

from ..encoding.encoding import Encoded
from .lines import Choices, Line


class Lessons(Choices):
    def __init__(self, encoded: Encoded, costs: Sequence[Sequence[float]]) -> None:
        super().__init__(encoded)
        self.costs = np.zeros(self.is_legal.shape)
        for position, each in enumerate(costs):
            self.costs[: len(each), position] = each

    def __len__(self) -> int:
        return len(self.costs.T)

    def losses(self, lines: Sequence[Line]) -> np.ndarray:
        """What the lines' move costs in each position."""
        left = self.left_by(lines)
        return (self.costs * left).sum(0) / left.sum(0)

    def loss(self, lines: Sequence[Line]) -> float:
        return float(self.losses(lines).mean())
