"""A simple game's exact solution: found once, and then kept in memory and on disk."""

import pickle
import threading
from collections import OrderedDict
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from platform import python_version
from typing import Any, NamedTuple

import numpy as np

from ... import __version__
from ...common.errors import InputError
from .. import cache
from ..origin import origin_of
from ..teams import Teams
from . import enumeration
from .best_play import (
    Payoffs,
    best_play,
    best_play_for_scores,
    payoffs_of,
    rivals_payoffs,
    value_of,
)
from .enumeration import is_far_too_large, list_states
from .kernels.blocks import blocks_of
from .kernels.table import OVER, Table
from .model import Model
from .outcomes import OutOfMemoryError, UnsolvableError, cannot_be_solved
from .playouts import agrees_with_rules
from .survey import survey_of
from .team_checks import refuse_undeclared_teams

CACHE_NAME, CACHE_VERSION, CACHE_BYTES = "simple-game", 2, 2 << 30
MAX_IN_MEMORY = 3
CUT_OFF_SHARE = 1e-3
"""A game that is cut off scores 1 less than the worst that ends, or if that is huge this share."""


class Solution:
    """Values are one team's mean score, or with two teams the first one's share of wins.

    Where rivals play for their scores, they are the first team's, and `team_values` has them all.
    """

    def __init__(self, tables: cache.Tables, teams: Teams, states: list[Any] | None) -> None:
        self.table = Table(*(tables[name] for name in Table._fields))
        self.values, self.is_best = tables["values"], tables["is_best"]
        self.teams, self.seats = teams, teams.seats
        self.payoffs = payoffs_of(self.table, teams, float(tables["cut_off_score"]))
        self.team_values = tables.get("team_values")
        self._pickled_states = tables["states"]
        self.features: dict[tuple[str, ...], np.ndarray] = {}
        """The features of every move, once a player has needed them, by their names."""
        if states is not None:
            self.states = states

    @cached_property
    def states(self) -> list[Any]:
        """The states by number. Kernels do without them, so they are read only when needed."""
        return pickle.loads(self._pickled_states.data)

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return {state: number for number, state in enumerate(self.states) if number}

    @cached_property
    def blocks(self) -> np.ndarray:
        return blocks_of(self.table, self.is_best)

    def moves_of(self, state: Any) -> range:
        """The numbers of the state's legal moves."""
        if (number := self._numbers.get(state)) is None:
            raise InputError("No game under these rules reaches that state.")
        return range(*self.table.first_move[number : number + 2].tolist())

    def payoffs_for(self, team: int) -> Payoffs:
        """What a team plays for. Of two that play to win, the second minimises the first's."""
        if self.team_values is None:
            return self.payoffs
        return rivals_payoffs(self.table, self.teams)[team]

    def move_value(self, move: int, team: int) -> float:
        table = self.table
        targets = table.target[table.first_outcome[move] : table.first_outcome[move + 1]]
        chances = table.chance[table.first_chance[move] :][: len(targets)]
        values = self.values if self.team_values is None else self.team_values[team]
        return self.for_team(float(chances @ values[targets]), team)

    def value_of(self, is_chosen: np.ndarray, max_moves: int, team: int = 0) -> float:
        return self.for_team(
            value_of(self.table, self.payoffs_for(team), is_chosen, max_moves), team
        )

    def for_team(self, value: float, team: int) -> float:
        """A value of `payoffs_for` the team, as its own share of wins or its own score."""
        return 1 - value if team and self.team_values is None else value

    def mean_value(self) -> float:
        """What perfect play is worth against itself, over all the teams."""
        if self.team_values is not None:
            return float(self.team_values[:, 0].mean())
        return float(self.values[0]) if len(self.teams) == 1 else 0.5


class _Refusal(NamedTuple):
    reason: str
    is_lasting: bool = True
    """False if another try might succeed."""


def _tables(game: Model, table: Table) -> cache.Tables:
    """All of a solution but its states."""
    if not agrees_with_rules(game, table):
        raise UnsolvableError("states that are equal do not always play alike")
    if not len(final_scores := table.scores[table.mover == OVER]):
        raise UnsolvableError("no game of it ever ends")
    refuse_undeclared_teams(game, final_scores)
    lowest, cut_off = final_scores.min(), game.game.cut_off_score
    if cut_off is None:
        cut_off = lowest - max(CUT_OFF_SHARE * abs(lowest), 1)
    teams = game.teams(table.scores.shape[1])
    found = table._asdict() | {"cut_off_score": np.array(cut_off, float)}
    if len(teams) > 1 and game.is_for_score(teams.seats):
        by_team, is_best = best_play_for_scores(table, teams, rivals_payoffs(table, teams))
        return found | {"values": by_team[0], "team_values": by_team, "is_best": is_best}
    values, is_best = best_play(table, teams, payoffs_of(table, teams, cut_off))
    return found | {"values": values, "is_best": is_best}


def _solve(game: Model, seats: int) -> Solution | _Refusal:
    listed: list[Any] = []

    def compute() -> cache.Tables:
        try:
            table, listed[:] = list_states(game, seats, _how_often(game))
            tables = {**_tables(game, table), "states": _pickled(game, listed)}
        except OutOfMemoryError:
            raise
        except UnsolvableError as reason:
            tables = {"refusal": np.array(str(reason))}
        if origin_of(game.game).dependencies and identity_of(game) != _identity_now(game):
            game.findings["identity"] = None  # it has read a file that is not in its key
        return tables

    def is_final(tables: cache.Tables) -> bool:
        return bool(identity_of(game)) and ("refusal" in tables or len(tables["states"]) > 0)

    try:
        if (inputs := _inputs(game, seats)) is None:
            return _read(compute(), game.teams(seats), listed)
        tables = cache.cached(
            CACHE_NAME, compute, version=CACHE_VERSION, inputs=inputs, is_final=is_final
        )
    except OutOfMemoryError as reason:
        return _Refusal(str(reason), is_lasting=False)
    cache.trim(CACHE_NAME, CACHE_BYTES)
    return _read(tables, game.teams(seats), listed)


def _how_often(game: Model) -> str:
    if identity_of(game):
        return "This is done once for these rules."
    dependencies = origin_of(game.game).dependencies
    unseen = dependencies and dependencies.unseen_input
    reason = f"it may get data through `{unseen}`" if unseen else "it may have been changed"
    return f"The solution is not kept, as {reason}."


def _read(tables: cache.Tables, teams: Teams, states: list[Any]) -> Solution | _Refusal:
    if "refusal" in tables:
        return _Refusal(str(tables["refusal"]))
    return Solution(tables, teams, states or None)


def _pickled(game: Model, states: list[Any]) -> np.ndarray:
    """Empty if the states are not to be saved, or cannot be."""
    with suppress(Exception):  # each kind of object refuses in a way of its own
        if identity_of(game):
            return np.frombuffer(pickle.dumps(states), np.uint8)
    return np.zeros(0, np.uint8)


def identity_of(game: Model) -> str | None:
    """All that the game's solutions depend on. None if that cannot be known, as for an object that
    was built in Python, which may hold settings beside its rules.
    """
    if "identity" not in game.findings:
        game.findings["identity"] = _identity_now(game)
    return game.findings["identity"]


def _identity_now(game: Model) -> str | None:
    source, reference, dependencies = origin_of(game.game)
    if source is None or (dependencies and not dependencies.are_all_known()):
        return None
    survey_of(game, game.usual_seats())  # in which it reads the files that it needs in play
    # Pickled states name their classes' module, which for a user's file follows from its path.
    code = source, type(game.game).__module__, reference
    versions = python_version(), __version__, np.__version__
    return repr((code, dependencies and dependencies.files(), game.game.rules, versions))


def _inputs(game: Model, seats: int) -> str | None:
    limits = enumeration.MAX_STATES, enumeration.MAX_OUTCOMES
    identity = identity_of(game)
    return identity and f"{identity} {seats} {survey_of(game, seats).digest} {limits}"


_in_memory: OrderedDict[Hashable, Solution | _Refusal | None] = OrderedDict()
"""None for a game that has been looked for on disk in vain."""
_memory_lock, _solving_lock = threading.Lock(), threading.Lock()


def _key(game: Model, seats: int) -> Hashable:
    return _inputs(game, seats) or (game, seats)


def _remember(key: Hashable, found: Solution | _Refusal | None) -> None:
    with _memory_lock:
        _in_memory[key] = found
        _in_memory.move_to_end(key)
        solved = [key for key, each in _in_memory.items() if isinstance(each, Solution)]
        for oldest in solved[:-MAX_IN_MEMORY]:
            del _in_memory[oldest]


def _why_of_another_kind(game: Model, seats: int) -> str | None:
    if game.hides:
        return "it hides information"
    if len(game.teams(seats)) > 2:
        return "exact play is for one seat or two, or for as many teams"
    return None


def _solution_or_refusal(game: Model, seats: int) -> Solution | _Refusal:
    if reason := _why_of_another_kind(game, seats):
        return _Refusal(reason)
    if (found := _recalled(game, seats)) is None:
        with _solving_lock:
            found = _recalled(game, seats) or _solve(game, seats)
            # What may not last is kept for this object alone, so that each hint does not try again.
            is_passing = isinstance(found, _Refusal) and not found.is_lasting
            _remember((game, seats) if is_passing else _key(game, seats), found)
    return found


def _recalled(game: Model, seats: int) -> Solution | _Refusal | None:
    return _in_memory.get(_key(game, seats)) or _in_memory.get((game, seats))


def solution_of(game: Model, seats: int) -> Solution:
    """Raise InputError, with the reason, if the game cannot be solved."""
    if isinstance(found := _solution_or_refusal(game, seats), Solution):
        return found
    if not found.is_lasting:
        _remember((game, seats), None)
    raise cannot_be_solved(game.name, found.reason)


def solution_if_any(game: Model, seats: int) -> Solution | None:
    found = _solution_or_refusal(game, seats)
    return found if isinstance(found, Solution) else None


def solution_at_hand(game: Model, seats: int) -> Solution | None:
    """The solution, if it has been found already."""
    key, inputs = _key(game, seats), _inputs(game, seats)
    if inputs and key not in _in_memory:
        tables = cache.stored(CACHE_NAME, version=CACHE_VERSION, inputs=inputs)
        if key not in _in_memory:
            _remember(key, _read(tables, game.teams(seats), []) if tables else None)
    found = _in_memory.get(key)
    return found if isinstance(found, Solution) else None


def is_known_unsolvable(game: Model, seats: int) -> bool:
    """Whether that is known without listing any states."""
    return (
        _why_of_another_kind(game, seats) is not None
        or isinstance(_in_memory.get(_key(game, seats)), _Refusal)
        or is_far_too_large(game, seats)
    )
