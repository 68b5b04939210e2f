"""A simple game's exact solution: found once, and then kept in memory and on disk."""

import pickle
import threading
from collections import OrderedDict
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...common.errors import InputError
from .. import cache
from .enumeration import is_far_too_large, list_states
from .kernels.blocks import blocks_of
from .kernels.table import OVER, Table
from .kernels.values import best_moves, components, iterate
from .outcomes import UnsolvableError

if TYPE_CHECKING:
    from .game import SimpleGame

CACHE_NAME, CACHE_VERSION, CACHE_BYTES = "simple-game", 1, 2 << 30
MAX_IN_MEMORY = 3
MAX_CORRECTIONS = 100
"""Rounds of setting false values to 0, in games that can go round in circles."""
_EACH_CHOOSES_ITS_BEST = np.zeros(0)


class Solution:
    """Values are one seat's mean score, or with two seats the first one's share of wins."""

    def __init__(self, tables: cache.Tables, states: list[Any] | None = None) -> None:
        self.table = Table(*(tables[name] for name in Table._fields))
        self.values, self.is_best = tables["values"], tables["is_best"]
        self.seats = self.table.scores.shape[1]
        self._pickled_states = tables["states"]
        self.features: dict[tuple[str, ...], np.ndarray] = {}
        """Those of every move, once a player has needed them, by their names."""
        if states is not None:
            self.states = states

    @cached_property
    def states(self) -> list[Any]:
        """By number. Kernels do without them, so they are read only when they are needed."""
        return pickle.loads(self._pickled_states.data)

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return {state: number for number, state in enumerate(self.states) if number}

    @cached_property
    def blocks(self) -> np.ndarray:
        return blocks_of(self.table, self.is_best)

    def moves_of(self, state: Any) -> range:
        """The numbers of the state's legal moves."""
        if (number := self._numbers.get(state)) is None:
            raise InputError("No game under these rules reaches that state.")
        return range(*self.table.first_move[number : number + 2].tolist())

    def move_value(self, move: int) -> float:
        table = self.table
        targets = table.target[table.first_outcome[move] : table.first_outcome[move + 1]]
        chances = table.chance[table.first_chance[move] :][: len(targets)]
        return float(chances @ self.values[targets])

    def value_of(self, odds: np.ndarray, cut_off_score: float) -> float:
        """The game's value if each move is chosen with these odds."""
        table = self.table
        values, zero, scale = _final_values(table, cut_off_score)
        order, ends = components(table, np.repeat(odds > 0, np.diff(table.first_outcome)))
        if not iterate(table, order, ends, odds, values):
            raise InputError("These players' games last too long for their value to be computed.")
        return float(zero + scale * values[0])


def _final_values(table: Table, endless_score: float | None = None) -> tuple[np.ndarray, Any, Any]:
    """Values within ±1 where the game is over, and 0 elsewhere; and what 0 and 1 stand for."""
    is_over = table.mover == OVER
    if table.scores.shape[1] == 2:
        return np.sign(table.scores[:, 0] - table.scores[:, 1]), 0.5, 0.5
    scores = table.scores[:, 0]
    zero = scores[is_over].min() if endless_score is None else endless_score
    gains = np.where(is_over, scores - zero, 0)
    scale = np.abs(gains).max() or 1.0
    return gains / scale, zero, scale


def _best_play(table: Table) -> dict[str, np.ndarray]:
    if not np.any(table.mover == OVER):
        raise UnsolvableError("no game of it ever ends")
    values, zero, scale = _final_values(table)
    order, ends = components(table, np.ones(len(table.target), bool))
    is_best = np.zeros(len(table.first_chance), bool)
    for _ in range(MAX_CORRECTIONS):
        if not iterate(table, order, ends, _EACH_CHOOSES_ITS_BEST, values):
            break
        if not len(false := best_moves(table, values, is_best)):
            return {"values": zero + scale * values, "is_best": is_best}
        values[false] = 0
    raise UnsolvableError("its values do not settle, as its games can go round in circles")


def _solve(game: "SimpleGame", seats: int) -> "Solution | str":
    """The solution, or why there is none."""
    from .matches import agrees_with_rules

    listed: list[Any] = []

    def compute() -> cache.Tables:
        try:
            table, listed[:] = list_states(game, seats)
            if not agrees_with_rules(game, table):
                raise UnsolvableError("states that are equal do not always play alike")
            return table._asdict() | _best_play(table) | {"states": _pickled(game, listed)}
        except UnsolvableError as reason:
            return {"refusal": np.array(str(reason))}

    if game._source is None:
        return _read(compute(), listed)
    tables = cache.cached(
        CACHE_NAME,
        compute,
        version=CACHE_VERSION,
        inputs=_inputs(game, seats),
        is_final=lambda tables: "refusal" in tables or len(tables["states"]) > 0,
    )
    cache.trim(CACHE_NAME, CACHE_BYTES)
    return _read(tables, listed)


def _read(tables: cache.Tables, states: list[Any]) -> "Solution | str":
    return str(tables["refusal"]) if "refusal" in tables else Solution(tables, states or None)


def _pickled(game: "SimpleGame", states: list[Any]) -> np.ndarray:
    """Empty if the states are not to be saved, or cannot be."""
    with suppress(Exception):  # each kind of object refuses in a way of its own
        if game._source is not None:
            return np.frombuffer(pickle.dumps(states), np.uint8)
    return np.zeros(0, np.uint8)


def _inputs(game: "SimpleGame", seats: int) -> str:
    # Pickled states name their classes' module, which for a user's file follows from its path.
    return f"{game._identity} {type(game).__module__} {seats} {game._survey(seats).digest}"


_in_memory: OrderedDict[Hashable, "Solution | str | None"] = OrderedDict()
"""None for a game that has been looked for on disk in vain."""
_memory_lock, _solving_lock = threading.Lock(), threading.Lock()


def _key(game: "SimpleGame", seats: int) -> Hashable:
    # An object built in Python may hold settings beside its rules, so it shares with no other.
    return (game, seats) if game._source is None else _inputs(game, seats)


def _remember(key: Hashable, found: "Solution | str | None") -> None:
    with _memory_lock:
        _in_memory[key] = found
        _in_memory.move_to_end(key)
        solved = [key for key, each in _in_memory.items() if isinstance(each, Solution)]
        for oldest in solved[:-MAX_IN_MEMORY]:
            del _in_memory[oldest]


def _solution_or_reason(game: "SimpleGame", seats: int) -> "Solution | str":
    if game._hides:
        return "it hides information"
    if seats > 2:
        return "exact play is for one seat or two"
    key = _key(game, seats)
    if (found := _in_memory.get(key)) is None:
        with _solving_lock:
            found = _in_memory.get(key) or _solve(game, seats)
            _remember(key, found)
    return found


def solution_of(game: "SimpleGame", seats: int) -> Solution:
    """Raise InputError, with the reason, if the game cannot be solved."""
    if isinstance(found := _solution_or_reason(game, seats), str):
        raise InputError(
            f"{game.name} cannot be solved: {found}. Everything else works without that, and the "
            "player `search` needs no solution."
        )
    return found


def solution_if_any(game: "SimpleGame", seats: int) -> Solution | None:
    found = _solution_or_reason(game, seats)
    return found if isinstance(found, Solution) else None


def solution_at_hand(game: "SimpleGame", seats: int) -> Solution | None:
    """The solution, if it has been found already."""
    key = _key(game, seats)
    if key not in _in_memory and game._source is not None:
        tables = cache.stored(CACHE_NAME, version=CACHE_VERSION, inputs=_inputs(game, seats))
        if key not in _in_memory:
            _remember(key, _read(tables, []) if tables else None)
    found = _in_memory.get(key)
    return found if isinstance(found, Solution) else None


def is_known_unsolvable(game: "SimpleGame", seats: int) -> bool:
    """Whether that is known without listing any states."""
    return (
        game._hides
        or seats > 2
        or isinstance(_in_memory.get(_key(game, seats)), str)
        or is_far_too_large(game, seats)
    )
