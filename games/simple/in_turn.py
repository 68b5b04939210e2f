"""Simultaneous moves as turns in which each choice stays hidden until all have been made."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple

from ...common.errors import ProblemError, quoted
from ..draws import in_order
from .turns import Turns


class Choosing(NamedTuple):
    """The user's state, and how far its round has got."""

    state: Any
    chosen: tuple[tuple[int, Any], ...]
    """Each seat that has chosen, with its move."""
    seat: int | None
    """The seat that chooses next."""

    def __repr__(self) -> str:
        return repr(self.state)


class InTurn(Turns):
    def __init__(self, inner: Turns) -> None:
        self._inner = inner

    def _movers(self, state: Any) -> list[int]:
        seats = self._inner.to_move(state)
        if seats is None or isinstance(seats, Integral):
            return [] if seats is None else [int(seats)]
        listed = list(seats) if isinstance(seats, Iterable) else [seats]
        if not all(isinstance(seat, Integral) for seat in listed) or len(set(listed)) < len(listed):
            raise ProblemError(
                f"to_move() gave {quoted(seats)}. It must give the seats that choose now, such as "
                "(0, 1), or None once the game is over."
            )
        return sorted(listed)

    def _new_round(self, state: Any) -> Choosing:
        return Choosing(state, (), next(iter(self._movers(state)), None))

    def start(self, seats: int, luck: Any) -> Choosing:
        return self._new_round(self._inner.start(seats, luck))

    def to_move(self, state: Choosing) -> int | None:
        return state.seat

    def legal_moves(self, state: Choosing) -> Any:
        return self._inner.legal_moves(state.state, state.seat)

    def apply(self, state: Choosing, move: Any, luck: Any) -> Choosing:
        chosen = tuple(self.moves_made(state, move))
        if waiting := [seat for seat in self.choosers(state) if seat != state.seat]:
            return Choosing(state.state, chosen, waiting[0])
        return self._new_round(self._inner.apply(state.state, dict(chosen), luck))

    def scores(self, state: Choosing) -> Any:
        return self._inner.scores(state.state)

    def hide(self, state: Choosing, seat: int) -> Choosing:
        """To a seat that is choosing, it is all the same whether others have chosen yet."""
        masked = tuple((other, move if other == seat else None) for other, move in state.chosen)
        known = self._inner.hide(state.state, seat)
        return Choosing(known, () if seat == state.seat else masked, state.seat)

    def sample(self, known: Choosing, seat: int, luck: Any) -> Choosing:
        state = self._inner.sample(known.state, seat, luck)
        chosen = tuple(
            (other, move if other == seat else self._any_move(state, other, luck))
            for other, move in known.chosen
        )
        return Choosing(state, chosen, known.seat)

    def _any_move(self, state: Any, seat: int, luck: Any) -> Any:
        return luck.choice(in_order(self._inner.legal_moves(state, seat)))

    def features(self, state: Choosing, move: Any) -> Any:
        return self._inner.features(state.state, state.seat, move)

    def show(self, state: Choosing, seat: int) -> Any:
        return self._inner.show(state.state, seat)

    def announce(self, state: Choosing, move: Any, after: Choosing) -> Any:
        if self.is_mid_round(after):
            return ""
        return self._inner.announce(state.state, dict(self.moves_made(state, move)), after.state)

    def wrapped(self, state: Any) -> Choosing:
        return state if isinstance(state, Choosing) else self._new_round(self._inner.wrapped(state))

    def unwrapped(self, state: Choosing) -> Any:
        return self._inner.unwrapped(state.state)

    def lent(self, state: Choosing) -> Any:
        return self._inner.lent(state.state)

    def choosers(self, state: Choosing) -> tuple[int, ...]:
        done = dict(state.chosen)
        return tuple(seat for seat in self._movers(state.state) if seat not in done)

    def with_turn(self, state: Choosing, seat: int | None) -> Choosing:
        is_next = seat == state.seat or seat not in self.choosers(state)
        return state if is_next else state._replace(seat=seat)

    def is_mid_round(self, state: Choosing) -> bool:
        return bool(state.chosen)

    def moves_made(self, state: Choosing, move: Any) -> list[tuple[int, Any]]:
        assert state.seat is not None
        return sorted([*state.chosen, (state.seat, move)], key=lambda pair: pair[0])
