"""Simulated annealing over the ways to fill a frame with one hand of dominoes."""

import numpy as np

from ...compiling import inline, kernel
from ...luck import below
from .bitboards import has_bit, neighbours, placement_of, popcount, square_a, square_b
from .kingdom import POINTS, clear
from .tiling import HORIZONTAL, TILING_WORDS, VERTICAL, lay, unreachable_squares

START_TEMPERATURE = 0.35
"""The first temperature, in points for each domino of the hand."""
COOLING = 0.2
"""The last temperature as a share of the first."""
UNREACHABLE_PENALTY = 0.5
"""In points, for each domino of the hand, times the square root of the unreachable dominoes."""
START_VALUE = -1000.0
"""Low enough for the first step to be accepted."""
RANDOM_LEVELS = 65536
"""How many values a random fraction can take."""

# Each step draws these four random numbers.
DRAW_FIRST, DRAW_SECOND, DRAW_CHANGE, DRAW_ACCEPTANCE, DRAWS_PER_STEP = range(5)
# A change is any mix of these three bits.
KEEP_FIRST_ORIENTATION, KEEP_SECOND_ORIENTATION, ROTATE = 1, 2, 4
CHANGES = 8


@inline
def _are_adjacent(square: int, other: int) -> bool:
    return has_bit(neighbours(1 << square), other)


@kernel
def anneal(
    hand: np.ndarray, placements: np.ndarray, steps: int, seed: np.uint64
) -> tuple[int, np.ndarray]:
    """The best points of any buildable layout that was met, or -1, and that layout's placements.

    `placements[index]` is where `hand[index]` starts, and is overwritten. Each step exchanges two
    dominoes, or rotates a 2×2 block of two through a right angle, and may turn either one round.
    """
    tiling, dominoes = np.zeros(TILING_WORDS, np.int64), len(hand)
    best_points, best_placements, value = -1, placements.copy(), START_VALUE
    for step in range(steps):
        luck_index = DRAWS_PER_STEP * step
        first = below(seed, luck_index + DRAW_FIRST, dominoes)
        second = below(seed, luck_index + DRAW_SECOND, dominoes)
        change = below(seed, luck_index + DRAW_CHANGE, CHANGES)
        old_first, old_second = placements[first], placements[second]
        # The squares that each domino goes to: so far, those of the other.
        first_a, first_b = square_a(old_second), square_b(old_second)
        second_a, second_b = square_a(old_first), square_b(old_first)
        if change & ROTATE:
            # Look for a domino alongside the first. With none, it is exchanged with the last.
            for second in range(dominoes):
                old_second = placements[second]
                first_a, first_b = square_a(old_second), square_b(old_second)
                if not _are_adjacent(first_a, second_a):
                    first_a, first_b = first_b, first_a
                alongside = _are_adjacent(first_a, second_a) and _are_adjacent(first_b, second_b)
                if alongside and second != first:
                    first_b, second_a = second_a, first_b
                    break
        if not change & KEEP_FIRST_ORIENTATION:
            first_a, first_b = first_b, first_a
        if not change & KEEP_SECOND_ORIENTATION:
            second_a, second_b = second_b, second_a
        placements[second] = placement_of(second_a, second_b)
        placements[first] = placement_of(first_a, first_b)

        clear(tiling)
        tiling[HORIZONTAL], tiling[VERTICAL] = 0, 0
        for index in range(dominoes):
            lay(tiling, hand[index], placements[index])
        unreachable = popcount(unreachable_squares(tiling, 0)) // 2
        if not unreachable and tiling[POINTS] > best_points:
            best_points, best_placements = tiling[POINTS], placements.copy()

        # The Metropolis rule: a loss is accepted with probability exp(-loss / temperature).
        temperature = START_TEMPERATURE * dominoes * COOLING ** (step / steps)
        new_value = tiling[POINTS] - UNREACHABLE_PENALTY * dominoes * np.sqrt(unreachable)
        uniform = (below(seed, luck_index + DRAW_ACCEPTANCE, RANDOM_LEVELS) + 1) / RANDOM_LEVELS
        if new_value - value >= temperature * np.log(uniform):
            value = new_value
        else:
            placements[second], placements[first] = old_second, old_first
    return best_points, best_placements
