"""The parameters of `playtest`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from .. import parameters
from ..request import Kind, Parameter

if TYPE_CHECKING:
    from ...games.game import AnyPlayer


@dataclass(frozen=True, kw_only=True)
class PlaytestRequest(parameters.GameRequest):
    """Measure a game: each seat's edge, its length, ties, skill, early leads and unused moves."""

    games: Annotated[int | None, Parameter("For each variant (default: 1,000).", Kind.WHOLE)] = None
    grid: Annotated[
        Mapping[str, Sequence[Any]] | None,
        Parameter("Rules or seats to vary, as KEY=A,B,C, such as seats=2,3.", Kind.GRID),
    ] = None
    player: Annotated[
        "str | AnyPlayer | None",
        Parameter(
            "Who plays, named as for match (default: the strongest that is quick enough).",
            loads="player",
        ),
    ] = None
    seats: Annotated[
        int | None,
        Parameter("How many play (default: 2, or as near as the game allows).", Kind.WHOLE),
    ] = None
    seed: parameters.Seed = None
    run: parameters.RunName = None
    out: Annotated[
        str | Path | None,
        Parameter(
            "The .html page of charts (default: report.html in the run's folder).",
            Kind.PATH,
            is_local=True,
        ),
    ] = None
    threads: parameters.Threads = None
    dask: parameters.Dask = None
