"""Games that are not built in: from a file, from an installed package, or from OpenSpiel."""

import inspect
from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from ..common import data_files, fingerprints, user_code
from ..common.dependencies import Dependencies
from ..common.errors import InputError, ProblemError, quoted
from ..common.settings import Settings, with_plain_keys
from ..common.text import as_name
from ..common.user_folders import find_module
from ..common.user_source import game_packages, library_folders
from .game import AnyGame, Game
from .origin import OPENSPIEL, Origin, origin_of, set_origin

ENTRY_POINTS = "ludogen.games"
MAX_NAME_LENGTH = 40


@cache
def installed_games() -> dict[str, EntryPoint]:
    return {as_name(each.name): each for each in entry_points(group=ENTRY_POINTS)}


def is_openspiel(name: str) -> bool:
    return name.strip().lower().startswith(OPENSPIEL)


def is_game(found: object) -> bool:
    """Whether this is a game's class, or a game."""
    return issubclass(found if isinstance(found, type) else type(found), Game)


def find_game(name: str, rules: Any = None) -> AnyGame:
    """The game that `FILE.py:Name`, `openspiel:NAME` or an entry point's name stands for."""
    if is_openspiel(name):
        from .simple.openspiel import openspiel_class

        return build_game(openspiel_class(name.strip()[len(OPENSPIEL) :].strip()), rules)
    if not user_code.is_code(name):
        return _installed(installed_games()[as_name(name)], rules)
    if not is_game(found := user_code.load(name)):
        raise InputError(f"{name} must be a subclass of ludogen.SimpleGame, or of ludogen.Game.")
    game = build_game(found, rules)
    # A file may hold several games of one class, or several classes of one name.
    _, reference = user_code.split(name)
    set_origin(game, Origin(user_code.fingerprint(name), reference, user_code.dependencies(name)))
    return game


def _installed(entry: EntryPoint, rules: Any) -> AnyGame:
    data_files.watch()
    packages = _packages_with(entry)
    game_packages.update(packages)
    try:
        with user_code.setting_up():
            found = entry.load()
    except Exception as error:  # it is another package's code, which may fail in any way
        raise ProblemError(
            f"The installed game {entry.name} cannot be loaded from {entry.value}. "
            f"{type(error).__name__}: {error}"
        ) from error
    if not (isinstance(found, type) and is_game(found)):
        raise ProblemError(f"The entry point {entry.value} must be a game's class.")
    game, file = build_game(found, rules), Path(inspect.getfile(found))
    files = [file, *fingerprints.imported_files(file), *_installed_files(packages)]
    set_origin(game, Origin(fingerprints.fingerprint(file), entry.value, Dependencies(file, files)))
    if as_name(game.name) != as_name(entry.name):
        raise ProblemError(f"The entry point {entry.name} must have its game's name, {game.name}.")
    return game


def _packages_with(entry: EntryPoint) -> set[str]:
    """The top-level modules and packages that were installed together with an entry point."""
    files = (entry.dist and entry.dist.files) or ()
    names = {file.parts[0].removesuffix(".py") for file in files if file.suffix == ".py"}
    return {name for name in names if name.isidentifier()} | {entry.module.partition(".")[0]}


def _installed_files(packages: set[str]) -> list[Path]:
    """The code and data of those packages that lie among the libraries, and not in a checkout."""
    paths = [find_module(name, map(Path, library_folders())) for name in packages]
    files = [file for path in paths if path for file in (path, *path.rglob("*"))]
    return [file for file in files if file.is_file() and "__pycache__" not in file.parts]


def games_in(name: str) -> list[str]:
    """For a bare `FILE.py`, the full name of each game that it defines. Any other name stays.

    A class that leaves a method or its name to a subclass in that file is no game of its own.
    """
    if not name.strip().lower().endswith(".py"):
        return [name]
    defined = user_code.defined_in(path := user_code.file_of(name))
    games = {key: it for key, it in defined.items() if is_game(it) and hasattr(it, "name")}
    bases = {
        base
        for game in games.values()
        for base in getattr(game, "__mro__", ())[1:]
        if getattr(base, "name", None) == game.name
    }
    return [
        f"{path}:{key}"
        for key, it in games.items()
        if it not in bases and not inspect.isabstract(it)
    ]


def build_game(found: Any, rules: Any) -> AnyGame:
    """A checked game, from its class or itself."""
    if isinstance(found, type):
        found = user_code.construct_under(found, rules)
    elif rules is not None:
        raise InputError("This game is already built. Give the rules to its class instead.")
    name = getattr(found, "name", None)
    if not (isinstance(name, str) and name.strip()):
        raise ProblemError(f'{type(found).__name__} needs a name, such as name = "my-game".')
    if len(name) > MAX_NAME_LENGTH and not is_openspiel(name):
        raise ProblemError(
            f"A game's name has at most {MAX_NAME_LENGTH} characters: {quoted(name)}"
        )
    if not isinstance(getattr(found, "rules", None), Settings):
        raise ProblemError(f"{name}'s `rules` must be a ludogen.Settings.")
    return found


def with_rules(game: AnyGame, changes: Mapping[str, Any]) -> AnyGame:
    """The same game, with these rules changed."""
    if not changes:
        return game
    # A rule that was never set stays so, as its default may follow from the others.
    rules = game.rules.model_dump(include=game.rules.model_fields_set) | with_plain_keys(changes)
    changed = user_code.construct_under(type(game), rules)
    origin = origin_of(game)
    set_origin(changed, origin._replace(source=origin_of(changed).source or origin.source))
    return changed
