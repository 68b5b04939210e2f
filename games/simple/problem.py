"""Breeding a weight for each of a simple game's features."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ...common.errors import InputError, ProblemError
from ...evolution.genes import Reals
from ...evolution.problem import Problem, Scores
from ..contest import GameContest
from ..game import AnyPlayer
from ..playing import game_seeds, play_in_teams
from .game import SimpleGame
from .greedy import Greedy
from .matches import play_by_policy
from .players import Perfect, PolicyPlayer, RandomPlayer, WeightsPlayer
from .policies import exact_value, feature_table
from .solution import Solution, solution_if_any
from .survey import feature_spreads

RIVALS_SLIP = 0.1
"""In a game with no luck, rivals make this share of their moves at random, so that games differ."""
BASELINE_GAMES = 400
DESCRIBED_FEATURES = 5


class WeightsProblem(Problem):
    """Fitness never reads a solution's values. Its table only makes the same games quicker."""

    exact_every = 10
    game: Any
    seats: int

    def __init__(self, game: SimpleGame) -> None:
        self.game, self.name, self.rules = game, game.name, game.rules
        self.seats = game._usual_seats()
        self._teams = game._teams(self.seats)
        self._spreads = feature_spreads(game, self.seats)
        if game._sorts:  # their names may come from a set too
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

    def _take_genes(self, stored: pl.DataFrame) -> None:
        """Random games give the genes their order and bounds. A run keeps its first ones."""
        if set(labels := stored["label"].to_list()) == self._spreads.keys():
            self._spreads = {label: self._spreads[label] for label in labels}
            self.genes = Reals(labels, stored["low"].to_numpy(), stored["high"].to_numpy())

    def _simple_game(self) -> SimpleGame:
        return self.game

    def player(self, genome: np.ndarray, slip: float = 0) -> WeightsPlayer:
        weights = dict(zip(self.genes.labels, np.asarray(genome).tolist(), strict=True))
        return WeightsPlayer(self.game, weights, slip)

    @cached_property
    def _solution(self) -> Solution | None:
        if solution := solution_if_any(self.game, self.seats):
            feature_table(self.game, solution, tuple(self.genes.labels))
        return solution

    def _sums(
        self, players: list[Any], rivals: list[Any], lineups: np.ndarray, seeds: np.ndarray
    ) -> np.ndarray:
        """The sums of each player's results, and of their squares, as player 0 of the lineups."""
        _ = self._solution
        sums, teams = np.zeros((2, len(players))), self._teams
        for index, player in enumerate(players):
            if all(isinstance(rival, PolicyPlayer) for rival in rivals):
                # Poor players' games may never end, which is no cause for a warning here.
                by_seat = lineups[:, teams.of_seat]
                played, _ = play_by_policy(self.game, [player, *rivals], by_seat, seeds)
                results = teams.results(played)
            else:
                results = play_in_teams(self.game, self.seats, [player, *rivals], lineups, seeds)
            own = (results.scores if len(teams) == 1 else results.wins)[lineups == 0].astype(float)
            sums[:, index] = own.sum(), np.square(own).sum()
        return sums

    def exact(self, genome: np.ndarray) -> float | None:
        return self._exact(self.player(genome))

    def _exact(self, player: PolicyPlayer) -> float | None:
        if self._solution is None:
            return None
        return exact_value(self.game, self._solution, player)

    def baselines(self) -> dict[str, float]:
        value = self._exact(RandomPlayer(self.game))
        return self._unsolved_baselines() if value is None else {"random": value}

    def _unsolved_baselines(self) -> dict[str, float]:
        return {"greedy": 1 / len(self._teams)}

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
        sums, squares = self._sums(players, [], np.zeros((trials, 1), np.int32), seeds)
        return Scores.from_sums(sums, squares, trials)

    def optimum(self) -> float | None:
        return self._solution and float(self._solution.values[0])

    def _unsolved_baselines(self) -> dict[str, float]:
        return {"random": float(self._score([RandomPlayer(self.game)], 0, BASELINE_GAMES).mean[0])}


class SelfPlay(WeightsProblem, GameContest):  # pyright: ignore[reportIncompatibleVariableOverride]
    """Held-out games are against perfect play where that is known, and else against greedy."""

    def _fixed_opponent(self) -> AnyPlayer:
        return Perfect(self.game) if self._solution else Greedy(self.game)

    def _play(
        self,
        genomes: np.ndarray,
        opponents: np.ndarray | None,
        lineups: np.ndarray,
        seeds: np.ndarray,
    ) -> np.ndarray:
        if opponents is None:
            rivals = [self._fixed_opponent()]
        else:
            slip = 0 if self.game._survey(self.seats).has_luck else RIVALS_SLIP
            rivals = [self.player(genome, slip) for genome in opponents]
        return self._sums(list(map(self.player, genomes)), rivals, lineups, seeds)

    def optimum(self) -> float | None:
        """Perfect play against itself, from each seat in turn."""
        return self._solution and 0.5

    def describe(self, genome: np.ndarray) -> list[str]:
        graded = f"It is graded against {'perfect' if self._solution else 'greedy'} play."
        return [graded, *super().describe(genome)]


def problem_of(game: SimpleGame) -> WeightsProblem:
    if not game._has_features:
        raise InputError(
            f"{game.name} needs the method features(self, state, move) to be evolved. It gives "
            'numbers by name, such as {"points gained": 3}, and evolution breeds their weights.'
        )
    return Solitaire(game) if len(game._teams(game._usual_seats())) == 1 else SelfPlay(game)
