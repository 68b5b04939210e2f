"""The player that follows a simple game's exact solution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..abilities import SlowToStart
from ..game import Advice, Adviser, AnyGame, best_first
from .players import PolicyPlayer, unit_for
from .solution import solution_of
from .view import SimpleView


class Perfect(PolicyPlayer, Adviser[SimpleView, Any], SlowToStart):
    thread_safe = True

    def __init__(self, game: AnyGame) -> None:
        super().__init__(game)
        self.unit = unit_for(self._game, self._game.usual_seats())

    def prepare(self, seats: int) -> None:
        solution_of(self._game, seats)

    def best_moves(self, state: Any, moves: Sequence[Any], seats: int) -> Sequence[int]:
        solution = solution_of(self._game, seats)
        return [n for n, move in enumerate(solution.moves_of(state)) if solution.is_best[move]]

    def rank(self, view: SimpleView, rng: np.random.Generator) -> list[Advice[Any]]:
        solution = solution_of(self._game, view.seats)
        numbers = solution.moves_of(view.state)
        values = np.array([solution.move_value(move) for move in numbers])
        values = 1 - values if solution.teams.of_seat[view.seat or 0] else values
        # Of moves that keep the same value, those that also make progress come first.
        is_best = solution.is_best[numbers]
        values[is_best] = values.max()
        order = np.argsort(~is_best, kind="stable")
        return best_first([view.moves[place] for place in order], values[order])
