"""Listing every state of a simple game, by playing each move again for each outcome of its luck."""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
import psutil

from ...common.errors import InputError
from ...common.notices import notify
from ..draws import Draws
from .kernels.table import OVER, Table
from .survey import random_games

if TYPE_CHECKING:
    from .game import SimpleGame

MAX_STATES = 2_000_000
MAX_OUTCOMES = 30_000_000
"""Of all moves together. Each is one call to `apply`."""
MAX_OUTCOMES_OF_A_MOVE = 500_000
MAX_BYTES = 1536 << 20
NEGLIGIBLE_CHANCE = 1e-14
"""An outcome less likely is left out, so that "roll again until…" comes to an end."""
MAX_LEFT_OUT = 1e-10
CHECK_EVERY = 50_000
"""Outcomes between looks at the limits."""
SAMPLE_GAMES, SAMPLE_MOVES = 5000, 30_000
MARGIN = 4
"""An estimate has to be this many times a limit, to stop the listing before the limit does."""


class UnsolvableError(InputError):
    """A game has no exact solution here. The message completes "… cannot be solved:"."""


class _Negligible(BaseException):
    """Leaves the user's `apply`, even through its `except Exception`."""


class _Odometer(Draws):
    """Gives every sequence of draws in turn, counting up from the last draw."""

    def outcomes(self, function: Callable[..., Any], *given: Any) -> tuple[list[Any], list[float]]:
        """The results of `function(*given, luck)`, and their chances. Equal neighbours merge."""
        results, chances = [], []
        self._digits, self._counts = digits, counts = [], []
        left_out, self.calls = 0.0, 0
        while True:
            self._depth, self._chance = 0, 1.0
            self.calls += 1
            try:
                result = function(*given, self)
            except _Negligible:
                left_out += self._chance
            else:
                if results and result == results[-1]:
                    chances[-1] += self._chance
                else:
                    results.append(result)
                    chances.append(self._chance)
            while digits and digits[-1] + 1 == counts[-1]:
                del digits[-1], counts[-1]
            if not digits:
                return results, chances
            digits[-1] += 1
            if self.calls >= MAX_OUTCOMES_OF_A_MOVE or left_out > MAX_LEFT_OUT:
                raise UnsolvableError(
                    f"one deal or move has over {MAX_OUTCOMES_OF_A_MOVE:,} outcomes"
                )

    def _pick(self, count: int) -> int:
        depth = self._depth
        if depth == len(self._digits):
            if self._chance < NEGLIGIBLE_CHANCE:
                raise _Negligible
            self._digits.append(0)
            self._counts.append(count)
        self._depth, self._chance = depth + 1, self._chance / count
        return self._digits[depth]

    def _pick_by(self, chances: Sequence[float]) -> int:
        before, place = self._chance, self._pick(len(chances))
        self._chance = before * chances[place]
        return place


class _Numbering(dict[Any, int]):
    """Numbers each state when it is first looked up. Number 0 is the set-up."""

    def __init__(self) -> None:
        self.states: list[Any] = [None]

    def __missing__(self, state: Any) -> int:
        self[state] = number = len(self.states)
        self.states.append(state)
        return number


class _Listing:
    def __init__(self, game: "SimpleGame", seats: int) -> None:
        self._game, self._seats = game, seats
        self._numbers, self._odometer = _Numbering(), _Odometer()
        self._mover, self._first_move = array("b"), array("i", [0])
        self._first_outcome, self._target = array("i", [0]), array("i")
        # Most moves share their chances with many others, so each list is kept once.
        self._first_chance, self._chance, self._cumulative = array("i"), array("d"), array("d")
        self._known_chances: dict[tuple[float, ...], int] = {}
        self._ends, self._scores = array("i"), array("d")
        self._calls, self._next_check = 0, CHECK_EVERY
        self._bytes_before = psutil.Process().memory_info().rss
        self._is_estimated = False

    def complete(self) -> tuple[Table, list[Any]]:
        game, states = self._game, self._numbers.states
        self._add_move(game.start, self._seats)
        self._close_state(0)
        for number, state in enumerate(states):  # the list grows as it is read
            if not number:
                continue
            if (seat := game.to_move(state)) is None:
                self._ends.append(number)
                self._scores.extend(game._final_scores(state))
            else:
                for move in game._moves(state):
                    self._add_move(game.apply, state, move)
            self._close_state(OVER if seat is None else seat)
        self._check_limits()
        return self._table(), states

    def _add_move(self, function: Callable[..., Any], *given: Any) -> None:
        results, chances = self._odometer.outcomes(function, *given)
        self._target.extend(map(self._numbers.__getitem__, results))
        self._first_outcome.append(len(self._target))
        if (first := self._known_chances.get(key := tuple(chances))) is None:
            first = self._known_chances[key] = len(self._chance)
            self._chance.extend(chances)
            self._cumulative.extend(accumulate(chances))
        self._first_chance.append(first)
        self._calls += self._odometer.calls
        if self._calls >= self._next_check:
            self._next_check = self._calls + CHECK_EVERY
            self._check_limits()
            self._check_estimate()

    def _close_state(self, mover: int) -> None:
        self._mover.append(mover)
        self._first_move.append(len(self._first_chance))

    def _check_limits(self) -> None:
        found = len(self._numbers)
        if found > MAX_STATES:
            raise UnsolvableError(f"it has over {MAX_STATES:,} states")
        if self._calls > MAX_OUTCOMES:
            raise UnsolvableError(f"its moves have over {MAX_OUTCOMES:,} outcomes in all")
        if psutil.Process().memory_info().rss - self._bytes_before > MAX_BYTES:
            raise UnsolvableError(f"its states need over {MAX_BYTES / 2**30:g} GB of memory")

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
        notify(f"Solving {self._game.name}. This is done once for these rules.")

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
            cumulative=np.array(self._cumulative),
            scores=scores,
        )


@lru_cache(maxsize=64)
def _fewest_states(game: "SimpleGame", seats: int) -> float:
    """Chao's lower estimate, from how seldom random games meet the same state twice.

    Only each game's second half counts, because all games begin alike.
    """
    games_with = Counter[Any]()
    for played in random_games(game, seats, SAMPLE_GAMES, SAMPLE_MOVES):
        games_with.update({each.state for each in played.choices[len(played.choices) // 2 :]})
    met = Counter(games_with.values())
    return len(games_with) + met[1] * (met[1] - 1) / (2 * (met[2] + 1))


def is_far_too_large(game: "SimpleGame", seats: int) -> bool:
    return _fewest_states(game, seats) > MARGIN * MAX_STATES


def list_states(game: "SimpleGame", seats: int) -> tuple[Table, list[Any]]:
    """The game's table, and its states by number. Raise UnsolvableError if it is too large."""
    return _Listing(game, seats).complete()
