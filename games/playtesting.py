"""The games of a playtest: one player against itself, and players of unequal skill."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from .abilities import Playtesting, Refereeing, teams_of
from .game import AnyGame, AnyPlayer
from .luck import Luck
from .playing import AnyMove, play_in_teams, rotations, steps
from .results import Result, Results
from .simple.players import PolicyPlayer

EARLY = 1 / 3
"""The share of a game's moves after which its leader counts as the early one."""
WEAKER_SLIP = 0.5
"""The weaker player is the stronger one, with this share of its moves made at random."""
MAX_MOVE_KINDS = 10_000
SELF_PLAY = "self-play"
PAIRINGS = (("weaker", "random"), ("stronger", "random"), ("stronger", "weaker"))


class WatchedGame(NamedTuple):
    result: Result
    moves: int
    early_scores: Sequence[float]
    has_ended: bool


class MoveCounts(NamedTuple):
    """How often each kind of move was on offer beside another kind, and how often it was chosen."""

    offered: Counter[str]
    chosen: Counter[str]

    @classmethod
    def none(cls) -> "MoveCounts":
        return cls(Counter(), Counter())

    def add(self, offered: set[str], chosen: str) -> None:
        if len(offered) < 2:
            return
        if len(self.offered) >= MAX_MOVE_KINDS:
            offered = offered & self.offered.keys()
        self.offered.update(offered)
        if chosen in offered:
            self.chosen[chosen] += 1

    def merge(self, other: "MoveCounts") -> None:
        is_full = len(self.offered) >= MAX_MOVE_KINDS
        for kind in other.offered.keys() & self.offered.keys() if is_full else other.offered:
            self.offered[kind] += other.offered[kind]
            self.chosen[kind] += other.chosen[kind]


def watch_self_play(
    game: AnyGame, player: AnyPlayer, seats: int, seed: int, counts: MoveCounts
) -> WatchedGame:
    """Play one game with this player in every seat, and add its moves to `counts`."""
    luck = Luck(seed)
    states = [Refereeing.of(game).start(seats, luck)]
    for step in steps(game, states[0], [player] * seats, luck, seed):
        offered = {
            Playtesting.of(game).move_kind(step.view, move) for move in step.view.legal_moves()
        }
        counts.add(offered, Playtesting.of(game).move_kind(step.view, step.move))
        states.append(step.state)
    moves = len(states) - 1
    return WatchedGame(
        result=game.result(states[-1]),
        moves=moves,
        early_scores=Refereeing.of(game).standing(states[int(EARLY * moves)]),
        has_ended=Refereeing.of(game).to_move(states[-1]) is None,
    )


def by_skill(game: AnyGame, stronger: AnyPlayer) -> dict[str, AnyPlayer]:
    """The three players whose games show how much skill matters."""
    weaker: AnyPlayer = AnyMove(stronger, WEAKER_SLIP)
    if isinstance(stronger, PolicyPlayer):  # which a kernel can play
        weaker = copy(stronger)
        weaker.slip = max(stronger.slip, WEAKER_SLIP)
    random = game.player("random") if "random" in game.players else AnyMove()
    return {"random": random, "weaker": weaker, "stronger": stronger}


def one_against_rest(
    game: AnyGame, one: AnyPlayer, rest: AnyPlayer, seats: int, seeds: np.ndarray
) -> tuple[np.ndarray, Results]:
    """Games in which `one` plays each team in turn. In the lineups it is 0, and the rest are 1."""
    lineups = np.minimum(rotations(len(teams_of(game, seats)), 0, len(seeds)), 1)
    return lineups, play_in_teams(game, seats, [one, rest], lineups, seeds)


def lead_of(
    game: AnyGame, challenger: AnyPlayer, holder: AnyPlayer, seats: int, seeds: np.ndarray
) -> float:
    """The challenger's share of wins beyond a fair one, or else its score beyond the holder's."""
    lineups, results = one_against_rest(game, challenger, holder, seats, seeds)
    if (teams := lineups.shape[1]) > 1 and Refereeing.of(game).objective() == "win":
        return float(results.wins[lineups == 0].mean(dtype=float) - 1 / teams)
    _, holders = one_against_rest(game, holder, holder, seats, seeds)
    return float(results.scores[lineups == 0].mean() - holders.scores.mean())
