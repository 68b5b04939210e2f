"""The player that follows a simple game's exact solution, or with hidden information its
equilibrium.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..abilities import SlowToStart
from ..draws import place_of
from ..game import Advice, Adviser, AnyGame, best_first
from .equilibrium import equilibrium_of
from .model import model_of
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
        numbers = solution.moves_of(view.known)
        team = solution.teams.of_seat[view.seat or 0]
        values = np.array([solution.move_value(move, team) for move in numbers])
        # Of moves that keep the same value, those that also make progress come first.
        is_best = solution.is_best[numbers]
        values[is_best] = values.max()
        order = np.argsort(~is_best, kind="stable")
        return best_first([view.moves[place] for place in order], values[order])


class MixedPerfect(Adviser[SimpleView, Any], SlowToStart):
    """Draws each move by its chance in an equilibrium, so that no opponent can exploit it."""

    thread_safe = True

    def __init__(self, game: AnyGame) -> None:
        self._game = model_of(game)
        self.unit = unit_for(self._game, self._game.usual_seats())

    def prepare(self, seats: int) -> None:
        equilibrium_of(self._game, seats)

    def _advice(self, view: SimpleView) -> list[Advice[Any]]:
        """In the order of the view's moves."""
        tree, policy, values = equilibrium_of(self._game, view.seats)
        seat = view.seat or 0
        sequences = tree.sides[seat].sequences_for(self._game, view, policy[seat])
        return [
            Advice(move, float(values[seat][sequence]), float(policy[seat][sequence]))
            for move, sequence in zip(view.moves, sequences, strict=True)
        ]

    def chances(self, view: SimpleView) -> Sequence[float]:
        return [each.chance or 0.0 for each in self._advice(view)]

    def move(self, view: SimpleView, rng: np.random.Generator) -> Any:
        played = [each for each in self._advice(view) if each.chance]
        return played[place_of(rng.random(), [each.chance or 0 for each in played])[0]].move

    def rank(self, view: SimpleView, rng: np.random.Generator) -> list[Advice[Any]]:
        return sorted(self._advice(view), key=lambda each: (-(each.chance or 0), -each.value))

    def caveat(self, view: SimpleView) -> str | None:
        return "These are exact against perfect play, which mixes its moves by the chances given."


def perfect_player(game: AnyGame) -> Perfect | MixedPerfect:
    return MixedPerfect(game) if model_of(game).hides else Perfect(game)
