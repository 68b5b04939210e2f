"""Farkle behind the Game interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, cast

import numpy as np
import polars as pl

from ...common.errors import InputError
from ..abilities import Explaining, FastMatches, Playtesting, Recording, Solving, StoredPlayers
from ..game import Adviser, Event, Game, Player
from ..learning.nets import Net
from ..luck import Luck
from ..playing import AnyMove
from ..results import Result, Results
from ..shipped import champion, trained
from ..views import checked, decode
from . import fast_paths, referee
from .advisers import LoadedMaxTurn, WholeGame
from .compiled_player import is_compiled
from .dice import count_dice, show_dice
from .game_solver import why_not_exact, why_too_large
from .kernels.matches import play_match
from .kernels.move_table import move_table_of
from .kernels.solved_game import win_chances_of
from .loaded_moves import LoadedMove
from .loaded_solver import loaded_win_chances
from .moves import Move
from .players import DQN, NAIVE, HeuristicPlayer, MaxTurn, NetPlayer, Perfect, Random, Threshold
from .rules import MAX_SEATS, Rules, RulesLike, load_rules
from .scoring import scoring_table
from .strategy_file import read_strategy
from .text import HOW_TO_TYPE, describe, menu, read_move, show, sources_of_points
from .view import View
from .win_rate import exact_win_rate


def _threshold(_: Rules, points: int = 300, dice: int = 3, behind: int | None = None) -> Threshold:
    return Threshold(points, dice, behind)


class Farkle(
    Game[View, View, Move], Solving, FastMatches, StoredPlayers, Playtesting, Recording, Explaining
):
    """Nothing is hidden, so a state and a view are the same class."""

    name, view_type, move_type = "farkle", View, Move
    how_to_type = HOW_TO_TYPE
    rules: Rules
    seats = range(2, MAX_SEATS + 1)
    solving_players = ("perfect",)
    players: ClassVar[Mapping[str, Callable[..., Player[Any, Any]]]] = {
        "random": lambda rules: AnyMove() if rules.loaded else Random(),
        "naive": lambda _: NAIVE,
        "threshold": _threshold,
        "max-turn": lambda rules: LoadedMaxTurn() if rules.loaded else MaxTurn(),
        "dqn": lambda _: NetPlayer(trained(DQN)),
        "evolved": lambda _: HeuristicPlayer(champion("farkle-match")),
        "perfect": lambda rules: WholeGame(rules) if rules.loaded else Perfect(rules),
    }

    def __init__(self, rules: RulesLike = "standard") -> None:
        self.rules = load_rules(rules)  # pyright: ignore[reportIncompatibleVariableOverride]
        self.move_table = move_table_of(self.rules)

    def start(self, seats: int, luck: Luck) -> View:
        super().check_seats(seats)  # the arena may hold a game whose rules have dice to spare
        return referee.start(self.rules, seats, luck)

    def check_seats(self, seats: int) -> None:
        super().check_seats(seats)
        self.rules.check_dice_are_used(seats)

    def to_move(self, state: View) -> int | None:
        return state.to_move

    def view(self, state: View, seat: int | None) -> View:
        return replace(state, seat=seat)

    def check(self, view: View, move: Move) -> None:
        checked(view, View).checked_move(move)

    def apply(self, state: View, move: Move, luck: Luck) -> View:
        return referee.apply(checked(state, View), move, luck)

    def result(self, state: View) -> Result:
        scores = checked(state, View).scores
        return Result.ranked_by(scores, scores)

    def adviser(self) -> Adviser[View, Move]:
        return cast(Any, self.player("max-turn" if why_too_large(self.rules) else "perfect"))

    def adviser_for(self, seats: int) -> Adviser[View, Move]:
        if why_too_large(self.rules) or (seats == 2 and not self.rules.three_farkle_penalty):
            return self.adviser()
        return WholeGame(self.rules)

    def player(self, name: str) -> Player[View, Move]:
        player = super().player(name)
        if is_compiled(player):
            fast_paths.require_fair_dice(self.rules, name.strip())
        return player

    def decode_move(self, data: Any) -> Move:
        is_loaded = isinstance(data, Mapping) and data.get("kinds")
        return decode(LoadedMove if is_loaded else Move, data, "move")

    def resolved_move(self, state: View, move: Any) -> Move:
        return state.checked_move(move) if self.rules.loaded else move

    def show(self, view: View, names: Sequence[str]) -> list[str]:
        return show(checked(view, View), names)

    def situation(self, view: View) -> str:
        view = checked(view, View)
        scores = f"{view.score:,} to {view.opponent:,}"
        return f"{show_dice(view.symbols())} with {view.total:,} at stake, at {scores}"

    def describe(self, view: View, move: Move) -> str:
        return describe(checked(view, View), move)

    def menu(self, view: View) -> dict[int, Move]:
        return menu(checked(view, View))

    def read_move(self, view: View, text: str) -> Move:
        return read_move(checked(view, View), text)

    def players_on_offer(self) -> list[str]:
        return [name for name in self.players if name != "perfect" or not why_too_large(self.rules)]

    def scoring_table(self) -> list[tuple[str, tuple[str, ...], int]]:
        return scoring_table(self.rules)

    def move_facts(self, view: View, move: Move) -> dict[str, Any]:
        points, dice = view.points_of(move), [kind.name for kind in view.dice_after(move)]
        return {"points": points, "total": view.total + points, "dice": dice}

    def breakdown(self, state: View, events: Sequence[Event]) -> list[list[tuple[str, float]]]:
        seats = range(len(state.scores))
        return [sources_of_points([each for each in events if each.seat == n]) for n in seats]

    def move_kind(self, view: View, move: Move) -> str:
        left = count_dice(len(view.dice_after(move)))
        return f"bank with {left} left" if move.action == "bank" else f"roll {left}"

    def default_opponent(self) -> str:
        return self.playtesters(seats=2, games=0)[-1] if self.rules.loaded else "evolved"

    def playtesters(self, seats: int, games: int) -> list[str]:
        quick = "max-turn" if self.rules.loaded else "evolved"
        return [quick, "perfect"] if seats == 2 and not why_too_large(self.rules) else [quick]

    def why_not_exact(self, seats: int) -> str | None:
        return why_not_exact(self.rules, seats)

    def solve(self, seats: int) -> tuple[float, int]:
        """Solve the whole game. Its states are the pairs of scores at which a turn may begin."""
        if reason := self.why_not_exact(seats):
            raise InputError(f"farkle cannot be solved. {reason}")
        rules = self.rules
        wins = (loaded_win_chances(rules, 0, 1) if rules.loaded else win_chances_of(rules)).wins
        return float(wins[0, 0]), wins.size

    def exact_value(self, player: Player[View, Move], seats: int) -> float:
        return exact_win_rate(player, self.player("perfect"), self.rules)

    def player_from(self, table: pl.DataFrame, source: str) -> Player[View, Move]:
        fast_paths.require_fair_dice(self.rules, source)
        if "design" in table.columns:
            return NetPlayer(Net.from_table(table, source), source)
        return read_strategy(table, self.move_table, source)

    def check_player(self, player: Player[View, Move]) -> None:
        if is_compiled(player):
            fast_paths.require_fair_dice(self.rules, "A stored player")
            player.pack(self.move_table)

    def play_compiled(
        self, players: Sequence[Player[View, Move]], lineups: np.ndarray, seeds: np.ndarray
    ) -> Results | None:
        if fast_paths.MATCHES.unsupported(self.rules):
            return None
        packed = [each.pack(self.move_table) for each in players if is_compiled(each)]
        if len(packed) < len(players):
            return None
        return play_match(self.move_table, packed, lineups, seeds)
