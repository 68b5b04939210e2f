"""Checking a simple game's `teams`, and finding partners that it has not declared."""

from contextlib import suppress
from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np

from ...common.errors import ProblemError, quoted
from .enumeration import list_states
from .kernels.table import OVER
from .model import Model
from .outcomes import UnsolvableError
from .survey import SURVEY_GAMES, SURVEY_MOVES, random_games

MORE_GAMES, MORE_MOVES = 20_000, 100_000
"""Played before a game is refused, in case it is only very often drawn."""


def check_declared_teams(game: Model) -> None:
    teams: Any = game.game.teams
    if teams is None:
        return
    is_nested = isinstance(teams, list | tuple) and all(
        isinstance(team, list | tuple | range | set | frozenset) and team for team in teams
    )
    seats = [seat for team in teams for seat in team] if is_nested else []
    most = game.seat_counts()[-1]
    are_seats = all(isinstance(seat, Integral) and seat in range(most) for seat in seats)
    if not (seats and are_seats and len(set(seats)) == len(seats)):
        raise ProblemError(
            f"{game.name}'s `teams` must list the seats of each team, such as [(0, 2), (1, 3)], "
            f"with no seat twice and none above {most - 1}. It is {quoted(teams)}."
        )


def look_for_teams(game: Model, seats: int) -> None:
    """Raise ProblemError if some seats always score alike, and the game declares no teams."""
    if game.game.teams is not None or seats == 1:
        return
    for games, moves in ((SURVEY_GAMES, SURVEY_MOVES), (MORE_GAMES, MORE_MOVES)):
        if not _partners_in(final_scores := _random_scores(game, seats, games, moves)):
            return
    if not game.hides:  # it may take skill to win
        with suppress(UnsolvableError):
            table, _ = list_states(game, seats)
            final_scores = table.scores[table.mover == OVER]
    refuse_undeclared_teams(game, final_scores)


def _random_scores(game: Model, seats: int, games: int, moves: int) -> np.ndarray:
    """Final scores as [game, seat]. Play stops once every two seats have scored differently."""
    rows, level = [], set(combinations(range(seats), 2))
    for played in random_games(game, seats, games, moves):
        if played.has_ended:
            rows.append(scores := game.final_scores(played.last))
            if not (level := {(a, b) for a, b in level if scores[a] == scores[b]}):
                break
    return np.reshape(rows, (-1, seats))


def refuse_undeclared_teams(game: Model, final_scores: np.ndarray) -> None:
    """`final_scores` is [game, seat]."""
    if game.game.teams is None and (partners := _partners_in(final_scores)):
        seats = range(final_scores.shape[1])
        if partners == [tuple(seats)]:
            partners = [tuple(range(game.seat_counts()[-1]))]
        raise ProblemError(
            f"In {game.name}, seats {' and '.join(map(str, partners[0]))} always end with the same "
            f"score, so they seem to be partners. If they are, add this line to its class:\n"
            f"    teams = {partners}\n"
            f"If they are rivals, add: teams = {[(seat,) for seat in seats]}"
        )


def _partners_in(final_scores: np.ndarray) -> list[tuple[int, ...]]:
    """Each group of seats whose scores vary from game to game, but are always equal."""
    columns = final_scores.T
    groups = {
        tuple(seat for seat, other in enumerate(columns) if np.array_equal(own, other))
        for own in columns
        if len(own) and np.ptp(own)
    }
    return sorted(group for group in groups if len(group) > 1)
