"""What each seat remembers of a game with hidden information: all that it has seen and done."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from .model import Model

Memory = tuple[Hashable, ...]


class Recalled(NamedTuple):
    """A state of a game that is being refereed, with each seat's memory."""

    state: Any
    memories: tuple[Memory, ...]


def seen_in(game: Model, state: Any, seat: int) -> Memory:
    """What a seat takes in of a new state. OpenSpiel's seats look only when it is their turn."""
    choosers = game.turns.choosers(state)
    looks = seat in choosers if game.foreign else bool(choosers)
    return (game.hide(state, seat),) if looks else ()


def learnt(game: Model, before: Any, move: Any, after: Any, seat: int) -> Memory:
    """What one move adds to a seat's memory. Choices are shown if nothing else is hidden."""
    if game.turns.is_mid_round(after):
        return ()
    made = game.turns.moves_made(before, move)
    known = tuple(pair for pair in made if pair[0] == seat or not game.has_hide)
    return (*([known] if known else []), *seen_in(game, after, seat))
