"""Listing every state of a simple game, within limits on their number and on memory."""

from array import array
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import accumulate, islice
from math import inf
from typing import Any

import numpy as np
import psutil

from ...common.notices import notify
from .hidden_checks import refuse_kept_shuffle
from .kernels.table import OVER, Table
from .model import Model
from .outcomes import FEW_OUTCOMES, Apply, Odometer, OneDie, OutOfMemoryError, UnsolvableError
from .survey import random_games

MAX_STATES = 2_000_000
MAX_OUTCOMES = 30_000_000
"""The most outcomes of all moves together. Each is one call to `apply`."""
MAX_BYTES = 1536 << 20
CHECK_EVERY = 50_000
"""Outcomes between looks at the limits."""
SAMPLE_GAMES, SAMPLE_MOVES = 5000, 30_000
CHECKED_SHUFFLES = 200
MARGIN = 4
"""An estimate has to be this many times a limit, to stop the listing before the limit does."""


class _Numbering(dict[Any, int]):
    """The states by their numbers, and the reverse. Number 0 is the set-up."""

    def __init__(self) -> None:
        self.states: list[Any] = [None]

    def add(self, state: Any) -> int:
        self[state] = number = len(self.states)
        self.states.append(state)
        return number


class _Listing:
    def __init__(self, game: Model, seats: int, notice: str) -> None:
        self._game, self._seats, self._notice = game, seats, notice
        self._numbers, self._die, self._odometer = _Numbering(), OneDie(), Odometer()
        self._mover, self._first_move = array("b"), array("I", [0])
        self._first_outcome, self._target = array("I", [0]), array("I")
        # Most moves share their chances with many others, so each list is kept once.
        self._first_chance, self._chance, self._bounds = array("I"), array("d"), array("d")
        self._known_chances: dict[tuple[float, ...], int] = {}
        self._even_chances = {n: self._place_of([1 / n] * n) for n in range(1, FEW_OUTCOMES + 1)}
        self._ends, self._scores = array("i"), array("d")
        self._calls, self._next_check = 0, CHECK_EVERY
        self._bytes_before = psutil.Process().memory_info().rss
        self._is_estimated, self._shuffles = False, 0

    def complete(self) -> tuple[Table, list[Any]]:
        game, states = self._game, self._numbers.states
        self._add_moves(0, lambda _, seats, luck: game.start(seats, luck), None, [self._seats])
        for number, state in islice(enumerate(states), 1, None):  # the list grows as it is read
            if (seat := game.to_move(state)) is None:
                self._ends.append(number)
                self._scores.extend(game.final_scores(state))
                self._add_moves(OVER, game.apply, state, ())
            else:
                self._add_moves(seat, game.apply, state, game.moves(state))
        self._check_limits()
        return self._table(), states

    def _add_moves(self, mover: int, apply: Apply, state: Any, moves: Sequence[Any]) -> None:
        numbers, target = self._numbers, self._target
        for move in moves:
            if results := self._die.outcomes(apply, state, move):
                self._first_chance.append(self._even_chances[len(results)])
                self._calls += len(results)
            else:
                results, chances, calls = self._odometer.outcomes(apply, state, move)
                self._first_chance.append(self._place_of(chances))
                self._calls += calls
                self._check_shuffle(apply, state, move)
            for result in results:
                target.append(numbers.get(result) or numbers.add(result))
            self._first_outcome.append(len(target))
            if self._calls >= self._next_check:
                self._next_check = self._calls + CHECK_EVERY
                self._check_limits()
                self._check_estimate()
        self._mover.append(mover)
        self._first_move.append(len(self._first_chance))

    def _check_shuffle(self, apply: Apply, state: Any, move: Any) -> None:
        """Random games may have missed a shuffle that comes late in the game."""
        if self._odometer.has_shuffled and self._shuffles < CHECKED_SHUFFLES:
            self._odometer.has_shuffled, self._shuffles = False, self._shuffles + 1
            refuse_kept_shuffle(self._game, partial(apply, state, move))

    def _place_of(self, chances: list[float]) -> int:
        if (key := tuple(chances)) not in self._known_chances:
            self._known_chances[key] = len(self._chance)
            self._chance.extend([*chances, 0])
            self._bounds.extend([0, *accumulate(chances[:-1]), inf])
        return self._known_chances[key]

    def _check_limits(self) -> None:
        found = len(self._numbers)
        if found > MAX_STATES:
            raise UnsolvableError(f"it has over {MAX_STATES:,} states")
        if self._calls > MAX_OUTCOMES:
            raise UnsolvableError(f"its moves have over {MAX_OUTCOMES:,} outcomes in all")
        if psutil.Process().memory_info().rss - self._bytes_before > MAX_BYTES:
            raise OutOfMemoryError(f"its states need over {MAX_BYTES / 2**30:g} GB of memory")

    def _check_estimate(self) -> None:
        """Give up at once on a game that is far too large."""
        if self._is_estimated:
            return
        self._is_estimated = True
        states = _fewest_states(self._game, self._seats)
        if states > MARGIN * MAX_STATES:
            raise UnsolvableError(f"random games show that it has well over {MAX_STATES:,} states")
        if states * self._calls / max(len(self._mover), 1) > MARGIN * MAX_OUTCOMES:
            raise UnsolvableError(
                f"random games show that its moves have well over {MAX_OUTCOMES:,} outcomes in all"
            )
        notify(f"Solving {self._game.name}. {self._notice}")

    def _table(self) -> Table:
        scores = np.zeros((len(self._mover), self._seats))
        scores[np.asarray(self._ends)] = np.reshape(self._scores, (-1, self._seats))
        return Table(
            mover=np.array(self._mover),
            first_move=np.array(self._first_move),
            first_outcome=np.array(self._first_outcome),
            target=np.array(self._target),
            first_chance=np.array(self._first_chance),
            chance=np.array(self._chance),
            bounds=np.array(self._bounds),
            scores=scores,
        )


@lru_cache(maxsize=64)
def _fewest_states(game: Model, seats: int) -> float:
    """Chao's lower estimate, from how seldom random games meet the same state twice.

    Only each game's second half counts, because all games begin alike.
    """
    games_with = Counter[Any]()
    for played in random_games(game, seats, SAMPLE_GAMES, SAMPLE_MOVES):
        games_with.update({each.state for each in played.choices[len(played.choices) // 2 :]})
    met = Counter(games_with.values())
    return len(games_with) + met[1] * (met[1] - 1) / (2 * (met[2] + 1))


def is_far_too_large(game: Model, seats: int) -> bool:
    return _fewest_states(game, seats) > MARGIN * MAX_STATES


def list_states(game: Model, seats: int, notice: str = "") -> tuple[Table, list[Any]]:
    """The game's table, and its states by number. Raise UnsolvableError if it is too large.

    If it takes long, the user is told so, and then the `notice`.
    """
    return _Listing(game, seats, notice).complete()
