"""Training a simple game's net by self-play."""

import time
from collections.abc import Collection
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ....evolution.streams import MAX_SEED, stream
from ...game import AnyGame
from ...learning.nets import Net
from ...learning.trainer import (
    Checkpoint,
    Experience,
    HalfLife,
    Layers,
    Rate,
    Rounds,
    Trainer,
    TrainingSettings,
)
from ...playing import game_seeds, play_in_teams
from ..greedy import Greedy
from ..model import model_of
from ..players import RandomPlayer
from ..survey import survey_of
from .player import NetPlayer
from .policy import untrained_net
from .practice import Examples, practise, stacked

PIECES = 4
"""A batch is played in this many pieces, however many processes there are to share them."""
FEWEST_AT_ONCE, MOST_AT_ONCE = 4, 64
EXAM_SHARE, FEWEST_EXAM_GAMES, MOST_EXAM_GAMES = 0.06, 8, 2000
TIMED_BATCHES = 5
HALF_LIVES = 5
"""How many a run lasts that is fitted to a time."""
TRACE_WITH_OPEN_LUCK = 0.0
"""Where there is luck and nothing is hidden, the next position's value says more about a move than
the rest of the game does, which mostly adds the noise of its dice."""


class SelfPlaySettings(TrainingSettings, frozen=True):
    rounds: Rounds = 40
    rate: Rate = 0.003
    half_life: HalfLife = 8
    layers: Layers = (192, 128)
    batches: Annotated[int, Field(ge=1, le=100_000)] = 8
    choices: Annotated[int, Field(ge=PIECES, le=200_000)] = 8192
    trace: Annotated[float, Field(ge=0, le=1)] = 0.8
    explore: Annotated[float, Field(ge=0, le=1)] = 0.25
    exam_games: Annotated[int, Field(ge=1, le=100_000)] = 100


class SelfPlayTrainer(Trainer):
    """A round is several batches. Each is played by the net that learnt from the one before."""

    settings_type = SelfPlaySettings
    plays_in_python = True

    def __init__(self, game: AnyGame, settings: TrainingSettings, seats: int = 2) -> None:
        self.game, self.name, self._model = game, game.name, model_of(game)
        has_open_luck = survey_of(self._model, seats).has_luck and not self._model.hides
        if has_open_luck and "trace" not in settings.model_fields_set:
            settings = settings.model_copy(update={"trace": TRACE_WITH_OPEN_LUCK})
        self.settings = settings
        self._seats = seats
        self.unit = "points" if self._model.is_for_score(seats) else "wins a game"

    def begin(self, rng: np.random.Generator) -> Net:
        return untrained_net(self._model, self._seats, self.settings.layers, rng)

    def collect(self, net: Net, seed: int, number: int) -> Experience:
        return self._batch(net, stream(seed, number, "practice"))

    def _batch(self, net: Net, rng: np.random.Generator) -> Examples:
        share = self.settings.choices // PIECES
        games = share / survey_of(self._model, self._seats).mean_moves
        at_once = int(np.clip(games, FEWEST_AT_ONCE, MOST_AT_ONCE))
        seeds = rng.integers(MAX_SEED, size=PIECES).tolist()
        calls = [(net, seed, share, at_once, self.settings.trace) for seed in seeds]
        pieces, first_id = [], 0
        for piece in self.spread(practise, calls):
            pieces.append(piece._replace(ids=piece.ids + first_id * (piece.ids > 0)))
            first_id += len(piece.table)
        return Examples(*map(stacked, zip(*pieces, strict=True)))

    def learn(
        self, checkpoint: Checkpoint, experience: Experience, rng: np.random.Generator, number: int
    ) -> tuple[Checkpoint, float]:
        losses = []
        for batch in range(self.settings.batches):
            examples = self._batch(checkpoint.net, rng) if batch else Examples(*experience)
            checkpoint, loss = self._improved(checkpoint, examples, rng, number)
            losses.append(loss)
        return checkpoint, float(np.mean(losses))

    def _improved(
        self, checkpoint: Checkpoint, examples: Examples, rng: np.random.Generator, number: int
    ) -> tuple[Checkpoint, float]:
        from .ppo import improved

        settings, rate = self.settings, self.settings.rate_in(number)
        bonus = settings.explore * rate / settings.rate
        return improved(
            checkpoint, examples, rng, choices=settings.choices, rate=rate, entropy_bonus=bonus
        )

    def evaluate(self, net: Net, seed: int) -> tuple[float, float]:
        return self._exam(net, seed, self.settings.exam_games)

    def _exam(self, net: Net, seed: int, games: int) -> tuple[float, float]:
        seeds = game_seeds(seed, "exam", 0, games)
        shares = np.array_split(np.arange(games), min(PIECES, games))
        calls = [(net, self._seats, share, seeds[share]) for share in shares]
        own, others = np.sum(self.spread(_exam_sums, calls), axis=0) / games
        return float(own), float(others)

    def sizes_for(self, seconds: float, fixed: Collection[str]) -> dict[str, Any]:
        began, rng, settings = time.monotonic(), np.random.default_rng(0), self.settings
        checkpoint, times = Checkpoint(self.begin(rng)), []
        for _ in range(1 + TIMED_BATCHES):  # the first also compiles
            checkpoint, _ = self._improved(checkpoint, self._batch(checkpoint.net, rng), rng, 0)
            times.append(time.monotonic())
        batch = float(np.median(np.diff(times)))
        for _ in range(2):
            self._exam(checkpoint.net, 0, FEWEST_EXAM_GAMES)
            times.append(time.monotonic())
        exam_game = (times[-1] - times[-2]) / FEWEST_EXAM_GAMES
        left = max(seconds - (time.monotonic() - began), 0)
        least = max(batch, FEWEST_EXAM_GAMES * exam_game / (2 * EXAM_SHARE))
        rounds = (
            settings.rounds if "rounds" in fixed else int(np.clip(left / least, 1, settings.rounds))
        )
        games = int(
            np.clip(EXAM_SHARE * left / rounds / exam_game, FEWEST_EXAM_GAMES, MOST_EXAM_GAMES)
        )
        batches = max(int((left / rounds - games * exam_game) / batch), 1)
        if "rounds" not in fixed:  # so that what is lost in rounding is not lost from every round
            rounds = max(int(left / (batches * batch + games * exam_game)), 1)
        sizes = {
            "rounds": rounds,
            "batches": batches,
            "exam_games": games,
            "half_life": rounds / HALF_LIVES,
        }
        return {name: size for name, size in sizes.items() if name not in fixed}


def _exam_sums(
    game: AnyGame, net: Net, seats: int, numbers: np.ndarray, seeds: np.ndarray
) -> tuple[float, float]:
    """The net's total in these games against `greedy`, and that of `greedy` in the net's place."""
    model = model_of(game)
    players = [Greedy(game) if model.can_sample else RandomPlayer(game), NetPlayer(game, net)]
    teams = len(model.teams(seats))
    is_net = np.arange(teams) == numbers[:, None] % teams
    results = play_in_teams(game, seats, players, is_net.astype(np.int32), seeds)
    if not model.is_for_score(seats):
        return float(results.wins[is_net].sum()), len(seeds) / teams
    without = play_in_teams(game, seats, players, np.zeros(is_net.shape, np.int32), seeds)
    return float(results.scores[is_net].sum()), float(without.scores[is_net].sum())
