"""Kingdoms and dominoes as people describe them, matched to the dominoes in the box."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from ...common.errors import InputError, quoted
from ...common.text import plain
from . import files
from .board import Board, build
from .grid import read_grid, read_side
from .pieces import DOMINOES, Domino, Side, Square, beside, domino
from .view import Placement, build_order

MAX_TILINGS, MAX_STEPS = 2000, 100_000
"""Of one kingdom's squares: the ways to cut them into dominoes that are tried, and the work."""

Squares = Mapping[Square, Side]
Typed = str | int | Domino


def read_squares(kingdom: str | Board, size: int) -> Squares:
    """A kingdom's squares, from a grid or a build order."""
    if isinstance(kingdom, Board):
        return kingdom.squares
    if files.is_build_order(kingdom):
        return build(files.read_build_order(kingdom), size).squares
    return read_grid(kingdom, size)


def read_dominoes(typed: Typed | Iterable[Typed] | None, used: set[int]) -> list[Domino]:
    """Dominoes from numbers, or from halves such as `W|F1`. Each is added to `used`."""
    items = [typed] if isinstance(typed, str | int | Domino) else typed or ()
    text = plain(" ".join(str(item.number if isinstance(item, Domino) else item) for item in items))
    words, found = re.findall(r"[a-z]+:?[0-3*]*|\d+|[^\s,;|/#+\-\[\]]+", text)[::-1], []
    while words:
        if (word := words.pop()).isdigit():
            choices = [domino(int(word[:9]))]
        else:
            halves = word, words.pop() if words else ""
            sides = Counter(map(read_side, halves))
            choices = [each for each in DOMINOES if Counter([each.a, each.b]) == sides]
            if not choices:
                raise InputError(
                    f"There is no domino {quoted('|'.join(halves).upper())}. Give its number, or "
                    "its halves as in W|F1."
                )
        if not (free := [each for each in choices if each.number not in used]):
            raise InputError(f"{choices[0]} is given more often than the box has it.")
        used.add(free[0].number)
        found.append(free[0])
    return found


def as_boards(kingdoms: Mapping[str, Squares], size: int, used: set[int]) -> list[Board]:
    """A way to have built each named kingdom, from dominoes that are not `used`."""
    ways = [_ways_to_build(name, squares, size, used) for name, squares in kingdoms.items()]
    # A kingdom's ways may use other dominoes, so look for one of each that can go together.
    for boards in islice(product(*ways), MAX_STEPS):
        halves = Counter((move.domino.a, move.domino.b) for board in boards for move in board.moves)
        if halves <= Counter((each.a, each.b) for each in DOMINOES if each.number not in used):
            return _renumbered(boards, used)
    raise InputError("Together these kingdoms need more of some domino than the box has.")


def _ways_to_build(name: str, squares: Squares, size: int, used: set[int]) -> list[Board]:
    if len(squares) % 2:
        raise InputError(f"{name} has {len(squares)} squares, and dominoes make an even number.")
    ways: dict[frozenset[int], Board] = {}
    for tiling in islice(_tilings(dict(squares), used, iter(range(MAX_STEPS))), MAX_TILINGS):
        if (numbers := frozenset(each[0] for each in tiling)) not in ways:
            with suppress(InputError):
                ways[numbers] = build(build_order(size, tiling), size)
    if not ways:
        raise InputError(
            f"{name} cannot have been built by the rules, from the dominoes that are not in your "
            "hand or in the line. Check each square's terrain and crowns."
        )
    return list(ways.values())


def _renumbered(boards: Iterable[Board], used: set[int]) -> list[Board]:
    """So that no two have the same copy of a domino."""
    box = [each for each in DOMINOES if each.number not in used]

    def copy_of(piece: Domino) -> Domino:
        return box.pop([(each.a, each.b) for each in box].index((piece.a, piece.b)))

    return [
        Board(board.size, tuple(replace(move, domino=copy_of(move.domino)) for move in board.moves))
        for board in boards
    ]


def _tilings(
    squares: dict[Square, Side], used: set[int], steps: Iterator[int]
) -> Iterator[tuple[Placement, ...]]:
    if not squares:
        yield ()
        return
    first = min(squares)
    for second in (square for square in beside(first) if square in squares):
        if next(steps, None) is None:
            return
        halves = squares[first], squares[second]
        fitting = (each for each in DOMINOES if halves in ((each.a, each.b), (each.b, each.a)))
        if piece := next((each for each in fitting if each.number not in used), None):
            a, b = (first, second) if piece.a == halves[0] else (second, first)
            rest = {square: side for square, side in squares.items() if square not in (a, b)}
            for tiling in _tilings(rest, used | {piece.number}, steps):
                yield (piece.number, *a, *b), *tiling
