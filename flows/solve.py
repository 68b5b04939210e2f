"""The value of a game under perfect play, and how near a player comes to it."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..common.user_code import blaming_user_code
from ..games.abilities import Refereeing, Solving, teams_of
from ..games.catalog import GameLike
from ..games.game import AnyPlayer, usual_seats
from ..players.loading import Runs, game_for, labels_of, load_player


@dataclass(frozen=True)
class Solved:
    """A game's value under perfect play."""

    game: str
    seats: int
    value: float
    """The first seat's or team's share of wins, or its mean score if it plays for that."""
    states: int
    """With hidden information, it counts histories."""
    player: str | None = None
    player_value: float | None = None
    """The same for that player against perfect play, from each seat in turn."""
    teams: list[tuple[int, ...]] = field(default_factory=list, hash=False)
    """The seats of each. A seat with no partner is a team of its own."""
    objective: str = "win"
    """What the values count: `win` or `score`."""
    exploitability: float | None = None
    """With two seats or teams: the mean of what a best response to the player gains in each."""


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
    seats = usual_seats(game) if seats is None else seats
    game.check_seats(seats)
    with blaming_user_code():
        graded = None if player is None else load_player(game, player, runs=runs)
        value, states = Solving.of(game).solve(seats)
        teams = list(teams_of(game, seats))
        objective = "score" if len(teams) == 1 else Refereeing.of(game).objective()
        solved = Solved(game.name, seats, value, states, teams=teams, objective=objective)
        if graded is None:
            return solved
        player_value = Solving.of(game).exact_value(graded, seats)
        exploitability = Solving.of(game).exploitability(graded, seats)
    name = labels_of([player])[0]
    return replace(solved, player=name, player_value=player_value, exploitability=exploitability)
