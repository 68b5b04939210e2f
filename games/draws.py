"""The chance that a simple game's rules draw on: dice, choices and shuffles."""

import random
from collections.abc import Iterable, Sequence, Set
from math import inf
from operator import index
from typing import Any, TypeVar

from ..common.errors import ProblemError, quoted

Item = TypeVar("Item")
_ORDERED = (tuple, list, range)


def in_order(items: Iterable[Item]) -> Sequence[Item]:
    """The items as a sequence. A set is sorted, as its own order differs between processes."""
    if isinstance(items, _ORDERED):
        return items  # pyright: ignore[reportReturnType]
    return sorted(items, key=str) if isinstance(items, Set) else list(items)


class Draws:
    """Every draw comes down to picking a number. A subclass says where those come from."""

    def roll(self, sides: int = 6) -> int:
        """One die: a number from 1 to `sides`."""
        if index(sides) < 1:
            raise ProblemError(f"luck.roll needs a die of 1 side or more, not {sides}.")
        return self._pick(sides) + 1

    def choice(self, items: Iterable[Item], weights: Iterable[float] | None = None) -> Item:
        """One of the items: all equally likely, or in proportion to their `weights`."""
        listed = in_order(items)
        if not listed:
            raise ProblemError("luck.choice needs at least one item to choose from.")
        if weights is None:
            return listed[self._pick(len(listed))]
        if isinstance(items, Set):
            raise ProblemError("luck.choice cannot match weights to a set, which has no order.")
        shares = list(weights)
        if len(shares) != len(listed) or min(shares) < 0 or not 0 < (total := sum(shares)) < inf:
            raise ProblemError(
                f"luck.choice needs a weight of 0 or more for each of its {len(listed)} items, "
                f"and one above 0, not {quoted(shares)}."
            )
        possible = [item for item, share in zip(listed, shares, strict=True) if share]
        return possible[self._pick_by([share / total for share in shares if share])]

    def shuffled(self, items: Iterable[Item]) -> tuple[Item, ...]:
        """The items in random order, as a tuple, which a state may hold."""
        pile = list(in_order(items))
        for place in range(len(pile) - 1):
            other = place + self._pick(len(pile) - place)
            pile[place], pile[other] = pile[other], pile[place]
        return tuple(pile)

    def _pick(self, count: int) -> int:
        """A number from 0 to count - 1."""
        raise NotImplementedError

    def _pick_by(self, chances: Sequence[float]) -> int:
        """A place among chances that add up to 1."""
        raise NotImplementedError


class QuickLuck(Draws):
    """Luck for games that nobody replays, such as those in a search."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed).random
        self.is_drawn = False
        """Set by every draw."""
        self.has_shuffled = False

    def shuffled(self, items: Iterable[Any]) -> tuple[Any, ...]:
        self.has_shuffled = True
        return super().shuffled(items)

    def _pick(self, count: int) -> int:
        self.is_drawn = True
        return int(self.random() * count)

    def _pick_by(self, chances: Sequence[float]) -> int:
        self.is_drawn = True
        return place_of(self.random(), chances)[0]


def place_of(fraction: float, chances: Sequence[float]) -> tuple[int, float]:
    """Lay the chances end to end: the one that a fraction falls in, and how far into it."""
    for place, chance in enumerate(chances):
        if fraction < chance:
            return place, fraction / chance
        fraction -= chance
    return len(chances) - 1, 0.0  # rounding left the chances just short of 1
