"""A move in the draft, and what one seat may know: everything but the order of the pile."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, with_config

from ...common.errors import InputError
from ..game import Event
from ..views import BaseView, check_by_seat, impossible, ordered
from .board import Board
from .pieces import DOMINOES, Move, domino
from .rules import Rules

Placement = tuple[int, int, int, int, int]
"""Domino, row_a, col_a, row_b, col_b."""
DominoNumber = Annotated[int, AfterValidator(lambda number: domino(number).number)]


@dataclass(frozen=True)
class Choice:
    """One step of a king's turn: first `place` its domino, then `pick` one from the next line.

    A domino that fits nowhere is discarded for you.
    """

    place: Placement | None = None
    pick: int | None = None

    def __post_init__(self) -> None:
        if (self.place is None) == (self.pick is None):
            raise InputError("A move either places a domino or picks one.")
        if self.place:
            piece = Move.from_placement(*self.place).domino
            number, row_a, col_a, row_b, col_b = self.place
            a, b = (row_a, col_a), (row_b, col_b)
            if piece.a == piece.b:  # either way round is the same choice, so they must be equal
                a, b = sorted([a, b])
            object.__setattr__(self, "place", (number, *a, *b))

    def __str__(self) -> str:
        if self.place:
            return f"place {Move.from_placement(*self.place)}"
        return f"pick {domino(self.pick or 0)}"


@with_config(ConfigDict(revalidate_instances="always"))
@dataclass(frozen=True)
class Slot:
    """A domino in a line, and the seat whose king is on it. Kings start on no domino."""

    domino: DominoNumber | None
    king: int | None


@dataclass(frozen=True)
class View(BaseView):
    """What one seat may know."""

    rules: Rules
    seat: int | None
    to_move: int | None
    scores: tuple[int, ...]
    kingdoms: tuple[tuple[Placement, ...], ...]
    """Each seat's placements, in the order in which they were made."""
    discards: tuple[int, ...]
    """How many dominoes each seat has had to discard."""
    line: tuple[Slot, ...]
    """The kings that have yet to move this round, in order. The first is moving."""
    offer: tuple[Slot, ...]
    """The dominoes to pick from, which become the next line. It is empty in the last round."""
    unseen: tuple[DominoNumber, ...]
    """The dominoes that have not come up, by number. With fewer players, some never will."""
    to_deal: int
    """How many dominoes are still in the pile."""
    events: tuple[Event, ...] = ()

    def board(self, seat: int) -> Board:
        return _board(self.rules.size, tuple(map(tuple, self.kingdoms[seat])))

    @property
    def holding(self) -> int | None:
        """The domino that has to be placed now, if any."""
        return self.line[0].domino if self.line else None

    def legal_moves(self) -> list[Choice]:
        view = ordered(self, View)
        if view.seat is None or view.seat != view.to_move:
            return []
        if view.holding:
            moves = view.board(view.seat).legal_moves(DOMINOES[view.holding - 1])
            return [Choice(place=move.placement) for move in moves]
        return [Choice(pick=slot.domino) for slot in view.offer if slot.king is None]

    def in_order(self) -> "View":
        check_by_seat(len(self.scores), kingdoms=self.kingdoms, discards=self.discards)
        return replace(
            self,
            kingdoms=tuple(build_order(self.rules.size, each) for each in self.kingdoms),
            offer=tuple(sorted(self.offer, key=lambda slot: slot.domino or 0)),
            unseen=tuple(sorted(self.unseen)),
        )


@lru_cache(maxsize=256)
def build_order(size: int, placements: tuple[Placement, ...]) -> tuple[Placement, ...]:
    """The placements in an order that is legal, which is their own if that is."""
    built: tuple[Placement, ...] = ()
    waiting = [Move.from_placement(*placement) for placement in placements]
    while waiting:
        board = _board(size, built)
        move = next((move for move in waiting if not board.objection(move)), None)
        if move is None:
            raise impossible(f"in a kingdom, {board.objection(waiting[0])}")
        waiting.remove(move)
        built += (move.placement,)
    return built


@lru_cache(maxsize=4096)
def _board(size: int, placements: tuple[Placement, ...]) -> Board:
    """The board of a build order. With the cache, each turn adds just one move to the last."""
    if not placements:
        return Board(size)
    last = map(int, placements[-1])  # NumPy's numbers would be cached under the same key
    return _board(size, placements[:-1]).place(Move.from_placement(*last))
