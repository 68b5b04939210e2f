"""Ludogen breeds strategies for tabletop games and grades them against perfect play.

The public API is the names listed here, and those in each game's `__all__`. Modules that start
with an underscore are internal. Names load on first use, so `import ludogen` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .evolution._errors import InputError as InputError
    from .evolution._errors import LudogenError as LudogenError
    from .evolution._errors import ProblemError as ProblemError
    from .evolution._errors import StoreError as StoreError
    from .evolution._genes import Choices as Choices
    from .evolution._genes import Ordering as Ordering
    from .evolution._genes import Reals as Reals
    from .evolution._problem import Contest as Contest
    from .evolution._problem import Problem as Problem
    from .evolution._problem import Scores as Scores
    from .flows._check import Finding as Finding
    from .flows._check import check as check
    from .flows._evolve import evolve as evolve
    from .flows._match import match as match
    from .flows._net_sweep import sweep_nets as sweep_nets
    from .flows._outcome import Champion as Champion
    from .flows._outcome import Outcome as Outcome
    from .flows._sweep import sweep as sweep
    from .flows._tournament import Standings as Standings
    from .flows._tournament import tournament as tournament
    from .flows._training import Trained as Trained
    from .flows._training import train as train
    from .games._catalog import load_game as load_game
    from .games._game import Advice as Advice
    from .games._game import Adviser as Adviser
    from .games._game import Event as Event
    from .games._game import Game as Game
    from .games._game import Player as Player
    from .games._luck import Luck as Luck
    from .games._results import Result as Result
    from .games._tally import MatchResult as MatchResult
    from .queries._database import write_database as write_database
    from .queries._questions import query as query
    from .queries._runner import sql as sql
    from .report._report import write_report as write_report
    from .store._export import export as export
    from .store._listing import list_runs as list_runs
    from .store._players import load_player as load_player

_MODULES = {
    "evolution._errors": ("InputError", "LudogenError", "ProblemError", "StoreError"),
    "evolution._genes": ("Choices", "Ordering", "Reals"),
    "evolution._problem": ("Contest", "Problem", "Scores"),
    "flows._check": ("Finding", "check"),
    "flows._evolve": ("evolve",),
    "flows._net_sweep": ("sweep_nets",),
    "flows._outcome": ("Champion", "Outcome"),
    "flows._sweep": ("sweep",),
    "flows._match": ("match",),
    "flows._tournament": ("Standings", "tournament"),
    "flows._training": ("Trained", "train"),
    "games._catalog": ("load_game",),
    "games._game": ("Advice", "Adviser", "Event", "Game", "Player"),
    "games._luck": ("Luck",),
    "games._results": ("Result",),
    "games._tally": ("MatchResult",),
    "store._players": ("load_player",),
    "queries._database": ("write_database",),
    "queries._questions": ("query",),
    "queries._runner": ("sql",),
    "report._report": ("write_report",),
    "store._export": ("export",),
    "store._listing": ("list_runs",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

__all__ = sorted(_HOMES)  # pyright: ignore[reportUnsupportedDunderAll]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
