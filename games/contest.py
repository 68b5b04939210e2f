"""Problems that are scored by playing a game against opponents."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ..evolution.problem import Contest, Scores
from .abilities import teams_of
from .game import AnyGame, AnyPlayer
from .playing import game_seeds, play_in_teams
from .results import Results


def summed_merits(
    players: Iterable[AnyPlayer],
    rivals: Sequence[AnyPlayer],
    lineups: np.ndarray,
    seeds: np.ndarray,
    *,
    play: Callable[[Sequence[AnyPlayer], np.ndarray, np.ndarray], Results],
    merit: Callable[[Results, np.ndarray], np.ndarray],
) -> np.ndarray:
    """[2, player]: the sums of its merit, and of the squares, as player 0 of the lineups."""
    sums = []
    for player in players:
        merits = merit(play([player, *rivals], lineups, seeds), lineups == 0).astype(float)
        sums.append((merits.sum(), np.square(merits).sum()))
    return np.reshape(sums, (-1, 2)).T


class GameContest(Contest):
    """A genome's fitness is its player's mean result in games against other genomes' players."""

    unit = "wins a game"
    game: AnyGame
    seats = 2

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rules,)

    @abstractmethod
    def player(self, genome: np.ndarray) -> AnyPlayer:
        """The player that a genome stands for."""

    @abstractmethod
    def _fixed_opponent(self) -> AnyPlayer:
        """The opponent in held-out games, which grade a champion and never select one."""

    def _rival(self, genome: np.ndarray) -> AnyPlayer:
        return self.player(genome)

    def _play_teams(
        self, players: Sequence[AnyPlayer], lineups: np.ndarray, seeds: np.ndarray
    ) -> Results:
        return play_in_teams(self.game, self.seats, players, lineups, seeds)

    def _merit(self, results: Results, own: np.ndarray) -> np.ndarray:
        """What each game was worth to the genome. `own[game, team]` is True for its team."""
        return results.wins[own]

    def score(
        self, genomes: np.ndarray, seed: int, trials: int, opponents: np.ndarray | None = None
    ) -> Scores:
        """Common random numbers: every genome has the same seats, rivals and luck in each game."""
        games, teams = np.arange(trials), len(teams_of(self.game, self.seats))
        rivals = 1 if opponents is None else len(opponents)
        # The genome is player 0, and plays each team in turn. The rivals, from 1 up, fill the rest.
        lineups = 1 + (games[:, None] // teams + np.arange(teams)) % rivals
        lineups[games, games % teams] = 0
        seeds = game_seeds(seed, "contest", 0, trials)
        sums, squares = self._play(genomes, opponents, lineups.astype(np.int32), seeds)
        return Scores.from_sums(sums, squares, trials)

    def _play(
        self,
        genomes: np.ndarray,
        opponents: np.ndarray | None,
        lineups: np.ndarray,
        seeds: np.ndarray,
    ) -> np.ndarray:
        """The sums of each genome's merit, and of its square, as player 0 of the lineups."""
        rivals = [self._fixed_opponent()] if opponents is None else [*map(self._rival, opponents)]
        players = map(self.player, genomes)
        return summed_merits(
            players, rivals, lineups, seeds, play=self._play_teams, merit=self._merit
        )


class MarginContest(GameContest):
    """Scored by the lead over the best opponent, which tells more from each game than who won."""

    unit = "points ahead"

    def _merit(self, results: Results, own: np.ndarray) -> np.ndarray:
        return results.scores[own] - results.scores[~own].reshape(len(own), -1).max(axis=1)
