"""Playing whole games: by the referee, or in a kernel when every player has one."""

import itertools
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from ..common.errors import InputError, quoted
from ..evolution.streams import MAX_SEED, stream
from .abilities import FastMatches, Refereeing, teams_of
from .game import AnyGame, AnyPlayer, Player
from .luck import Luck
from .results import Result, Results
from .views import trusted

BATCHES = 100
"""How many a match has, unless its games are too few or too many for that."""
MAX_BATCH = 200_000


class Step(NamedTuple):
    """One move of a game: who made it, and what they saw."""

    seat: int
    view: Any
    move: Any
    state: Any
    """The state after the move."""


class AnyMove(Player[Any, Any]):
    """Plays any game at random. With a `player`, only that `share` of its moves are random."""

    def __init__(self, player: AnyPlayer | None = None, share: float = 1) -> None:
        self.player, self._share = player, share

    def move(self, view: Any, rng: np.random.Generator) -> Any:
        if self.player is not None and rng.random() >= self._share:
            return self.player.move(view, rng)
        moves = view.legal_moves()
        return moves[rng.integers(len(moves))]


def shares_threads(player: AnyPlayer) -> bool:
    """Whether the player's own class declares that it can play several games at once."""
    if isinstance(player, AnyMove):
        return player.player is None or shares_threads(player.player)
    return vars(type(player)).get("thread_safe", False)


def ask(player: AnyPlayer, view: Any, rng: np.random.Generator, move_type: type) -> Any:
    """The player's move for a view that needs no checking. The referee says if it is legal."""
    if not isinstance(move := player.move(trusted(view), rng), move_type):
        name = type(player).__name__
        raise InputError(f"{name} must return one of view.legal_moves(), not {quoted(move)}.")
    return move


def steps(
    game: AnyGame, state: Any, players: Sequence[AnyPlayer], luck: Luck, seed: int
) -> Iterator[Step]:
    """Play on from `state` to the end. Each seat has a random stream apart from the dice."""
    rngs = [stream(seed, seat, "player") for seat in range(len(players))]
    refereeing = Refereeing.of(game)
    for moves in itertools.count():
        if (seat := refereeing.to_move(state)) is None or refereeing.is_cut_off(moves):
            return
        view, name = game.view(state, seat), type(players[seat]).__name__
        move = ask(players[seat], view, rngs[seat], game.move_type)
        try:
            state = trusted(refereeing.advance(state, move, luck))  # a state may be a view too
        except InputError as error:
            raise InputError(f"{name} made an illegal move. {error}") from None
        yield Step(seat, view, move, state)


def referee(game: AnyGame, players: Sequence[AnyPlayer], seed: int) -> Result:
    """Play one whole game in plain Python."""
    luck = Luck(seed)
    state = Refereeing.of(game).start(len(players), luck)
    for step in steps(game, state, players, luck, seed):
        state = step.state
    return game.result(state)


def play_games(
    game: AnyGame, players: Sequence[AnyPlayer], lineups: np.ndarray, seeds: np.ndarray
) -> Results:
    """In each game, `players[lineups[game, seat]]` plays with the luck of `seeds[game]`."""
    lineups = np.ascontiguousarray(lineups, np.int32)
    if (results := FastMatches.of(game).play_compiled(players, lineups, seeds)) is not None:
        return results
    played = [
        referee(game, [players[index] for index in lineup], int(seed))
        for lineup, seed in zip(lineups, seeds, strict=True)
    ]
    return Results(
        Refereeing.of(game).score_array([each.scores for each in played]),
        np.array([each.wins for each in played], np.float32),
    )


def play_in_teams(
    game: AnyGame, seats: int, players: Sequence[AnyPlayer], lineups: np.ndarray, seeds: np.ndarray
) -> Results:
    """As `play_games`, with lineups and results by team. A player takes all of its team's seats."""
    teams = teams_of(game, seats)
    return teams.results(play_games(game, players, lineups[:, teams.of_seat], seeds))


def no_results(lineups: np.ndarray) -> Results:
    """Results that are all zero, for a kernel to fill."""
    return Results(np.zeros(lineups.shape, np.int32), np.zeros(lineups.shape, np.float32))


def batches_of(games: int, seats: int, batches: int = BATCHES) -> list[range]:
    """The numbers of each batch's games. Each batch begins with a fresh rotation of the seats."""
    cycles = ceil(games / seats)
    count = max(min(batches, cycles), ceil(games / MAX_BATCH))
    edges = [min(cycles * n // count * seats, games) for n in range(count + 1)]
    return [range(first, end) for first, end in itertools.pairwise(edges)]


def paired_seeds(seed: int, purpose: str, games: range, teams: int) -> np.ndarray:
    """The seeds of whole rotations, in which each deal is played from every side."""
    return game_seeds(seed, purpose, games.start // teams, len(games) // teams).repeat(teams)


def game_seeds(seed: int, purpose: str, first: int, count: int) -> np.ndarray:
    """The seeds of games `first` onwards. They do not depend on how the games are batched."""
    bits = stream(seed, 0, purpose).bit_generator
    return bits.advance(first).random_raw(count) & np.uint64(MAX_SEED)  # pyright: ignore[reportAttributeAccessIssue]


def rotations(seats: int, first: int, count: int) -> np.ndarray:
    """Lineups for games `first` onwards, in which everyone takes each seat in turn."""
    cycle = (np.arange(seats)[:, None] + np.arange(seats) + first) % seats
    return np.tile(cycle.astype(np.int32), (ceil(count / seats), 1))[:count]
