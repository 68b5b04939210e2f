"""A kingdom as a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..games.kingdomino.board import extent
from ..games.kingdomino.pieces import Move, Side, Square


class Paint(NamedTuple):
    """The colours of a square's background and of its text."""

    ground: str
    ink: str


PAINTS = {
    "W": Paint("#f2cf5b", "#1f2933"),
    "F": Paint("#2f6b3c", "#ffffff"),
    "L": Paint("#3f8fd2", "#ffffff"),
    "G": Paint("#a9d66b", "#1f2933"),
    "S": Paint("#b3a288", "#1f2933"),
    "M": Paint("#4a4550", "#ffffff"),
    "C": Paint("#fbf7ef", "#1f2933"),
}
"""The colours by the initial of the terrain, with C for the castle."""


def save_kingdom(
    squares: Mapping[Square, Side], moves: Sequence[Move], score: int, out: Path
) -> Path:
    """Draw the kingdom to an SVG or PNG file. Any `moves` are outlined and numbered in order."""
    from ..store.export import output_path
    from .drawing import PICTURES, render, save_picture

    rows, columns = extent(squares)
    outlines = [sorted(move.squares) for move in moves]
    svg = render(
        "kingdom.svg",
        squares=squares,
        rows=rows,
        columns=columns,
        outlines=outlines,
        paints=PAINTS,
        score=score,
    )
    return save_picture(svg, output_path(out, PICTURES))
