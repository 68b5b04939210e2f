"""States that are lists, dicts, sets or dataclasses, or that `apply` changes.

Each is held in a wrapper that nothing changes, and that compares by contents. A method that may
change its argument gets a copy.
"""

import pickle
from collections import Counter, deque
from collections.abc import Callable, Hashable, Mapping, Set
from contextlib import suppress
from copy import deepcopy
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from ...common.errors import ProblemError, quoted
from ..draws import QuickLuck, in_order
from .turns import Turns

PROBED_GAMES, PROBED_MOVES, COPIED_MOVES = 3, 300, 10
_ATOMS = {int, str, bool, float, bytes, type(None)}


def frozen(value: Any, keeps_order: bool) -> Hashable:
    """A hashable value that is equal for two values just if they have the same contents."""
    kind = type(value)
    if kind in _ATOMS or isinstance(value, Enum):
        return value
    if isinstance(value, list | tuple | deque):
        return tuple([frozen(item, keeps_order) for item in value])
    if isinstance(value, Set):
        return frozenset([frozen(item, keeps_order) for item in value])
    if isinstance(value, Mapping):
        items = [pair for pair in value.items() if keeps_order or kind is not Counter or pair[1]]
        pairs = [frozen(pair, keeps_order) for pair in items]
        return ("dict", *pairs) if keeps_order else frozenset(pairs)
    if isinstance(value, np.ndarray | bytearray):
        return frozen(np.asarray(value).tolist(), keeps_order)
    slots = [name for each in kind.__mro__ for name in getattr(each, "__slots__", ())]
    if not callable(value) and (hasattr(value, "__dict__") or slots):
        members = {name: getattr(value, name, None) for name in slots if name[:2] != "__"}
        members |= getattr(value, "__dict__", {})
        return kind.__name__, *frozen(sorted(members.items()), keeps_order)  # pyright: ignore[reportGeneralTypeIssues]
    return value


class Held:
    """A state. A dict's order counts, as it may decide the order of the moves."""

    keeps_order = True

    def __init__(self, value: Any) -> None:
        self.value = value

    @cached_property
    def key(self) -> Hashable:
        try:
            return frozen(self.value, self.keeps_order)
        except RecursionError:
            raise ProblemError(
                f"The state {quoted(self.value, 200)} holds itself. Have its parts refer to each "
                "other by number or by name."
            ) from None

    @cached_property
    def _hash(self) -> int:
        return hash(self.key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Held) and self.key == other.key

    def __repr__(self) -> str:
        return repr(self.value)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.value,)


class HeldKnowledge(Held):
    """What `hide` gave. A dict's order does not count, as it may follow from what is hidden."""

    keeps_order = False


def _copied_by_pickle(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


class PlainStates(Turns):
    def __init__(self, game: Any, *, has_hide: bool) -> None:
        self._game, self._has_hide = game, has_hide
        self._copier: Callable[[Any], Any] = _copied_by_pickle

    def _copy(self, value: Any) -> Any:
        """Pickle is several times as quick, but cannot take a lambda or a local class."""
        try:
            return self._copier(value)
        except (pickle.PicklingError, AttributeError):
            self._copier = deepcopy
            return deepcopy(value)

    def start(self, seats: int, luck: Any) -> Held:
        return Held(self._game.start(seats, luck))

    def to_move(self, state: Held) -> Any:
        return self._game.to_move(state.value)

    def legal_moves(self, state: Held, *seat: int) -> Any:
        return self._game.legal_moves(state.value, *seat)

    def apply(self, state: Held, move: Any, luck: Any) -> Held:
        if (after := self._game.apply(self._copy(state.value), move, luck)) is None:
            raise ProblemError(f"{self._game.name}'s apply() returned nothing. Return the state.")
        return Held(after)

    def scores(self, state: Held) -> Any:
        return self._game.scores(state.value)

    def hide(self, state: Held, seat: int) -> Held:
        if not self._has_hide:
            return state
        return HeldKnowledge(self._game.hide(self._copy(state.value), seat))

    def sample(self, known: Held, seat: int, luck: Any) -> Held:
        if not self._has_hide:
            return known
        return Held(self._game.sample(self._copy(known.value), seat, luck))

    def features(self, state: Held, *rest: Any) -> Any:
        return self._game.features(self._copy(state.value), *rest)  # it may try the move

    def show(self, state: Held, seat: int) -> Any:
        return self._game.show(self._copy(state.value), seat)

    def announce(self, state: Held, move: Any, after: Held) -> Any:
        return self._game.announce(self._copy(state.value), move, self._copy(after.value))

    def wrapped(self, state: Any) -> Held:
        return state if isinstance(state, Held) else Held(self._copy(state))

    def unwrapped(self, state: Held) -> Any:
        return state.value

    def lent(self, state: Held) -> Any:
        return self._copy(state.value)


def _is_immutable(value: Any, *, by_contents: bool) -> bool:
    try:
        return hash(value) is not None and (not by_contents or deepcopy(value) in {value})
    except TypeError:
        return False


def has_plain_states(turns: Turns, seats: int) -> bool:
    """Whether a few random games meet a state that cannot be hashed, or that `apply` changes."""
    with suppress(Exception):  # the game's checks will explain it
        for number in range(PROBED_GAMES):
            luck = QuickLuck(number)
            state = turns.start(seats, luck)
            for made in range(PROBED_MOVES):
                if not _is_immutable(state, by_contents=made < COPIED_MOVES):
                    return True
                if (seat := turns.to_move(state)) is None:
                    break
                before, digest = state, hash(state)
                if not _is_immutable(turns.hide(state, seat), by_contents=made < COPIED_MOVES):
                    return True
                state = turns.apply(state, luck.choice(in_order(turns.legal_moves(state))), luck)
                if hash(before) != digest:
                    return True
    return False
