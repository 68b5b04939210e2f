"""Dice and shuffles, for the referees and the kernels alike.

Each roll or deal has its own place in a stream that can be read in any order. So two games with
one seed get the same dice turn for turn, however differently they are played: these are common
random numbers.
"""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ..evolution.streams import check_seed
from .compiling import as_int64, inline
from .draws import Draws, place_of

# SplitMix64's constants. Its shifts of 30, 27 and 31 bits are part of the same algorithm.
_GOLDEN, _MIX_A, _MIX_B = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_MASK_64 = 2**64 - 1
# `below` multiplies a random fraction by a count, and the product has to fit in 64 bits.
_COUNT_BITS = 16
_FRACTION_BITS = 64 - _COUNT_BITS
_FACES = 6
STEPS = 1 << 20
"""Places in the stream for each turn or deal."""
TOSSES = 1 << 50
"""The place in the stream where the random choices of compiled players begin."""
_REAL_BITS = 53
_REAL_STEP = 2.0**-_REAL_BITS
_FINEST_CHANCE = 2.0**-32
_FURTHER = 1 << 38
"""A move whose draws are less likely than `_FINEST_CHANCE` reads on, this many places ahead."""


@inline
def luck(seed: np.uint64, index: int) -> np.uint64:
    """The 64 random bits at `index` of SplitMix64's sequence for `seed`."""
    bits = np.uint64(seed) + np.uint64(index + 1) * np.uint64(_GOLDEN)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(_MIX_A)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(_MIX_B)
    return bits ^ (bits >> np.uint64(31))


@inline
def below(seed: np.uint64, index: int, count: int) -> int:
    """A number from 0 to count - 1, for a count of up to 65,536."""
    fraction = luck(seed, index) >> np.uint64(_COUNT_BITS)
    return as_int64((fraction * np.uint64(count)) >> np.uint64(_FRACTION_BITS))


@inline
def uniform(seed: np.uint64, index: int) -> float:
    """A real number from 0 up to 1."""
    return as_int64(luck(seed, index) >> np.uint64(64 - _REAL_BITS)) * _REAL_STEP


@inline
def shuffle(seed: np.uint64, first: int, pile: np.ndarray, size: int, count: int) -> None:
    """Bring a random `count` of the pile's first `size` to its front, in random order."""
    for place in range(count):
        other = place + below(seed, first + place, size - place)
        pile[place], pile[other] = pile[other], pile[place]


class Luck(Draws):
    """A game's chance. To replay a real game, override `dice` or `draw`, or for a simple game
    `roll`, `choice` or `shuffled`.
    """

    # All draws of a simple game's move are read from one real number, as its digits might be. So a
    # kernel that looks that number up among the move's outcomes plays the very same game.
    _mover: int | None = None
    _turn = 0
    _place = 0
    """The place in the stream of the move that is under way."""
    _reads = 0
    _unread = 0.0
    _chance = 0.0
    """The chance of the draws that have been made from the number so far."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = check_seed(seed)

    def _bits(self, index: int) -> int:
        """The same as `luck`, in plain Python."""
        bits = (self._seed + (index + 1) * _GOLDEN) & _MASK_64
        bits = ((bits ^ (bits >> 30)) * _MIX_A) & _MASK_64
        bits = ((bits ^ (bits >> 27)) * _MIX_B) & _MASK_64
        return bits ^ (bits >> 31)

    def _below(self, index: int, count: int) -> int:
        """The same as `below`, in plain Python."""
        fraction = self._bits(index) >> _COUNT_BITS
        return (fraction * count) >> _FRACTION_BITS

    def fraction_at(self, index: int) -> float:
        """The same as `uniform`, in plain Python."""
        return (self._bits(index) >> (64 - _REAL_BITS)) * _REAL_STEP

    def begin_move(self, seat: int) -> None:
        """Go to the next move's place in the stream. A turn is a run of moves by one seat."""
        if seat == self._mover:
            self._place += 1
        else:
            self._mover, self._turn = seat, self._turn + 1
            self._place = self._turn * STEPS
        self._reads, self._chance = 0, 0.0

    def _fraction(self) -> float:
        if self._chance < _FINEST_CHANCE:
            self._unread = self.fraction_at(self._place + self._reads * _FURTHER)
            self._reads, self._chance = self._reads + 1, 1.0
        return self._unread

    def _pick(self, count: int) -> int:
        scaled = self._fraction() * count
        number = int(scaled)
        self._unread, self._chance = scaled - number, self._chance / count
        return number

    def _pick_by(self, chances: Sequence[float]) -> int:
        place, self._unread = place_of(self._fraction(), chances)
        self._chance *= chances[place]
        return place

    def dice(self, turn: int, roll: int, count: int) -> tuple[int, ...]:
        """The faces of `count` dice, on this roll of this turn of the game."""
        # One number stands for the whole roll: each die is one of its digits in base 6.
        number = self._below(turn * STEPS + roll, _FACES**count)
        return tuple(number // _FACES**place % _FACES + 1 for place in reversed(range(count)))

    def loaded_dice(self, turn: int, roll: int, weights: Sequence[Sequence[float]]) -> list[int]:
        """A face for each die, whose sides have these weights."""
        faces = []
        for place, own in enumerate(weights, turn * STEPS + roll * _FACES):
            bounds = list(accumulate(own))
            faces.append(1 + bisect_right(bounds, self.fraction_at(place) * bounds[-1]))
        return faces

    def draw(self, deal: int, size: int, count: int) -> tuple[int, ...]:
        """The top `count` of the pieces 0 to size - 1, as shuffled for this deal of the game."""
        pile = list(range(size))
        for place in range(count):
            other = place + self._below(deal * STEPS + place, size - place)
            pile[place], pile[other] = pile[other], pile[place]
        return tuple(pile[:count])


class SecretLuck(Luck):
    """Luck from a keyed hash, so that an opponent cannot predict rolls from the earlier ones."""

    def __init__(self, key: bytes) -> None:
        self._key = key
        self.draws = 0
        """How many random numbers it has given."""

    def _bits(self, index: int) -> int:
        self.draws += 1
        digest = hashlib.blake2b(index.to_bytes(8), digest_size=8, key=self._key).digest()
        return int.from_bytes(digest)
