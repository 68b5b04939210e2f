"""A simple game's methods, as the rest of `simple/` calls them: one seat at a time, on states that
are hashable and never change. `plain_states.py` and `in_turn.py` make that of other games.
"""

from collections.abc import Callable
from typing import Any


class Turns:
    """The methods of a game that is written in just that way."""

    def __init__(self, game: Any) -> None:
        # These are called millions of times, so nothing stands between them and their callers.
        self.start: Callable[..., Any] = game.start
        self.to_move: Callable[..., Any] = game.to_move
        self.legal_moves: Callable[..., Any] = game.legal_moves
        self.apply: Callable[..., Any] = game.apply
        self.scores: Callable[..., Any] = game.scores
        self.hide: Callable[..., Any] = game.hide
        self.sample: Callable[..., Any] = game.sample
        self.features: Callable[..., Any] = game.features
        self.show: Callable[..., Any] = game.show
        self.announce: Callable[..., Any] = game.announce

    def wrapped(self, state: Any) -> Any:
        """A state as these methods take it, from one of those or from one of the user's own."""
        return state

    def unwrapped(self, state: Any) -> Any:
        """The user's own state, or result of `hide`. It is only to be read."""
        return state

    def lent(self, state: Any) -> Any:
        """As `unwrapped`, for code that may change it."""
        return self.unwrapped(state)

    def choosers(self, state: Any) -> tuple[int, ...]:
        """The seats that may choose now, in any order."""
        return () if (seat := self.to_move(state)) is None else (seat,)

    def with_turn(self, state: Any, seat: int | None) -> Any:
        """The state with this seat to move, if it is one of the `choosers`."""
        return state

    def is_mid_round(self, state: Any) -> bool:
        """Whether some seats have chosen, and others have yet to."""
        return False

    def moves_made(self, state: Any, move: Any) -> list[tuple[int, Any]]:
        """Each seat's move in the round that this move ends."""
        return [(self.to_move(state), move)]
