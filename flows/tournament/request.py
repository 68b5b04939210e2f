"""The parameters of `tournament`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from .. import parameters
from ..request import Kind, Parameter

if TYPE_CHECKING:
    from ...games.game import AnyPlayer


@dataclass(frozen=True, kw_only=True)
class TournamentRequest(parameters.GameRequest):
    """A round robin with rotated seats and shared luck, rated by Bradley–Terry."""

    game: parameters.GameName = None
    entrants: Annotated[
        Sequence["str | AnyPlayer"],
        Parameter(
            "A player as for match; run:NAME@GENERATION; or remote:NAME, a program in the arena.",
            Kind.NAMES,
            positional=True,
            loads="player",
        ),
    ] = ()
    games: Annotated[
        int | None,
        Parameter("For each pair (default: 1,000, or 20 if anyone is remote).", Kind.WHOLE),
    ] = None
    seed: parameters.Seed = None
    run: parameters.RunName = None
    arena: Annotated[
        str | None,
        Parameter(
            "The running arena that remote entrants join (default: http://127.0.0.1:8000).",
            is_local=True,
        ),
    ] = None
    move_seconds: Annotated[
        float,
        Parameter(
            "A remote entrant that takes longer over a move forfeits that game (default: 10).",
            Kind.REAL,
        ),
    ] = 10
    threads: parameters.Threads = None
    dask: parameters.Dask = None
