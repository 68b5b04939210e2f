"""A game of Farkle at a moment when someone has to choose. Nothing in it is hidden."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from ..game import Event
from ..views import BaseView, check_by_seat, impossible, ordered
from .dice import Dice, read_dice
from .loaded_dice import FAIR, Hand
from .loaded_moves import (
    LoadedMove,
    checked_loaded_move,
    dice_after,
    legal_loaded_moves,
    loaded_keeps,
    symbols_of,
)
from .moves import Move, check_move, dice_left, legal_moves
from .rules import Rules
from .scoring import keeps_of
from .typed_rolls import read_roll

# This reads dice in any order or spelling when a view is checked.
TypedDice = Annotated[
    Dice,
    BeforeValidator(lambda dice: read_dice(dice) if isinstance(dice, str) else dice),
    AfterValidator(lambda dice: dice and read_dice(dice)),
]


@dataclass(frozen=True)
class View(BaseView):
    """Tuples are by seat, apart from `dice` and `events`. Scores and totals are in points."""

    rules: Rules
    seat: int | None
    """Whose view it is; None for an onlooker."""
    to_move: int | None
    """None once the game is over."""
    scores: tuple[int, ...]
    on_board: tuple[bool, ...]
    """Who has banked, and so is past the opening."""
    farkles: tuple[int, ...]
    """Each seat's farkles in a row, towards the penalty."""
    dice: TypedDice = ()
    """The roll that awaits a move."""
    total: int = 0
    """The turn's points before this roll."""
    rolls: int = 0
    """The turn's rolls before this one."""
    turn: int = 0
    """How many turns have been played, by all the seats together."""
    closer: int | None = None
    """Who reached the target, and so began the final round."""
    events: tuple[Event, ...] = ()
    """What has happened since the last choice."""
    kinds: tuple[str, ...] = ()
    """Under rules with loaded dice: the name of each of `dice`."""

    @property
    def mover(self) -> int:
        """The seat whose turn it is. Unlike `to_move`, it is never None."""
        return self.turn % len(self.scores) if self.to_move is None else self.to_move

    @property
    def score(self) -> int:
        """The banked points of the player to move."""
        return self.scores[self.mover]

    @property
    def opponent(self) -> int:
        """The best score among the others."""
        return max(score for seat, score in enumerate(self.scores) if seat != self.mover)

    @property
    def advantage(self) -> int:
        """The lead of the player to move; below 0 if it is behind."""
        return self.score - self.opponent

    @property
    def least_bank(self) -> int:
        """The lowest turn total that the player to move may bank."""
        return max(self.rules.min_bank, 0 if self.on_board[self.mover] else self.rules.opening)

    def legal_moves(self) -> list[Move]:
        view = ordered(self, View)
        if view.to_move is None or view.seat != view.to_move:
            return []
        if view.rules.loaded:
            return legal_loaded_moves(view)
        return legal_moves(view.dice, view.total, view.rules, view.least_bank)

    def checked_move(self, move: Move) -> Move:
        """The legal move that this stands for. Or raise InputError, with the reason."""
        if self.rules.loaded:
            return checked_loaded_move(self, move)
        check_move(move, self.dice, self.total, self.rules, self.least_bank)
        return move

    def points_of(self, move: Move) -> int:
        """What a legal move's keep scores."""
        if isinstance(move, LoadedMove):
            return loaded_keeps(self.dice, self.kinds, self.rules, self.mover)[
                move.keep, move.kinds
            ]
        return keeps_of(self.dice, self.rules)[move.keep]

    def dice_after(self, move: Move) -> Hand:
        """The dice that would roll after a legal move's keep."""
        if isinstance(move, LoadedMove):
            return dice_after(self, move)
        return (FAIR,) * dice_left(self.dice, move.keep, self.rules.dice)

    def symbols(self, move: Move | None = None) -> Dice:
        """What each of `dice` counts as, or each die that a move keeps."""
        dice, kinds = (move.keep, getattr(move, "kinds", ())) if move else (self.dice, self.kinds)
        return symbols_of(dice, kinds, self.rules.hand_of(self.mover)) if kinds else dice

    def in_order(self) -> "View":
        check_by_seat(len(self.scores), on_board=self.on_board, farkles=self.farkles)
        if self.rules.loaded and self.dice and not self.kinds:
            _, kinds = read_roll(self.dice, self.rules, self.mover)
            return replace(self, kinds=kinds)
        return self

    def as_given(self) -> "View":
        """This view with each die's name kept beside its face, as reading `dice` sorts them."""
        if (
            isinstance(self.dice, str)
            and isinstance(self.rules, Rules)
            and self.rules.loaded
            and not self.kinds
        ):
            dice, kinds = read_roll(self.dice, self.rules, self.mover)
            return replace(self, dice=dice, kinds=kinds)
        if not self.kinds:
            return self
        if not (isinstance(self.dice, Iterable) and isinstance(self.kinds, list | tuple)):
            raise impossible("its dice and their kinds should be lists")
        faces = [read_dice(face)[0] for face in "".join(map(str, self.dice)) if face.strip(" ,")]
        if len(faces) != len(self.kinds):
            raise impossible(f"it has {len(faces)} dice, but {len(self.kinds)} kinds")
        dice, kinds = zip(*sorted(zip(faces, map(str, self.kinds), strict=True)), strict=True)
        return replace(self, dice=dice, kinds=kinds)
