"""A kingdom, in plain Python. The kernels are tested against it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from types import MappingProxyType

from ...common.errors import InputError
from .pieces import CASTLE, Domino, Move, Side, Square, Terrain, beside
from .rules import HARMONY_BONUS, MIDDLE_BONUS, check_size


@dataclass(frozen=True)
class Region:
    """Connected squares of one terrain."""

    terrain: Terrain
    squares: frozenset[Square]
    crowns: int

    @property
    def score(self) -> int:
        return len(self.squares) * self.crowns


def extent(squares: Iterable[Square]) -> tuple[range, range]:
    """The rows and columns that these squares and the castle span."""
    rows, columns = zip(CASTLE, *squares, strict=True)
    return range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)


def regions_of(squares: Mapping[Square, Side]) -> Iterator[Region]:
    """Each region, found by flood fill, in the reading order of their first squares."""
    unvisited = dict(sorted(squares.items()))
    while unvisited:
        region = [next(iter(unvisited))]
        terrain = unvisited.pop(region[0]).terrain
        for square in region:  # it grows as the loop runs
            for other in beside(square):
                if other in unvisited and unvisited[other].terrain == terrain:
                    region.append(other)
                    del unvisited[other]
        yield Region(terrain, frozenset(region), sum(squares[square].crowns for square in region))


def mirror_images(squares: Mapping[Square, Side]) -> Iterator[dict[Square, Side]]:
    """The kingdom turned and reflected about its castle, in all eight ways."""
    for down, right, is_turned in product((1, -1), (1, -1), (False, True)):
        flipped = {(down * row, right * column): side for (row, column), side in squares.items()}
        yield {(b, a): side for (a, b), side in flipped.items()} if is_turned else flipped


HARMONY, MIDDLE = "Harmony", "Middle Kingdom"


def bonuses_of(
    squares: Mapping[Square, Side], size: int, harmony: bool, middle: bool
) -> dict[str, int]:
    """The bonuses that are in play and earned, by name. No discards means a full kingdom."""
    earned = {}
    if harmony and len(squares) == size * size - 1:
        earned[HARMONY] = HARMONY_BONUS
    centred = range(-(size // 2), size // 2 + 1)
    if middle and extent(squares) == (centred, centred):
        earned[MIDDLE] = MIDDLE_BONUS
    return earned


def grid_of(squares: Mapping[Square, Side], rows: range, columns: range) -> list[list[str]]:
    """These rows and columns as text: a side such as `M2`, `C` for the castle, `.` for a gap."""
    cells = {CASTLE: "C"} | {square: str(side) for square, side in squares.items()}
    return [[cells.get((row, column), ".") for column in columns] for row in rows]


@dataclass(frozen=True, eq=False)
class Board:
    """One player's kingdom. Start with `Board(size)`, and `place` dominoes to get new boards.

    The order of the moves does not affect equality.
    """

    size: int = 5
    moves: tuple[Move, ...] = ()

    def __post_init__(self) -> None:
        check_size(self.size)

    @cached_property
    def _squares(self) -> dict[Square, Side]:
        squares = {}
        for move in self.moves:
            a, b = move.squares
            squares[a], squares[b] = move.domino.a, move.domino.b
        return squares

    @property
    def squares(self) -> Mapping[Square, Side]:
        """What is on each square, apart from the castle."""
        return MappingProxyType(self._squares)

    @cached_property
    def reach(self) -> tuple[range, range]:
        """The rows and columns that the kingdom could still grow to."""
        rows, columns = (
            range(span[-1] - self.size + 1, span[0] + self.size) for span in extent(self._squares)
        )
        return rows, columns

    def _joins(self, square: Square, terrain: Terrain) -> bool:
        """Whether the square touches the castle or this terrain."""
        squares = self._squares
        return any(
            other == CASTLE or (other in squares and squares[other].terrain == terrain)
            for other in beside(square)
        )

    def _is_free(self, square: Square) -> bool:
        """Whether the square is empty, and filling it would not make the kingdom too large."""
        within = square[0] in self.reach[0] and square[1] in self.reach[1]
        return within and square != CASTLE and square not in self._squares

    def objection(self, move: Move) -> str | None:
        """Why this move is illegal, if it is."""
        piece, (a, b) = move.domino, move.squares
        if any(made.domino.number == piece.number for made in self.moves):
            return f"{piece} is already in the kingdom"
        for square in (a, b):
            if square == CASTLE or square in self._squares:
                what = "the castle" if square == CASTLE else "a domino"
                return f"{piece} overlaps {what} at {square}"
        if not (self._is_free(a) and self._is_free(b)):
            return f"{piece} would make the kingdom larger than {self.size}×{self.size}"
        if not (self._joins(a, piece.a.terrain) or self._joins(b, piece.b.terrain)):
            return f"{piece} touches neither the castle nor matching terrain"
        return None

    def legal_moves(self, domino: Domino) -> list[Move]:
        """Every placement, in reading order. With like sides, a domino turned round counts once."""
        if any(made.domino.number == domino.number for made in self.moves):
            return []
        touching = {other for square in (CASTLE, *self._squares) for other in beside(square)}
        # The squares of sides a and b, where either side joins the kingdom.
        found = {
            (square, other) if side is domino.a else (other, square)
            for square in filter(self._is_free, touching)
            for side in (domino.a, domino.b)
            if self._joins(square, side.terrain)
            for other in filter(self._is_free, beside(square))
        }
        if domino.a == domino.b:
            found = {(min(pair), max(pair)) for pair in found}
        return [Move.from_placement(domino.number, *a, *b) for a, b in sorted(found)]

    def place(self, move: Move) -> "Board":
        """A new board with the move made. An illegal move is an InputError that says why."""
        if reason := self.objection(move):
            raise InputError(f"{reason}.")
        return Board(self.size, (*self.moves, move))

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        return tuple(regions_of(self._squares))

    def score(self, *, harmony: bool = False, middle: bool = False) -> int:
        """The sum of each region's squares × crowns, plus any of these bonuses that it earns."""
        bonuses = bonuses_of(self._squares, self.size, harmony, middle)
        return sum(region.score for region in self.regions) + sum(bonuses.values())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return False
        return self.size == other.size and set(self.moves) == set(other.moves)

    def __hash__(self) -> int:
        return hash((self.size, frozenset(self.moves)))

    def __str__(self) -> str:
        """A grid that `kingdomino score` reads back."""
        grid = grid_of(self._squares, *extent(self._squares))
        return "\n".join("".join(f"{cell:<3}" for cell in row).rstrip() for row in grid)


def build(placements: Iterable[Iterable[int]], size: int = 5) -> Board:
    """The kingdom of a build order: rows of domino, row_a, col_a, row_b, col_b."""
    board = Board(size)
    for step, placement in enumerate(placements, 1):
        try:
            board = board.place(Move.from_placement(*placement))
        except InputError as error:
            raise InputError(f"Step {step} is illegal. {error}") from None
    return board
