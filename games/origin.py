"""Where a game's code came from, so that an edit to it is noticed."""

from typing import NamedTuple

from ..common.dependencies import Dependencies

OPENSPIEL = "openspiel:"
"""The start of the name of a game that comes from OpenSpiel."""


class Origin(NamedTuple):
    source: str | None = None
    """A fingerprint of the game's code, if it came from a file or from another package."""
    reference: str = ""
    """The game's name in that code."""
    dependencies: Dependencies | None = None
    """The files that its rules are read from, where those are known."""


def origin_of(game: object) -> Origin:
    """Where the game's code came from. That is unknown for a game that was built in Python."""
    return getattr(game, "_ludogen_origin", Origin())


def set_origin(game: object, origin: Origin) -> None:
    vars(game)["_ludogen_origin"] = origin
