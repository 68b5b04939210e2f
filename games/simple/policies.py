"""A player's choices in every state of a solved game, and so its exact value."""

import threading

import numpy as np

from ...common.errors import InputError
from ..game import AnyPlayer
from .best_play import by_move, highest_in_state
from .model import Model
from .perfect import Perfect
from .players import RandomPlayer, WeightsPlayer, warn_of_no_weight
from .solution import Solution
from .view import SimpleView

MAX_FEATURE_CELLS = 50_000_000
ASKED_TWICE = 1000
"""A player is asked twice in this many states, to see if it draws on chance of its own."""
_lock = threading.Lock()


def _choices(solution: Solution) -> list[int]:
    """The numbers of the states in which there is more than one move."""
    return np.flatnonzero(np.diff(solution.table.first_move) > 1).tolist()


def feature_table(game: Model, solution: Solution, names: tuple[str, ...]) -> np.ndarray | None:
    """The features as [move, name], or None if they are too many to keep."""
    if len(solution.is_best) * len(names) > MAX_FEATURE_CELLS:
        return None
    with _lock:
        if names not in solution.features:
            solution.features = {names: _list_features(game, solution, names)}
        return solution.features[names]


def _list_features(game: Model, solution: Solution, names: tuple[str, ...]) -> np.ndarray:
    table = np.zeros((len(solution.is_best), len(names)))
    cells, columns = table.data, {name: column for column, name in enumerate(names)}
    first_move = solution.table.first_move.tolist()
    for number in _choices(solution):
        state = solution.states[number]
        for row, move in enumerate(game.moves(state), first_move[number]):
            for name, value in game.checked_features(state, move).items():
                if name in columns:
                    cells[row, columns[name]] = value  # pyright: ignore[reportArgumentType, reportCallIssue]
                else:
                    warn_of_no_weight(name)
    return table


def _chosen(game: Model, solution: Solution, player: AnyPlayer) -> np.ndarray:
    """By move: whether the player may choose it."""
    if isinstance(player, Perfect):
        return solution.is_best
    if isinstance(player, RandomPlayer):
        return np.ones_like(solution.is_best)
    if not isinstance(player, WeightsPlayer):
        return _asked(game, solution, player)
    if (features := feature_table(game, solution, tuple(player.weights))) is None:
        return _asked(game, solution, player)
    worths = np.zeros(len(features))
    for column, weight in zip(features.T, player.weights.values(), strict=True):
        worths += weight * column
    return worths == highest_in_state(solution.table, worths)


def _asked(game: Model, solution: Solution, player: AnyPlayer) -> np.ndarray:
    table, rng = solution.table, np.random.default_rng(0)
    untouched = rng.bit_generator.state
    counts = np.diff(table.first_move)
    chosen = np.repeat(counts == 1, counts)
    for count, number in enumerate(_choices(solution)):
        is_steady = True
        view = SimpleView(game, solution.states[number], int(table.mover[number]))
        if isinstance(player, WeightsPlayer):
            places = player.best_moves(view.state, view.moves, solution.seats)
        else:
            game.game.check(view, move := player.move(view, rng))
            places = [view.moves.index(move)]
            is_steady = count >= ASKED_TWICE or player.move(view, rng) == move
        if rng.bit_generator.state != untouched or not is_steady:
            raise InputError(
                f"{type(player).__name__} draws on chance, so it has no exact value here. "
                "A match measures it."
            )
        chosen[table.first_move[number] + np.array(places)] = True
    return chosen


def exact_value(game: Model, solution: Solution, player: AnyPlayer) -> float:
    """The mean score of a team of this player, or its share of wins against perfect play.

    As in a match, a game is cut off after `max_moves`.
    """
    own, table = _chosen(game, solution, player), solution.table
    if len(solution.teams) == 1:
        return solution.value_of(own, game.max_moves)
    team = by_move(table, np.array(solution.teams.of_seat)[table.mover])
    first, second = (
        solution.value_of(np.where(team == n, own, solution.is_best), game.max_moves)
        for n in (0, 1)
    )
    return (first + 1 - second) / 2
