"""The Game interface: all that matches, the terminal and the arena see of a game.

A game is the referee. It is plain Python over frozen states, and all chance comes from the
`Luck` that it is handed, so a seed and a list of moves are a whole game.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, cast

import numpy as np
import polars as pl

from ..common.dependencies import Dependencies
from ..common.errors import InputError, unknown
from ..common.settings import Settings
from ..common.stray_chance import refuse_stray_chance
from ..common.text import as_name
from .player_options import read_options
from .results import Result, Results
from .teams import Teams, teams_at
from .views import BaseView, adapter_of, checked, decode, ordered

if TYPE_CHECKING:  # it would import Numba, which commands that only read a run do not need
    from ..evolution.problem import Problem
    from .luck import Luck

State = TypeVar("State")
View = TypeVar("View")
Move = TypeVar("Move")
Item = TypeVar("Item")


@dataclass(frozen=True)
class Event:
    """Something that everyone at the table saw, such as `farkles` with its dice."""

    seat: int | None
    text: str
    pieces: tuple[str, ...] = ()
    points: float = field(default=0, compare=False)
    """What it added to the seat's score."""


@dataclass(frozen=True)
class Advice(Generic[Move]):
    """A move, and what it is worth in the adviser's unit."""

    move: Move
    value: float


class Player(ABC, Generic[View, Move]):
    """Maps a view to a move. `view.legal_moves()` lists the choices, and `view.rules` the rules."""

    thread_safe: ClassVar[bool] = False
    """True if it keeps nothing between moves, so that threads may play many games with it at once.
    This is not inherited, because a subclass may add state: each class says it for itself."""

    @abstractmethod
    def move(self, view: View, rng: np.random.Generator) -> Move:
        """A player that needs chance draws it from `rng`, so that a seed repeats its games."""

    def _prepare(self, seats: int) -> None:
        """Do what is slow before a game of this size, or raise InputError if it cannot play one."""


class Adviser(Player[View, Move]):
    """A player that can also say what each move is worth."""

    unit: str = "points"
    """What a value counts. `WINNING` marks a probability."""

    @abstractmethod
    def rank(self, view: View, rng: np.random.Generator) -> list[Advice[Move]]:
        """Every legal move, best first."""

    def move(self, view: View, rng: np.random.Generator) -> Move:
        return self.rank(view, rng)[0].move

    def caveat(self, view: View) -> str | None:
        """Why these values are not exact, where one might think that they are."""
        return None

    def _noise(self, view: View) -> float:
        """How far apart two equally good moves' values may come out."""
        return 0


WINNING = "chance of winning"


def best_first(moves: Sequence[Move], values: Any) -> list[Advice[Move]]:
    """The moves with their values, highest first. Equal moves keep their order."""
    advice = [Advice(move, float(value)) for move, value in zip(moves, values, strict=True)]
    return sorted(advice, key=lambda each: -each.value)


class Game(ABC, Generic[State, View, Move]):
    """One game under one set of rules. Seats count from 0.

    Every view has `seat`, `to_move`, `scores`, `events`, `rules` and `legal_moves()`.
    """

    name: ClassVar[str]
    view_type: ClassVar[type]
    move_type: ClassVar[type]
    players: ClassVar[Mapping[str, Callable[..., Player[Any, Any]]]]
    """The built-in players. Each is made from the rules, and its settings as keywords."""
    how_to_type: ClassVar[str]
    rules: Settings
    seats: range
    """How many may play."""
    _default_opponent: str = "evolved"
    _solving_players: ClassVar[tuple[str, ...]] = ()
    """The built-in players that must first solve the game, as its adviser does."""
    _score_type: ClassVar[type] = np.int32
    _source: str | None = None
    """A fingerprint of its code, if it came from a file or from another package."""
    _reference = ""
    """Its name in that code."""
    _dependencies: Dependencies | None = None
    """The files that its rules are read from, where those are known."""
    _is_simple: ClassVar[bool] = False

    @abstractmethod
    def start(self, seats: int, luck: "Luck") -> State: ...

    @abstractmethod
    def to_move(self, state: State) -> int | None:
        """The seat whose turn it is, or None once the game is over."""

    @abstractmethod
    def view(self, state: State, seat: int | None) -> View:
        """What this seat may know. None is an onlooker."""

    def legal_moves(self, state: State) -> list[Move]:
        view: Any = self.view(state, self.to_move(state))
        return view.legal_moves()

    @abstractmethod
    def check(self, view: View, move: Move) -> None:
        """Raise an InputError that says why, if the move is illegal."""

    @abstractmethod
    def apply(self, state: State, move: Move, luck: "Luck") -> State:
        """The state at the next decision. An illegal move raises InputError."""

    @abstractmethod
    def result(self, state: State) -> Result: ...

    @abstractmethod
    def adviser(self) -> Adviser[View, Move]:
        """The player that gives hints and reviews a game."""

    @abstractmethod
    def show(self, view: View, names: Sequence[str]) -> list[str]:
        """The view, as lines for a terminal."""

    @abstractmethod
    def situation(self, view: View) -> str:
        """The position in a few words, for a review."""

    def describe(self, view: View, move: Move) -> str:
        return str(move)

    def menu(self, view: View) -> dict[int, Move]:
        """The moves that a person may choose by number."""
        moves: list[Move] = view.legal_moves()  # pyright: ignore[reportAttributeAccessIssue]
        return dict(enumerate(moves, 1))

    @abstractmethod
    def read_move(self, view: View, text: str) -> Move:
        """A move as a person types it."""

    def player(self, name: str) -> Player[View, Move]:
        """A built-in player, with any settings after a colon: `threshold:points=350,dice=2`."""
        kind, _, text = name.partition(":")
        if (kind := as_name(kind)) not in self.players:
            others = "or run:NAME, FILE.csv, FILE.py:Name"
            raise unknown(f"{self.name} player", kind, [*self.players, others])
        make = self.players[kind]
        return make(self._given_to_players(), **read_options(kind, make, text))

    def encode(self, value: View | Move) -> Any:
        """A view or a move as JSON data."""
        if isinstance(value, BaseView):
            value = ordered(value, self.view_type)
        return adapter_of(type(value)).dump_python(value, mode="json")

    def decode_view(self, data: Any) -> View:
        view = decode(self.view_type, data, "view")
        return cast(View, checked(view, self.view_type)) if isinstance(view, BaseView) else view

    def decode_move(self, data: Any) -> Move:
        return decode(self.move_type, data, "move")

    def check_seats(self, seats: int) -> None:
        if seats not in (counts := self._seat_counts()):
            first, last = counts[0], counts[-1]
            allowed = first if first == last else f"{first} to {last}"
            noun = "player" if last == 1 else "players"
            raise InputError(f"{self.name.title()} takes {allowed} {noun} here, not {seats}.")

    # What follows is Ludogen's side. Referees call `_advance`, so that a simple game can do for its
    # rules what the others do in `apply`.

    def _vet(self) -> None:
        """Raise ProblemError if a quick look shows a fault that would make answers wrong."""
        self._refuse_stray_chance()

    def _refuse_stray_chance(self) -> None:
        advice = "Draw all chance from luck.roll, luck.choice or luck.shuffled."
        refuse_stray_chance(self, advice, may_own_generators=False)

    def _teams(self, seats: int) -> Teams:
        return teams_at(seats)

    def _seat_counts(self) -> range:
        return self.seats

    def _usual_seats(self) -> int:
        """Two, or as near to that as the game allows."""
        return min(self._seat_counts(), key=lambda count: abs(count - 2))

    def _advance(self, state: State, move: Move, luck: "Luck") -> State:
        return self.apply(state, move, luck)

    def _is_cut_off(self, moves: int) -> bool:
        """Whether a game that has not ended after this many moves is stopped."""
        return False

    def _events(
        self, before: State | None, move: Move | None, state: State, seat: int | None
    ) -> tuple[Event, ...]:
        """What a seat saw happen on the way to this state. The set-up has no `before`."""
        view: Any = self.view(state, seat)
        return view.events

    def _encoded_move(self, state: State, move: Move) -> Any:
        return self.encode(move)

    def _resolved(self, state: State, move: Any) -> Move:
        """The move in this state that `decode_move` gave."""
        return move

    def _adviser_for(self, seats: int) -> Adviser[View, Move]:
        return self.adviser()

    def _given_to_players(self) -> Any:
        return self.rules

    def _move_kind(self, view: View, move: Move) -> str:
        """What a playtest counts this move as."""
        return self.describe(view, move)

    def _players_on_offer(self) -> list[str]:
        """The built-in players that may be able to play this game."""
        return list(self.players)

    def _behaviour(self, seats: int) -> str | None:
        """A digest that changes with how the rules play, so that old moves are not misread."""
        return self._source

    def _as_first_read(self) -> "Game[State, View, Move]":
        """The game as Ludogen 0.1 read these rules, in which stored moves were played."""
        return self

    def _are_alike(self, view: View, one: Move, other: Move) -> bool:
        """Whether two moves come to the same thing."""
        return one == other

    def _breakdown(self, state: State) -> list[list[tuple[str, float]]]:
        """By seat: what makes up its score, if the game can list that."""
        return []

    def _tie_break(self, state: State) -> str | None:
        """What decided a game that ended level on points."""
        return None

    def _scoring_table(self) -> list[tuple[str, int]]:
        """What scores under these rules, for players to look up."""
        return []

    def _standing(self, state: State) -> Sequence[float]:
        """The scores in a game that goes on."""
        view: Any = self.view(state, None)
        return view.scores

    def _playtesters(self, seats: int, games: int) -> list[str]:
        """The players that are quick enough for this many games, the strongest last."""
        return list(self.players)

    def _why_not_exact(self, seats: int) -> str | None:
        """The reason that its `_solving_players` play at this table, but not perfectly."""
        return None

    def _solve(self, seats: int) -> tuple[float, int]:
        """The first seat's value under perfect play, and how many states the game has."""
        raise InputError(
            f"{self.name} cannot be solved here: it is too large, or hides information."
        )

    def _exact_value(self, player: Player[View, Move], seats: int) -> float:
        """In a game that `_solve` can solve: the player's mean score alone, or its share of wins
        against perfect play, from each seat in turn.
        """
        raise NotImplementedError

    def _problem(self) -> "Problem":
        """The problem of playing this game well, if its rules alone give one."""
        raise InputError(
            f"{self.name} is no SimpleGame, so it cannot be evolved as it is. Write a "
            "ludogen.Problem for it, in the same file, with the method player(self, genome)."
        )

    def _weights_player(self, weights: Mapping[str, float]) -> Player[View, Move]:
        """The player in a run of `_problem`, from its genes by their labels."""
        raise InputError(f"{self.name} is no SimpleGame, so a champion of one cannot play it.")

    def _player_from(self, table: pl.DataFrame, source: str) -> Player[View, Move]:
        """The player in an exported table: a net's weights, or the game's own kind of strategy."""
        raise InputError(f"{source} does not hold the genes of a {self.name} player.")

    def _check_player(self, player: Player[View, Move]) -> None:
        """Raise InputError if a player that was bred under other rules cannot play these."""

    def _play_compiled(
        self, players: Sequence[Player[View, Move]], lineups: np.ndarray, seeds: np.ndarray
    ) -> Results | None:
        """The games of `lineups[game, seat]` in a kernel, or None if a player has none."""
        return None


AnyGame = Game[Any, Any, Any]
AnyPlayer = Player[Any, Any]


def with_seat(items: tuple[Item, ...], seat: int, item: Item) -> tuple[Item, ...]:
    """A copy of a tuple by seat, with this seat's item replaced."""
    return (*items[:seat], item, *items[seat + 1 :])
