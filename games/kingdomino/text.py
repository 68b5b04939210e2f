"""Kingdomino in words: showing the table, and reading what a person types."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from ...common.errors import InputError
from ...common.text import plain
from .board import Board, extent, grid_of
from .pieces import DIRECTIONS, Direction, Move, domino
from .view import Choice, Placement, Slot, View

HOW_TO_TYPE = (
    "Choose by number. Or type the first half's row and column, and which way the second lies, "
    "as in `0 1 right`; or `pick 23`. A letter is a terrain, and a digit its crowns."
)
MAX_NAME_WIDTH = 18
PANEL_GAP = 2
MOVING_MARGIN = 2
"""The empty squares shown round the kingdom of a viewer who is to move: a domino's length."""


def _labelled_grid(board: Board, margin: int = 0) -> list[str]:
    """The kingdom with its rows and columns numbered, and a margin of room to grow."""
    rows, columns = (
        range(max(span[0] - margin, reach[0]), min(span[-1] + margin, reach[-1]) + 1)
        for span, reach in zip(extent(board.squares), board.reach, strict=True)
    )
    lines = ["   " + "".join(f"{column:>2} " for column in columns)]
    for row, cells in zip(rows, grid_of(board.squares, rows, columns), strict=True):
        lines.append(f"{row:>2}  " + "".join(f"{cell:<3}" for cell in cells))
    return lines


def show(view: View, names: Sequence[str]) -> list[str]:
    """The kingdoms side by side, and below them the line and the offer."""
    panels = []
    for seat, (name, score) in enumerate(zip(names, view.scores, strict=True)):
        margin = MOVING_MARGIN if seat == view.seat == view.to_move else 0
        grid = _labelled_grid(view.board(seat), margin)
        panels.append([f"{name[:MAX_NAME_WIDTH]}: {score}", *grid])
    widths = [max(map(len, panel)) + PANEL_GAP for panel in panels]
    lines = [
        "".join(map(str.ljust, row, widths)).rstrip() for row in zip_longest(*panels, fillvalue="")
    ]

    def listed(slots: Sequence[Slot]) -> str:
        return ", ".join(
            str(domino(slot.domino)) + ("" if slot.king is None else f" ({names[slot.king]})")
            for slot in slots
            if slot.domino
        )

    rows = (("To place", listed(view.line)), ("Next line", listed(view.offer)))
    return lines + [f"{title}: {words}" for title, words in rows if words]


def gain_from(view: View, placement: Placement) -> int:
    board = view.board(view.seat or 0)
    return board.place(Move.from_placement(*placement)).score() - board.score()


def describe(view: View, choice: Choice) -> str:
    """The choice in words, with the points that a placement gains."""
    if not choice.place or view.seat is None:
        return str(choice)
    return f"{choice}: {gain_from(view, choice.place):+}"


def read_move(view: View, text: str) -> Choice:
    """Read a domino's number, or a placement as `0 1 right` or as two squares, `0 1 0 2`."""
    text = plain(text).replace("−", "-")
    numbers = [int(number) for number in re.findall(r"-?\d{1,6}", text)]
    if not view.holding:
        if len(numbers) != 1:
            raise InputError("Say which domino to pick.")
        return Choice(pick=domino(numbers[0]).number)
    if len(numbers) == 2 and (direction := _final_direction(text)):
        row, column = numbers
        return Choice(place=Move(domino(view.holding), "a", (row, column), direction).placement)
    if len(numbers) == 4:
        return Choice(place=Move.from_placement(view.holding, *numbers).placement)
    raise InputError("Give a row, a column and a direction, as in 0 1 right.")


def _final_direction(text: str) -> Direction | None:
    """The direction that the text ends with, as a word or as its initial."""
    for direction in DIRECTIONS:
        if re.search(rf"(?<![a-z])({direction}|{direction[0]})$", text):
            return direction
    return None
