"""The genomes that play most like a given strategy, for a run that starts from its file."""

import warnings
from collections.abc import Callable

import numpy as np

from ...evolution.genes import Reals
from ...evolution.normal import Normal
from .kernels.turn_values import visit_chances
from .strategy import Strategy

NEARLY_ALL = 0.999
"""A genome that makes less than this share of a strategy's moves gets a warning."""
AS_GOOD_AS_ALL = 1 - 1e-5
"""At this share of the strategy's moves, the search stops."""
POPULATION, GENERATIONS, FIRST_STEP = 24, 150, 0.1
"""The sizes of the search for real genes."""
LOG_RANGE = 5
"""That search works on the genes' logarithms, with this much of them to a unit."""
RARE = 1e-9
"""The chance of a turn total that need not be compared."""


class Imitation:
    def __init__(self, model: Strategy) -> None:
        moves = model.moves_to_horizon()
        visits = visit_chances(model.move_table.arrays, moves)
        self.totals = int(np.flatnonzero(visits.sum(axis=1) > RARE)[-1]) + 1
        """How many turn totals, in steps, the strategy comes to."""
        self.codes, self._weights = moves[: self.totals], visits[: self.totals] / visits.sum()
        self._last_moves, self._min_bank = moves[-1], model.move_table.min_bank

    def agreement(self, moves: np.ndarray) -> float:
        """The share of the model's moves, as often as it meets them, that these also make."""
        return float(self._weights[moves[: self.totals] == self.codes].sum())

    def warn_unless_alike(self, player: Strategy, problem: str) -> None:
        if (share := self.agreement(player.moves_to_horizon())) < NEARLY_ALL:
            warnings.warn(
                f"No genome of {problem} was found that plays just as the file does. The nearest "
                f"makes {share:.1%} of its moves.",
                stacklevel=2,
            )

    def usual_moves(self) -> np.ndarray:
        """For each roll, the move that the model makes most often when it is free to bank."""
        rolls = np.arange(len(self._last_moves))
        votes = np.zeros((len(rolls), np.iinfo(self.codes.dtype).max + 1))
        votes[rolls, self._last_moves] = np.finfo(float).tiny  # for a roll that it never meets
        free = slice(self._min_bank, None)
        np.add.at(votes, (rolls, self.codes[free]), self._weights[free])
        return votes.argmax(axis=1)

    def nearest_reals(
        self, genes: Reals, start: np.ndarray, moves_of: Callable[[np.ndarray], np.ndarray]
    ) -> np.ndarray:
        """The genome whose moves agree most, by CMA-ES from `start`. It is the same every time."""

        def genome(point: np.ndarray) -> np.ndarray:
            return (start * np.exp(LOG_RANGE * point)).clip(genes.low, genes.high)

        normal, rng = Normal.around(np.zeros(len(genes)), FIRST_STEP), np.random.default_rng(0)
        best = -1.0, start
        for _ in range(GENERATIONS):
            points = normal.sample(rng, POPULATION)
            shares = [self.agreement(moves_of(genome(point))) for point in points]
            normal = normal.updated(points[np.argsort(np.negative(shares), kind="stable")])
            if max(shares) > best[0]:
                best = max(shares), genome(points[int(np.argmax(shares))])
            if best[0] > AS_GOOD_AS_ALL:
                break
        return best[1]
