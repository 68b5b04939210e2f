"""The parameters of `match`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from .. import parameters
from ..request import Kind, Parameter

if TYPE_CHECKING:
    from ...games.game import AnyPlayer


@dataclass(frozen=True, kw_only=True)
class MatchRequest(parameters.GameRequest):
    """Play many games, and give each player's win rate with its interval."""

    game: parameters.GameName = None
    players: Annotated[
        Sequence["str | AnyPlayer"],
        Parameter(
            "A built-in name, run:NAME, run:NAME:PLAYER_ID, an exported FILE.csv, or FILE.py:Name.",
            Kind.NAMES,
            positional=True,
            loads="player",
        ),
    ] = ()
    games: Annotated[int, Parameter("How many (default: 1,000).", Kind.WHOLE)] = 1000
    seed: Annotated[
        int, Parameter("The same seed gives the same games (default: 0).", Kind.WHOLE)
    ] = 0
    fixed_seats: Annotated[
        bool,
        Parameter(
            "Seat the players as listed. Otherwise they sit in every order in turn.", Kind.SWITCH
        ),
    ] = False
    threads: parameters.Threads = None
    dask: parameters.Dask = None
    run: Annotated[
        str | None,
        Parameter(
            "Store every game under this name, for the `games` view. A stored match's name alone "
            "gives its result again."
        ),
    ] = None
    plot: Annotated[
        str | Path | None,
        Parameter(
            "Save the win rate's convergence and its histogram over batches, as .png or .svg.",
            Kind.PATH,
            is_local=True,
        ),
    ] = None
