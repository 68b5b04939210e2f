"""Exact play with loaded dice: the best turn for any hand, and the whole game for simple ones."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...common.errors import InputError
from ...common.notices import notify
from ..cache import cached
from . import fast_paths
from .kernels.game_solver import solve
from .kernels.loaded_classes import loaded_classes, subhands
from .kernels.move_table import move_table_of
from .kernels.win_chances import (
    FORBIDDEN,
    NEGLIGIBLE,
    RollClasses,
    WinChances,
    rolling_chances,
    unsolved_sides,
)
from .loaded_dice import Hand
from .rules import MAX_SEATS, Rules
from .typed_rolls import show_hand

MAX_KINDS, MAX_GOAL = 3, 80
"""For the whole game: kinds of dice to a side, with fair as one, and the target in steps."""
FIRST_HORIZON, MAX_HORIZON, MAX_WORK = 128, 1 << 16, 4_000_000_000
"""A turn's totals, in steps, double until its value settles. Work is totals × keeps."""
SETTLED = 1e-7
"""A relative change. The error that is left is about its square."""
METHOD_VERSION = 1


class BestTurn(NamedTuple):
    value: float
    horizon: int
    """Past this many steps, a turn adds nothing to the value."""


@lru_cache(maxsize=8)
def classes_of(rules: Rules, hand: Hand, all_keeps: bool = False) -> RollClasses:
    fast_paths.LOADED_SOLVER.require(rules)
    classes = loaded_classes(rules, hand, all_keeps=all_keeps)
    if classes.first_class[-1] == classes.first_class[-2]:
        raise InputError(f"Under these rules, no roll of {show_hand(hand)} scores.")
    if classes.forced_chance[-1] > 1 - NEGLIGIBLE:
        raise InputError(f"{show_hand(hand)} are always hot dice, so a turn would never end.")
    return classes


def turn_values(rules: Rules, classes: RollClasses, first: int, count: int) -> np.ndarray:
    """[total - first, dice left]: the turn's mean points on rolling, for `count` totals."""
    move_table, totals = move_table_of(rules), np.arange(first, first + count)
    if_banked = np.where(totals < move_table.min_bank, FORBIDDEN, totals * move_table.step)
    return rolling_chances(classes, if_banked, 0.0)


def _horizons(rules: Rules, hand: Hand, classes: RollClasses) -> Iterator[int]:
    """Ever more totals to try, and then an error."""
    horizon = FIRST_HORIZON + 2 * move_table_of(rules).min_bank
    while horizon <= MAX_HORIZON and horizon * len(classes.gain) <= MAX_WORK:
        yield horizon
        horizon *= 2
    raise InputError(
        f"{show_hand(hand)} farkle so seldom that a turn can pass "
        f"{horizon // 2 * move_table_of(rules).step:,} points, which is the limit for these dice."
    )


@lru_cache(maxsize=4096)
def best_turn(rules: Rules, hand: Hand) -> BestTurn:
    classes, last = classes_of(rules, hand), -1.0
    for horizon in _horizons(rules, hand, classes):
        value = float(turn_values(rules, classes, 0, horizon)[0, -1])
        if value - last <= SETTLED * value:
            break
        last = value
    return BestTurn(value, horizon)  # pyright: ignore[reportPossiblyUnboundVariable]


@lru_cache(maxsize=8)
def turn_values_from(rules: Rules, hand: Hand, first: int) -> np.ndarray:
    """As `turn_values`. Those for the first `horizon` totals, and any keep from them, are right."""
    classes = classes_of(rules, hand)
    return turn_values(
        rules, classes, first, 2 * best_turn(rules, hand).horizon + classes.gain.max()
    )


def banking_totals(rules: Rules, hand: Hand) -> dict[Hand, int | None]:
    """By the dice left: the least total at which banking beats rolling, or None for never."""
    move_table, found = move_table_of(rules), {}
    totals = np.arange(max(move_table.min_bank, 1), best_turn(rules, hand).horizon)
    points, values = totals * move_table.step, turn_values_from(rules, hand, 0)[totals]
    for number, dice in sorted(enumerate(subhands(hand)), key=lambda each: len(each[1]))[1:]:
        banks = points[points > values[:, number]]
        may_bank = not (rules.must_roll_hot_dice and len(dice) == len(hand))
        found[dice] = int(banks[0]) if len(banks) and may_bank else None
    return found


def why_too_many_dice(rules: Rules) -> str | None:
    """The reason that the whole game is not solved for these loaded dice, if it is not."""
    move_table = move_table_of(rules)
    kinds = max(len(set(rules.hand_of(seat))) for seat in range(MAX_SEATS))
    steps = move_table.steps(max(rules.target, rules.opening, rules.min_bank))
    if kinds <= MAX_KINDS and steps <= MAX_GOAL:
        return None
    return (
        f"With loaded dice, the whole game is solved for up to {MAX_KINDS} kinds a side, fair ones "
        f"included, and a target of up to {MAX_GOAL * move_table.step:,}."
    )


def _reach(rules: Rules, hand: Hand) -> int:
    """A number of steps that a turn all but never makes, even if it tries."""
    classes = classes_of(rules, hand)
    return next(
        horizon
        for horizon in _horizons(rules, hand, classes)
        if rolling_chances(classes, np.arange(horizon) // (horizon - 1) * 1.0, 0.0)[0, -1]
        < NEGLIGIBLE / 10
    )


@lru_cache(maxsize=8)
def _solved_sides(rules: Rules, hands: tuple[Hand, ...]) -> list[WinChances]:
    if reason := why_too_many_dice(rules):
        raise InputError(reason)
    move_table = move_table_of(rules)
    horizon = max(_reach(rules, hand) for hand in hands) if rules.final_round else 0
    classes = [classes_of(rules, hand, rules.final_round) for hand in hands]
    sides = unsolved_sides(move_table, move_table.steps(rules.target), classes, horizon)

    def compute() -> dict[str, np.ndarray]:
        notify("Solving the game for these dice. This is done once.")
        solve(sides[0], other=sides[1] if len(sides) > 1 else None)
        return {"wins": np.array([side.wins for side in sides])}

    inputs = f"{rules.model_dump_json(exclude={'three_farkle_penalty', 'loaded'})} {hands}"
    solved = cached("farkle-loaded", compute, version=METHOD_VERSION, inputs=inputs)
    for side, wins in zip(sides, solved["wins"], strict=True):
        side.wins[:] = wins
    return sides


def loaded_win_chances(rules: Rules, seat: int, other_seat: int) -> WinChances:
    """The solved game between these two seats' dice, from the first one's side."""
    hands = tuple(sorted({rules.hand_of(seat), rules.hand_of(other_seat)}, key=repr))
    return _solved_sides(rules, hands)[hands.index(rules.hand_of(seat))]
