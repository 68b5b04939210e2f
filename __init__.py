"""Ludogen breeds strategies for tabletop games and grades them against any known optimum.

The public API is what `__all__` lists here, in `ludogen.tasks` and in each game's package. Anything
else is internal, and may move. Names load on first use, so `import ludogen` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import tasks as tasks
    from .common.errors import InputError as InputError
    from .common.errors import LudogenError as LudogenError
    from .common.errors import ProblemError as ProblemError
    from .common.errors import StoreError as StoreError
    from .common.settings import Settings as Settings
    from .evolution.genes import Choices as Choices
    from .evolution.genes import Integers as Integers
    from .evolution.genes import Mixed as Mixed
    from .evolution.genes import Ordering as Ordering
    from .evolution.genes import Reals as Reals
    from .evolution.problem import Contest as Contest
    from .evolution.problem import Problem as Problem
    from .evolution.problem import Scores as Scores
    from .flows.evolve import Workflow as Workflow
    from .flows.evolve import evolve as evolve
    from .flows.match import match as match
    from .flows.playtest import playtest as playtest
    from .flows.searches.cma import CmaWorkflow as CmaWorkflow
    from .flows.searches.eda import EdaWorkflow as EdaWorkflow
    from .flows.sweep import sweep as sweep
    from .flows.sweep_nets import sweep_nets as sweep_nets
    from .flows.tournament import tournament as tournament
    from .flows.train import train as train
    from .games.catalog import load_game as load_game
    from .games.game import Advice as Advice
    from .games.game import Adviser as Adviser
    from .games.game import Event as Event
    from .games.game import Game as Game
    from .games.game import Player as Player
    from .games.luck import Luck as Luck
    from .games.results import Result as Result
    from .games.simple.game import SimpleGame as SimpleGame
    from .games.tally import MatchResult as MatchResult
    from .queries.database import write_database as write_database
    from .queries.runner import sql as sql
    from .queries.saved_questions import query as query
    from .report.charts import chart as chart
    from .report.report import write_report as write_report
    from .runtime.check import Finding as Finding
    from .runtime.check import check as check
    from .runtime.context import Context as Context
    from .runtime.node import node as node
    from .runtime.outcome import Champion as Champion
    from .runtime.outcome import Outcome as Outcome
    from .runtime.players import load_player as load_player
    from .runtime.playtest_result import Playtest as Playtest
    from .runtime.results import Standings as Standings
    from .runtime.results import Trained as Trained
    from .runtime.solving import Solved as Solved
    from .runtime.solving import solve as solve
    from .store.export import export as export
    from .store.listing import list_runs as list_runs

_MODULES = {
    "common.errors": ("InputError", "LudogenError", "ProblemError", "StoreError"),
    "common.settings": ("Settings",),
    "evolution.genes": ("Choices", "Integers", "Mixed", "Ordering", "Reals"),
    "evolution.problem": ("Contest", "Problem", "Scores"),
    "flows.evolve": ("Workflow", "evolve"),
    "flows.match": ("match",),
    "flows.playtest": ("playtest",),
    "flows.searches.cma": ("CmaWorkflow",),
    "flows.searches.eda": ("EdaWorkflow",),
    "flows.sweep": ("sweep",),
    "flows.sweep_nets": ("sweep_nets",),
    "flows.tournament": ("tournament",),
    "flows.train": ("train",),
    "games.catalog": ("load_game",),
    "games.game": ("Advice", "Adviser", "Event", "Game", "Player"),
    "games.luck": ("Luck",),
    "games.results": ("Result",),
    "games.simple.game": ("SimpleGame",),
    "games.tally": ("MatchResult",),
    "queries.database": ("write_database",),
    "queries.runner": ("sql",),
    "queries.saved_questions": ("query",),
    "report.charts": ("chart",),
    "report.report": ("write_report",),
    "runtime.check": ("Finding", "check"),
    "runtime.context": ("Context",),
    "runtime.node": ("node",),
    "runtime.outcome": ("Champion", "Outcome"),
    "runtime.players": ("load_player",),
    "runtime.playtest_result": ("Playtest",),
    "runtime.results": ("Standings", "Trained"),
    "runtime.solving": ("Solved", "solve"),
    "store.export": ("export",),
    "store.listing": ("list_runs",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

__all__ = sorted([*_HOMES, "tasks"])  # pyright: ignore[reportUnsupportedDunderAll]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name == "tasks":
        return import_module(".tasks", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
