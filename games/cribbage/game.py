"""Cribbage behind the Game interface."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import polars as pl

from ...common.settings import rules_from
from ..abilities import Explaining, FastMatches, Playtesting, StoredPlayers
from ..game import Adviser, Event, Game, Player
from ..learning.nets import Net
from ..luck import Luck
from ..playing import no_results
from ..results import Result, Results
from ..shipped import champion, trained
from ..views import checked
from . import referee
from .cards import RANKS, rank
from .kernels.choosing import stack_players
from .kernels.matches import MATCH_KERNEL, play_games
from .kernels.tables import hand_tables
from .master import Master
from .net_player import NetPlayer
from .players import GREEDY, RANDOM, Expert, heuristic_player, is_compiled
from .referee import State
from .rules import SEATS, Rules, RulesLike
from .text import describe, read_move, show, situation
from .view import Move, View

SOURCES_OF_POINTS = {
    "pegging": ("play", "peg"),
    "hands": ("hand",),
    "cribs": ("crib",),
    "his heels": ("cut",),
}
"""The kinds of event that score each."""


class Cribbage(Game[State, View, Move], FastMatches, StoredPlayers, Playtesting, Explaining):
    """Six-card cribbage for two."""

    name, view_type, move_type = "cribbage", View, Move
    how_to_type = "Choose by number, or type the cards, such as `5H` or `10c js`."
    rules: Rules
    seats = range(SEATS, SEATS + 1)
    players: ClassVar[Mapping[str, Callable[..., Player[Any, Any]]]] = {
        "random": lambda _: RANDOM,
        "greedy": lambda _: GREEDY,
        "best-hand": lambda _: GREEDY,
        "net": lambda _: NetPlayer(trained("cribbage-nets")),
        "evolved": lambda _: heuristic_player(champion("cribbage-game")),
        "expert": lambda _: Expert(),
        "master": lambda _: Master(),
    }

    def __init__(self, rules: RulesLike = "standard") -> None:
        self.rules = rules_from(Rules, rules, self.name)  # pyright: ignore[reportIncompatibleVariableOverride]

    def start(self, seats: int, luck: Luck) -> State:
        self.check_seats(seats)
        return referee.deal(self.rules, scores=(0, 0), number=0, luck=luck)

    def to_move(self, state: State) -> int | None:
        return state.to_move

    def view(self, state: State, seat: int | None) -> View:
        return referee.view(state, seat)

    def check(self, view: View, move: Move) -> None:
        referee.check(checked(view, View), move)

    def apply(self, state: State, move: Move, luck: Luck) -> State:
        return referee.apply(state, move, luck)

    def result(self, state: State) -> Result:
        return Result.ranked_by(state.scores, state.scores)

    def adviser(self) -> Adviser[View, Move]:
        return self._master

    @cached_property
    def _master(self) -> Master:
        return Master()

    def show(self, view: View, names: Sequence[str]) -> list[str]:
        return show(checked(view, View), names)

    def situation(self, view: View) -> str:
        return situation(checked(view, View))

    def describe(self, view: View, move: Move) -> str:
        return describe(checked(view, View), move)

    def read_move(self, view: View, text: str) -> Move:
        return read_move(checked(view, View), text)

    def breakdown(self, state: State, events: Sequence[Event]) -> list[list[tuple[str, float]]]:
        return [
            [
                (source, sum(e.points for e in events if e.seat == seat and e.kind in kinds))
                for source, kinds in SOURCES_OF_POINTS.items()
            ]
            for seat in range(SEATS)
        ]

    def move_kind(self, view: View, move: Move) -> str:
        verb, *cards = str(move).split()
        return " ".join([verb, *(RANKS[rank(card)] for card in cards)])

    def playtesters(self, seats: int, games: int) -> list[str]:
        return ["master"]

    def player_from(self, table: pl.DataFrame, source: str) -> Player[View, Move]:
        return NetPlayer(Net.from_table(table, source), source)

    def play_compiled(
        self, players: Sequence[Player[View, Move]], lineups: np.ndarray, seeds: np.ndarray
    ) -> Results | None:
        compiled = [player.kernel_player for player in players if is_compiled(player)]
        if len(compiled) < len(players) or MATCH_KERNEL.unsupported(self.rules):
            return None
        results = no_results(lineups)
        play_games(
            tables=hand_tables(),
            players=stack_players(compiled),
            target=self.rules.target,
            lineups=lineups,
            seeds=seeds,
            results=results,
        )
        return results
