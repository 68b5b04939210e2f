"""Games that are not built in: from a file, from an installed package, or from OpenSpiel."""

import inspect
from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from ..common import fingerprints, user_code
from ..common.errors import InputError, ProblemError, quoted
from ..common.settings import Settings, with_plain_keys
from ..common.text import as_name
from .game import AnyGame, Game

ENTRY_POINTS = "ludogen.games"
OPENSPIEL = "openspiel:"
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
    return build_game(found, rules, user_code.fingerprint(name))


def _installed(entry: EntryPoint, rules: Any) -> AnyGame:
    try:
        found = entry.load()
    except Exception as error:  # it is another package's code, which may fail in any way
        raise ProblemError(
            f"The installed game {entry.name} cannot be loaded from {entry.value}. "
            f"{type(error).__name__}: {error}"
        ) from error
    if not (isinstance(found, type) and is_game(found)):
        raise ProblemError(f"The entry point {entry.value} must be a game's class.")
    game = build_game(found, rules, fingerprints.fingerprint(Path(inspect.getfile(found))))
    if as_name(game.name) != as_name(entry.name):
        raise ProblemError(f"The entry point {entry.name} must have its game's name, {game.name}.")
    return game


def games_in(name: str) -> list[str]:
    """For a bare `FILE.py`, the full name of each game that it defines. Any other name stays."""
    if not name.strip().lower().endswith(".py"):
        return [name]
    defined = user_code.defined_in(path := user_code.file_of(name))
    return [
        f"{path}:{key}"
        for key, found in defined.items()
        if is_game(found) and hasattr(found, "name")
    ]


def build_game(found: Any, rules: Any, source: str | None = None) -> AnyGame:
    """A checked game, from its class or itself. `source` is a fingerprint of its code."""
    if isinstance(found, type):
        found = user_code.construct_under(found, rules)
    elif rules is not None:
        raise InputError("This game is already built. Give the rules to its class instead.")
    found._source = found._source or source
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
    changed = user_code.construct_under(
        type(game), game.rules.model_dump() | with_plain_keys(changes)
    )
    changed._source = changed._source or game._source
    return changed
