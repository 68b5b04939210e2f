"""A player's choices in every state of a solved game, and so its exact value."""

import threading
from statistics import fmean

import numpy as np

from ...common.errors import InputError
from ..game import AnyPlayer
from .best_play import best_response, by_move, highest_in_state
from .encoding.encoding import Position
from .kernels.values import MAXIMISE, MINIMISE
from .model import Model
from .outcomes import UnsolvableError
from .perfect import Perfect
from .players import ChoosesInBulk, RandomPlayer, WeightsPlayer, warn_of_no_weight
from .solution import Solution
from .view import SimpleView

MAX_FEATURE_CELLS = 50_000_000
ASKED_AT_ONCE = 4000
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
                elif game.has_features:
                    warn_of_no_weight(name)
    return table


def _chosen(game: Model, solution: Solution, player: AnyPlayer) -> np.ndarray:
    """By move: whether the player may choose it."""
    if isinstance(player, Perfect):
        return solution.is_best
    if isinstance(player, RandomPlayer):
        return np.ones_like(solution.is_best)
    if (
        isinstance(player, ChoosesInBulk)
        and (chosen := _in_bulk(game, solution, player)) is not None
    ):
        return chosen
    if not isinstance(player, WeightsPlayer):
        return _asked(game, solution, player)
    if (features := feature_table(game, solution, tuple(player.weights))) is None:
        return _asked(game, solution, player)
    worths = np.zeros(len(features))
    for column, weight in zip(features.T, player.weights.values(), strict=True):
        worths += weight * column
    return worths == highest_in_state(solution.table, worths)


def _in_bulk(game: Model, solution: Solution, player: ChoosesInBulk) -> np.ndarray | None:
    table, states, choices = solution.table, solution.states, _choices(solution)
    counts, movers = np.diff(table.first_move), table.mover.tolist()
    chosen = np.repeat(counts == 1, counts)
    for first in range(0, len(choices), ASKED_AT_ONCE):
        numbers = choices[first : first + ASKED_AT_ONCE]
        positions = [
            Position.at(game, states[n], movers[n], game.moves(states[n])) for n in numbers
        ]
        if (best := player.best_in(positions, solution.seats)) is None:
            return None
        rows, places = np.nonzero(best)
        chosen[table.first_move[numbers][rows] + places] = True
    return chosen


class SteadyMoves:
    """Asks a player for its move, and refuses one that draws on chance."""

    def __init__(self, game: Model, player: AnyPlayer) -> None:
        self._game, self._player, self._asked = game, player, 0
        self._rng = np.random.default_rng(0)
        self._untouched = self._rng.bit_generator.state

    def place_in(self, view: SimpleView) -> int:
        player, rng, self._asked = self._player, self._rng, self._asked + 1
        self._game.game.check(view, move := player.move(view, rng))
        is_steady = self._asked > ASKED_TWICE or player.move(view, rng) == move
        if rng.bit_generator.state != self._untouched or not is_steady:
            other_way = ", or give it the method chances(view)" * self._game.hides
            raise InputError(
                f"{type(player).__name__} draws on chance, so it has no exact value here. "
                f"Measure it in a match{other_way}."
            )
        return view.moves.index(move)


def _asked(game: Model, solution: Solution, player: AnyPlayer) -> np.ndarray:
    table, steady = solution.table, SteadyMoves(game, player)
    counts = np.diff(table.first_move)
    chosen = np.repeat(counts == 1, counts)
    for number in _choices(solution):
        view = SimpleView(game, solution.states[number], int(table.mover[number]))
        if isinstance(player, WeightsPlayer):
            places = player.best_moves(view.known, view.moves, solution.seats)
        else:
            places = [steady.place_in(view)]
        chosen[table.first_move[number] + np.array(places)] = True
    return chosen


def _team_of_state(solution: Solution) -> np.ndarray:
    return np.array(solution.teams.of_seat)[solution.table.mover]


def exact_value(game: Model, solution: Solution, player: AnyPlayer) -> float:
    """The player's mean score or share of wins against perfect play, as each team in turn.

    As in a match, a game is cut off after `max_moves`.
    """
    own, team = _chosen(game, solution, player), by_move(solution.table, _team_of_state(solution))
    return fmean(
        solution.value_of(np.where(team == n, own, solution.is_best), game.max_moves, n)
        for n in range(len(solution.teams))
    )


def exploitability(game: Model, solution: Solution, player: AnyPlayer) -> float | None:
    """The mean of what a best response gains as each of two teams, over the player itself.

    None with no rival, or if the player's games go round in circles too long to tell.
    """
    if len(solution.teams) != 2:
        return None
    own, gains = _chosen(game, solution, player), []
    for team in (0, 1):
        aim = MINIMISE if team and solution.team_values is None else MAXIMISE
        is_responders = _team_of_state(solution) == team
        try:
            best = best_response(
                solution.table, solution.payoffs_for(team), is_responders, own, aim
            )
        except UnsolvableError:
            return None
        # Two shares of one win add up to 1, however the player fares against itself.
        usual = (
            0.5 if solution.team_values is None else solution.value_of(own, game.max_moves, team)
        )
        gains.append(solution.for_team(best, team) - usual)
    return max(fmean(gains), 0.0)
