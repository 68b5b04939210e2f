"""Looking back on a game: what each choice gave up, in the adviser's judgement."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from .abilities import Estimating, Explaining, Solving
from .game import WINNING, Advice, Adviser, AnyGame, Move

# In an even game, a cost up to these is no mistake.
NEGLIGIBLE_CHANCE = 5e-5
NEGLIGIBLE_POINTS = 0.005
LEAST_NOISE = 0.2
"""Of an estimate's noise in an even game: the share that is left in a decided one."""
ROUNDING = 1e-9
"""No solver tells chances apart more finely."""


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


@dataclass(frozen=True)
class Review:
    choices: int
    """The moves at which it made a difference what was played."""
    mistakes: list[Mistake]
    """Costliest first."""


def review(
    game: AnyGame, moves: Iterable[tuple[Any, Any]], adviser: Adviser[Any, Any] | None = None
) -> Review:
    """A review of one seat's (view, move) pairs, by default by the game's own adviser."""
    choices, mistakes = 0, []
    for number, (view, move) in enumerate(moves, 1):
        if len(view.legal_moves()) < 2:
            continue
        adviser = adviser or Solving.of(game).adviser_for(len(view.scores))
        advice = ranked(adviser, view)
        best, negligible = advice[0], _negligible(adviser, view, advice[0].value)
        costs = {
            each.move: best.value - each.value
            for each in advice
            if best.value - each.value > negligible
            and not each.chance
            and not Explaining.of(game).are_alike(view, each.move, best.move)
        }
        choices += bool(costs)
        if move in costs:
            mistakes.append(Mistake(number, view, move, best.move, costs[move]))
    return Review(choices, sorted(mistakes, key=lambda mistake: -mistake.cost))


def _negligible(adviser: Adviser[Any, Any], view: Any, best: float) -> float:
    """The largest cost that is no mistake. It shrinks as the game is more nearly decided."""
    noise = adviser.noise(view) if isinstance(adviser, Estimating) else 0
    if adviser.unit != WINNING:
        return max(NEGLIGIBLE_POINTS, noise)
    doubt = max(4 * best * (1 - best), 0)  # 1 in an even game
    return max(doubt * NEGLIGIBLE_CHANCE, max(sqrt(doubt), LEAST_NOISE) * noise, ROUNDING)


def show_unit(unit: str) -> str:
    return f"{unit}, with a tie as half" if unit == WINNING else unit


def show_value(value: float, unit: str) -> str:
    if unit != WINNING:
        return f"{value:z,.2f}"
    return "<0.01%" if 0 < value < NEGLIGIBLE_CHANCE else f"{value:z.2%}"
