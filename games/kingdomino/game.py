"""Kingdomino behind the Game interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import polars as pl

from ...common.dependencies import Dependencies
from ...common.settings import rules_from
from ..abilities import Explaining, FastMatches, Playtesting, StoredPlayers, TakingBack
from ..game import Adviser, Event, Game, Player
from ..learning.nets import Net
from ..luck import Luck
from ..origin import Origin, set_origin
from ..playing import no_results
from ..results import Result, Results
from ..shipped import champion, trained
from ..views import checked
from . import referee
from .board import mirror_images
from .kernels.choosing import CHOOSING, stack_policies
from .kernels.matches import MATCHES, NO_LOG, play_matches
from .kernels.rules import kernel_rules
from .pieces import DOMINOES_FILE, Move
from .players import (
    GREEDY,
    NET_NAME,
    RANDOM,
    Compiled,
    Expert,
    MonteCarlo,
    heuristic_player,
    is_compiled,
    net_player,
)
from .referee import State
from .rules import Rules, RulesLike, allowed_seats
from .scoring import score_squares
from .text import HOW_TO_TYPE, describe, gain_from, read_move, show
from .view import Choice, View

MOST_EXPERT_GAMES = 60
"""The most games of a playtest that `expert` plays. Each takes a second or two."""


def _monte_carlo(_: Rules, playouts: int = 5000, seconds: float | None = None) -> MonteCarlo:
    return MonteCarlo(playouts, seconds)


def _evolved(_: Rules) -> Compiled:
    return heuristic_player(champion("kingdomino-draft"))


def _net(_: Rules) -> Compiled:
    return net_player(trained(NET_NAME))


def _expert(rules: Rules, playouts: int = 10_000) -> Expert:
    return Expert([_evolved(rules), _net(rules)], playouts)


class Kingdomino(
    Game[State, View, Choice], FastMatches, StoredPlayers, Playtesting, Explaining, TakingBack
):
    """Kingdomino for two to four."""

    name, view_type, move_type = "kingdomino", View, Choice
    how_to_type = HOW_TO_TYPE
    rules: Rules
    players: ClassVar[Mapping[str, Callable[..., Player[Any, Any]]]] = {
        "random": lambda _: RANDOM,
        "greedy": lambda _: GREEDY,
        "monte-carlo": _monte_carlo,
        "net": _net,
        "evolved": _evolved,
        "expert": _expert,
    }

    def __init__(self, rules: RulesLike = "standard") -> None:
        self.rules = rules_from(Rules, rules, self.name)  # pyright: ignore[reportIncompatibleVariableOverride]
        self.seats = allowed_seats(self.rules.size)
        dominoes = Dependencies(DOMINOES_FILE.with_name("__init__.py"), [DOMINOES_FILE])
        set_origin(self, Origin(dependencies=dominoes))

    def start(self, seats: int, luck: Luck) -> State:
        self.check_seats(seats)
        return referee.start(self.rules, seats, luck)

    def to_move(self, state: State) -> int | None:
        return state.seen.to_move

    def view(self, state: State, seat: int | None) -> View:
        return replace(state.seen, seat=seat)

    def check(self, view: View, move: Choice) -> None:
        referee.check(checked(view, View), move)

    def apply(self, state: State, move: Choice, luck: Luck) -> State:
        return referee.apply(state, move)

    def result(self, state: State) -> Result:
        return referee.result(state.seen)

    def adviser(self) -> Adviser[View, Choice]:
        return _expert(self.rules)

    def show(self, view: View, names: Sequence[str]) -> list[str]:
        return show(checked(view, View), names)

    def situation(self, view: View) -> str:
        view = checked(view, View)
        seat = view.seat or 0
        placed = len(view.kingdoms[seat])
        return f"with {placed} of your dominoes placed, and a score of {view.scores[seat]}"

    def describe(self, view: View, move: Choice) -> str:
        return describe(checked(view, View), move)

    def read_move(self, view: View, text: str) -> Choice:
        return read_move(checked(view, View), text)

    def are_alike(self, view: View, one: Choice, other: Choice) -> bool:
        if not (one.place and other.place):
            return one == other
        board = view.board(view.seat or 0)
        first, second = (
            board.place(Move.from_placement(*place)) for place in (one.place, other.place)
        )
        return dict(first.squares) in list(mirror_images(second.squares))

    def uncovers(self, before: State, after: State) -> bool:
        return after.pile != before.pile

    def move_facts(self, view: View, move: Choice) -> dict[str, Any]:
        return {"points": gain_from(view, move.place)} if move.place else {}

    def tie_breakers(self, state: State, seat: int) -> tuple[float, ...]:
        return referee.ranks_of(state.seen)[seat]

    def breakdown(self, state: State, events: Sequence[Event]) -> list[list[tuple[str, float]]]:
        boards = map(state.seen.board, range(len(state.seen.scores)))
        return [[*score_squares(board.squares, self.rules).items()] for board in boards]

    def tie_break(self, state: State) -> str | None:
        return referee.tie_break(state.seen)

    def move_kind(self, view: View, move: Choice) -> str:
        return "place" if move.place else str(move)

    def playtesters(self, seats: int, games: int) -> list[str]:
        return ["evolved", "expert"] if games <= MOST_EXPERT_GAMES else ["evolved"]

    def player_from(self, table: pl.DataFrame, source: str) -> Player[View, Choice]:
        return net_player(Net.from_table(table, source), source)

    def play_compiled(
        self, players: Sequence[Player[View, Choice]], lineups: np.ndarray, seeds: np.ndarray
    ) -> Results | None:
        policies = [player.policy for player in players if is_compiled(player)]
        unsupported = MATCHES.unsupported(self.rules) or CHOOSING.unsupported(self.rules)
        if unsupported or len(policies) < len(players):
            return None
        results = no_results(lineups)
        play_matches(
            policies=stack_policies(policies),
            rules=kernel_rules(self.rules, MATCHES, seats=lineups.shape[1]),
            lineups=lineups,
            seeds=seeds,
            results=results,
            log=NO_LOG,
        )
        return results
