"""Two-player Farkle as arrays, and the best play of one turn once the chances after it are known.

Scores and totals are in steps. A pair (own, other) is the position of the player about to start a
turn. An `other` at or past the goal means that this is the last turn of the final round. Every
chance of winning counts a tie as half a win.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...compiling import inline, kernel, routine, select
from ..dice import ALL_DICE
from .move_table import DICE_AXIS, MoveTable

NEGLIGIBLE = 1e-11
"""A chance of winning that is too small to follow."""
FORBIDDEN = -1.0
"""In place of the chance after a bank that the rules do not allow."""
ON_BOARD = 1
"""On an axis for whether a player has banked yet, the index for one who has."""


class RollClasses(NamedTuple):
    """The scoring rolls, grouped so that the solver has fewer to visit, and sorted by dice.

    The rolls in a class have as many dice, and their keeps give the same gains and dice left.
    The keeps of all the classes are numbered in one sequence. With loaded dice, `dice` numbers
    the ways to have some of them left. Either way, 0 is none and the highest is all.
    """

    example: np.ndarray  # [class]: one of its rolls
    chance: np.ndarray  # [class]
    first_class: np.ndarray  # [dice]: where the classes with that many dice start
    first_keep: np.ndarray  # [class]: where its keeps start
    gain: np.ndarray  # [keep]
    dice_left: np.ndarray  # [keep]
    farkle_chance: np.ndarray  # [dice]
    forced_chance: np.ndarray  # [dice]: that every keep is hot dice, which must be rolled
    must_roll_hot_dice: bool


class WinChances(NamedTuple):
    """The solution of the two-player game, with all that is needed to play by it."""

    goal: int  # the target, in steps
    least_bank: np.ndarray  # [on the board]
    final_round: bool
    classes: RollClasses
    wins: np.ndarray  # [own, other]: the chance of winning
    catch_up: np.ndarray  # [on the board, steps behind]: the same, on the game's last turn
    other_wins: np.ndarray  # the opponent's two tables, which are the same arrays if its dice are
    other_catch_up: np.ndarray


def roll_classes_of(move_table: MoveTable, *, only_candidates: bool = False) -> RollClasses:
    arrays, rules = move_table.arrays, move_table.rules
    # From (dice rolled, each keep's gain and dice left) to the rolls of that class.
    classes: dict[tuple[int, tuple[tuple[int, int], ...]], list[int]] = defaultdict(list)
    for roll, count in enumerate(arrays.dice.tolist()):
        # Fewer points can be better, if they stop short of starting the final round.
        if rules.final_round and not only_candidates:
            keeps = np.arange(arrays.keep_count[roll])
        else:
            keeps = arrays.candidates[roll, : arrays.candidate_count[roll]]
        gains, lefts = arrays.gain[roll, keeps].tolist(), arrays.dice_left[roll, keeps].tolist()
        classes[count, tuple(sorted(set(zip(gains, lefts, strict=True))))].append(roll)
    dice = np.array([count for count, _ in classes])
    chance = np.array([arrays.chance[rolls].sum() for rolls in classes.values()])
    only_hot_dice = np.array([all(left == ALL_DICE for _, left in keeps) for _, keeps in classes])
    gain, dice_left = np.array([keep for _, keeps in classes for keep in keeps]).T.copy()
    return RollClasses(
        example=np.array([rolls[0] for rolls in classes.values()]),
        chance=chance,
        first_class=np.searchsorted(dice, np.arange(DICE_AXIS + 1)),
        first_keep=np.cumsum([0, *(len(keeps) for _, keeps in classes)]),
        gain=gain,
        dice_left=dice_left,
        farkle_chance=np.maximum(1 - np.bincount(dice, chance), 0),
        forced_chance=np.bincount(dice, chance * only_hot_dice * rules.must_roll_hot_dice),
        must_roll_hot_dice=rules.must_roll_hot_dice,
    )


def unsolved(move_table: MoveTable, goal: int) -> WinChances:
    """The game's arrays for fair dice, with `wins` left at zero for the solver to fill."""
    return unsolved_sides(move_table, goal, [roll_classes_of(move_table)], move_table.horizon)[0]


def unsolved_sides(
    move_table: MoveTable, goal: int, sides: Sequence[RollClasses], horizon: int
) -> list[WinChances]:
    """The same for each of two sides, or for one that meets its like. No turn passes `horizon`."""
    rules = move_table.rules
    opening = max(move_table.steps(rules.opening), move_table.min_bank)
    least_bank = np.array([opening, move_table.min_bank])
    catch_up = np.zeros((len(sides), 2, 1))
    if rules.final_round and goal:
        deficits = horizon + opening
        catch_up = np.array(
            [[_catch_up_chances(side, least, deficits) for least in least_bank] for side in sides]
        )
        # The last column that is kept stands for all the deficits that are hopeless.
        within_reach = np.count_nonzero(catch_up[:, ON_BOARD].max(axis=0) > NEGLIGIBLE / 10)
        catch_up = catch_up[..., : max(within_reach, opening) + 2].copy()
    wins = np.zeros((len(sides), goal, goal))
    return [
        WinChances(
            goal=goal,
            least_bank=least_bank,
            final_round=rules.final_round,
            classes=classes,
            wins=wins[side],
            catch_up=catch_up[side],
            other_wins=wins[side - 1],
            other_catch_up=catch_up[side - 1],
        )
        for side, classes in enumerate(sides)
    ]


def _catch_up_chances(classes: RollClasses, least_bank: int, deficits: int) -> np.ndarray:
    """[steps behind]: the chance of winning with the game's last turn."""

    def by_total(deficit: int) -> np.ndarray:
        """The chance on rolling all the dice at each total."""
        totals = np.arange(max(deficit + 1, least_bank) + 1)
        if_banked = np.where(totals < least_bank, FORBIDDEN, (np.sign(totals - deficit) + 1) / 2)
        return rolling_chances(classes, if_banked, 0.0)[:, -1]

    # Once the deficit is past the least bank, all that counts is how much of it is left.
    chances = by_total(deficits - 1)[deficits - 1 :: -1].copy()
    small_deficits = range(min(least_bank + 1, deficits))
    chances[: least_bank + 1] = [by_total(deficit)[0] for deficit in small_deficits]
    return chances


@inline
def after_farkle(chances: WinChances, own: int, other: int) -> float:
    """The chance of winning after a farkle."""
    return 0.0 if other >= chances.goal else 1 - chances.other_wins[other, own]


@inline
def after_bank(chances: WinChances, own: int, other: int, total: int) -> float:
    """The chance of winning after banking `total`, or FORBIDDEN."""
    lead = own + total - other
    if total < chances.least_bank[min(own, ON_BOARD)]:
        return FORBIDDEN
    if other >= chances.goal:
        return 1.0 if lead > 0 else 0.5 if lead == 0 else 0.0
    if own + total < chances.goal:
        return 1 - chances.other_wins[other, own + total]
    if chances.final_round:
        hopeless = chances.catch_up.shape[1] - 1
        return 1 - chances.other_catch_up[min(other, ON_BOARD), min(lead, hopeless)]
    return 1.0


@inline
def top_total(chances: WinChances, own: int, other: int) -> int:
    """The turn total past which more points change nothing."""
    top = max(max(chances.goal, other + 1) - own, chances.least_bank[min(own, ON_BOARD)])
    if chances.final_round and other < chances.goal:
        # Stopping here forgoes at most the chance of getting here × that of being caught.
        hopeless = chances.catch_up.shape[1] - 1
        while True:
            reached = chances.catch_up[ON_BOARD, min(top, hopeless)]
            caught = chances.other_catch_up[ON_BOARD, min(own + top - other, hopeless)]
            if reached * caught <= NEGLIGIBLE:
                break
            top += 1
    return top


@inline
def rolling_at_top(classes: RollClasses, dice: int, if_banked: float, if_farkled: float) -> float:
    """The chance on rolling, for a player who will bank as soon as the rules allow."""
    farkle, forced = classes.farkle_chance, classes.forced_chance
    change = if_farkled - if_banked
    with_all_dice = if_banked + farkle[-1] * change / (1 - forced[-1])
    return if_banked + farkle[dice] * change + forced[dice] * (with_all_dice - if_banked)


@inline
def row_after(classes: RollClasses, keep: int, total: int, top: int) -> np.uint64:
    """Where a keep leads, in a table of [total, dice] that is flattened to one axis."""
    index = np.uint64(keep)  # so that Numba does not check for a negative index
    width = len(classes.farkle_chance)
    return np.uint64(min(total + classes.gain[index], top) * width + classes.dice_left[index])


@routine
def solve_one_turn(
    classes: RollClasses,
    if_banked: np.ndarray,
    if_farkled: float,
    top: int,
    if_rolled: np.ndarray,
    best: np.ndarray,
) -> None:
    """Fill `if_rolled[total, dice]` with the chance of winning, by backward induction from `top`.

    `if_banked[total]` is the chance after banking. `best` is scratch: the better of rolling and
    banking, indexed as by `row_after`.
    """
    width = len(classes.farkle_chance)
    for total in range(top, -1, -1):
        for dice in range(1, width):
            chance = classes.farkle_chance[dice] * if_farkled
            end = classes.first_class[dice + 1] * (total < top)
            for roll_class in range(classes.first_class[dice], end):
                highest = 0.0
                first_keep = classes.first_keep[roll_class]
                for keep in range(first_keep, classes.first_keep[roll_class + 1]):
                    after = best[row_after(classes, keep, total, top)]
                    highest = select(after > highest, after, highest)
                chance += classes.chance[roll_class] * highest
            if total == top:
                chance = rolling_at_top(classes, dice, if_banked[top], if_farkled)
            must_roll = dice == width - 1 and classes.must_roll_hot_dice
            if_rolled[total, dice] = chance
            best[total * width + dice] = chance if must_roll else max(chance, if_banked[total])


@kernel
def rolling_chances(classes: RollClasses, if_banked: np.ndarray, if_farkled: float) -> np.ndarray:
    """[total, dice]: the chance of winning on rolling, given those after each bank and a farkle."""
    if_rolled = np.zeros((len(if_banked), len(classes.farkle_chance)))
    top, scratch = len(if_banked) - 1, np.zeros(if_rolled.size)
    solve_one_turn(classes, if_banked, if_farkled, top=top, if_rolled=if_rolled, best=scratch)
    return if_rolled


@kernel
def chances_after_turn(chances: WinChances, own: int, other: int) -> tuple[np.ndarray, float]:
    """The chance of winning after banking each total that matters, and after a farkle."""
    if_banked = np.zeros(top_total(chances, own, other) + 1)
    for total in range(len(if_banked)):
        if_banked[total] = after_bank(chances, own, other, total)
    return if_banked, after_farkle(chances, own, other)
