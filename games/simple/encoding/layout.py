"""Working out what a state or a move is made of, from examples of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from .values import Shape, members_of, seat_words, shape_of, with_seats_named, words_of

MAX_WORDS, MAX_ITEMS, MAX_FIELDS, MAX_DEPTH = 64, 200, 500, 6
"""Past these, only the commonest are told apart."""
FEW = 16
"""A move's number with up to this many values is also a choice among them."""
MANY_WORDS = 24
"""Text with more values than this, such as a card or a board, is also read letter by letter."""
MAX_HAND = 8
"""A tuple of up to this many numbers or words is also counted, as a hand of dice is."""


class Sample(NamedTuple):
    value: Any
    seat: int
    """The mover's."""


class Part(BaseModel):
    """One place in a state or a move. It may hold values of several types, such as int or None."""

    name: str
    is_number: bool = False
    is_seat: bool = False
    words: list[str] = []
    is_spelled: bool = False
    opens: Literal["by place", "by seat", "as pairs"] | None = None
    """How a sequence here is taken apart into `fields`, if it is."""
    fields: dict[str, "Part"] = {}
    items: list[str] = []
    """What is counted in a collection."""
    seats_in_items: list[int] = []
    """The places in those items, if they are tuples, that hold a seat's number."""
    repeats_items: bool = False
    has_size: bool = False
    last: "Part | None" = None
    array: list[int] | None = None
    """The shape of a NumPy array."""


class Layouts:
    def __init__(self, seats: int, *, of_moves: bool, shows_all: bool) -> None:
        """`shows_all` says that the game is played in turns, and hides nothing."""
        self._seats, self._of_moves, self._shows_all = seats, of_moves, shows_all

    def whole(self, name: str, samples: Sequence[Sample], names: Sequence[str] = ()) -> Part:
        """`names` are what the game calls the members of a plain tuple."""
        part = self._part(name, samples, 0)
        if len(names) == len(part.fields) and part.opens == "by place":
            renamed = dict(zip((each.name for each in part.fields.values()), names, strict=True))
            for field in part.fields.values():
                _rename(field, field.name, renamed[field.name])
        return part

    def _part(self, name: str, samples: Sequence[Sample], depth: int) -> Part:
        part, by_shape = Part(name=name), defaultdict[Shape, list[Sample]](list)
        for sample in samples:
            by_shape[shape_of(type(sample.value))].append(sample)
        self._note_atoms(
            part, [each.value for each in by_shape[Shape.NUMBER] + by_shape[Shape.WORD]], depth
        )
        if shapes := {each.value.shape for each in by_shape[Shape.ARRAY]}:
            is_numeric = by_shape[Shape.ARRAY][0].value.dtype.kind in "biuf"
            part.array = list(shapes.pop()) if len(shapes) == 1 and is_numeric else None
        if depth >= MAX_DEPTH:
            return part
        texts = [
            each for each in by_shape[Shape.WORD] if part.is_spelled and type(each.value) is str
        ]
        sequences, sets = by_shape[Shape.SEQUENCE] + texts, by_shape[Shape.SET]
        part.opens = self._how_to_open(sequences, by_shape[Shape.NAMED], depth)
        members = defaultdict[str, list[Sample]](list)
        for value, seat in by_shape[Shape.NAMED] + (sequences if part.opens else []):
            for key, member in opened(part, value, seat, self._seats):
                members[key if type(key) is str else words_of(key)].append(Sample(member, seat))
        kept = set(sorted(members, key=lambda key: -len(members[key]))[:MAX_FIELDS])
        is_attribute = by_shape[Shape.NAMED] and not (
            depth and isinstance(by_shape[Shape.NAMED][0].value, Mapping)
        )
        for key in filter(kept.__contains__, members):
            inner = f"{name}[{key}]"
            if is_attribute and not part.opens:
                inner = f"{name}.{key}" if depth else key
            part.fields[key] = self._part(inner, members[key], depth + 1)
        part.has_size = len({len(each.value) for each in sequences + sets}) > 1
        if not part.opens or (part.opens == "by place" and _is_hand(sequences) and depth):
            self._note_items(part, sequences + sets)
        if part.has_size and not part.opens and not self._of_moves:
            ends = [Sample(value[-1], seat) for value, seat in sequences if value]
            part.last = self._part(f"last of {name}", ends, depth + 1) if ends else None
        return part

    def _note_atoms(self, part: Part, atoms: list[Any], depth: int) -> None:
        numbers = [each for each in atoms if shape_of(type(each)) is Shape.NUMBER]
        words = [each for each in atoms if shape_of(type(each)) is Shape.WORD]
        part.is_number = bool(numbers) or any(isinstance(each, int) for each in words)
        part.is_seat = self._are_seats(numbers)
        if self._of_moves and len(set(numbers)) <= FEW and not part.is_seat:
            words += [each for each in numbers if not isinstance(each, bool)]
        part.is_spelled = len({each for each in words if type(each) is str}) > MANY_WORDS
        if depth or not self._of_moves:  # a whole move is told apart anyway
            part.words = commonest(words, MAX_WORDS)

    def _are_seats(self, numbers: Iterable[Any]) -> bool:
        typed = {(type(each), each) for each in numbers if shape_of(type(each)) is Shape.NUMBER}
        return self._seats > 1 and typed == {(int, seat) for seat in range(self._seats)}

    def _how_to_open(self, sequences: list[Sample], named: list[Sample], depth: int) -> Any:
        values, seats = [each.value for each in sequences], set(range(self._seats))
        if named and len(seats) > 1:
            is_by_seat = all(isinstance(it, Mapping) and it.keys() == seats for it, _ in named)
            return "by seat" if is_by_seat else None
        if len(lengths := set(map(len, values))) == 1:
            is_by_seat = depth and lengths == {self._seats} and not self._of_moves
            return "by seat" if is_by_seat and self._is_for_each_seat(values) else "by place"
        return "as pairs" if any(values) and all(map(_is_keyed, values)) else None

    def _is_for_each_seat(self, values: list[Any]) -> bool:
        """Whether tuples as long as the table are by seat. Two dice, say, change together."""
        if self._seats == 1:
            return type(values[0]) is not str
        kinds = [{shape_of(type(each[place])) for each in values} for place in range(self._seats)]
        if type(values[0]) is str or any(each != kinds[0] for each in kinds):
            return False
        if not (self._shows_all and kinds[0] == {Shape.NUMBER}):
            return True
        changes = Counter(
            sum(old != new for old, new in zip(*pair, strict=True)) for pair in pairwise(values)
        )
        are_opposed = len(set(map(sum, values))) == 1
        return are_opposed or changes[self._seats] <= changes[1]

    def _note_items(self, part: Part, collections: list[Sample]) -> None:
        items = [Sample(item, seat) for value, seat in collections for item in value]
        if items and all(type(each.value) is tuple for each in items):
            columns = zip(*(each.value for each in items), strict=False)
            part.seats_in_items = [n for n, each in enumerate(columns) if self._are_seats(each)]
        places, seats = part.seats_in_items, self._seats
        named = (with_seats_named(item, places, seat, seats) for item, seat in items)
        part.items = commonest(named, MAX_ITEMS)
        part.repeats_items = any(
            len(set(map(repr, value))) < len(value) for value, _ in collections
        )


def opened(part: Part, value: Any, seat: int, seats: int) -> Iterable[tuple[Any, Any]]:
    """The keys and the values of the members of a dict, an object or a sequence in this place."""
    if part.opens == "by seat":
        names = seat_words(seats)
        by_seat = value.items() if isinstance(value, Mapping) else enumerate(value)
        return [(names[(key - seat) % seats], each) for key, each in by_seat]
    if shape_of(type(value)) is Shape.NAMED:
        return members_of(value)
    if part.opens == "as pairs":
        return [pair for pair in value if type(pair) in (tuple, list) and len(pair) == 2]
    return enumerate(value) if part.opens else ()


def commonest(values: Iterable[Any], most: int) -> list[str]:
    """The words for the commonest of these values, in sorted order."""
    counts = Counter[str]()
    plain = Counter[Any]()
    for value in values:
        if isinstance(value, str | int | Enum):
            plain[type(value), value] += 1
        else:
            counts[words_of(value)] += 1
    for (_, value), count in plain.items():
        counts[words_of(value)] += count
    return sorted(sorted(counts, key=lambda words: (-counts[words], words))[:most])


def _is_keyed(value: Any) -> bool:
    """Whether it is a dict in all but type: pairs of a key and a number."""
    if not all(type(each) in (tuple, list) and len(each) == 2 for each in value):
        return False
    has_numbers = all(type(number) in (int, float) for _, number in value)
    return has_numbers and len({repr(key) for key, _ in value}) == len(value)


def _is_hand(sequences: list[Sample]) -> bool:
    items = [item for value, _ in sequences for item in value]
    are_atoms = {shape_of(kind) for kind in set(map(type, items))} <= {Shape.NUMBER, Shape.WORD}
    return (
        1 < len(sequences[0].value) <= MAX_HAND and are_atoms and len(set(items)) <= MAX_WORDS // 4
    )


def _rename(part: Part, old: str, new: str) -> None:
    part.name = part.name.replace(old, new, 1)
    for inner in (*part.fields.values(), *([part.last] if part.last else [])):
        _rename(inner, old, new)
