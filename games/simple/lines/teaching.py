"""Gathering lessons by watching a teacher, and by having it judge what some lines then play."""

import time
from collections.abc import Iterator, Sequence
from itertools import count
from math import inf
from typing import Any

import numpy as np

from ....common.errors import InputError
from ....evolution.streams import MAX_SEED, stream
from ...abilities import Refereeing
from ...game import Adviser, AnyPlayer
from ...luck import Luck
from ..encoding.encoding import Position
from ..encoding.inference import encoding_of
from ..model import Model
from ..view import SimpleView
from .lessons import Lessons
from .player import LinesPlayer
from .proposing import proposed_lines
from .sentences import as_sentences

SLIP = 0.03
"""This share of the moves is random, so that lines also learn what to do after a mistake."""
FEWEST_POSITIONS = 100
TEACHERS_SHARE = 2 / 3


def lessons_from(
    game: Model,
    teacher: AnyPlayer,
    seats: int,
    *,
    lines: int,
    seed: int,
    most: int,
    seconds: float = inf,
) -> Lessons:
    """`most` positions, or as many as the teacher can judge in this time.

    Some come from the games of a first draft of the lines, since those lead to positions that the
    teacher never meets (dataset aggregation).
    """
    encoding, positions, costs = encoding_of(game, seats), [], []
    rng = stream(seed, 0, "lessons")

    def watch(player: AnyPlayer, until: float, deadline: float) -> Lessons:
        for view, move in _choices_of(game, player, seats, rng):
            positions.append(Position.in_view(game, view))
            values = _values(teacher, view, move if player is teacher else None, rng)
            costs.append([max(values) - each for each in values])
            is_late = len(positions) >= FEWEST_POSITIONS and time.monotonic() > deadline
            if len(positions) >= until or is_late:
                break
        return Lessons(encoding.encode(game, positions), costs)

    first = watch(teacher, TEACHERS_SHARE * most, time.monotonic() + TEACHERS_SHARE * seconds)
    draft = LinesPlayer(game.game, as_sentences(proposed_lines(first, lines)))
    return watch(draft, len(first) / TEACHERS_SHARE, inf)


def _choices_of(
    game: Model, player: AnyPlayer, seats: int, rng: np.random.Generator
) -> Iterator[tuple[SimpleView, Any]]:
    """Each view with more than one move in endless games, and the player's move there."""
    referee, chosen = Refereeing.of(game.game), 0
    for number in count():
        state = referee.start(seats, luck := Luck(int(rng.integers(MAX_SEED))))
        for _ in range(game.max_moves):
            if (seat := referee.to_move(state)) is None:
                break
            view = SimpleView(game, state, seat)
            move, *others = moves = view.legal_moves()
            if others:
                game.game.check(view, move := player.move(view, rng))
                yield view, move
                chosen += 1
                move = moves[int(rng.integers(len(moves)))] if rng.random() < SLIP else move
            state = referee.advance(state, move, luck)
        if number > FEWEST_POSITIONS and not chosen:
            raise InputError(f"Games of {game.name} offer no choice, so there is none to explain.")


def _values(
    teacher: AnyPlayer, view: SimpleView, chosen: Any, rng: np.random.Generator
) -> Sequence[float]:
    """A teacher that cannot say what a move is worth holds all but its own equally wrong."""
    if isinstance(teacher, Adviser):
        values = {each.move: each.value for each in teacher.rank(view, rng)}
        return [values[move] for move in view.moves]
    chosen = teacher.move(view, rng) if chosen is None else chosen
    return teacher.chances(view) or [float(move == chosen) for move in view.moves]
