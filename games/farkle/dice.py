"""Dice: reading and writing them, and the odds of each roll."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import combinations_with_replacement
from math import factorial, prod

from ...common.errors import InputError, quoted
from ...common.text import plain

Dice = tuple[int, ...]
"""Faces in rising order."""

SIDES = 6
FACES = range(1, SIDES + 1)
ALL_DICE = 6
"""The most dice that a turn starts with."""
DICE_COUNTS = range(1, ALL_DICE + 1)
"""How many dice a roll may have."""

# Pictures of dice become digits, and the invisible marks that come with emoji are dropped.
_SYMBOLS = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456", "\ufe0e\ufe0f\u20e3\ufeff")


def digits_of(text: str) -> str:
    return plain(text).translate(_SYMBOLS)


def read_dice(dice: str | Iterable[int]) -> Dice:
    """Dice from `1 1 5`, `115`, `1,1,5`, `⚀⚀⚄` or a list of faces."""
    if isinstance(dice, str):
        faces = list(re.sub(r"[\s,;/|+\-\[\]()]", "", digits_of(dice)))
    else:
        faces = [str(face) for face in dice]
    for face in faces:
        if face not in ("1", "2", "3", "4", "5", "6"):
            raise InputError(f"{quoted(face)} is not a die: faces run from 1 to 6, as in 1 1 5 2.")
    if not 1 <= len(faces) <= ALL_DICE:
        raise InputError(f"A roll has 1 to 6 dice, but {quoted(dice)} has {len(faces)}.")
    return tuple(sorted(map(int, faces)))


def show_dice(dice: Dice) -> str:
    """The faces as digits, such as `115`. A wild face is W."""
    return "".join(str(face or "W") for face in dice)


def count_dice(count: int) -> str:
    """A number of dice in words, such as `3 dice`."""
    return "1 die" if count == 1 else f"{count} dice"


def rolls(count: int) -> list[Dice]:
    """Every distinct roll of `count` dice."""
    return list(combinations_with_replacement(FACES, count))


def chance(roll: Dice) -> float:
    """The probability that this many fair dice show these faces, in any order."""
    orders = factorial(len(roll)) // prod(map(factorial, Counter(roll).values()))
    return orders / SIDES ** len(roll)
