"""The 48 dominoes, and a move that places one."""

import csv
from dataclasses import dataclass
from typing import Any, Literal, get_args

from ...common.errors import InputError, quoted
from ...data import FOLDER

Terrain = Literal["wheat", "forest", "lake", "grassland", "swamp", "mine"]
Direction = Literal["right", "down", "left", "up"]
Square = tuple[int, int]
"""Row and column, with the castle at (0, 0). Rows count downwards."""

TERRAINS: tuple[Terrain, ...] = get_args(Terrain)
DIRECTIONS: dict[Direction, Square] = {
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up": (-1, 0),
}
CASTLE: Square = (0, 0)
DOMINOES_FILE = FOLDER / "dominoes.csv"


@dataclass(frozen=True)
class Side:
    """One half of a domino."""

    terrain: Terrain
    crowns: int = 0

    def __str__(self) -> str:
        """Such as `F` for a forest, or `M2` for a mine with two crowns."""
        return f"{self.terrain[0].upper()}{self.crowns or ''}"


@dataclass(frozen=True)
class Domino:
    """Its number sets its place in a line, and tells it from others with the same sides."""

    number: int
    a: Side
    b: Side

    def __str__(self) -> str:
        return f"#{self.number} {self.a}|{self.b}"


def _read_dominoes() -> tuple[Domino, ...]:
    rows: list[Any] = list(csv.reader(DOMINOES_FILE.read_text("utf-8").splitlines()))
    return tuple(
        Domino(int(number), Side(terrain_a, int(crowns_a)), Side(terrain_b, int(crowns_b)))
        for number, terrain_a, crowns_a, terrain_b, crowns_b in rows[1:]
    )


DOMINOES = _read_dominoes()


def domino(number: int) -> Domino:
    """The domino with this number, from 1 to 48."""
    if isinstance(number, bool) or number not in range(1, len(DOMINOES) + 1):
        raise InputError(
            f"There is no domino {quoted(number)}. They run from 1 to {len(DOMINOES)}."
        )
    return DOMINOES[int(number) - 1]


def beside(square: Square) -> list[Square]:
    """The four squares that share an edge with this one."""
    return [(square[0] + down, square[1] + right) for down, right in DIRECTIONS.values()]


@dataclass(frozen=True, eq=False)
class Move:
    """The domino's `side` goes on `square`, and its other side next to it in `direction`.

    Two moves that lay the same domino the same way round are equal, whichever side they name.
    """

    domino: Domino
    side: Literal["a", "b"]
    square: Square
    direction: Direction

    @property
    def squares(self) -> tuple[Square, Square]:
        """Where sides a and b go."""
        down, right = DIRECTIONS[self.direction]
        other = self.square[0] + down, self.square[1] + right
        return (self.square, other) if self.side == "a" else (other, self.square)

    @property
    def placement(self) -> tuple[int, int, int, int, int]:
        """The move as in a kingdom file: domino, row_a, col_a, row_b, col_b."""
        a, b = self.squares
        return self.domino.number, *a, *b

    @classmethod
    def from_placement(cls, number: int, row_a: int, col_a: int, row_b: int, col_b: int) -> "Move":
        piece = domino(number)
        for direction, step in DIRECTIONS.items():
            if step == (row_b - row_a, col_b - col_a):
                return cls(piece, "a", (row_a, col_a), direction)
        how = "diagonal" if abs(row_a - row_b) == abs(col_a - col_b) == 1 else "not side by side"
        raise InputError(f"The halves of {piece}, at {row_a, col_a} and {row_b, col_b}, are {how}.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self.placement == other.placement

    def __hash__(self) -> int:
        return hash(self.placement)

    def __str__(self) -> str:
        (a, b), piece = self.squares, self.domino
        return f"#{piece.number} {piece.a} at {a}, {piece.b} at {b}"
