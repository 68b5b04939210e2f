"""Moves with loaded dice, where it matters which of two equal faces is kept."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Protocol

from ...common.errors import InputError
from .dice import Dice
from .loaded_dice import Hand
from .moves import Move, must_roll, why_not_bank
from .rules import Rules
from .scoring import keeps_of
from .typed_rolls import Kinds, show_tagged


class Roll(Protocol):
    """What the moves with loaded dice depend on. A view has all of it."""

    @property
    def rules(self) -> Rules: ...
    @property
    def dice(self) -> Dice: ...
    @property
    def kinds(self) -> Kinds: ...
    @property
    def total(self) -> int: ...
    @property
    def mover(self) -> int: ...
    @property
    def least_bank(self) -> int: ...


@dataclass(frozen=True)
class LoadedMove(Move):
    """A move that also names each die that it keeps."""

    kinds: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.kinds) != len(self.keep):
            raise InputError("A move needs one of `kinds` for each die that it keeps.")
        kept = sorted(zip(self.keep, self.kinds, strict=True))
        object.__setattr__(self, "keep", tuple(face for face, _ in kept))
        object.__setattr__(self, "kinds", tuple(name for _, name in kept))

    def __str__(self) -> str:
        return f"keep {show_tagged(self.keep, self.kinds)}, {self.action}"


def symbols_of(dice: Dice, kinds: Kinds, hand: Hand) -> Dice:
    """What each die counts as, in the order given."""
    by_name = {kind.name: kind for kind in hand}
    return tuple(by_name[name].symbol(face) for face, name in zip(dice, kinds, strict=True))


@lru_cache(maxsize=50_000)
def loaded_keeps(
    dice: Dice, kinds: Kinds, rules: Rules, seat: int
) -> Mapping[tuple[Dice, Kinds], int]:
    """Each legal keep and its points, fewest dice first."""
    symbols = symbols_of(dice, kinds, rules.hand_of(seat))
    points, found = keeps_of(tuple(sorted(symbols)), rules), {}
    for size in range(1, len(dice) + 1):
        for places in combinations(range(len(dice)), size):
            if gain := points.get(tuple(sorted(symbols[place] for place in places))):
                found[tuple(dice[n] for n in places), tuple(kinds[n] for n in places)] = gain
    return found


def legal_loaded_moves(view: Roll) -> list[Move]:
    moves: list[Move] = []
    for (keep, kinds), points in loaded_keeps(
        view.dice, view.kinds, view.rules, view.mover
    ).items():
        moves.append(LoadedMove(keep, "roll", kinds))
        if view.total + points >= view.least_bank and not must_roll(view.dice, keep, view.rules):
            moves.append(LoadedMove(keep, "bank", kinds))
    return moves


def checked_loaded_move(view: Roll, move: Move) -> LoadedMove:
    """The legal move that this stands for. One that names no dice has to leave no doubt."""
    keeps = loaded_keeps(view.dice, view.kinds, view.rules, view.mover)
    meant = [kinds for keep, kinds in keeps if keep == move.keep]
    if isinstance(move, LoadedMove):
        meant = [kinds for kinds in meant if kinds == move.kinds]
    if move.action == "bank":  # then only the points matter
        meant = sorted(meant, key=lambda kinds: keeps[move.keep, kinds])[-1:]
    if not meant:
        reason = "every kept die must be in the roll, and score"
    elif len(meant) > 1:
        choices = " or ".join(show_tagged(move.keep, kinds) for kinds in meant[:3])
        reason = f"say which dice, as in {choices}"
    elif (named := LoadedMove(move.keep, move.action, meant[0])) in legal_loaded_moves(view):
        return named
    else:
        reason = why_not_bank(move, view.dice, view.rules, view.least_bank)
    raise InputError(f"From {show_tagged(view.dice, view.kinds)} you cannot {move}: {reason}.")


def dice_after(view: Roll, move: LoadedMove) -> Hand:
    """The dice that roll next."""
    hand = view.rules.hand_of(view.mover)
    left = Counter(view.kinds) - Counter(move.kinds)
    by_name = {kind.name: kind for kind in hand}
    return tuple(by_name[name] for name in sorted(left.elements())) or hand
