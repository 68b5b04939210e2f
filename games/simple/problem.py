"""Breeding a weight for each of a simple game's features."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ...common.errors import InputError, ProblemError
from ...evolution.genes import Reals
from ...evolution.problem import Scores
from ..abilities import FeatureProblem
from ..contest import GameContest, summed_merits
from ..game import AnyGame, AnyPlayer
from ..playing import game_seeds, play_in_teams
from ..results import Results
from .greedy import Greedy
from .matches import play_by_policy
from .model import Model, model_of
from .perfect import Perfect
from .players import PolicyPlayer, RandomPlayer, WeightsPlayer
from .policies import exact_value, feature_table
from .solution import Solution, solution_if_any
from .survey import feature_spreads, survey_of

RIVALS_SLIP = 0.1
"""In a game with no luck, rivals make this share of their moves at random, so that games differ."""
BASELINE_GAMES = 400
DESCRIBED_FEATURES = 5


class WeightsProblem(FeatureProblem):
    """Fitness never reads a solution's values. Its table only makes the same games quicker."""

    exact_every = 10
    seats: int

    def __init__(self, game: AnyGame) -> None:
        self.game, self.name, self.rules = game, game.name, game.rules
        self._model = model_of(game)
        self.seats = self._model.usual_seats()
        self._spreads = feature_spreads(self._model, self.seats)
        if self._model.sorts:  # their names may come from a set too
            self._spreads = dict(sorted(self._spreads.items()))
        if not any(self._spreads.values()):
            raise ProblemError(
                f"{game.name}'s features() are the same for every move of a choice, so no weights "
                "could tell the moves apart. Make them depend on the move."
            )
        # At its bound, every feature has about the same say in a choice.
        bounds = [float(f"{1 / spread:.2g}") if spread else 0 for spread in self._spreads.values()]
        self.genes = Reals(list(self._spreads), np.negative(bounds), bounds)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.game,), {"genes": self.genes, "_spreads": self._spreads}

    def take_genes(self, stored: pl.DataFrame) -> None:
        if set(labels := stored["label"].to_list()) == self._spreads.keys():
            self._spreads = {label: self._spreads[label] for label in labels}
            self.genes = Reals(labels, stored["low"].to_numpy(), stored["high"].to_numpy())

    def player(self, genome: np.ndarray, slip: float = 0) -> WeightsPlayer:
        weights = dict(zip(self.genes.labels, np.asarray(genome).tolist(), strict=True))
        return WeightsPlayer(self.game, weights, slip)

    @cached_property
    def _solution(self) -> Solution | None:
        if solution := solution_if_any(self._model, self.seats):
            feature_table(self._model, solution, tuple(self.genes.labels))
        return solution

    def _play_teams(
        self, players: Sequence[Any], lineups: np.ndarray, seeds: np.ndarray
    ) -> Results:
        _, teams = self._solution, self._model.teams(self.seats)
        if not all(isinstance(each, PolicyPlayer) for each in players):
            return play_in_teams(self.game, self.seats, players, lineups, seeds)
        # Poor players' games may never end, which is no cause for a warning here.
        played, _ = play_by_policy(self._model, players, lineups[:, teams.of_seat], seeds)
        return teams.results(played)

    def exact(self, genome: np.ndarray) -> float | None:
        return self._exact(self.player(genome))

    def _exact(self, player: PolicyPlayer) -> float | None:
        if self._solution is None:
            return None
        return exact_value(self._model, self._solution, player)

    def baselines(self) -> dict[str, float]:
        value = self._exact(RandomPlayer(self.game))
        return self._unsolved_baselines() if value is None else {"random": value}

    def _unsolved_baselines(self) -> dict[str, float]:
        return {"greedy": 1 / len(self._model.teams(self.seats))}

    def describe(self, genome: np.ndarray) -> list[str]:
        says = self._says(genome).head(DESCRIBED_FEATURES).filter(pl.col("say") > 0)
        return [
            f"It {'favours' if weight > 0 else 'avoids'} {feature} ({say:.0%} of its choice)."
            for feature, weight, say in says.iter_rows()
        ]

    def card(self, genome: np.ndarray) -> dict[str, pl.DataFrame]:
        how = "For each move, add up its features times these weights. Play the highest."
        return {how: self._says(genome).drop("say")}

    def _says(self, genome: np.ndarray) -> pl.DataFrame:
        """Each feature's weight, and its share in what sets moves apart, largest first."""
        says = np.abs(genome) * list(self._spreads.values())
        columns = {"feature": self.genes.labels, "weight": genome, "say": says / (says.sum() or 1)}
        return pl.DataFrame(columns).sort("say", descending=True, maintain_order=True)


class Solitaire(WeightsProblem):
    """For one seat, or one team: fitness is the mean score."""

    def score(self, genomes: np.ndarray, seed: int, trials: int) -> Scores:
        return self._score(list(map(self.player, genomes)), seed, trials)

    def _score(self, players: list[Any], seed: int, trials: int) -> Scores:
        seeds = game_seeds(seed, "contest", 0, trials)
        sums, squares = summed_merits(
            players,
            [],
            np.zeros((trials, 1), np.int32),
            seeds,
            play=self._play_teams,
            merit=lambda results, own: results.scores[own],
        )
        return Scores.from_sums(sums, squares, trials)

    def optimum(self) -> float | None:
        return self._solution and float(self._solution.values[0])

    def _unsolved_baselines(self) -> dict[str, float]:
        return {"random": float(self._score([RandomPlayer(self.game)], 0, BASELINE_GAMES).mean[0])}


class SelfPlay(WeightsProblem, GameContest):  # pyright: ignore[reportIncompatibleVariableOverride]
    """Held-out games are against perfect play where that is known, and else against greedy."""

    def _fixed_opponent(self) -> AnyPlayer:
        return Perfect(self.game) if self._solution else Greedy(self.game)

    def _rival(self, genome: np.ndarray) -> AnyPlayer:
        has_luck = survey_of(self._model, self.seats).has_luck
        return self.player(genome, slip=0 if has_luck else RIVALS_SLIP)

    def optimum(self) -> float | None:
        """Perfect play against itself, from each seat in turn."""
        return self._solution and 0.5

    def describe(self, genome: np.ndarray) -> list[str]:
        graded = f"It is graded against {'perfect' if self._solution else 'greedy'} play."
        return [graded, *super().describe(genome)]


def problem_of(game: Model) -> WeightsProblem:
    if not game.has_features:
        raise InputError(
            f"{game.name} needs the method features(self, state, move) to be evolved. It gives "
            'numbers by name, such as {"points gained": 3}, and evolution breeds their weights.'
        )
    return (Solitaire if len(game.teams(game.usual_seats())) == 1 else SelfPlay)(game.game)
