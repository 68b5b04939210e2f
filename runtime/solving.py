"""The value of a game under perfect play, and how near a player comes to it."""

from dataclasses import dataclass
from typing import Any

from ..common.user_code import blaming_user_code
from ..games.catalog import GameLike
from ..games.game import AnyPlayer
from .players import Runs, game_for, labels_of, load_player


@dataclass(frozen=True)
class Solved:
    """A game's value under perfect play."""

    game: str
    seats: int
    value: float
    """With one seat, its mean score. With two, the first seat's share of wins."""
    states: int
    player: str | None = None
    player_value: float | None = None
    """Its mean score alone, or its share of wins against perfect play, from each seat in turn."""


def solve(
    game: GameLike,
    *,
    player: str | AnyPlayer | None = None,
    seats: int | None = None,
    rules: Any = None,
    runs: Runs = None,
) -> Solved:
    """Solve a game exactly, and grade a `player` too if one is given.

    Raise InputError, with the reason, if the game is too large or is of the wrong kind.
    """
    game = game_for(game, rules, [player], runs)
    seats = game._usual_seats() if seats is None else seats
    game.check_seats(seats)
    with blaming_user_code():
        graded = None if player is None else load_player(game, player, runs=runs)
        value, states = game._solve(seats)
        if graded is None:
            return Solved(game.name, seats, value, states)
        player_value = game._exact_value(graded, seats)
    return Solved(game.name, seats, value, states, labels_of([player])[0], player_value)
