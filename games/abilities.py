"""What a game or a player may do beyond its documented interface.

Each ability of a game is a small protocol, whose methods here say what a game without it does. A
game gains one by inheriting from it. Callers never ask which kind of game they have:
`Solving.of(game).solve(seats)` works for any, if only to explain that it cannot be solved.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property, singledispatch
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import polars as pl

from ..common.errors import InputError
from ..common.stray_chance import refuse_stray_chance
from ..evolution.problem import Problem
from .game import Adviser, AnyGame, AnyPlayer, Event
from .origin import origin_of
from .results import Results
from .teams import Teams, teams_at

if TYPE_CHECKING:  # it would import Numba, which commands that only read a run do not need
    from .learning.trainer import Trainer
    from .luck import Luck

DRAW_FROM_LUCK = "Draw all chance from luck.roll, luck.choice or luck.shuffled."


@singledispatch
def provider_of(game: AnyGame) -> object:
    """What has the game's abilities: the game itself, unless its class registers an adapter."""
    return game


class Ability:
    @classmethod
    def of(cls, game: AnyGame) -> Self:
        """The game's own version of this ability, or else the one of a game without it."""
        if isinstance(own := provider_of(game), cls):
            return own
        stand_in = cls()
        vars(stand_in)["_game"] = game
        return stand_in

    @cached_property
    def _game(self) -> Any:
        """The game: this very object if it inherits the ability. A stand-in is told its own."""
        return self


class Refereeing(Ability):
    """Running a game move by move, for a match, the terminal or the arena."""

    decodes_views: ClassVar[bool] = True
    """Whether a view can be read back from JSON, so that a player can sit in another process."""

    def vet(self) -> None:
        """Raise ProblemError if a quick look shows a fault that would make answers wrong."""
        refuse_stray_chance(self._game, DRAW_FROM_LUCK, may_own_generators=False)

    def teams(self, seats: int) -> Teams:
        return teams_at(seats)

    def objective(self) -> str:
        """`score` if rivals play for their mean scores, and otherwise `win`."""
        return "win"

    def start(self, seats: int, luck: "Luck") -> Any:
        """The first state, which may hold more than the game's own `start` gives."""
        return self._game.start(seats, luck)

    def choosers(self, state: Any) -> tuple[int, ...]:
        """The seats that may move now, in any order. There are none once the game is over."""
        return () if (seat := self._game.to_move(state)) is None else (seat,)

    def to_move(self, state: Any) -> int | None:
        """The seat whose move `advance` takes."""
        return self._game.to_move(state)

    def with_turn(self, state: Any, seat: int | None) -> Any:
        """The state with this seat to move, if it is one of the `choosers`."""
        return state

    def is_mid_round(self, state: Any) -> bool:
        """Whether some seats have chosen at the same time as others that have yet to."""
        return False

    def advance(self, state: Any, move: Any, luck: "Luck") -> Any:
        """The next state. An illegal move raises InputError."""
        return self._game.apply(state, move, luck)

    def is_cut_off(self, moves: int) -> bool:
        """Whether a game that has not ended after this many moves is stopped."""
        return False

    def events(self, before: Any, move: Any, state: Any, seat: int | None) -> tuple[Event, ...]:
        """What a seat saw happen on the way to this state. The set-up has None as `before`."""
        return self._game.view(state, seat).events

    def standing(self, state: Any) -> Sequence[float]:
        """The scores in a game that goes on."""
        return self._game.view(state, None).scores

    def score_array(self, scores: Sequence[Sequence[float]]) -> np.ndarray:
        """Some games' scores, in the type that they are stored in."""
        array = np.array(scores, np.float64)
        is_whole = not (array % 1).any() and (np.abs(array) <= np.iinfo(np.int32).max).all()
        return array.astype(np.int32) if is_whole else array


class Recording(Ability):
    """Writing a game's moves down, and reading them back, as the arena does."""

    def encoded_move(self, state: Any, move: Any) -> Any:
        return self._game.encode(move)

    def resolved_move(self, state: Any, move: Any) -> Any:
        """The move in this state that `decode_move` stands for."""
        return move

    def behaviour_digest(self, seats: int) -> str | None:
        """A digest that changes with how the rules play, so that stored moves are not misread."""
        return origin_of(self._game).source

    def as_version_0_1_read_it(self) -> AnyGame:
        """The game as Ludogen 0.1 read these rules, in which some stored moves were played."""
        return self._game


class Explaining(Ability):
    """Telling a person why a game stands as it does."""

    def scoring_table(self) -> list[tuple[str, tuple[str, ...], int]]:
        """What scores under these rules: words, pieces that show it, and its points."""
        return []

    def move_facts(self, view: Any, move: Any) -> dict[str, Any]:
        """The figures in a legal move's description, for programs."""
        return {}

    def breakdown(self, state: Any, events: Sequence[Event]) -> list[list[tuple[str, float]]]:
        """For each seat, what makes up its score. `events` are the whole game's."""
        return []

    def tie_breakers(self, state: Any, seat: int) -> tuple[float, ...]:
        """What ranks a seat among those with the same score."""
        return ()

    def tie_break(self, state: Any) -> str | None:
        """What decided a game that ended level on points."""
        return None

    def are_alike(self, view: Any, one: Any, other: Any) -> bool:
        """Whether two moves come to the same thing."""
        return one == other


class TakingBack(Ability):
    """Knowing which moves a person may take back without having learnt anything."""

    def uncovers(self, before: Any, after: Any) -> bool:
        """Whether a move that drew on no luck showed something that had been hidden."""
        return True


class FastMatches(Ability):
    """Playing whole games in a kernel."""

    def play_compiled(
        self, players: Sequence[AnyPlayer], lineups: np.ndarray, seeds: np.ndarray
    ) -> Results | None:
        """The games of `lineups[game, seat]`, or None if they need the referee."""
        return None

    def plays_in_kernel(self, players: Sequence[AnyPlayer], seats: int) -> bool:
        """Whether these players' games run without Python, so that threads can share them."""
        no_lineups, no_seeds = np.zeros((0, seats), np.int32), np.zeros(0, np.uint64)
        return self.play_compiled(players, no_lineups, no_seeds) is not None


class Solving(Ability):
    """Finding perfect play, and grading other players against it."""

    solving_players: ClassVar[tuple[str, ...]] = ()
    """The built-in players that must first solve the game, as its adviser does."""

    def solve(self, seats: int) -> tuple[float, int]:
        """The first seat's value under perfect play, and how many states the game has."""
        raise InputError(
            f"{self._game.name} cannot be solved here: it is too large, or hides information."
        )

    def is_solved(self, seats: int) -> bool:
        """Whether `solve` has an answer. Finding that out may mean solving the game."""
        return False

    def exact_value(self, player: AnyPlayer, seats: int) -> float:
        """In a game that `solve` can solve: the player's expected score alone, or its share of wins
        against perfect play, from each seat in turn.
        """
        raise NotImplementedError

    def exploitability(self, player: AnyPlayer, seats: int) -> float | None:
        """For two seats or teams: the mean of what a best response to the player gains in each."""
        return None

    def why_not_exact(self, seats: int) -> str | None:
        """The reason that the `solving_players` play at this table, but not perfectly."""
        return None

    def players_on_offer(self) -> list[str]:
        """The built-in players, without any that would have to solve what cannot be solved."""
        return list(self._game.players)

    def adviser_for(self, seats: int) -> Adviser[Any, Any]:
        """The best adviser at a table of this size."""
        return self._game.adviser()


class Playtesting(Ability):
    """Choosing whom a person or a playtest should play with, and naming what they do."""

    def default_opponent(self) -> str:
        players = self._game.players
        return "evolved" if "evolved" in players else next(reversed(players), "evolved")

    def playtesters(self, seats: int, games: int) -> list[str]:
        """The players that are quick enough for this many games, the strongest last."""
        return list(self._game.players)

    def champions_can_playtest(self, seats: int) -> bool:
        """Whether a stored champion is worth a try against the `playtesters`."""
        return False

    def move_kind(self, view: Any, move: Any) -> str:
        """What a playtest counts this move as."""
        return self._game.describe(view, move)


class StoredPlayers(Ability):
    """Seating the players that were trained or exported."""

    def player_from(self, table: pl.DataFrame, source: str) -> AnyPlayer:
        """The player in a table: a net's weights, or the game's own kind of strategy."""
        raise InputError(f"{source} does not hold the genes of a {self._game.name} player.")

    def player_from_lines(self, values: Mapping[str, Any], source: str) -> AnyPlayer:
        """The player in a TOML file of plain lines."""
        raise InputError(f"Only a SimpleGame is played by lines, and {source} is no other player.")

    def check_player(self, player: AnyPlayer) -> None:
        """Raise InputError if a player that was bred under other rules cannot play these."""


class FeatureProblem(Problem):
    """A problem whose genes are weights for the features of a game's moves."""

    game: Any
    seats: int
    gene_defaults: Mapping[str, float] = {}
    """The values of genes that a file of an earlier version lacks."""
    can_breed_on_exact: bool = False
    """Whether its exact value is its usual fitness, although it can be scored by play."""

    @abstractmethod
    def take_genes(self, stored: pl.DataFrame) -> None:
        """Use a stored run's genes. Random games give a new run's their order and bounds."""


class Breeding(Ability):
    """Evolving and training players from the game's rules alone."""

    has_problem: ClassVar[bool] = False

    def problem(self, seats: int | None = None) -> FeatureProblem:
        """The problem of playing this game well, by default with its usual number of seats."""
        raise InputError(
            f"{self._game.name} is no SimpleGame, so it cannot be evolved as it is. Write a "
            "ludogen.Problem for it, in the same file, with the method player(self, genome)."
        )

    def trainer(self, settings: Mapping[str, Any], seats: int) -> "Trainer":
        """What teaches a net this game by self-play."""
        raise InputError(f"{self._game.name} is no SimpleGame, so no net can learn it as it is.")

    def weights_player(self, weights: Mapping[str, float]) -> AnyPlayer:
        """A player of that problem, from its genes by their labels."""
        raise InputError(
            f"{self._game.name} is no SimpleGame, so a champion of one cannot play it."
        )


def teams_of(game: AnyGame, seats: int) -> Teams:
    return Refereeing.of(game).teams(seats)


class SlowToStart(ABC):
    """A player that has work to do before its first game."""

    @abstractmethod
    def prepare(self, seats: int) -> None:
        """Get ready for a game of this size, or raise InputError if it cannot play one."""


def prepare_player(player: AnyPlayer, seats: int) -> None:
    if isinstance(player, SlowToStart):
        player.prepare(seats)


class Estimating(ABC):
    """An adviser whose values come from samples."""

    @abstractmethod
    def noise(self, view: Any) -> float:
        """How far apart two equally good moves' values may come out."""
