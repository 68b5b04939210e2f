"""`ludogen explain`."""

from dataclasses import asdict
from pathlib import Path

from ...flows.parameters import GameRequest
from .flags import takes
from .options import Json, MaybeWhole
from .output import out as terminal
from .output import print_json


@takes(GameRequest)
def explain(
    request: GameRequest,
    player: str = "perfect",
    *,
    lines: MaybeWhole = None,
    out: Path | None = None,
    seats: MaybeWhole = None,
    positions: MaybeWhole = None,
    seed: MaybeWhole = None,
    json: Json = False,
) -> None:
    """Put a player of your own game into a few plain lines, and say what they lose.

    Parameters
    ----------
    player
        Named as for match, such as search or run:NAME (default: perfect).
    lines
        The most that there may be (default: 5).
    out
        A .toml file for the lines, which is a player too.
    seats
        How many play (default: 2, or as near as the game allows).
    positions
        How many to learn from (default: 30,000, or as many as take 40 seconds).
    seed
        With --positions, the same seed gives the same lines (default: 0).
    """
    from ...flows.explain import DEFAULT_LINES, explain
    from ...flows.job import requested_game
    from ...games.simple.lines.player import HOW_TO_READ

    found = explain(
        requested_game(request, [player]),
        player,
        lines=DEFAULT_LINES if lines is None else lines,
        out=out,
        seats=seats,
        positions=positions,
        seed=seed or 0,
        runs=request.runs,
    )
    if json:
        print_json(asdict(found))
        return

    def amount(value: float) -> str:
        return f"{value:.2%} of the games" if found.unit == "wins" else f"{value:,.4g} points"

    terminal.print(f"{HOW_TO_READ}\n")
    for number, line in enumerate(found.lines, 1):
        terminal.print(f"{number:>3}. {line}")
    terminal.print()
    if found.value is not None:
        terminal.print(f"Against perfect play, they get exactly {amount(found.value)}.")
    how = "exactly"
    if found.interval:
        low, high = (
            f"{each:.2%}" if found.unit == "wins" else f"{each:,.4g}" for each in found.interval
        )
        how = f"with a 95% interval from {low} to {high} over {found.games:,} games"
    terminal.print(f"They give up {amount(found.loss)} beside {found.player}, {how}.")
    if found.exploitability is not None:
        terminal.print(f"An opponent who knows them gains {amount(found.exploitability)}.")
    if out:
        terminal.print(f"Saved as {out}. Name that file wherever you name a player.")
