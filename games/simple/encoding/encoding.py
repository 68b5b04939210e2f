"""An encoding: what a mover may see, and each legal move, as named numbers."""

from array import array
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from ..model import Model
from ..view import SimpleView
from .layout import Part
from .reader import UNUSED, ByWords, Reader

WHOLE_MOVE = "move = "
"""Begins the name of the column that is 1 for just one move."""
SEAT = "my seat"
CACHED_MOVES = 20_000


class Position(NamedTuple):
    """A choice for one seat."""

    state: Any
    """The state, or one that agrees with all that the seat knows. Only `features` gets it."""
    known: Any
    seat: int
    moves: Sequence[Any]

    @classmethod
    def at(cls, game: Model, state: Any, seat: int, moves: Sequence[Any]) -> "Position":
        return cls(state, game.hide(state, seat) if game.hides else state, seat, moves)

    @classmethod
    def in_view(cls, game: Model, view: SimpleView) -> "Position":
        return cls(
            view.guess if game.has_features else None, view.known, view.seat or 0, view.moves
        )


def seen_in(game: Model, position: Position) -> Any:
    """What the seat knows, in the game's own terms."""
    known = game.turns.unwrapped(position.known)
    return game.foreign.observation(known, position.seat) if game.foreign else known


class Schema(BaseModel):
    """All that an encoding is made from."""

    seats: int
    state: Part
    move: Part
    moves: list[str]
    """The words for each move that has a column of its own."""
    features: list[str]


class Encoding:
    def __init__(self, schema: Schema) -> None:
        self.schema, self.seats = schema, schema.seats
        states, moves = [SEAT], [WHOLE_MOVE + each for each in schema.moves]
        self._state_reader = Reader(schema.state, schema.seats, states)
        self._move_reader = Reader(schema.move, schema.seats, moves)
        self._whole_moves = ByWords({each: n for n, each in enumerate(schema.moves)}, UNUSED)
        self._features = {name: column for column, name in enumerate(schema.features)}
        self._move_width = len(moves)
        self.state_names = _told_apart(states)
        self.move_names = _told_apart([*moves, *schema.features])
        """Those that follow from the move alone, and then the game's `features`."""
        self.move_row = lru_cache(CACHED_MOVES)(self._read_move)

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoding, (self.schema,)

    def _read_move(self, move: Any, seat: int) -> np.ndarray:
        row = np.zeros(self._move_width + 1)
        row[self._whole_moves[move]] = 1
        self._move_reader.read(move, seat, row.data)
        return row[:UNUSED]

    def state_row(self, game: Model, position: Position) -> "array[float]":
        """It has one cell more than there are `state_names`."""
        row = array("d", bytes(8 * (len(self.state_names) + 1)))
        row[0] = position.seat
        self._state_reader.read(seen_in(game, position), position.seat, memoryview(row))
        return row

    def states(self, game: Model, positions: Sequence[Position]) -> np.ndarray:
        """As [position, name]."""
        cells = b"".join([self.state_row(game, each) for each in positions])
        return np.frombuffer(cells).reshape(len(positions), -1)[:, :UNUSED]

    def encode(
        self, game: Model, positions: Sequence[Position], table: "MoveTable | None" = None
    ) -> "Encoded":
        """Calls that share a `table` give each move the same id."""
        table = table or MoveTable(self)
        ids = np.zeros((len(positions), max(len(each.moves) for each in positions)), np.int32)
        features = np.zeros((*ids.shape, len(self._features) + 1))
        for number, (state, _, seat, moves) in enumerate(positions):
            ids[number, : len(moves)] = [table[move, seat] for move in moves]
            for place, move in enumerate(moves if self._features else ()):
                cells = features[number, place].data
                for name, value in game.features(state, move).items():
                    cells[self._features.get(name, UNUSED)] = value
        return Encoded(
            self, self.states(game, positions), table.rows(), ids, features[..., :UNUSED]
        )


class MoveTable(dict[tuple[Any, int], int]):
    """An id for each move of each seat, from 1 up. Row 0 stands for no move."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._rows = np.zeros((1, len(encoding.move_names) - len(encoding.schema.features)))

    def __missing__(self, key: tuple[Any, int]) -> int:
        return self.setdefault(key, len(self) + 1)

    def __bool__(self) -> bool:
        return True

    def rows(self) -> np.ndarray:
        if len(self._rows) <= len(self):
            new = list(self)[len(self._rows) - 1 :]
            self._rows = np.vstack([self._rows, *(self._encoding.move_row(*key) for key in new)])
        return self._rows


class Encoded(NamedTuple):
    """Some positions. Those with fewer moves than others are padded with the id 0."""

    encoding: Encoding
    states: np.ndarray
    """As [position, name]."""
    table: np.ndarray
    """As [id, name]."""
    ids: np.ndarray
    """As [position, move]."""
    features: np.ndarray
    """As [position, move, name]."""

    def of_moves(self, column: int) -> np.ndarray:
        """One of the encoding's `move_names`, as [position, move]."""
        feature = column - self.table.shape[1]
        return self.table[:, column][self.ids] if feature < 0 else self.features[:, :, feature]


def _told_apart(names: Sequence[str]) -> list[str]:
    seen, unique = Counter[str](), []
    for name in names:
        seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return unique
