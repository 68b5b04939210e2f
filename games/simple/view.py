"""What one seat knows of a simple game."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ...common.errors import InputError, quoted
from ..luck import Luck
from .model import Model

MAX_LISTED = 200
"""The most characters of legal moves that an error lists."""


class SimpleView:
    """`state` is the game's state. While a game with `hide` goes on, it is only what `hide` gave,
    and for an onlooker None. The true state is then nowhere in the view.
    """

    events = ()

    def __init__(self, game: Model, state: Any, seat: int | None) -> None:
        self._game = game
        self.seat = seat
        self.rules = game.game.rules
        self.to_move = game.to_move(state)
        self._is_partial = game.hides and self.to_move is not None
        self._is_blind = self._is_partial and seat is None
        self.moves = game.moves(state) if seat is not None and seat == self.to_move else ()
        self.seats = game.seats_in(state)
        if self._is_partial:
            state = None if seat is None else game.hide(state, seat)
        self.state = state

    def legal_moves(self) -> list[Any]:
        return list(self.moves)

    @cached_property
    def scores(self) -> Sequence[float]:
        """The scores as they stand. They are all 0 where they cannot be told yet."""
        known = None if self._is_blind else self._game.scores_so_far(self.guess)
        return known or (0,) * self.seats

    @cached_property
    def guess(self) -> Any:
        """A whole state that agrees with what the seat knows, for methods that need one."""
        if self._is_partial and self.seat is not None:
            return self._game.sample(self.state, self.seat, Luck())
        return self.state

    def lines(self) -> list[str]:
        """The table, as the game's `show` gives it."""
        if self._is_blind:
            return ["The hands are hidden until the game ends."]
        seat = (self.to_move or 0) if self.seat is None else self.seat
        shown = self._game.game.show(self.guess, seat)
        return (shown if isinstance(shown, str) else "\n".join(map(str, shown))).splitlines()

    def moves_by_label(self) -> dict[str, Any]:
        return {self._game.label(self.state, move): move for move in self.moves}

    def illegal(self, move: Any) -> InputError:
        """The error for a move that is not among the legal ones."""
        listed = quoted(", ".join(self.moves_by_label()), MAX_LISTED)
        return InputError(f"{quoted(move)} is not one of the legal moves, which are {listed}.")
