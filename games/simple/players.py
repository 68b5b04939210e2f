"""The players of a simple game that need no search or solution: random, and bred from features."""

import warnings
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import exp, isfinite
from typing import Any

import numpy as np

from ..draws import place_of
from ..game import WINNING, AnyGame, Player
from .derived_features import use_features
from .encoding.encoding import Position
from .model import Model, model_of
from .view import SimpleView

MIXING = "(mixing)"
"""The gene beside the weights that says how freely a player mixes its moves."""


def unit_for(game: Model, seats: int) -> str:
    return "points" if game.is_for_score(seats) else WINNING


class ChoosesInBulk(ABC):
    """A player that is much quicker when it is asked about many positions at once."""

    @abstractmethod
    def best_in(self, positions: Sequence[Position], seats: int) -> np.ndarray | None:
        """As [position, move]: those that it draws its move from. None if it has to be asked."""


class PolicyPlayer(Player[SimpleView, Any]):
    """Chooses at random among the moves that it holds best, so a kernel can play for it."""

    slip = 0.0
    """The share of its moves that are chosen among all the legal ones."""

    def __init__(self, game: AnyGame) -> None:
        self._game = model_of(game)

    @abstractmethod
    def best_moves(self, state: Any, moves: Sequence[Any], seats: int) -> Sequence[int]:
        """The places of the best moves."""

    def choose(self, state: Any, moves: Sequence[Any], seats: int, toss: float) -> Any:
        if toss < self.slip:
            return moves[int(toss / self.slip * len(moves))]
        best = self.best_moves(state, moves, seats)
        return moves[best[int((toss - self.slip) / (1 - self.slip) * len(best))]]

    def move(self, view: SimpleView, rng: np.random.Generator) -> Any:
        return self.choose(view.guess, view.moves, view.seats, rng.random())

    def chances(self, view: SimpleView) -> Sequence[float]:
        best, count = self.best_moves(view.guess, view.moves, view.seats), len(view.moves)
        return [self.slip / count + (1 - self.slip) * (n in best) / len(best) for n in range(count)]


class RandomPlayer(PolicyPlayer):
    thread_safe = True
    slip = 1.0

    def best_moves(self, state: Any, moves: Sequence[Any], seats: int) -> Sequence[int]:
        return range(len(moves))


class WeightsPlayer(PolicyPlayer):
    """Chooses the move whose features have the highest weighted sum."""

    thread_safe = True

    def __init__(self, game: AnyGame, weights: Mapping[str, float], slip: float = 0) -> None:
        super().__init__(game)
        self.weights, self.slip = _Weights(weights), slip
        if not self._game.has_features:
            use_features(self._game, weights)
            self.weights = defaultdict(float, weights)  # the rest are other players'

    def _worths(self, state: Any, moves: Sequence[Any]) -> list[float]:
        weights, features, worths = self.weights, self._game.features, []
        for move in moves:
            worth = 0.0
            for name, value in features(state, move).items():
                worth += weights[name] * value
            if not isfinite(worth):
                self._game.checked_features(state, move)  # which raises, and says why
            worths.append(worth)
        return worths

    def best_moves(self, state: Any, moves: Sequence[Any], seats: int) -> Sequence[int]:
        top = max(worths := self._worths(state, moves))
        return [place for place, worth in enumerate(worths) if worth == top]


class MixingPlayer(WeightsPlayer):
    """Draws its move by the softmax of the weighted sums, whose temperature is `mixing`."""

    thread_safe = True

    def __init__(self, game: AnyGame, weights: Mapping[str, float], mixing: float) -> None:
        super().__init__(game, weights)
        self.mixing = mixing

    def _softmax(self, state: Any, moves: Sequence[Any]) -> list[float]:
        top = max(worths := self._worths(state, moves))
        total = sum(odds := [exp((worth - top) / self.mixing) for worth in worths])
        return [self.slip / len(odds) + (1 - self.slip) * each / total for each in odds]

    def choose(self, state: Any, moves: Sequence[Any], seats: int, toss: float) -> Any:
        return moves[place_of(toss, self._softmax(state, moves))[0]]

    def chances(self, view: SimpleView) -> Sequence[float]:
        return self._softmax(view.guess, view.moves)


def bred_player(game: AnyGame, genes: Mapping[str, float], slip: float = 0) -> WeightsPlayer:
    """The player with these genes, by their labels."""
    weights = {name: value for name, value in genes.items() if name != MIXING}
    if mixing := genes.get(MIXING):
        return MixingPlayer(game, weights, mixing)
    return WeightsPlayer(game, weights, slip)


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
