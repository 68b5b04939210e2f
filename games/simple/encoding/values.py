"""Opening up any Python value that a state or a move may hold."""

from collections.abc import Iterable, Mapping, Sequence, Set
from enum import Enum, auto
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from ..labels import with_enums_named
from ..set_order import label_of


class Shape(Enum):
    NUMBER = auto()
    WORD = auto()
    NAMED = auto()
    """A dict, a dataclass, a named tuple, or any other object with attributes."""
    SEQUENCE = auto()
    SET = auto()
    ARRAY = auto()


@cache
def shape_of(kind: type) -> Shape:
    if issubclass(kind, Enum | str | bytes | None):
        return Shape.WORD
    if issubclass(kind, Real | np.bool_):
        return Shape.NUMBER
    if issubclass(kind, np.ndarray):
        return Shape.ARRAY
    if issubclass(kind, Set):
        return Shape.SET
    is_listed = issubclass(kind, Sequence) and not hasattr(kind, "_fields")
    return Shape.SEQUENCE if is_listed else Shape.NAMED


def members_of(value: Any) -> Iterable[tuple[Any, Any]]:
    """The keys and the values of something NAMED."""
    if isinstance(value, tuple):
        return zip(value._fields, value, strict=True)  # pyright: ignore[reportAttributeAccessIssue]
    if isinstance(value, Mapping):
        return value.items()
    if hasattr(value, "__dict__"):
        return vars(value).items()
    return [(name, getattr(value, name, None)) for name in getattr(value, "__slots__", ())]


def words_of(value: Any) -> str:
    """A value as short text, which is the same in every process."""
    if value is None or (isinstance(value, str) and not value):
        return "none"
    kind = type(value)
    if shape_of(kind) is Shape.NAMED and kind.__repr__ is object.__repr__:
        value = tuple(member for _, member in members_of(value))
    return " ".join(with_enums_named(value, label_of(value)).split())


def seat_words(seats: int) -> list[str]:
    """What each seat is called, counting on from the mover's."""
    if seats == 2:
        return ["me", "them"]
    return ["me", "next", *(f"next+{n}" for n in range(1, seats))][:seats]


def with_seats_named(item: Any, places: Sequence[int], seat: int, seats: int) -> Any:
    """The tuple, with the seat's number at each of these places as the mover would call it."""
    if not (places and isinstance(item, tuple)):
        return item
    names = seat_words(seats)
    parts = (
        names[(part - seat) % seats] if place in places and type(part) is int else words_of(part)
        for place, part in enumerate(item)
    )
    return f"({', '.join(parts)})"
