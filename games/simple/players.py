"""The players of a simple game that need no search: random, perfect, and bred from features."""

import warnings
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..game import WINNING, Advice, Adviser, Player, best_first
from .solution import solution_of
from .view import SimpleView

if TYPE_CHECKING:
    from .game import SimpleGame


def unit_for(game: "SimpleGame", seats: int) -> str:
    return "points" if len(game._teams(seats)) == 1 else WINNING


class PolicyPlayer(Player[SimpleView, Any]):
    """Chooses at random among the moves that it holds best, so a kernel can play for it."""

    slip = 0.0
    """The share of its moves that are chosen among all the legal ones."""

    def __init__(self, game: "SimpleGame") -> None:
        self._game = game

    @abstractmethod
    def _best(self, state: Any, moves: Sequence[Any], seats: int) -> Sequence[int]:
        """The places of the best moves."""

    def _choose(self, state: Any, moves: Sequence[Any], seats: int, toss: float) -> Any:
        if toss < self.slip:
            return moves[int(toss / self.slip * len(moves))]
        best = self._best(state, moves, seats)
        return moves[best[int((toss - self.slip) / (1 - self.slip) * len(best))]]

    def move(self, view: SimpleView, rng: np.random.Generator) -> Any:
        return self._choose(view._guess, view._moves, view._seats, rng.random())


class RandomPlayer(PolicyPlayer):
    thread_safe = True
    slip = 1.0

    def _best(self, state: Any, moves: Sequence[Any], seats: int) -> Sequence[int]:
        return range(len(moves))


class Perfect(PolicyPlayer, Adviser[SimpleView, Any]):
    thread_safe = True

    def __init__(self, game: "SimpleGame") -> None:
        super().__init__(game)
        self.unit = unit_for(game, game._usual_seats())

    @classmethod
    def _for_advice(cls, game: "SimpleGame", seats: int) -> Self:
        adviser = cls(game)
        adviser.unit = unit_for(game, seats)
        return adviser

    def _prepare(self, seats: int) -> None:
        solution_of(self._game, seats)

    def _best(self, state: Any, moves: Sequence[Any], seats: int) -> Sequence[int]:
        solution = solution_of(self._game, seats)
        return [n for n, move in enumerate(solution.moves_of(state)) if solution.is_best[move]]

    def rank(self, view: SimpleView, rng: np.random.Generator) -> list[Advice[Any]]:
        solution = solution_of(self._game, view._seats)
        numbers = solution.moves_of(view.state)
        values = np.array([solution.move_value(move) for move in numbers])
        values = 1 - values if solution.teams.of_seat[view.seat or 0] else values
        # Of moves that keep the same value, those that also make progress come first.
        is_best = solution.is_best[numbers]
        values[is_best] = values.max()
        order = np.argsort(~is_best, kind="stable")
        return best_first([view._moves[place] for place in order], values[order])


class WeightsPlayer(PolicyPlayer):
    """Chooses the move whose features have the highest weighted sum."""

    thread_safe = True

    def __init__(self, game: "SimpleGame", weights: Mapping[str, float], slip: float = 0) -> None:
        super().__init__(game)
        self.weights, self.slip = _Weights(weights), slip

    def _best(self, state: Any, moves: Sequence[Any], seats: int) -> Sequence[int]:
        weights, features, worths = self.weights, self._game.features, []
        for move in moves:
            worth = 0.0
            for name, value in features(state, move).items():
                worth += weights[name] * value
            if not isfinite(worth):
                self._game._features(state, move)  # which raises, and says why
            worths.append(worth)
        top = max(worths)
        return [place for place, worth in enumerate(worths) if worth == top]


class _Weights(dict[str, float]):
    def __missing__(self, name: str) -> float:
        warn_of_no_weight(name)
        return 0.0


def warn_of_no_weight(name: str) -> None:
    warnings.warn(
        f"The feature {name!r} has no weight, and is ignored. Genes are made for the features that "
        "random games meet, so give a rare one for every move, as 0 where it does not apply.",
        stacklevel=1,
    )
