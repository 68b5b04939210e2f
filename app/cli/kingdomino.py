"""`ludogen kingdomino`."""

import sys
import time
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter
from rich.text import Text

from ...common.errors import InputError
from ...common.text import decode, read_text
from .options import Json, MaybeWhole, Whole
from .output import err, out, print_json
from .train import train_command

if TYPE_CHECKING:
    from ...games.kingdomino import Side, Solution

kingdomino = App(
    name="kingdomino", help="Score kingdoms, advise on a turn, and prove the best kingdom."
)
kingdomino.command(train_command("kingdomino"), name="train")

Size = Annotated[Whole, Parameter(help="5, or 7 for Mighty Duel.")]
Harmony = Annotated[bool, Parameter(help="5 points for a full kingdom.")]
Middle = Annotated[bool, Parameter(help="10 points for a castle in the centre.")]
Picture = Annotated[Path | None, Parameter(name="--out", help="Draw it as .svg or .png.")]
Dominoes = Annotated[list[str] | None, Parameter(consume_multiple=True)]

SHOWN_TURNS = 5
PROGRESS_SECONDS = 10
"""The longest that `solve` goes without a line of progress."""


def _print_kingdom(
    squares: "Mapping[tuple[int, int], Side]", marked: Collection[tuple[int, int]] = ()
) -> None:
    from ...games.kingdomino.board import extent, grid_of
    from ...report.kingdom import PAINTS

    rows, columns = extent(squares)
    for row, cells in zip(rows, grid_of(squares, rows, columns), strict=True):
        line = Text()
        for column, cell in zip(columns, cells, strict=True):
            paint = PAINTS.get(cell[0])
            text = f"[{cell:<2}]" if (row, column) in marked else f" {cell:<3}"
            line.append(text, f"{paint.ink} on {paint.ground}" if paint else "")
        out.print(line)


@kingdomino.command
def score(
    file: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    size: Size = 5,
    harmony: Harmony = False,
    middle: Middle = False,
    picture: Picture = None,
    json: Json = False,
) -> None:
    """Check and score a kingdom.

    Parameters
    ----------
    file
        A build order in JSON, or a grid of squares such as `W F1 M2 . C`; - for standard input.
    """
    from ...games.kingdomino import Rules, build, files
    from ...games.kingdomino.rules import check_size
    from ...games.kingdomino.scoring import score_squares
    from ...report.kingdom import save_kingdom

    check_size(size)
    text, squares = _read_kingdom(file, size)
    scored = score_squares(squares, Rules(size=size, harmony=harmony, middle=middle))
    if picture:
        moves = (
            build(files.read_build_order(text), size).moves if files.is_build_order(text) else ()
        )
        save_kingdom(squares, moves, scored.score, picture)
    if json:
        print_json(scored.document())
        return
    _print_kingdom(squares)
    out.print(f"\n{scored.score} points", style="bold")
    for words, points in scored.items():
        out.print(f"{points:>5}  {words}")


def _read_kingdom(file: str, size: int) -> "tuple[str, Mapping[tuple[int, int], Side]]":
    """The file's text, and its squares."""
    from ...games.kingdomino.files import MAX_FILE_BYTES
    from ...games.kingdomino.typed_kingdoms import read_squares

    if file == "-":
        text = decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "The input", MAX_FILE_BYTES)
    else:
        text = read_text(Path(file), MAX_FILE_BYTES)
    try:
        return text, read_squares(text, size)
    except InputError as error:
        raise InputError(f"In {'the input' if file == '-' else file}: {error}") from None


@kingdomino.command
def advise(
    file: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    domino: Dominoes = None,
    line: Dominoes = None,
    taken: Dominoes = None,
    rival: list[str] | None = None,
    players: MaybeWhole = None,
    discards: Whole = 0,
    size: Size = 5,
    harmony: Harmony = False,
    middle: Middle = False,
    picture: Picture = None,
    json: Json = False,
) -> None:
    """Rank the placements and picks for a turn at a real table, and draw the best.

    Parameters
    ----------
    file
        Your kingdom, as for score.
    domino
        The one in your hand: its number, or its halves as in "W F1".
    line
        The free dominoes of the next line, such as 5,12,30 or "W F1, L L".
    taken
        That line's other dominoes.
    rival
        A file with a rival's kingdom. May be repeated.
    players
        How many play (default: you and the rivals, or with none of those, 4).
    discards
        How many dominoes you have had to discard.
    """
    from ...games.kingdomino import Rules, advise
    from ...games.kingdomino.advice import ESTIMATES, describe_turn, turn_document
    from ...report.drawing import PICTURES
    from ...report.kingdom import save_kingdom
    from ...store.export import output_path

    picture, rules = (
        picture and output_path(picture, PICTURES),
        Rules(size=size, harmony=harmony, middle=middle),
    )
    own, *rivals = (_read_kingdom(each, size)[0] for each in (file, *(rival or ())))
    turns = advise(
        own,
        domino,
        line,
        taken=taken,
        rivals=rivals,
        players=players,
        discards=discards,
        rules=rules,
    )
    best = turns[0]
    if picture:
        save_kingdom(
            best.board.squares, [best.place] if best.place else [], best.board.score(), picture
        )
    if json:
        moves = list(map(turn_document, turns))
        print_json({"moves": moves, "unit": "points ahead", "exact": False, "note": ESTIMATES})
        return
    out.print(f"Best first, by points ahead at the end. {ESTIMATES}")
    drawn = set()
    for turn in turns[:SHOWN_TURNS]:
        out.print(f"\n{turn.value:>+6.1f}  {describe_turn(turn)}", style="bold")
        if turn.place and turn.place not in drawn:
            drawn.add(turn.place)
            _print_kingdom(turn.board.squares, turn.place.squares)


@kingdomino.command
def solve(
    *,
    size: Size = 5,
    harmony: Harmony = False,
    middle: Middle = False,
    without: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    method: str = "proof",
    time_limit: str | None = None,
    picture: Picture = None,
    json: Json = False,
) -> None:
    """Find the best kingdom that can be built, with its build order and a proof.

    Parameters
    ----------
    without
        Dominoes to leave out, such as 48,47 or 1-12.
    method
        proof (the default), or dfs for the plain depth-first search.
    time_limit
        Then give the best so far, and the bound (default: 10m, or 1m for dfs).
    """
    from ...games.kingdomino import solve
    from ...report.drawing import PICTURES
    from ...report.kingdom import save_kingdom
    from ...report.report import warning_if_undrawn
    from ...store.export import output_path

    picture = picture and output_path(picture, PICTURES)
    shown, shown_at = (0, 0), 0.0

    def progress(so_far: "Solution") -> None:
        nonlocal shown, shown_at
        if shown != (so_far.score, so_far.bound) or time.monotonic() > shown_at + PROGRESS_SECONDS:
            shown, shown_at = (so_far.score, so_far.bound), time.monotonic()
            err.print(f"{so_far.seconds:6.1f} s  best {so_far.score}, bound {so_far.bound}")

    best = solve(
        size,
        harmony=harmony,
        middle=middle,
        without=",".join(without or ()),
        method=method,
        time_limit=time_limit,
        progress=progress,
    )
    if picture:
        with warning_if_undrawn(picture):
            save_kingdom(best.board.squares, best.board.moves, best.score, picture)
    if json:
        keys = ("score", "bound", "proved", "placements", "seconds")
        print_json({key: getattr(best, key) for key in keys})
        return
    _print_kingdom(best.board.squares)
    verdict = "proved the best" if best.proved else f"not proved: the bound is {best.bound}"
    out.print(f"\n{best.score} points, {verdict}. Build it in this order:", style="bold")
    for step, move in enumerate(best.board.moves, 1):
        out.print(f"{step:>4}  {move}")
