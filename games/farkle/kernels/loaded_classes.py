"""The roll classes of a hand with loaded dice.

The dice that are left are numbered in mixed radix, with a digit for each kind's count.
"""

from collections import Counter
from functools import lru_cache, reduce
from itertools import combinations_with_replacement, product
from math import factorial, prod

import numpy as np

from ...compiling import as_int64, kernel, routine
from ...luck import luck
from ..dice import ALL_DICE, FACES, SIDES
from ..loaded_dice import Hand, Kind
from ..rules import Rules
from ..scoring import keep_points
from .move_table import move_table_of
from .win_chances import RollClasses

_PLACES = (ALL_DICE + 1) ** np.arange(SIDES + 1)
"""By symbol. A group of dice is coded as the sum of these, which counts each symbol in a digit."""
_SUBSETS = 1 << ALL_DICE
_GAIN_BITS = 32
"""A keep is packed as its dice left, and below that its gain."""


def strides_of(hand: Hand) -> dict[Kind, int]:
    """What each die adds to the number of the dice that are left."""
    counts, strides, stride = Counter(hand), {}, 1
    for kind, count in counts.items():
        strides[kind], stride = stride, stride * (count + 1)
    return strides


def subhands(hand: Hand) -> list[Hand]:
    """Each way to have some of the dice left, by its number."""
    counts = list(Counter(hand).items())[::-1]
    choices = product(*([(kind,) * n for n in range(count + 1)] for kind, count in counts))
    return [sum(reversed(choice), ()) for choice in choices]


@lru_cache(maxsize=8)
def _gains(rules: Rules) -> np.ndarray:
    """By the code of a group of dice: the steps that it scores, or 0."""
    gains, step = np.zeros(_PLACES[-1] * (ALL_DICE + 1), np.int32), move_table_of(rules).step
    for dice, points in keep_points(rules).items():
        gains[_PLACES[list(dice)].sum()] = points // step
    return gains


@lru_cache(maxsize=512)
def _rolls_of(kind: Kind, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The codes of the faces of `count` such dice, as [roll, die], and each roll's chance."""
    odds = {
        face: weight / sum(kind.weights)
        for face, weight in zip(FACES, kind.weights, strict=True)
        if weight
    }
    rolls = list(combinations_with_replacement(odds, count))
    chances = [
        factorial(count) * prod(odds[face] ** n / factorial(n) for face, n in Counter(roll).items())
        for roll in rolls
    ]
    return _PLACES[[[kind.symbol(face) for face in roll] for roll in rolls]], np.array(chances)


def _joined(
    one: tuple[np.ndarray, np.ndarray], other: tuple[np.ndarray, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    codes = np.hstack([one[0].repeat(len(other[0]), axis=0), np.tile(other[0], (len(one[0]), 1))])
    return codes, np.outer(one[1], other[1]).ravel()


def loaded_classes(rules: Rules, hand: Hand, *, all_keeps: bool) -> RollClasses:
    """Without `all_keeps`, of the keeps that leave the same dice it has only the highest."""
    strides, hands, step = strides_of(hand), subhands(hand), move_table_of(rules).step
    everything = len(hands) - 1
    chances, sizes, keeps, counts = [], [], [], [0]
    for dice in hands[1:]:
        codes, chance = reduce(_joined, (_rolls_of(*each) for each in Counter(dice).items()))
        no_score = rules.no_score // step * (len(dice) == len(hand))
        own_strides = np.array([strides[kind] for kind in dice])
        found, size, digests = _keeps(
            codes, own_strides, _gains(rules), everything, no_score, all_keeps
        )
        scoring = np.flatnonzero(size)
        _, first, group = np.unique(digests[scoring], return_index=True, return_inverse=True)
        examples = scoring[first]
        chances.append(np.bincount(group, chance[scoring]))
        sizes.append(size[examples])
        keeps.append(found[examples][np.arange(_SUBSETS) < size[examples, None]])
        counts.append(len(examples))
    chance, packed = np.concatenate(chances), np.concatenate(keeps)
    first_keep, dice_left = np.cumsum([0, *np.concatenate(sizes)]), packed >> _GAIN_BITS
    class_dice = np.repeat(np.arange(len(hands)), counts)
    is_forced = (dice_left[first_keep[:-1]] == everything) & rules.must_roll_hot_dice
    return RollClasses(
        example=np.zeros(0, np.int64),
        chance=chance,
        first_class=np.cumsum([0, *counts]),
        first_keep=first_keep,
        gain=packed & (1 << _GAIN_BITS) - 1,
        dice_left=dice_left,
        farkle_chance=np.maximum(1 - np.bincount(class_dice, chance, len(hands)), 0),
        forced_chance=np.bincount(class_dice, chance * is_forced, len(hands)),
        must_roll_hot_dice=rules.must_roll_hot_dice,
    )


@routine
def _insert(row: np.ndarray, size: int, keep: int, all_keeps: bool) -> int:
    """Put a keep into the sorted row, unless it adds nothing, and return the row's new size."""
    shift, place = 0 if all_keeps else _GAIN_BITS, 0
    while place < size and row[place] >> shift < keep >> shift:
        place += 1
    if place < size and row[place] >> shift == keep >> shift:
        row[place] = max(row[place], keep)
        return size
    for later in range(size, place, -1):
        row[later] = row[later - 1]
    row[place] = keep
    return size + 1


@kernel
def _keeps(
    codes: np.ndarray,
    strides: np.ndarray,
    gains: np.ndarray,
    everything: int,
    no_score: int,
    all_keeps: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By roll: its packed keeps in order, how many they are, and a 64-bit digest of them."""
    rolls, dice = codes.shape
    keeps, sizes = np.empty((rolls, _SUBSETS), np.int64), np.zeros(rolls, np.int64)
    digests = np.zeros(rolls, np.uint64)
    code, left = np.zeros(_SUBSETS, np.int64), np.full(_SUBSETS, strides.sum())  # by subset
    for roll in range(rolls):
        size = 0
        for die in range(dice):
            for without in range(1 << die):
                subset = without | 1 << die
                code[subset] = code[without] + codes[roll, die]
                left[subset] = left[without] - strides[die]
                if gains[code[subset]]:
                    keep = (left[subset] or everything) << _GAIN_BITS | as_int64(
                        gains[code[subset]]
                    )
                    size = _insert(keeps[roll], size, keep, all_keeps)
        if no_score and not size:
            size = _insert(keeps[roll], size, everything << _GAIN_BITS | no_score, all_keeps)
        sizes[roll] = size
        for place in range(size):
            digests[roll] = luck(digests[roll], keeps[roll, place])
    return keeps, sizes, digests
