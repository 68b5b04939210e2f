"""Advice for a turn at a real table, of which someone may describe only their own part."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...common.errors import InputError
from ..views import trusted
from .board import Board
from .game import Kingdomino
from .kernels.kingdom import NONE, encode_move
from .pieces import DOMINOES, Domino, Move
from .rules import Rules, RulesLike, allowed_seats, dominoes_per_kingdom, king_count
from .typed_kingdoms import Typed, as_boards, read_dominoes, read_squares
from .view import Slot, View

GUESSES, PLAYOUTS = 4, 5000
"""Guesses at what was not described, and the playouts for each."""
ESTIMATES = "These are estimates from playouts, so they are not exact."


@dataclass(frozen=True)
class Turn:
    """A way to play a turn. `place` is None if there is nothing to place, or it fits nowhere."""

    place: Move | None
    pick: Domino | None
    board: Board
    """The kingdom after it."""
    points: int
    """That the placement gains at once."""
    value: float
    """The final lead over the best rival, as playouts estimate it."""


class _Table(NamedTuple):
    rules: Rules
    seats: int
    boards: list[Board]
    """One's own, and then those of the rivals that were given."""
    held: Domino | None
    free: list[Domino]
    taken: list[Domino]
    discards: int
    drafted: int
    """One's own dominoes before this turn. It is below 0 in the first round."""


def advise(
    kingdom: str | Board,
    domino: Typed | Iterable[Typed] | None = None,
    line: Typed | Iterable[Typed] | None = None,
    *,
    taken: Typed | Iterable[Typed] | None = None,
    rivals: Sequence[str | Board] = (),
    players: int | None = None,
    discards: int = 0,
    rules: RulesLike = "standard",
) -> list[Turn]:
    """Each way to place the `domino` and pick from the free dominoes of the `line`, best first.

    A kingdom is the text of a grid or a build order. A domino is its number, or its halves as in
    `W|F1`. `taken` are the line's others, and `discards` how many of one's own fitted nowhere.
    """
    game, used = Kingdomino(rules), set[int]()
    held, free, gone = (read_dominoes(each, used) for each in (domino, line, taken))
    if len(held) > 1 or not (held or free):
        raise InputError("Give the one domino in your hand, the next line, or both.")
    named = {"Your kingdom": kingdom} | {
        f"Rival {n}'s kingdom": each for n, each in enumerate(rivals, 1)
    }
    size = game.rules.size
    boards = as_boards({name: read_squares(each, size) for name, each in named.items()}, size, used)
    seats = _seats(players, len(rivals), len(free + gone), size)
    drafted = len(boards[0].moves) + discards - (not held)
    table = _Table(game.rules, seats, boards, next(iter(held), None), free, gone, discards, drafted)
    _check_round(table)

    expert: Any = game.player(f"expert:playouts={PLAYOUTS}")
    totals: dict[tuple[Move | None, Domino | None], float] = defaultdict(float)
    rng = np.random.default_rng(0)
    for _ in range(GUESSES):
        for turn, value in _turn_values(expert, _guessed_view(table, rng), table, rng).items():
            totals[turn] += value / GUESSES
    before, turns = boards[0], []
    for (move, pick), value in sorted(totals.items(), key=lambda each: -each[1]):
        after = before.place(move) if move else before
        turns.append(Turn(move, pick, after, after.score() - before.score(), value))
    return turns


def _seats(players: int | None, rivals: int, in_line: int, size: int) -> int:
    allowed = allowed_seats(size)
    seats = players or (rivals + 1 if rivals else allowed[-1])
    if seats not in allowed or rivals >= seats:
        raise InputError(
            f"{allowed[0]} to {allowed[-1]} play under these rules, and all but you are rivals. "
            f"That is not {seats} players and {rivals} rivals."
        )
    if in_line > king_count(seats):
        raise InputError(
            f"With {seats} players a line has {king_count(seats)} dominoes, not {in_line}."
        )
    return seats


def _rounds_left(table: _Table) -> int:
    """How many rounds are left after this one."""
    each_round = king_count(table.seats) // table.seats
    return dominoes_per_kingdom(table.rules.size) // each_round - table.drafted // each_round - 1


def _check_round(table: _Table) -> None:
    share, each_round = (
        dominoes_per_kingdom(table.rules.size),
        king_count(table.seats) // table.seats,
    )
    if table.discards < 0 or table.drafted >= share:
        raise InputError(
            f"A player drafts {share} dominoes, counting discards, and yours do not fit that."
        )
    if table.free and not _rounds_left(table):
        raise InputError("This is the last round, so there is no line to pick from.")
    for number, board in enumerate(table.boards[1:], 1):
        if len(board.moves) > (table.drafted // each_round + 1) * each_round:
            cause = (
                f"Rival {number} has {len(board.moves)} dominoes down, which is over a round ahead "
                "of you. If you have had to discard any, give their number"
            )
            raise InputError(f"{cause} (--discards).", on_page=f"{cause} under My discards.")


def _guessed_view(table: _Table, rng: np.random.Generator) -> View:
    """A whole position that agrees with the description."""
    seats, kings, rounds_left = table.seats, king_count(table.seats), _rounds_left(table)
    known = {
        table.held,
        *table.free,
        *table.taken,
        *(move.domino for board in table.boards for move in board.moves),
    }
    box = [
        DOMINOES[index] for index in rng.permutation(len(DOMINOES)) if DOMINOES[index] not in known
    ]
    each_round = kings // seats
    before_round = max(table.drafted // each_round * each_round, 0)
    # The kings that have moved are one's own other one, if it has, and then the fullest kingdoms'.
    placed = [len(board.moves) for board in table.boards] + [0] * seats
    others = sorted([*range(1, seats)] * each_round, key=lambda seat: -placed[seat])
    has_own_moved = each_round > 1 and table.drafted > 0 and table.drafted % each_round > 0
    order = [0, *others] if has_own_moved else others + [0] * (each_round - 1)
    count = kings - len(table.free) if table.free else max(len(table.taken), has_own_moved)
    moved, waiting = order[:count], order[count:]

    boards, discards = [table.boards[0]], [table.discards]
    for seat in range(1, seats):
        drafted = before_round + moved.count(seat) * (table.drafted >= 0)
        given = table.boards[seat] if seat < len(table.boards) else None
        boards.append(
            given or _guessed_board(table.rules.size, [box.pop() for _ in range(drafted)])
        )
        discards.append(max(drafted - len(boards[-1].moves), 0))
    offer = []
    if rounds_left:
        taken = [*table.taken, *(box.pop() for _ in range(len(moved) - len(table.taken)))]
        free = table.free or [box.pop() for _ in range(kings - len(moved))]
        offer = [Slot(each.number, king) for each, king in zip(taken, moved, strict=False)]
        offer = sorted(
            offer + [Slot(each.number, None) for each in free], key=lambda s: s.domino or 0
        )
    fits = table.held and boards[0].legal_moves(table.held)
    discards[0] += bool(table.held and not fits)
    line = [Slot(table.held.number if table.held and fits else None, 0)]
    line += [
        Slot(box.pop().number if table.drafted >= 0 and box else None, king) for king in waiting
    ]
    return trusted(
        View(
            table.rules,
            seat=0,
            to_move=0,
            scores=tuple(board.score() for board in boards),
            kingdoms=tuple(tuple(move.placement for move in board.moves) for board in boards),
            discards=tuple(discards),
            line=tuple(line),
            offer=tuple(offer),
            unseen=tuple(sorted(each.number for each in box)),
            to_deal=min(max(rounds_left - 1, 0), len(box) // kings) * kings,
        )
    )


def _guessed_board(size: int, dominoes: Iterable[Domino]) -> Board:
    """Each goes where it scores most, as near to the castle as may be."""
    board = Board(size)
    for piece in dominoes:
        boards = [board.place(move) for move in board.legal_moves(piece)]
        board = max(
            boards,
            key=lambda each: (each.score(), -np.abs(list(each.squares)).sum()),
            default=board,
        )
    return board


def _turn_values(
    expert: Any, view: View, table: _Table, rng: np.random.Generator
) -> dict[tuple[Move | None, Domino | None], float]:
    """A pick from a line that was only guessed counts as None, at its best value."""
    if not (view.holding or view.offer):
        return {(None, None): float(view.scores[0] - max(view.scores[1:]))}
    moves = table.boards[0].legal_moves(table.held) if table.held else []
    by_code, values = {encode_move(move): move for move in moves}, {}
    for (code, slot), value in zip(*expert.turn_values(view, rng), strict=True):
        pick = DOMINOES[(view.offer[slot].domino or 0) - 1] if table.free and slot != NONE else None
        turn = by_code.get(code), pick
        values[turn] = max(values.get(turn, -np.inf), float(value))
    return values


def describe_turn(turn: Turn) -> str:
    place = f"place {turn.place} for {turn.points:+}" if turn.place else "place nothing"
    return place + (f", and pick {turn.pick}" if turn.pick else "")


def turn_document(turn: Turn) -> dict[str, Any]:
    """The turn as JSON data."""
    return {
        "place": turn.place and list(turn.place.placement),
        "pick": turn.pick and turn.pick.number,
        "points": turn.points,
        "value": turn.value,
        "text": describe_turn(turn),
    }
