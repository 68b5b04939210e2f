"""Putting a view in order, or refusing it, before anything relies on it.

Anyone may build a view by hand, and kernels check nothing. So every public function that takes a
view passes it through here. The referee's own views are marked as trusted, and skip the work.
"""

from collections.abc import Sized
from dataclasses import fields, replace
from functools import cache, singledispatch
from typing import Any, Self, TypeVar

from pydantic import TypeAdapter, ValidationError

from ..common.errors import InputError, quoted

Value = TypeVar("Value")


class BaseView:
    """The base of each built-in game's view, which is a frozen dataclass.

    Pydantic reads the fields by their annotations. The game adds the steps below.
    """

    # A slot and not a field, so that `replace`, `vars`, equality and JSON all leave the mark out.
    __slots__ = ("_is_trusted",)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)  # `copy` and `pickle` could not set the slot of a frozen class

    def as_given(self) -> Self:
        """This view with whatever has to be settled before its fields are read one by one."""
        return self

    def in_order(self) -> Self:
        """This view with its pieces in the referee's order."""
        return self


View = TypeVar("View", bound=BaseView)


@singledispatch
def completed(view: Any) -> Any:
    """The view with what it left out derived. Raise InputError if no game could reach it.

    Each game's `consistency.py` registers its own.
    """
    raise NotImplementedError


def trusted(value: Value) -> Value:
    """Mark a view that needs no checking, and return it. Anything else passes through."""
    if isinstance(value, BaseView):
        object.__setattr__(value, "_is_trusted", True)
    return value


def _is_trusted(view: object, kind: type) -> bool:
    return isinstance(view, kind) and hasattr(view, "_is_trusted")


def ordered(view: View, kind: type[View]) -> View:
    """The view with the referee's types, spellings and order. Its fields may still disagree."""
    if _is_trusted(view, kind):
        return view
    given: Any = view
    if not isinstance(view, kind):
        found = f"{type(view).__module__}.{type(view).__name__}"
        raise InputError(f"That is not a view in this game, but a {found}.")
    dataclass: Any = kind
    settled = view.as_given()
    values = {field.name: getattr(settled, field.name) for field in fields(dataclass)}
    clean = replace(given, **vars(decode(kind, values, "view")))  # a subclass keeps its class
    for name in ("seat", "to_move"):
        if (seat := getattr(clean, name)) is not None:
            check_range(name, seat, range(len(clean.scores)))
    return clean.in_order()


def checked(view: View, kind: type[View]) -> View:
    """The view as the referee would give it. Raise InputError if no game could reach it."""
    return view if _is_trusted(view, kind) else trusted(completed(ordered(view, kind)))


def checked_to_move(view: View, kind: type[View]) -> View:
    """As `checked`, for a player: it also has to be the turn of the seat whose view it is."""
    clean: Any = checked(view, kind)
    if check_turn(clean.to_move) != clean.seat:
        whose = "an onlooker's" if clean.seat is None else f"seat {clean.seat}'s"
        raise InputError(f"It is seat {clean.to_move}'s turn, but the view is {whose}.")
    return clean


def check_turn(to_move: int | None) -> int:
    """The seat to move. Raise InputError if there is none."""
    if to_move is None:
        raise InputError("The game is over.")
    return to_move


def impossible(reason: str) -> InputError:
    return InputError(f"That view is impossible: {reason}.")


def check_range(name: str, value: int, allowed: range) -> None:
    if value not in allowed:
        span = f"from {allowed.start:,} to {allowed.stop - 1:,}"
        wanted = allowed.start if len(allowed) == 1 else span
        raise impossible(f"{name} must be {wanted}, not {quoted(value)}")


def check_by_seat(seats: int, **by_seat: Sized) -> None:
    """Raise InputError unless each of these fields has one entry for each seat."""
    for name, entries in by_seat.items():
        if len(entries) != seats:
            raise impossible(f"{name} needs an entry for each of {seats} seats, not {len(entries)}")


@cache
def adapter_of(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def decode(kind: type, data: Any, what: str) -> Any:
    """The data as a `kind`, which the error calls `what`."""
    try:
        return adapter_of(kind).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:60] or "it"
        reason = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"That is not a {what} in this game. {where}: {reason}.") from None
