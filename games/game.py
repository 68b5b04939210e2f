"""The Game interface: all that matches, the terminal and the arena see of a game.

A game is the referee. It is plain Python over frozen states, and all chance comes from the
`Luck` that it is handed, so a seed and a list of moves are a whole game. `abilities.py` has
what a game may do beyond this.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, cast

import numpy as np

from ..common.errors import InputError, unknown
from ..common.settings import Settings
from ..common.text import as_name
from .player_options import read_options
from .results import Result
from .views import BaseView, adapter_of, checked, decode, ordered

if TYPE_CHECKING:  # it would import Numba, which commands that only read a run do not need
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
    kind: str = field(default="", compare=False, repr=False)
    """What happened, in one word for programs, such as `bank`."""
    facts: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """What else the text tells, for programs."""


@dataclass(frozen=True)
class Advice(Generic[Move]):
    """A move, and what it is worth in the adviser's unit."""

    move: Move
    value: float
    chance: float | None = None
    """Where perfect play has to mix its moves: how often it makes this one."""


class Player(ABC, Generic[View, Move]):
    """Maps a view to a move. `view.legal_moves()` lists the choices, and `view.rules` the rules."""

    thread_safe: ClassVar[bool] = False
    """True if it keeps nothing between moves, so that threads may play many games with it at once.
    This is not inherited, because a subclass may add state: each class says it for itself."""

    @abstractmethod
    def move(self, view: View, rng: np.random.Generator) -> Move:
        """A player that needs chance draws it from `rng`, so that a seed repeats its games."""

    def chances(self, view: View) -> Sequence[float] | None:
        """For a player that mixes its moves: the chance of each of `view.legal_moves()`.

        With this, it can be graded exactly in a game with hidden information.
        """
        return None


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
        return built_in_player(self, name, made_from=self.rules)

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
        if seats not in (counts := seat_counts(self)):
            first, last = counts[0], counts[-1]
            allowed = first if first == last else f"{first} to {last}"
            noun = "player" if last == 1 else "players"
            raise InputError(f"{self.name.title()} takes {allowed} {noun} here, not {seats}.")


AnyGame = Game[Any, Any, Any]
AnyPlayer = Player[Any, Any]


def seat_counts(game: AnyGame) -> range:
    """The numbers of seats that the game allows. A simple game may give a single number."""
    seats: Any = game.seats
    return range(seats, seats + 1) if isinstance(seats, int) else seats


def usual_seats(game: AnyGame) -> int:
    """Two, or as near to that as the game allows."""
    return min(seat_counts(game), key=lambda count: abs(count - 2))


def built_in_player(game: AnyGame, name: str, made_from: Any) -> AnyPlayer:
    """One of the game's `players`, whose maker is given `made_from` and then any settings."""
    kind, _, text = name.partition(":")
    if (kind := as_name(kind)) not in game.players:
        others = "or run:NAME, FILE.csv, FILE.py:Name"
        raise unknown(f"{game.name} player", kind, [*game.players, others])
    make = game.players[kind]
    return make(made_from, **read_options(kind, make, text))


def with_seat(items: tuple[Item, ...], seat: int, item: Item) -> tuple[Item, ...]:
    """A copy of a tuple by seat, with this seat's item replaced."""
    return (*items[:seat], item, *items[seat + 1 :])
