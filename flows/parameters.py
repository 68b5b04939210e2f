"""The parameters that several jobs share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from .request import Kind, Parameter, Request

if TYPE_CHECKING:
    from ..games.catalog import GameLike, ProblemLike

MIGHTY_DUEL_SIZE = 7

GameName = Annotated[
    "GameLike | None",
    Parameter(
        "farkle, cribbage, kingdomino, FILE.py:Name, openspiel:NAME or an installed game.",
        positional=True,
        loads="file",
    ),
]
ProblemName = Annotated[
    "ProblemLike | None",
    Parameter(
        "farkle-turn (the default), farkle-table, farkle-match, cribbage-discard, cribbage-table, "
        "cribbage-net, cribbage-game, kingdomino-board, kingdomino-draft, or your FILE.py:Name.",
        positional=True,
        loads="file",
    ),
]
RecipeName = Annotated[
    str | Path | None,
    Parameter(
        "refined (the default), knime, cma (for reals), eda (for choices), or a TOML file.",
        loads="file",
    ),
]
OwnWorkflow = Annotated[
    Any,
    Parameter(
        "Your own steps in place of the stock ones: FILE.toml, FILE.py:Name or run:NAME.",
        loads="file",
    ),
]
Allow = Annotated[
    Sequence[str | Path] | None,
    Parameter(
        "A Python file of yours, whose nodes a workflow file may name.", Kind.NAMES, is_local=True
    ),
]
Rules = Annotated[Any, Parameter("A preset (default: standard) or a TOML file.", loads="file")]
Rule = Annotated[
    Mapping[str, Any] | None,
    Parameter("Change one rule, as KEY=VALUE, such as target=5000.", Kind.SETTINGS),
]
Settings = Annotated[
    Mapping[str, Any] | None,
    Parameter("Change one setting, as KEY=VALUE.", Kind.SETTINGS, flag="--set"),
]
Seats = Annotated[
    int | None,
    Parameter("How many play a game of your own (default: as near to 2 as it allows).", Kind.WHOLE),
]
Seed = Annotated[
    int | None, Parameter("The same seed gives the same run (default: 0).", Kind.WHOLE)
]
RunName = Annotated[
    str | None, Parameter("The run's name. A stored run resumes, and supplies what is left out.")
]
TimeLimit = Annotated[
    str | float | None, Parameter("Stop cleanly after this long, such as 8h or 30m.")
]
Threads = Annotated[
    int | None,
    Parameter("The most cores to use (default: all).", Kind.WHOLE, is_local=True),
]
Dask = Annotated[
    str | None,
    Parameter(
        "Spread the games over Dask workers: local, or a scheduler's address.", is_local=True
    ),
]


@dataclass(frozen=True, kw_only=True)
class GameRequest(Request):
    """A request to play a game under some rules."""

    game: GameName = None
    rules: Annotated[
        Any,
        Parameter(
            "A preset or a TOML file (default: a stored player's own, or else standard).",
            loads="file",
        ),
    ] = None
    rule: Rule = None
    harmony: Annotated[bool, Parameter("Kingdomino: 5 points for no discards.", Kind.SWITCH)] = (
        False
    )
    middle: Annotated[
        bool, Parameter("Kingdomino: 10 points for a castle in the centre.", Kind.SWITCH)
    ] = False
    duel: Annotated[
        bool, Parameter("Kingdomino: Mighty Duel, two players on 7×7.", Kind.SWITCH)
    ] = False

    def rule_changes(self) -> dict[str, Any]:
        """The single rules to change, on top of `rules`."""
        size = self.duel and MIGHTY_DUEL_SIZE
        switches = {"harmony": self.harmony, "middle": self.middle, "size": size}
        return {key: value for key, value in switches.items() if value} | dict(self.rule or {})


@dataclass(frozen=True, kw_only=True)
class GridRequest(Request):
    """A request for one run for each variant of some settings, and each seed."""

    grid: Annotated[
        Mapping[str, Sequence[Any]] | None, Parameter("Values to try, as KEY=A,B,C.", Kind.GRID)
    ] = None
    seeds: Annotated[
        str | int | Iterable[int] | None,
        Parameter("The seeds for each point, such as 1-5 or 1,2,7 (default: 0).", Kind.SEEDS),
    ] = None
    plan: Annotated[
        str | Path | None,
        Parameter("A TOML file of settings, variants and a grid.", loads="file"),
    ] = None
    name: Annotated[
        str | None,
        Parameter("The start of each run's name. A stored sweep resumes, from its name alone too."),
    ] = None
    settings: Settings = None
    threads: Threads = None
