"""Every roll and its legal moves under one set of rules, as arrays for the kernels.

The rest of the game uses these terms:

- A *roll* is a sorted set of faces, or its number. The scoring rolls are numbered first, so a
  scoring roll's number is also its gene in `farkle-table`.
- A *keep* is a group of dice that may be set aside, or its number among the roll's keeps.
- A *move code* is 2 × keep, plus 1 if the player then banks.
- A *step* is the largest number of points that divides every score: 50 under most rules.
- A *total* is what the turn has scored so far. In the kernels it is counted in steps.
- In arrays, six dice stands for all the dice. So with five, a turn starts at 6, and 5 is unused.
"""

from collections import Counter
from functools import cached_property, lru_cache, reduce
from math import gcd
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from ....common.errors import InputError
from ...compiling import inline, kernel
from ..dice import ALL_DICE, FACES, SIDES, Dice, chance, rolls, show_dice
from ..moves import Move, dice_left, must_roll
from ..rules import Rules
from ..scoring import keep_points, keeps_of

MAX_HORIZON = 100_000
NEGLIGIBLE = 1e-12
"""The expected value, in steps, that may lie beyond the horizon."""
NEVER = 2**30
"""A total that no turn reaches."""
DICE_AXIS = ALL_DICE + 1
"""The length of an axis that is indexed by a number of dice."""
THROWS = SIDES ** np.arange(DICE_AXIS)
"""How many ways each number of dice can fall."""
DICE_BITS = 3
"""The low bits that hold a number of dice, where a kernel packs one beside another number."""
DICE_MASK = (1 << DICE_BITS) - 1


def encode_moves(keeps: Any, banks: Any) -> Any:
    """The move codes for keeps, and for whether each banks. It takes numbers or arrays."""
    return 2 * keeps + banks


def decode_moves(codes: Any) -> tuple[Any, Any]:
    """The keeps in move codes, and whether each banks. It takes a number or an array."""
    return codes >> 1, (codes & 1) == 1


# The same two functions, for kernels.
encode_move, decode_move = inline(encode_moves), inline(decode_moves)


class MoveArrays(NamedTuple):
    """The part of a `MoveTable` that kernels read.

    Of the keeps that leave the same number of dice, the one with most points is a *candidate*.
    A player who wants points need look at no other.
    """

    dice: np.ndarray  # [scoring roll]: how many dice were rolled
    chance: np.ndarray  # [scoring roll]: its chance among rolls of that many dice
    keep_count: np.ndarray  # [roll]: 0 for a farkle
    gain: np.ndarray  # [scoring roll, keep]: steps scored
    dice_left: np.ndarray  # [scoring roll, keep]: dice to roll next
    bank_from: np.ndarray  # [scoring roll, keep]: the least total, with this gain, that may bank
    candidate_count: np.ndarray  # [roll]: 0 for a farkle
    candidates: np.ndarray  # [scoring roll, candidate]: its keep
    top_keep: np.ndarray  # [scoring roll]: the keep with most points, and fewest dice on a tie
    roll_of_throw: np.ndarray  # [THROWS[dice] + the faces as a base-6 number]: the roll
    roll_with_die: np.ndarray  # [roll, face - 1]: that roll plus a die; the last row has no dice


class MoveTable:
    """The scoring rolls and their keeps, numbered. `move_table_of` shares one for each `Rules`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        all_rolls = [roll for count in range(1, rules.dice + 1) for roll in rolls(count)]
        self.rolls = [roll for roll in all_rolls if keeps_of(roll, rules)]
        """The scoring rolls."""
        if not any(len(roll) == rules.dice for roll in self.rolls):
            raise InputError("Under these rules no roll scores. Give at least one set some points.")
        self.roll_number = {roll: number for number, roll in enumerate(self.rolls)}
        self.keeps = [list(keeps_of(roll, rules)) for roll in self.rolls]
        """[scoring roll][keep]: the dice kept."""
        kinds: dict[object, int] = {}
        choices = zip(map(len, self.rolls), map(tuple, self.keeps), strict=True)
        self.kinds = np.array([kinds.setdefault(choice, len(kinds)) for choice in choices])
        """[scoring roll]: its kind. Rolls of one kind have as many dice and the same keeps."""
        scores = [score for roll in self.rolls for score in keeps_of(roll, rules).values()]
        self.step = gcd(*scores, *keep_points(rules).values())
        self.dice_counts = {n: n for n in range(1, rules.dice)} | {ALL_DICE: rules.dice}
        """How many dice each number of dice in the arrays stands for."""
        self.min_bank = self.steps(rules.min_bank)
        self.arrays = self._arrays([roll for roll in all_rolls if roll not in self.roll_number])
        self.horizon = max(_horizon(self.arrays, int(self.arrays.gain.max())), self.min_bank + 1)
        """The number of turn totals, in steps from 0, that any player might reach."""
        if self.horizon >= MAX_HORIZON:
            raise InputError(
                f"Under these rules a turn can pass {MAX_HORIZON:,} steps of {self.step} points, "
                "which is the limit. Use rounder scores, and let some rolls be farkles."
            )

    @cached_property
    def least_total(self) -> np.ndarray:
        """By dice left, the lowest turn total in steps at which a player can have to choose."""
        arrays, least = self.arrays, np.full(DICE_AXIS, NEVER)
        for count in range(ALL_DICE, 0, -1):
            keeps = (arrays.dice == count)[:, None] & (arrays.gain > 0)
            before = 0 if count == ALL_DICE else least[count]
            np.minimum.at(least, arrays.dice_left[keeps], before + arrays.gain[keeps])
        return least

    @property
    def largest_gain(self) -> float:
        """The most points that one keep scores."""
        return float(self.arrays.gain.max() * self.step)

    def by_dice(self, genes: np.ndarray) -> np.ndarray:
        """Genes for 1 to 6 dice, on the last axis, in the order that the arrays have for dice."""
        return genes[..., np.minimum(np.arange(ALL_DICE), self.rules.dice - 1)]

    def steps(self, points: int) -> int:
        """The fewest steps that make at least `points`."""
        return -(-points // self.step)

    def scoring_roll(self, dice: Dice) -> int:
        """The number of this roll. Raise InputError if it is a farkle."""
        if dice not in self.roll_number:
            raise InputError(f"{show_dice(dice)} is a farkle, so there is no move to make.")
        return self.roll_number[dice]

    def scoring_dice(self, roll: int) -> Dice:
        """The dice that are in any of the roll's keeps."""
        return tuple(sorted(reduce(or_, map(Counter, self.keeps[roll])).elements()))

    def move(self, roll: int, code: int) -> Move:
        """The move that a code stands for on this roll."""
        keep, banks = decode_moves(code)
        return Move(self.keeps[roll][keep], "bank" if banks else "roll")

    def code(self, roll: int, move: Move) -> int:
        """The code of a move on this roll."""
        return encode_moves(self.keeps[roll].index(move.keep), move.action == "bank")

    def _arrays(self, farkles: list[Dice]) -> MoveArrays:
        all_rolls = [*self.rolls, *farkles, ()]
        shape = len(self.rolls), max(map(len, self.keeps))
        gain, left, bank_from, candidates = (np.zeros(shape, np.int32) for _ in range(4))
        keep_count, candidate_count = np.zeros((2, len(all_rolls)), np.int32)
        for number, roll in enumerate(self.rolls):
            for keep, (dice, points) in enumerate(keeps_of(roll, self.rules).items()):
                gain[number, keep] = points // self.step
                left[number, keep] = dice_left(roll, dice)
                may_bank = not must_roll(roll, dice, self.rules)
                bank_from[number, keep] = self.min_bank if may_bank else NEVER
                keep_count[number] += 1
                # Keeps are sorted by size and then by points, so the first of a size is its best.
                if keep == 0 or left[number, keep] != left[number, keep - 1]:
                    candidates[number, candidate_count[number]] = keep
                    candidate_count[number] += 1
        roll_with_die = _roll_with_die(all_rolls)
        return MoveArrays(
            dice=np.array(
                [len(roll) % self.rules.dice or ALL_DICE for roll in self.rolls], np.int32
            ),
            chance=np.array([chance(roll) for roll in self.rolls]),
            keep_count=keep_count,
            gain=gain,
            dice_left=left,
            bank_from=bank_from,
            candidate_count=candidate_count,
            candidates=candidates,
            top_keep=gain.argmax(axis=1),
            roll_of_throw=_roll_of_throw(roll_with_die),
            roll_with_die=roll_with_die,
        )


@lru_cache(maxsize=32)
def move_table_of(rules: Rules) -> MoveTable:
    return MoveTable(rules)


def _roll_with_die(all_rolls: list[Dice]) -> np.ndarray:
    """[roll, face - 1]: the roll with that die added, or itself if it has all the dice."""
    number = {roll: index for index, roll in enumerate(all_rolls)}
    larger = [
        [number.get(tuple(sorted((*roll, face))), own) for face in FACES]
        for own, roll in enumerate(all_rolls)
    ]
    return np.array(larger, np.uint16)


def _roll_of_throw(roll_with_die: np.ndarray) -> np.ndarray:
    """The roll for each way that 1 to 6 dice can fall. Those for n dice start at THROWS[n]."""
    table = np.zeros(2 * THROWS[ALL_DICE], np.uint16)
    thrown = np.array([len(roll_with_die) - 1])  # the roll of no dice
    for throws in THROWS[1:]:
        thrown = table[throws : 2 * throws] = roll_with_die[thrown].ravel()
    return table


@kernel
def _horizon(arrays: MoveArrays, largest_gain: int) -> int:
    """The first total so hard to reach, even for a player who never banks, that it is ignored."""
    reach = np.zeros((MAX_HORIZON, DICE_AXIS))  # [steps, dice]: the best chance of gaining them
    reach[0] = 1.0
    for goal in range(1, MAX_HORIZON):
        for roll in range(len(arrays.dice)):
            best = 0.0
            for candidate in range(arrays.candidate_count[roll]):
                keep = arrays.candidates[roll, candidate]
                to_go = max(goal - arrays.gain[roll, keep], 0)
                best = max(best, reach[to_go, arrays.dice_left[roll, keep]])
            reach[goal, arrays.dice[roll]] += arrays.chance[roll] * best
        if reach[goal, ALL_DICE] * (goal + largest_gain) < NEGLIGIBLE:
            return goal
    return MAX_HORIZON
