"""Finding games, problems and trainers by name. A game is imported only when it is asked for."""

import inspect
import warnings
from collections.abc import Iterable, Mapping
from importlib import import_module
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from pydantic import BaseModel

from ..common import user_code
from ..common.errors import InputError, LudogenError, ProblemError, quoted, unknown
from ..common.settings import with_plain_keys
from ..common.text import as_name
from ..evolution.genes import Genes
from ..evolution.problem import Contest, Problem
from .abilities import Breeding, Refereeing
from .game import AnyGame
from .own_games import (
    build_game,
    find_game,
    games_in,
    installed_games,
    is_game,
    is_openspiel,
    with_rules,
)

if TYPE_CHECKING:
    from .learning.trainer import Trainer


class BuiltinGame(NamedTuple):
    """A game whose folder here has its name. Only its class is needed."""

    class_name: str
    trainer_class: str | None = None
    """The name of its trainer, in the game's `learning` module."""
    trainer_name: str | None = None
    """What a training run's manifest gives as its problem."""
    main_problem: str | None = None
    """What `evolve` breeds when it is given the game's name, if not its features' weights."""


class BuiltinProblem(NamedTuple):
    game: str
    class_name: str
    breeds_players: bool = True
    """Whether the problem's `player(genome)` makes a player for the game."""


BUILTIN_GAMES = {
    "farkle": BuiltinGame("Farkle", "DqnTrainer", "farkle-dqn", "farkle-match"),
    "cribbage": BuiltinGame("Cribbage", "DiscardTrainer", "cribbage-nets", "cribbage-game"),
    "kingdomino": BuiltinGame("Kingdomino", "ValueTrainer", "kingdomino-net", "kingdomino-draft"),
}
GAMES = BUILTIN_GAMES.keys()

PROBLEMS = {
    "farkle-turn": BuiltinProblem("farkle", "TurnProblem"),
    "farkle-table": BuiltinProblem("farkle", "TableProblem"),
    "farkle-match": BuiltinProblem("farkle", "MatchProblem"),
    "cribbage-discard": BuiltinProblem("cribbage", "DiscardProblem"),
    "cribbage-table": BuiltinProblem("cribbage", "TableProblem"),
    "cribbage-net": BuiltinProblem("cribbage", "NetProblem"),
    "cribbage-game": BuiltinProblem("cribbage", "GameProblem"),
    "kingdomino-board": BuiltinProblem("kingdomino", "BoardProblem", breeds_players=False),
    "kingdomino-draft": BuiltinProblem("kingdomino", "DraftProblem"),
}
DEFAULT_PROBLEM = "farkle-turn"

GameLike = str | AnyGame | type[AnyGame]
ProblemLike = GameLike | Problem | type[Problem]

_GAME_OF_TRAINER = {game.trainer_name: name for name, game in BUILTIN_GAMES.items()}


def game_of_problem(name: str) -> str | None:
    """The game that a built-in problem or trainer belongs to. None for any other name."""
    return PROBLEMS[name].game if name in PROBLEMS else _GAME_OF_TRAINER.get(name)


def makes_players(name: str) -> bool:
    """Whether this names a built-in problem or trainer whose runs hold players."""
    return PROBLEMS[name].breeds_players if name in PROBLEMS else name in _GAME_OF_TRAINER


def _import(module: str, class_name: str) -> Any:
    return getattr(import_module(f".{module}", __package__), class_name)


def game_name(game: str) -> str:
    """A built-in game's name, however it was typed."""
    if as_name(game) not in GAMES:
        raise unknown("game", game, GAMES)
    return as_name(game)


def game_class(name: str) -> type[AnyGame]:
    """The class of the built-in game with this name."""
    return _import(name, BUILTIN_GAMES[name].class_name)


def trainer_of(game: str) -> "type[Trainer]":
    name = game_name(game)
    if (trainer := BUILTIN_GAMES[name].trainer_class) is None:
        raise InputError(f"{name} has no net to train.")
    return _import(f"{name}.learning", trainer)


def load_game(game: GameLike, rules: Any = None, changes: Mapping[str, Any] = {}) -> AnyGame:
    """A game under a preset, a file or a mapping of rules, with any `changes` on top.

    It may be a built-in or installed game's name, `FILE.py:Name`, `openspiel:NAME`, or a class.
    """
    loaded = unvetted_game(game, rules, changes)
    with user_code.blaming_user_code():
        Refereeing.of(loaded).vet()
    return loaded


def unvetted_game(game: Any, rules: Any, changes: Mapping[str, Any] = {}) -> AnyGame:
    """As `load_game`, without playing it to look for faults."""
    if isinstance(game, str) and as_name(game) in GAMES:
        game = game_class(as_name(game))
    if isinstance(game, str):
        if not (_names_own_game(game) or user_code.is_code(game)):
            others = "or FILE.py:Name, openspiel:NAME"
            raise unknown("game", game, [*GAMES, *installed_games(), others])
        loaded = find_game(game, rules)
    elif not is_game(game):
        raise InputError(f"A game is a name or a ludogen.Game, not {quoted(game)}.")
    elif changes and not isinstance(game, type):
        raise InputError("This game is already built. Give the rules to its class instead.")
    else:
        loaded = build_game(game, rules)
    _refuse_taken_name(loaded)
    return with_rules(loaded, changes)


def _names_own_game(name: str) -> bool:
    return is_openspiel(name) or as_name(name) in installed_games()


def _refuse_taken_name(game: AnyGame) -> None:
    """Stored runs know a game by its name, so only a built-in game's subclass may share one."""
    name = as_name(game.name)
    if name in GAMES and isinstance(game, game_class(name)):
        return
    if name in GAMES or game_of_problem(name):
        raise ProblemError(f"The name {name} is built in. Give {type(game).__name__} another.")


def games_to_serve(names: Iterable[str]) -> list[AnyGame]:
    """The named games, where `FILE.py` means all in that file, and then the installed ones."""
    games = []
    for name in names:
        if not (found := games_in(name)):
            raise InputError(f"{name} defines no game. Write one as a ludogen.SimpleGame.")
        games += [load_game(each) for each in found if as_name(each) not in GAMES]
    for name in installed_games().keys() - {*GAMES, *(as_name(game.name) for game in games)}:
        try:
            games.append(load_game(name))
        except LudogenError as error:  # nobody asked for it, so it stops nothing
            warnings.warn(f"The installed game {name} is left out. {error}", stacklevel=2)
    return games


def _problem_class(name: str) -> type[Problem]:
    return _import(PROBLEMS[name].game, PROBLEMS[name].class_name)


def is_builtin(problem: Problem) -> bool:
    """Whether its name alone loads this problem. A user's subclass of a built-in one is not."""
    return problem.name in PROBLEMS and type(problem) is _problem_class(problem.name)


def load_problem(
    problem: ProblemLike,
    rules: Any = None,
    changes: Mapping[str, Any] = {},
    seats: int | None = None,
) -> Problem:
    """A problem from its name, `file.py:Name`, its class, or itself, with any rules changed.

    A game, named in any way, stands for the problem of playing it well with this many `seats`.
    """
    if is_own_game(problem):
        with user_code.blaming_user_code():
            return Breeding.of(load_game(cast(GameLike, problem), rules, changes)).problem(seats)
    if changes:
        if not (unchanged := load_problem(problem, rules)).rules:
            raise InputError(f"{unchanged.name} has no rules to change.")
        rules = unchanged.rules.model_dump() | with_plain_keys(changes)
    found = _found(problem)
    if isinstance(found, type) and issubclass(found, Problem):
        found = user_code.construct_under(found, rules)
    elif not isinstance(found, Problem):
        raise ProblemError(f"{problem} must be a subclass of ludogen.Problem or SimpleGame.")
    elif rules is not None:
        raise InputError("This problem is already built. Give the rules to its class instead.")
    _check_interface(found)
    if seats is not None and seats != getattr(found, "seats", None):
        raise InputError(f"{found.name} has its own table. Only a simple game takes other seats.")
    return found


def _found(problem: Any) -> Any:
    """The class or object behind a name. A game with no problem class stays a name."""
    if not isinstance(problem, str):
        return problem
    if user_code.is_code(problem):
        return user_code.load(problem)
    name = as_name(problem)
    if name in GAMES:
        name = BUILTIN_GAMES[name].main_problem or name
    if name in PROBLEMS:
        return _problem_class(name)
    if not (name in GAMES or _names_own_game(problem)):
        known = [*PROBLEMS, *installed_games(), "or your own FILE.py:Name"]
        raise unknown("problem", problem, known)
    return problem


def is_own_game(named: Any) -> bool:
    """Whether what was given as a problem is a game that is not built in."""
    return is_game(found := _found(named)) or isinstance(found, str)


def _check_interface(problem: Problem) -> None:
    """Raise ProblemError unless its attributes and its `score` are of the right kinds."""
    if not isinstance(getattr(problem, "name", None), str):
        raise ProblemError(f'{type(problem).__name__} needs a name, such as name = "my-game".')
    if not isinstance(getattr(problem, "genes", None), Genes):
        raise ProblemError(
            f"{problem.name} needs `genes`: Reals, Integers, Choices, an Ordering or Mixed."
        )
    for attribute, fits, needed in (
        ("unit", isinstance(problem.unit, str), "text"),
        ("version", isinstance(problem.version, Integral), "a whole number"),
        (
            "exact_every",
            isinstance(problem.exact_every, Real) and problem.exact_every >= 1,
            "1 or more",
        ),
        (
            "rules",
            isinstance(problem.rules, BaseModel) or not problem.rules,
            "a game's Rules, or None",
        ),
    ):
        if not fits:
            found = quoted(getattr(problem, attribute))
            raise ProblemError(f"{problem.name}'s `{attribute}` must be {needed}, not {found}.")
    wanted = ["genomes", "seed", "trials"]
    if isinstance(problem, Contest):
        wanted.append("opponents")
    try:
        inspect.signature(problem.score).bind(*wanted)
    except TypeError:
        raise ProblemError(f"{problem.name} needs score(self, {', '.join(wanted)}).") from None
