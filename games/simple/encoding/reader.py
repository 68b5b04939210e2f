"""Reading a state or a move into a row of named numbers. What was never met is left out."""

from array import array
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from .layout import Part, opened
from .values import Shape, seat_words, shape_of, with_seats_named, words_of

UNUSED = -1
"""A row's last cell takes whatever has no column."""


class ByWords(dict[Any, Any]):
    """Looks a value up by its words, which it works out only once."""

    def __init__(self, by_words: Mapping[str, Any], otherwise: Any) -> None:
        self._by_words, self._otherwise = by_words, otherwise

    def __missing__(self, value: Any) -> Any:
        words = value if type(value) is str and value in self._by_words else words_of(value)
        found = self._by_words.get(words)
        if found is None:
            return self._otherwise
        return self.setdefault(value, found)

    def of(self, value: Any) -> Any:
        try:
            return self[value]
        except TypeError:  # it cannot be hashed
            return self._by_words.get(words_of(value), self._otherwise)


class Reader:
    def __init__(self, part: Part, seats: int, names: list[str]) -> None:
        """It adds the name of each of its columns to `names`."""

        def column(name: str, is_used: bool = True) -> int:
            if not is_used:
                return UNUSED
            names.append(name)
            return len(names) - 1

        self._part, self._seats, name = part, seats, part.name
        self._number = column(name, part.is_number)
        self._of_seat = [column(f"{name} = {each}") for each in seat_words(seats) if part.is_seat]
        self._words = ByWords({each: column(f"{name} = {each}") for each in part.words}, UNUSED)
        self._size = column(f"size of {name}", part.has_size)
        plurals = {
            each: each + "s" * (part.repeats_items and each[-1:] != "s") for each in part.items
        }
        counts = {each: column(f"{plural} in {name}") for each, plural in plurals.items()}
        self._items = ByWords(counts, UNUSED) if counts else None
        self._first_field = len(names)
        readers = {key: Reader(each, seats, names) for key, each in part.fields.items()}
        self._fields = ByWords(readers, None) if readers else None
        self._last = part.last and Reader(part.last, seats, names)
        self._first_cell = len(names)
        for place in np.ndindex(*part.array) if part.array else ():
            column(name + "".join(f"[{each}]" for each in place))
        self._is_only_a_number = not (part.is_seat or part.words)
        self._is_row_of_numbers = (
            part.opens == "by place"
            and not part.items
            and all(each == Part(name=each.name, is_number=True) for each in part.fields.values())
        )

    def read(self, value: Any, seat: int, row: Any) -> None:
        """`row` is a memoryview of zeros, whose cells are quicker to set than an array's."""
        kind: Any = type(value)
        if kind is int and self._is_only_a_number:
            row[self._number] = value
            return
        if self._is_row_of_numbers and kind in (tuple, list):
            with suppress(TypeError, ValueError):  # then it is read one member at a time
                row[self._first_field : self._first_cell] = array("d", value)
                return
        shape = shape_of(kind)
        if shape is Shape.NUMBER or shape is Shape.WORD:
            self._read_atom(value, shape, seat, row)
            if not (self._part.is_spelled and kind is str):
                return
        if shape is Shape.ARRAY:
            if list(value.shape) == self._part.array:
                row[self._first_cell : self._first_cell + value.size] = value.astype(float).ravel()
            return
        if (fields := self._fields) is not None and shape is not Shape.SET:
            for key, member in opened(self._part, value, seat, self._seats):
                if reader := fields.of(key):
                    reader.read(member, seat, row)
        if shape is not Shape.NAMED:
            self._read_items(value, shape, seat, row)

    def _read_atom(self, value: Any, shape: Shape, seat: int, row: Any) -> None:
        if shape is Shape.NUMBER or isinstance(value, int):
            row[self._number] = value
        if self._of_seat and type(value) is int and 0 <= value < self._seats:
            row[self._of_seat[(value - seat) % self._seats]] = 1
        elif self._part.words:
            row[self._words[value]] = 1

    def _read_items(self, value: Any, shape: Shape, seat: int, row: Any) -> None:
        row[self._size] = len(value)
        if (items := self._items) is not None:
            places = self._part.seats_in_items
            for item in value:
                named = with_seats_named(item, places, seat, self._seats) if places else item
                row[items.of(named)] += 1
        if self._last and value and shape is not Shape.SET:
            self._last.read(value[-1], seat, row)
