"""Breeding a weight for each of a simple game's features."""

from collections.abc import Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, cast

import numpy as np
import polars as pl

from ...common.errors import ProblemError
from ...evolution.genes import Reals
from ...evolution.problem import Scores
from ..abilities import FeatureProblem
from ..contest import GameContest, summed_merits
from ..game import AnyGame, AnyPlayer
from ..playing import game_seeds, play_in_teams
from ..results import Results
from .derived_features import use_features
from .equilibrium import is_far_too_large, tree_if_any
from .feature_choice import derived_spreads
from .greedy import Greedy
from .lines.lines import ROUNDING
from .lines.numbers import rounded
from .lines.proposing import proposed_lines
from .lines.sentences import as_sentences
from .lines.teaching import lessons_from
from .matches import play_by_policy
from .mixed_policies import policy_of
from .model import Model, model_of
from .perfect import Perfect
from .players import MIXING, PolicyPlayer, RandomPlayer, WeightsPlayer, bred_player
from .policies import exact_value, feature_table
from .sequence_form import Tree
from .solution import Solution, solution_if_any
from .survey import feature_spreads, survey_of

RIVALS_SLIP = 0.1
"""In a game with no luck, rivals make this share of their moves at random, so that games differ."""
BASELINE_GAMES = 400
DESCRIBED_FEATURES, DESCRIBED_LINES, DESCRIBED_POSITIONS = 5, 4, 3000
MAX_MIXING = 2.0


class WeightsProblem(FeatureProblem):
    """Fitness never reads a solution's values. Its table only makes the same games quicker."""

    exact_every = 10
    seats: int

    def __init__(self, game: AnyGame, seats: int) -> None:
        self.game, self.name, self.rules = game, game.name, game.rules
        self._model = model_of(game)
        self.seats = seats
        if self._model.has_features:
            self._spreads = feature_spreads(self._model, seats)
        else:
            self._spreads = derived_spreads(self._model, seats)
            use_features(self._model, self._spreads)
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
        return type(self), (self.game, self.seats), {"genes": self.genes, "_spreads": self._spreads}

    def take_genes(self, stored: pl.DataFrame) -> None:
        labels = stored["label"].to_list()
        if not self._model.has_features:  # a later version may derive others
            highs = dict(zip(labels, stored["high"], strict=True))
            self._spreads = {name: 1 / high for name, high in highs.items() if name != MIXING}
            use_features(self._model, self._spreads)
        if set(labels) - {MIXING} == self._spreads.keys():
            self._spreads = {label: self._spreads[label] for label in labels if label != MIXING}
            self.genes = Reals(labels, stored["low"].to_numpy(), stored["high"].to_numpy())

    def player(self, genome: np.ndarray, slip: float = 0) -> WeightsPlayer:
        genes = dict(zip(self.genes.labels, np.asarray(genome).tolist(), strict=True))
        return bred_player(self.game, genes, slip)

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

    def optimum(self) -> float | None:
        return self._solution and self._solution.mean_value()

    def baselines(self) -> dict[str, float]:
        value = self._exact(RandomPlayer(self.game))
        return self._unsolved_baselines() if value is None else {"random": value}

    def _unsolved_baselines(self) -> dict[str, float]:
        if self._model.is_for_score(self.seats):
            return {}
        return {"greedy": 1 / len(self._model.teams(self.seats))}

    def describe(self, genome: np.ndarray) -> list[str]:
        if not self._model.has_features:
            return self._in_lines(tuple(genome.tolist()))
        says = self._says(genome).head(DESCRIBED_FEATURES).filter(pl.col("say") > 0)
        return [
            f"It {'favours' if weight > 0 else 'avoids'} {feature} ({say:.0%} of its choice)."
            for feature, weight, say in says.iter_rows()
        ]

    def _in_lines(self, genome: tuple[float, ...]) -> list[str]:
        if (key := ("lines", self.seats, self.genes.labels, genome)) not in self._model.findings:
            player = self.player(np.array(genome))
            lessons = lessons_from(
                self._model,
                player,
                self.seats,
                lines=DESCRIBED_LINES,
                seed=0,
                most=DESCRIBED_POSITIONS,
            )
            lines = rounded(lessons, proposed_lines(lessons, DESCRIBED_LINES))
            agreed = (lessons.losses(lines) < ROUNDING).mean()
            sentences = (f"{n}. {each}" for n, each in enumerate(as_sentences(lines), 1))
            heading = f"These lines, taken in order, make its move {agreed:.0%} of the time:"
            self._model.findings[key] = [heading, *sentences]
        return self._model.findings[key]

    def card(self, genome: np.ndarray) -> dict[str, pl.DataFrame]:
        how = "For each move, add up its features times these weights. Play the highest."
        return {how: self._says(genome).drop("say")}

    def _says(self, genome: np.ndarray) -> pl.DataFrame:
        """Each feature's weight, and its share in what sets moves apart, largest first."""
        names, weights = list(self._spreads), genome[: len(self._spreads)]
        says = np.abs(weights) * list(self._spreads.values())
        columns = {"feature": names, "weight": weights, "say": says / (says.sum() or 1)}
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

    def _unsolved_baselines(self) -> dict[str, float]:
        return {"random": float(self._score([RandomPlayer(self.game)], 0, BASELINE_GAMES).mean[0])}


class SelfPlay(WeightsProblem, GameContest):  # pyright: ignore[reportIncompatibleVariableOverride]
    """Held-out games are against perfect play where that is known, and else against greedy."""

    def __init__(self, game: AnyGame, seats: int) -> None:
        super().__init__(game, seats)
        if self._model.is_for_score(seats):
            self.unit = "points"

    def _merit(self, results: Results, own: np.ndarray) -> np.ndarray:
        return (results.scores if self._model.is_for_score(self.seats) else results.wins)[own]

    def _fixed_opponent(self) -> AnyPlayer:
        return Perfect(self.game) if self._solution else Greedy(self.game)

    def _rival(self, genome: np.ndarray) -> AnyPlayer:
        has_luck = survey_of(self._model, self.seats).has_luck
        return self.player(genome, slip=0 if has_luck else RIVALS_SLIP)

    def describe(self, genome: np.ndarray) -> list[str]:
        graded = f"It is graded against {'perfect' if self._solution else 'greedy'} play."
        return [graded, *super().describe(genome)]


class MixedSelfPlay(SelfPlay):
    """For games in which a player has to be unpredictable, so one more gene says how it mixes.

    Where the game's histories can be listed, a champion is graded against its best response.
    """

    exact_every = 1
    gene_defaults = MappingProxyType({MIXING: 0.0})

    def __init__(self, game: AnyGame, seats: int) -> None:
        super().__init__(game, seats)
        weights = cast(Reals, self.genes)
        self.genes = Reals(
            [*weights.labels, MIXING], [*weights.low, 0], [*weights.high, MAX_MIXING]
        )

    @property
    def _tree(self) -> Tree | None:
        """A run from before there was that gene goes on being graded as it was."""
        return tree_if_any(self._model, self.seats) if MIXING in self.genes.labels else None

    @property
    def can_breed_on_exact(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._tree is not None

    def score(
        self, genomes: np.ndarray, seed: int, trials: int, opponents: np.ndarray | None = None
    ) -> Scores:
        if opponents is None and self._tree:
            return Scores(np.array(list(map(self.exact, genomes))), np.zeros(len(genomes)))
        return super().score(genomes, seed, trials, opponents)

    def _exact(self, player: PolicyPlayer) -> float | None:
        tree = self._tree
        return tree and tree.worst_case(policy_of(self._model, tree, player))

    def optimum(self) -> float | None:
        return self._tree and self._tree.total / 2

    def describe(self, genome: np.ndarray) -> list[str]:
        graded, *weights = super().describe(genome)
        if (value := self.exact(genome)) is not None and (optimum := self.optimum()) is not None:
            graded = (
                f"It is graded against a best response, who knows how it plays and gains "
                f"{optimum - value:.3g} {self.unit} by that. This is its exploitability."
            )
        return [graded, *weights]

    def card(self, genome: np.ndarray) -> dict[str, pl.DataFrame]:
        if MIXING not in self.genes.labels or not genome[-1]:
            return super().card(genome)
        how = (
            "For each move, add up its features times these weights. Draw a move with odds of "
            f"exp(sum / {genome[-1]:.3g})."
        )
        return {how: self._says(genome).drop("say")}


def problem_of(game: Model, seats: int | None) -> WeightsProblem:
    game.game.check_seats(seats := game.usual_seats() if seats is None else seats)
    if len(game.teams(seats)) == 1:
        return Solitaire(game.game, seats)
    has_to_mix = game.is_simultaneous or (game.hides and not is_far_too_large(game, seats))
    return (MixedSelfPlay if has_to_mix else SelfPlay)(game.game, seats)
