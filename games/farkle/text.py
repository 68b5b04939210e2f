"""Farkle in words: showing a position, and reading what a person types."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...common.errors import InputError
from ...common.text import counted, plain
from ..game import Event
from .dice import ALL_DICE, count_dice, read_dice
from .loaded_dice import FAIR
from .loaded_moves import LoadedMove, loaded_keeps
from .moves import Action, Move
from .typed_rolls import show_tagged, tagged_faces
from .view import View

HOW_TO_TYPE = (
    "Choose by number: 1 to 6 keep that many dice, and 7 banks. "
    "Or type the dice: `115` rolls on, `115 bank` banks, `keep 5`."
)
BANK = ALL_DICE + 1
"""The number of the move that banks, in `menu`."""


def show(view: View, names: Sequence[str]) -> list[str]:
    """The scores and the roll, as lines for a terminal."""
    scores = ", ".join(f"{name} {score:,}" for name, score in zip(names, view.scores, strict=True))
    last = " This is the final round." if view.closer is not None else ""
    lines = [f"{scores}; the target is {view.rules.target:,}.{last}"]
    if view.dice:
        least = f" (a bank needs {view.least_bank:,})" if view.total < view.least_bank else ""
        dice = " ".join(f"[{die}]" for die in _shown(view).split())
        lines.append(f"Rolled {dice} with {view.total:,} at stake{least}.")
    return lines


def _shown(view: View, move: Move | None = None) -> str:
    return show_tagged(view.symbols(move), getattr(move, "kinds", ()) if move else view.kinds)


def describe(view: View, move: Move) -> str:
    """A move with its points, such as `keep 1 5 for 150, roll 4 dice`."""
    move = view.checked_move(move) if view.rules.loaded else move
    points, left = view.points_of(move), len(view.dice_after(move))
    kept = f"keep {_shown(view, move)} for {points:,}"
    if move.action == "bank":
        return f"{kept}, bank {view.total + points:,}"
    return f"{kept}, roll {count_dice(left)}" + " (hot dice)" * (left == view.rules.dice)


def sources_of_points(events: Sequence[Event]) -> list[tuple[str, float]]:
    """What one seat's events add up to, and what its farkles lost."""
    banks = sorted(each.points for each in events if each.kind == "bank")
    lost = [each.facts["total"] for each in events if each.kind == "farkle"]
    lines: list[tuple[str, float]] = [("the best turn", best) for best in banks[-1:]]
    if others := banks[:-1]:
        lines.append((counted(len(others), "other banked turn"), sum(others)))
    if lost:
        lines.append((f"{counted(len(lost), 'farkle')}, with {sum(lost):,} at stake", 0))
    if penalties := sum(each.points for each in events if each.kind == "penalty"):
        lines.append(("three farkles in a row", penalties))
    return lines


def menu(view: View) -> dict[int, Move]:
    """1 to 6 keep that many dice, at their best, and roll. 7 banks the most.

    With loaded dice, the other moves that roll on follow from 8.
    """
    best: dict[int, Move] = {}
    moves = sorted(view.legal_moves(), key=lambda move: -view.points_of(move))
    for move in moves:
        best.setdefault(BANK if move.action == "bank" else len(move.keep), move)
    others = [m for m in moves if view.kinds and m.action == "roll" and m not in best.values()]
    return dict(sorted(best.items())) | dict(enumerate(others, BANK + 1))


def read_move(view: View, text: str) -> Move:
    """A move from text such as `115`, `keep 5` or `115 bank`. `bank` alone banks the most."""
    text = plain(text)
    banks = re.search(r"(?<![a-z])(b|bank|stop)(?![a-z])", text) is not None
    dice = re.sub(r"(?<![a-z])(k|keep|and|then|r|roll|on|b|bank|stop)(?![a-z])", " ", text)
    # A lone 5 is always the fifth move, never a die, so that it means one thing on every roll.
    if re.fullmatch(r"\d", text):
        raise InputError(f"Move {text} is not on the list. To keep one die, type as in `keep 5`.")
    if view.kinds and re.search(r"[a-z*]", dice):
        return _read_loaded_move(view, dice, "bank" if banks else "roll")
    if re.search(r"[a-z]", dice):
        raise InputError("Type a move's number, the dice to keep, or `bank`.")
    if dice.strip(" ,"):
        return Move(read_dice(dice), "bank" if banks else "roll")
    if not banks:
        raise InputError("Say which dice to keep.")
    if BANK in menu(view):
        return menu(view)[BANK]
    if not (moves := view.legal_moves()):
        raise InputError("No dice score, so there is nothing to bank.")
    return replace(max(moves, key=view.points_of), action="bank")  # for `check` to say why not


def _read_loaded_move(view: View, dice: str, action: Action) -> Move:
    """Faces with no name may be any of the roll's, as long as that leaves no doubt."""
    tagged = tagged_faces(dice, view.rules.hand_of(view.mover))
    named = Counter((face, kind.name) for face, kind in tagged if kind)
    keep = tuple(sorted(face for face, _ in tagged))
    meant = [
        kinds
        for faces, kinds in loaded_keeps(view.dice, view.kinds, view.rules, view.mover)
        if faces == keep and named <= Counter(zip(faces, kinds, strict=True))
    ]
    if len(meant) == 1:
        return LoadedMove(keep, action, meant[0])
    kinds = tuple((kind or FAIR).name for _, kind in tagged)
    return LoadedMove(tuple(face for face, _ in tagged), action, kinds)
