"""Training a value net by self-play. It predicts the points that a kingdom has yet to gain."""

import numpy as np
from pydantic import Field

from ...evolution.streams import trial_seed
from ..fast_paths import FastPath
from ..learning.nets import Net
from ..learning.trainer import (
    Checkpoint,
    Experience,
    HalfLife,
    Layers,
    Rate,
    Rounds,
    Trainer,
    TrainingSettings,
)
from ..playing import game_seeds, no_results, play_games, rotations
from .game import Kingdomino
from .kernels.choosing import stack_policies
from .kernels.features import FEATURE_COUNT, POINTS_NOW, POINTS_SCALE
from .kernels.matches import play_matches
from .kernels.rules import kernel_rules
from .players import GREEDY, NET_NAME, net_player

TRAINING = FastPath("Training", frozenset({"size", "harmony", "middle"}))


class ValueSettings(TrainingSettings, frozen=True):
    rounds: Rounds = 20
    layers: Layers = (48, 16)
    """The widths of the hidden layers."""
    games: int = Field(default=3000, ge=1, le=100_000)
    """Games of self-play in each round."""
    replay: int = Field(default=2, ge=1, le=100)
    """How many rounds of games it learns from."""
    explore: float = Field(default=0.03, ge=0, le=1)
    """The share of moves that are made at random."""
    trace: float = Field(default=0.6, ge=0, le=1)
    """The λ of TD(λ)."""
    steps: int = Field(default=1500, ge=1, le=10_000)
    """Gradient steps in each round."""
    batch: int = Field(default=512, ge=1, le=4096)
    rate: Rate = 0.004
    half_life: HalfLife = 6
    """The rounds in which Adam's `rate` halves."""
    exam_games: int = Field(default=1000, ge=4, le=1_000_000)
    """Games against `greedy` after each round."""


class ValueTrainer(Trainer):
    name, unit, settings_type = NET_NAME, "wins a game against greedy", ValueSettings

    def __init__(self, game: Kingdomino, settings: ValueSettings) -> None:
        self.game, self.settings, self.replay = game, settings, settings.replay
        self._kernel_rules = kernel_rules(game.rules, TRAINING, seats=game.seats[-1])

    def begin(self, rng: np.random.Generator) -> Net:
        return Net.untrained(NET_NAME, [FEATURE_COUNT, *self.settings.layers, 1], rng)

    def collect(self, net: Net, seed: int, number: int) -> Experience:
        """Play the net against itself. Return each turn's features, and the points yet to gain."""
        settings, rules = self.settings, self._kernel_rules
        lineups = np.zeros((settings.games, rules.seats), np.int32)
        turns = rules.dominoes_per_kingdom
        features = np.zeros((settings.games, rules.seats, turns, FEATURE_COUNT), np.float32)
        results = no_results(lineups)
        play_matches(
            policies=stack_policies([net_player(net).policy], settings.explore),
            rules=rules,
            lineups=lineups,
            seeds=game_seeds(trial_seed(seed, number, "practice"), "games", 0, settings.games),
            results=results,
            log=features,
        )
        points = features[..., POINTS_NOW]
        returns = _lambda_returns(
            final_scores=results.scores / np.float32(POINTS_SCALE),
            predictions=points + net(features)[..., 0],
            trace=settings.trace if number else 1.0,  # an untrained net's predictions are noise
        )
        targets = (returns - points).astype(np.float32)
        return features.reshape(-1, FEATURE_COUNT), targets.reshape(-1, 1)

    def learn(
        self, checkpoint: Checkpoint, experience: Experience, rng: np.random.Generator, number: int
    ) -> tuple[Checkpoint, float]:
        from ..learning.fitting import Examples, descend

        settings = self.settings
        features, targets = experience
        rows = rng.integers(len(features), size=(settings.steps, settings.batch))
        batches = Examples(features[rows], targets[rows], known=np.ones(settings.steps, bool))
        return descend(checkpoint, batches, settings.rate_in(number))

    def evaluate(self, net: Net, seed: int) -> tuple[float, float]:
        """The net's share of wins at a table of `greedy` players, and an even share."""
        games, seats = self.settings.exam_games, self._kernel_rules.seats
        lineups = np.minimum(rotations(seats, 0, games), 1)  # the net is player 0, and greedy is 1
        seeds = game_seeds(seed, "exam", 0, games)
        results = play_games(self.game, [net_player(net), GREEDY], lineups, seeds)
        return float(results.wins[lineups == 0].mean()), 1 / seats


def _lambda_returns(final_scores: np.ndarray, predictions: np.ndarray, trace: float) -> np.ndarray:
    """The targets of TD(λ): each final score, blended with the net's later predictions of it.

    `final_scores` is [game, seat], and `predictions` and the result are [game, seat, turn].
    """
    turns = predictions.shape[-1]
    returns = np.repeat(final_scores[..., None], turns, axis=-1)
    # The last two turns keep the final score: after the last, there is nothing left to predict.
    for turn in reversed(range(turns - 2)):
        following = turn + 1
        returns[..., turn] = (
            trace * returns[..., following] + (1 - trace) * predictions[..., following]
        )
    return returns
