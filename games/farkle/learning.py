"""Deep Q-learning by self-play, with the farkle-simulation package's inputs, actions and reward."""

from typing import Literal

import numpy as np
from pydantic import Field

from ...evolution.streams import trial_seed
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
from ..playing import game_seeds, play_games, rotations
from . import fast_paths
from .dice import ALL_DICE
from .game import Farkle
from .kernels import decision_log
from .kernels.choosing import ACTIONS, BANK_ACTION, INPUTS
from .kernels.matches import self_play
from .kernels.move_table import decode_moves
from .kernels.turn_state import POINTS_UNIT, kernel_rules_of
from .players import DQN, NAIVE, NetPlayer
from .rules import MAX_TURNS

SEATS = 2
EXPLORATION_DECAY = 0.6
"""The share of random actions starts at 1, and falls by this factor a round to `explore`."""
EPISODE_OVER = -1
"""In place of the index of an episode's next decision."""


class DqnSettings(TrainingSettings, frozen=True):
    rounds: Rounds = 60
    reward: Literal["shaped", "win"] = "shaped"
    """`shaped` rewards each turn by the package's formula, and `win` gives 1 for a game won."""
    layers: Layers = (64, 64)
    """The widths of the hidden layers."""
    choices: int = Field(default=200_000, ge=1000, le=10_000_000)
    """Moves of self-play in each round."""
    replay: int = Field(default=4, ge=1, le=100)
    """How many rounds of moves it learns from."""
    explore: float = Field(default=0.1, ge=0, le=1)
    """The share of actions that are taken at random."""
    syncs: int = Field(default=10, ge=1, le=1000)
    """Target nets in each round."""
    steps: int = Field(default=100, ge=1, le=1000)
    """Gradient steps on each target net, each on `batch` moves."""
    batch: int = Field(default=512, ge=1, le=8192)
    rate: Rate = 0.002
    half_life: HalfLife = 10
    """The rounds in which Adam's `rate` halves."""
    gamma: float = Field(default=0.999, gt=0, le=1)
    distance_scale: float = Field(default=1.01, gt=0, le=100)
    advantage_scale: float = Field(default=1500, gt=1)
    """These three are the shaped reward's constants, which the package does not publish."""
    exam_games: int = Field(default=10_000, ge=2, le=10_000_000)
    """Games against `naive` after each round."""


class DqnTrainer(Trainer):
    """Under the shaped reward an episode is one turn. Under `win` it is the whole game."""

    name, unit, settings_type = DQN, "wins a game against naive", DqnSettings

    def __init__(self, game: Farkle, settings: DqnSettings) -> None:
        fast_paths.TRAINING.require(game.rules)
        self.game, self.move_table = game, game.move_table
        self.settings, self.replay = settings, settings.replay

    def begin(self, rng: np.random.Generator) -> Net:
        return Net.untrained(DQN, [INPUTS, *self.settings.layers, ACTIONS], rng)

    def collect(self, net: Net, seed: int, number: int) -> Experience:
        """Transitions from self-play: inputs, action, reward, next inputs, next allowed actions.

        The allowed actions are a bit mask, which is 0 where the episode is over.
        """
        settings, move_table = self.settings, self.move_table
        log, results = self_play(
            move_table,
            NetPlayer(net).pack(move_table),
            exploration=max(settings.explore, EXPLORATION_DECAY**number),
            seeds=game_seeds(trial_seed(seed, number, "practice"), "games", 0, settings.choices),
        )
        columns = log.T.astype(np.int64)
        game, turn = columns[decision_log.GAME], columns[decision_log.TURN]
        # The log filled up in the middle of a game or a turn, whose episodes have no end.
        if settings.reward == "win":
            seat = turn % SEATS
            following = _next_in_episode(game * SEATS + seat)
            reward = np.where(following == EPISODE_OVER, results.wins[game, seat], 0)
            finished = game < game[-1]
        else:
            episode = game * MAX_TURNS + turn
            following = _next_in_episode(episode)
            reward = self._shaped_rewards(columns, is_last=following == EPISODE_OVER)
            finished = episode < episode[-1]
        if not finished.any():
            finished[:] = True  # an unfinished episode is better than nothing to learn from

        rules = kernel_rules_of(move_table)
        inputs, allowed = decision_log.net_inputs(move_table.arrays, rules, log)
        next_allowed = np.where(following == EPISODE_OVER, 0, allowed[following])
        action, reward = self._actions(columns), reward.astype(np.float32)
        transitions = inputs, action, reward, inputs[following], next_allowed
        return tuple(each[finished] for each in transitions)

    def _actions(self, columns: np.ndarray) -> np.ndarray:
        """The net's action for each move in a log's `columns[column, decision]`."""
        arrays, rolls = self.move_table.arrays, columns[decision_log.ROLL]
        keeps, banks = decode_moves(columns[decision_log.MOVE])
        dice_kept = arrays.dice[rolls] - arrays.dice_left[rolls, keeps] % ALL_DICE
        return np.where(banks, BANK_ACTION, dice_kept - 1)

    def _shaped_rewards(self, columns: np.ndarray, is_last: np.ndarray) -> np.ndarray:
        """The points that each move keeps, less the turn's points if a farkle follows it.

        Points kept count for less late in a turn, and for more near the target or far behind.
        """
        settings, move_table = self.settings, self.move_table
        score, earlier_rolls = columns[decision_log.SCORE], columns[decision_log.EARLIER_ROLLS]
        keeps, banks = decode_moves(columns[decision_log.MOVE])
        points = move_table.arrays.gain[columns[decision_log.ROLL], keeps] * move_table.step

        behind = columns[decision_log.OPPONENT] - score
        urgency = np.maximum(np.log(np.maximum(behind, 1)) / np.log(settings.advantage_scale), 1)
        progress = settings.distance_scale ** (score / move_table.rules.target)
        gained = settings.gamma ** np.log2(earlier_rolls + 1) * points * progress * urgency

        at_stake = columns[decision_log.TOTAL] * move_table.step + points
        lost = (2 - settings.gamma) ** np.log2(earlier_rolls + 2) * at_stake
        farkled = is_last & ~banks
        return (gained - lost * farkled) / POINTS_UNIT

    def learn(
        self, checkpoint: Checkpoint, experience: Experience, rng: np.random.Generator, number: int
    ) -> tuple[Checkpoint, float]:
        from ..learning.fitting import Examples, descend

        settings, loss = self.settings, 0.0
        rate = settings.rate_in(number)
        for _ in range(settings.syncs):
            target_net = checkpoint.net  # held still while the net takes its next steps
            batches = rng.integers(len(experience[0]), size=(settings.steps, settings.batch))
            inputs, action, reward, next_inputs, next_allowed = (
                each[batches] for each in experience
            )
            is_allowed = (next_allowed[..., None] >> np.arange(ACTIONS) & 1) == 1
            next_value = np.where(is_allowed, target_net(next_inputs), -np.inf).max(axis=-1)
            targets = (reward + np.where(next_allowed > 0, next_value, 0))[..., None]
            taken = action[..., None] == np.arange(ACTIONS)
            checkpoint, loss = descend(checkpoint, Examples(inputs, targets, taken), rate)
        return checkpoint, loss

    def evaluate(self, net: Net, seed: int) -> tuple[float, float]:
        games = self.settings.exam_games
        lineups, seeds = rotations(SEATS, 0, games), game_seeds(seed, "exam", 0, games)
        net_rate, naive_rate = (
            float(play_games(self.game, [player, NAIVE], lineups, seeds).wins[lineups == 0].mean())
            for player in (NetPlayer(net), NAIVE)
        )
        return net_rate, naive_rate


def _next_in_episode(episode: np.ndarray) -> np.ndarray:
    """For each decision, the index of the next with the same `episode`, or EPISODE_OVER."""
    order = np.argsort(episode, kind="stable")
    following = np.full(len(episode), EPISODE_OVER)
    goes_on = episode[order[1:]] == episode[order[:-1]]
    following[order[:-1][goes_on]] = order[1:][goes_on]
    return following
