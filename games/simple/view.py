"""What one seat knows of a simple game."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..luck import Luck

if TYPE_CHECKING:
    from .game import SimpleGame


class SimpleView:
    """`state` is the game's state. While a game with `hide` goes on, it is only what `hide` gave,
    and for an onlooker None. The true state is then nowhere in the view.
    """

    events = ()

    def __init__(self, game: "SimpleGame", state: Any, seat: int | None) -> None:
        self._game = game
        self.seat = seat
        self.rules = game.rules
        self.to_move = game.to_move(state)
        self._is_partial = game._hides and self.to_move is not None
        self._moves = game._moves(state) if seat is not None and seat == self.to_move else ()
        self._seats = game._seats_in(state)
        if self._is_partial:
            state = None if seat is None else game.hide(state, seat)
        self.state = state

    def legal_moves(self) -> list[Any]:
        return list(self._moves)

    @cached_property
    def scores(self) -> Sequence[float]:
        """As they stand. They are all 0 where they cannot be told yet."""
        known = None if self._is_blind else self._game._scores_so_far(self._guess)
        return known or (0,) * self._seats

    @property
    def _is_blind(self) -> bool:
        return self._is_partial and self.seat is None

    @cached_property
    def _guess(self) -> Any:
        """A whole state that agrees with what the seat knows, for methods that need one."""
        if self._is_partial and self.seat is not None:
            return self._game.sample(self.state, self.seat, Luck())
        return self.state
