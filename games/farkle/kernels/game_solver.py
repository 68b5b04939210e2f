"""The exact chance of winning from every pair of scores, with perfect play by two players.

Banking raises the sum of the scores, so sums are solved from the top down. A farkle only passes
the dice, so the chance at (i, j) and the chance at (j, i) each depend on the other. The secant
method finds that fixed point in a few steps, where value iteration would take many.

The pairs with one sum do not depend on each other. So each takes a *lane* of the processor's
vector registers, and blocks of lanes go to threads.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ....common.threads import thread_count
from ...compiling import inline, kernel, routine, select
from .win_chances import RollClasses, WinChances, after_bank, rolling_at_top, row_after, top_total

BLOCK = 32
"""Pairs of scores in one job."""
LANE_MULTIPLE = 16
"""A block is padded to a multiple of this. Spare lanes cost less than a loop's scalar remainder."""
TOLERANCE = 1e-9
"""The error allowed in the last guess tried. The next, which is kept, is far closer still,
because the chances are piecewise linear."""
MAX_ITERATIONS = 100
FIRST_CHANCE, FIRST_SLOPE = 0.5, 0.2
"""The guesses for a pair of scores that has no solved neighbours."""
MAX_SLOPE = 1 - 1e-9
"""Below 1, so that a secant step never divides by zero."""
LEAST_CHANGE = 1e-11
"""Between two guesses that are closer than this, a slope would be mostly rounding error."""


def solve(
    chances: WinChances, threads: int | None = None, other: WinChances | None = None
) -> np.ndarray:
    """Fill `chances.wins`, and return it. `other` is the opponent's side, if its dice differ."""
    goal, sides = chances.goal, (chances, other or chances)
    # [own, other]: the derivative of the chance of winning by the chance after a farkle.
    own_slopes = np.full((goal, goal), FIRST_SLOPE)
    slopes = own_slopes, own_slopes.copy() if other else own_slopes
    with ThreadPoolExecutor(thread_count(threads)) as pool:
        for score_sum in range(2 * goal - 2, -1, -1):
            highest = min(score_sum, goal - 1) if other else score_sum // 2
            blocks = in_blocks(np.arange(max(score_sum - goal + 1, 0), highest + 1))
            jobs = [
                pool.submit(_solve_block, sides, slopes, own, score_sum - own) for own in blocks
            ]
            for job in jobs:
                job.result()
    return chances.wins


def in_blocks(scores: np.ndarray) -> list[np.ndarray]:
    """The last block is padded, by repeating its scores."""
    blocks = [scores[first : first + BLOCK] for first in range(0, len(scores), BLOCK)]
    return [np.resize(each, -(-len(each) // LANE_MULTIPLE) * LANE_MULTIPLE) for each in blocks]


@inline
def _max_of_three(a: float, b: float, c: float) -> float:
    larger = select(a > b, a, b)
    return select(larger > c, larger, c)


@inline
def _clamped(value: float, highest: float) -> float:
    return min(max(value, 0.0), highest)


@routine
def solve_turns(
    classes: RollClasses,
    if_banked: np.ndarray,
    if_farkled: np.ndarray,
    top: int,
    if_rolled: np.ndarray,
    best: np.ndarray,
) -> None:
    """`solve_one_turn` in every lane. `if_rolled[lane]` ends as the chance at the turn's start.

    `if_banked` is [total, lane]. `best[row_after(…), lane]` is the better of rolling and banking.
    Its rows for no dice, at totals 0 and 1, serve as scratch.
    """
    lanes, width = len(if_farkled), len(classes.farkle_chance)
    for total in range(top, -1, -1):
        for dice in range(1, width):
            if total == top:
                for lane in range(lanes):
                    banked, farkled = if_banked[top, lane], if_farkled[lane]
                    if_rolled[lane] = rolling_at_top(classes, dice, banked, farkled)
            else:
                farkle_chance = classes.farkle_chance[dice]
                for lane in range(lanes):
                    if_rolled[lane] = farkle_chance * if_farkled[lane]
                for roll_class in range(classes.first_class[dice], classes.first_class[dice + 1]):
                    # Each pass over the lanes compares three rows, a, b and c. While more than
                    # three keeps remain, the best so far goes to a scratch row, which is next `a`.
                    keep = classes.first_keep[roll_class]
                    last_keep = classes.first_keep[roll_class + 1] - 1
                    a = row_after(classes, keep, total, top)
                    while last_keep - keep > 2:
                        b = row_after(classes, keep + 1, total, top)
                        c = row_after(classes, keep + 2, total, top)
                        scratch = np.uint64(0 if a else width)
                        for lane in range(lanes):
                            highest = _max_of_three(best[a, lane], best[b, lane], best[c, lane])
                            best[scratch, lane] = highest
                        a, keep = scratch, keep + 2
                    b = row_after(classes, min(keep + 1, last_keep), total, top)
                    c = row_after(classes, last_keep, total, top)
                    chance = classes.chance[roll_class]
                    for lane in range(lanes):
                        highest = _max_of_three(best[a, lane], best[b, lane], best[c, lane])
                        if_rolled[lane] += chance * highest
            row = total * width + dice
            must_roll = dice == width - 1 and classes.must_roll_hot_dice
            for lane in range(lanes):
                banked = select(must_roll, 0.0, if_banked[total, lane])
                best[row, lane] = select(banked > if_rolled[lane], banked, if_rolled[lane])


@kernel
def _solve_block(
    sides: tuple[WinChances, WinChances],
    slopes: tuple[np.ndarray, np.ndarray],
    first: np.ndarray,
    second: np.ndarray,
) -> None:
    """Fill each side's `wins` and `slopes`, where they have `first[lane]` and `second[lane]`."""
    lanes, highest_score = len(first), sides[0].goal - 1
    tops = np.zeros(2, np.int64)  # [side]
    for lane in range(lanes):
        tops[0] = max(tops[0], top_total(sides[0], first[lane], second[lane]))
        tops[1] = max(tops[1], top_total(sides[1], second[lane], first[lane]))
    totals = max(tops[0], tops[1]) + 1
    if_banked = np.empty((2, totals, lanes))  # [side, total, lane]
    width = max(len(sides[0].classes.farkle_chance), len(sides[1].classes.farkle_chance))
    scratch = np.empty((totals * width, lanes))
    # These are [side, lane]. `guess` is at the chance after a farkle, and `value` is the chance
    # at the start of the turn that follows from it.
    guess, value, slope = np.empty((2, lanes)), np.empty((2, lanes)), np.empty((2, lanes))
    last_guess, last_value = np.empty((2, lanes)), np.empty((2, lanes))

    # The first guesses are extrapolated from the neighbouring scores, which are solved already.
    for side in range(2):
        chances, wins, known_slopes = sides[side], sides[side].wins, slopes[side]
        for lane in range(lanes):
            own, other = (second[lane], first[lane]) if side else (first[lane], second[lane])
            for total in range(tops[side] + 1):
                if_banked[side, total, lane] = after_bank(chances, own, other, max(total, 1))
            chance, slope[side, lane] = FIRST_CHANCE, FIRST_SLOPE
            if max(own, other) < highest_score:
                chance = wins[own + 1, other] + wins[own, other + 1] - wins[own + 1, other + 1]
                slope[side, lane] = known_slopes[own + 1, other + 1]
            guess[1 - side, lane] = 1 - _clamped(chance, 1.0)

    for iteration in range(MAX_ITERATIONS):
        for side in range(2):
            solve_turns(
                sides[side].classes,
                if_banked=if_banked[side],
                if_farkled=guess[side],
                top=tops[side],
                if_rolled=value[side],
                best=scratch,
            )
        worst_error = 0.0
        for lane in range(lanes):
            for side in range(2):
                change = guess[side, lane] - last_guess[side, lane]
                if iteration and abs(change) > LEAST_CHANGE:
                    secant = (value[side, lane] - last_value[side, lane]) / change
                    slope[side, lane] = _clamped(secant, MAX_SLOPE)
                last_guess[side, lane] = guess[side, lane]
                last_value[side, lane] = value[side, lane]
            # Each side's chance after a farkle should be 1 less the other side's chance.
            error_0 = 1 - value[1, lane] - last_guess[0, lane]
            error_1 = 1 - value[0, lane] - last_guess[1, lane]
            worst_error = max(worst_error, abs(error_0), abs(error_1))
            shift = (error_0 - slope[1, lane] * error_1) / (1 - slope[0, lane] * slope[1, lane])
            guess[0, lane] = _clamped(last_guess[0, lane] + shift, 1.0)
            guess[1, lane] = _clamped(last_guess[1, lane] + error_1 - slope[0, lane] * shift, 1.0)
        if worst_error < TOLERANCE:
            break

    for lane in range(lanes):
        for side in range(2):
            own, other = (second[lane], first[lane]) if side else (first[lane], second[lane])
            sides[side].wins[own, other] = 1 - guess[1 - side, lane]
            slopes[side][own, other] = slope[side, lane]
