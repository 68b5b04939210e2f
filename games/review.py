"""Looking back on a game: what each choice gave up, in the adviser's judgement."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .game import WINNING, Advice, Adviser, AnyGame, Move

# A cost up to these would be shown as zero, so it is no mistake.
NEGLIGIBLE_CHANCE = 5e-5
NEGLIGIBLE_POINTS = 0.005


@dataclass(frozen=True)
class Mistake:
    choice: int
    """Which of the seat's choices it was, counting from 1."""
    view: Any
    played: Any
    better: Any
    cost: float


class Ranking(list[Advice[Move]]):
    """The legal moves, best first, with what their values mean."""

    unit: str
    note: str | None
    """Why the values are not exact chances of winning, if they are not."""

    @property
    def exact(self) -> bool:
        return self.note is None


def ranking(adviser: Adviser[Any, Move], view: Any) -> Ranking[Move]:
    moves = Ranking(ranked(adviser, view))
    moves.unit, moves.note = adviser.unit, adviser.caveat(view)
    return moves


def ranked(adviser: Adviser[Any, Any], view: Any) -> list[Advice[Any]]:
    """The legal moves, best first. The seed is fixed, so that a review never faults a hint."""
    return adviser.rank(view, np.random.default_rng(0))


def review(game: AnyGame, choices: Iterable[tuple[Any, Any]]) -> list[Mistake]:
    """The mistakes among these (view, move) pairs, costliest first."""
    found = []
    for number, (view, move) in enumerate(choices, 1):
        if len(view.legal_moves()) > 1:
            adviser = game._adviser_for(len(view.scores))
            negligible = NEGLIGIBLE_CHANCE if adviser.unit == WINNING else NEGLIGIBLE_POINTS
            advice = ranked(adviser, view)
            values = {each.move: each.value for each in advice}
            if (cost := advice[0].value - values[move]) > max(negligible, adviser._noise(view)):
                found.append(Mistake(number, view, move, advice[0].move, cost))
    return sorted(found, key=lambda mistake: -mistake.cost)


def show_value(value: float, unit: str) -> str:
    return f"{value:.2%}" if unit == WINNING else f"{value:,.2f}"
