"""What one seat knows of a simple game."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ...common.errors import InputError, quoted
from ..luck import Luck
from .memory import Memory, Recalled
from .model import Model

MAX_LISTED = 200
"""The most characters of legal moves that an error lists."""


def as_played(game: Model, state: Any) -> Any:
    """A state as the model takes it, from the referee's or from the user's own."""
    return state.state if isinstance(state, Recalled) else game.turns.wrapped(state)


class SimpleView:
    """`state` is the game's state. While a game with `hide` goes on, it is only what `hide` gave,
    and for an onlooker None. The true state is then nowhere in the view, nor is another seat's
    choice in a simultaneous game.
    """

    events = ()

    def __init__(self, game: Model, state: Any, seat: int | None) -> None:
        self._game, self.seat, self.rules = game, seat, game.game.rules
        self.memory: Memory | None = None
        if isinstance(state, Recalled) and seat is not None:
            self.memory = state.memories[seat]
        state = game.turns.with_turn(as_played(game, state), seat)
        self.to_move = game.to_move(state)
        self._is_partial = game.hides and self.to_move is not None
        self._is_blind = self._is_partial and seat is None and game.has_hide
        self.moves = game.moves(state) if seat is not None and seat == self.to_move else ()
        self.seats = game.seats_in(state)
        self._looker = (self.to_move or 0) if seat is None else seat
        if self._is_partial:
            state = None if self._is_blind else game.hide(state, self._looker)
        self.known = state
        """As `state`, in the form that the model takes."""

    @cached_property
    def state(self) -> Any:
        return None if self._is_blind else self._game.turns.lent(self.known)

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
        if self._is_partial and not (self._is_blind or self._game.foreign):
            return self._game.sample(self.known, self._looker, Luck())
        return self.known

    def lines(self) -> list[str]:
        """The table, as the game's `show` gives it."""
        if self._is_blind:
            return ["The hands are hidden until the game ends."]
        shown = self._game.turns.show(self.guess, self._looker)
        return (shown if isinstance(shown, str) else "\n".join(map(str, shown))).splitlines()

    def label(self, move: Any) -> str:
        return self._game.label(self.known, self._looker, move)

    def moves_by_label(self) -> dict[str, Any]:
        return {self.label(move): move for move in self.moves}

    def illegal(self, move: Any) -> InputError:
        """The error for a move that is not among the legal ones."""
        listed = quoted(", ".join(self.moves_by_label()), MAX_LISTED)
        return InputError(f"{quoted(move)} is not one of the legal moves, which are {listed}.")
