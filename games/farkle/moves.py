"""Moves, and which of them the rules allow."""

from dataclasses import dataclass
from typing import Literal

from ...common.errors import InputError
from .dice import ALL_DICE, Dice, show_dice
from .rules import Rules
from .scoring import keeps_of, why_not

Action = Literal["roll", "bank"]


@dataclass(frozen=True)
class Move:
    """Set `keep` aside, then roll the rest or bank the turn."""

    keep: Dice
    action: Action

    def __post_init__(self) -> None:
        object.__setattr__(self, "keep", tuple(sorted(self.keep)))

    def __str__(self) -> str:
        return f"keep {show_dice(self.keep)}, {self.action}"


def dice_left(roll: Dice, keep: Dice, all_dice: int = ALL_DICE) -> int:
    """How many dice roll next. Keeping every die is called hot dice, and brings them all back."""
    return len(roll) - len(keep) or all_dice


def must_roll(roll: Dice, keep: Dice, rules: Rules) -> bool:
    """Whether this keep is hot dice, under rules that forbid banking them."""
    return rules.must_roll_hot_dice and len(keep) == len(roll)


def legal_moves(roll: Dice, total: int, rules: Rules, least_bank: int) -> list[Move]:
    """The moves open to a player whose turn stood at `total` before this roll."""
    moves = []
    for keep, points in keeps_of(roll, rules).items():
        moves.append(Move(keep, "roll"))
        if total + points >= least_bank and not must_roll(roll, keep, rules):
            moves.append(Move(keep, "bank"))
    return moves


def check_move(move: Move, roll: Dice, total: int, rules: Rules, least_bank: int) -> None:
    """Raise InputError, with the reason, unless the move is one of `legal_moves`."""
    if move in legal_moves(roll, total, rules, least_bank):
        return
    if move.keep not in keeps_of(roll, rules):
        reason = why_not(move.keep, roll)
    else:
        reason = why_not_bank(move, roll, rules, least_bank)
    raise InputError(f"From {show_dice(roll)} you cannot {move}: {reason}.")


def why_not_bank(move: Move, roll: Dice, rules: Rules, least_bank: int) -> str:
    """The reason that a move is illegal, although its keep scores."""
    if move.action != "bank":
        return "the action is roll or bank"
    if must_roll(roll, move.keep, rules):
        return "hot dice must be rolled"
    return f"it takes {least_bank:,} points to bank"
