"""Every outcome of a move, found by playing it again for each way that its luck can fall."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from ...common.errors import InputError
from ..draws import Draws

MAX_OUTCOMES_OF_A_MOVE = 500_000
NEGLIGIBLE_CHANCE = 1e-14
"""An outcome less likely is left out, so that "roll again until…" comes to an end."""
MAX_LEFT_OUT = 1e-10
FEW_OUTCOMES = 20
_EACH_CALL = range(1, MAX_OUTCOMES_OF_A_MOVE + 1)

Apply = Callable[[Any, Any, Any], Any]


class UnsolvableError(InputError):
    """A game has no exact solution here. The message completes "… cannot be solved:"."""


class OutOfMemoryError(UnsolvableError):
    """The process grew too large, which need not have been the game's doing."""


def cannot_be_solved(game: str, reason: object) -> InputError:
    return InputError(
        f"{game} cannot be solved: {reason}. Everything else works without that, and the player "
        "`search` needs no solution."
    )


# These leave the user's `apply`, even through its `except Exception`.
class _Negligible(BaseException): ...


class _MoreThanOneDie(BaseException): ...


class OneDie(Draws):
    """For the many moves that draw one small number or none. It is much quicker than Odometer."""

    def outcomes(self, apply: Apply, state: Any, move: Any) -> list[Any] | None:
        """The states that the move may lead to, all equally likely. None if it draws more."""
        self._face, self._sides = 1, 0
        try:
            results = [apply(state, move, self)]
            for face in range(2, self._sides + 1):
                self._face, self._sides = face, 0
                results.append(apply(state, move, self))
        except _MoreThanOneDie:
            return None
        return results

    def roll(self, sides: int = 6) -> int:
        if self._sides or not 0 < sides <= FEW_OUTCOMES:
            raise _MoreThanOneDie
        self._sides = sides
        return self._face

    def shuffled(self, items: Iterable[Any]) -> tuple[Any, ...]:
        raise _MoreThanOneDie

    def _pick(self, count: int) -> int:
        return self.roll(count) - 1

    def _pick_by(self, chances: Sequence[float]) -> int:
        raise _MoreThanOneDie


class Odometer(Draws):
    """Gives every sequence of draws in turn, counting up from the last draw."""

    def __init__(self) -> None:
        # By draw: its number, how many it has, and the chance of all the draws up to it. The first
        # entry stands for no draw, and ends the count.
        self._digits, self._counts, self._chances = [0], [1], [1.0]
        self.has_shuffled = False
        """Set by every shuffle."""

    def outcomes(self, apply: Apply, state: Any, move: Any) -> tuple[list[Any], list[float], int]:
        """The states that the move may lead to, their chances, and how often it was played."""
        digits, counts, so_far = self._digits, self._counts, self._chances
        results, chances, left_out = [], [], 0.0
        for calls in _EACH_CALL:
            self._depth = 0
            try:
                results.append(apply(state, move, self))
                chances.append(so_far[-1])
            except _Negligible:
                if (left_out := left_out + so_far[-1]) > MAX_LEFT_OUT:
                    break
            digits[-1] += 1
            while digits[-1] == counts[-1]:
                if len(digits) == 1:
                    digits[0] = 0
                    return *_merged(results, chances), calls
                del digits[-1], counts[-1], so_far[-1]
                digits[-1] += 1
        raise UnsolvableError(f"one deal or move has over {MAX_OUTCOMES_OF_A_MOVE:,} outcomes")

    def shuffled(self, items: Iterable[Any]) -> tuple[Any, ...]:
        self.has_shuffled = True
        return super().shuffled(items)

    def _pick(self, count: int) -> int:
        if self._depth + 1 == len(self._digits):
            if self._chances[-1] < NEGLIGIBLE_CHANCE:
                raise _Negligible
            self._digits.append(0)
            self._counts.append(count)
            self._chances.append(self._chances[-1] / count)
        self._depth += 1
        return self._digits[self._depth]

    def _pick_by(self, chances: Sequence[float]) -> int:
        place = self._pick(len(chances))
        self._chances[self._depth] = self._chances[self._depth - 1] * chances[place]
        return place


def _merged(results: list[Any], chances: list[float]) -> tuple[list[Any], list[float]]:
    """With equal neighbours as one. The order has to stay, for a seed to mean the same game."""
    runs = groupby(zip(results, chances, strict=True), key=itemgetter(0))
    merged = [(result, sum(chance for _, chance in run)) for result, run in runs]
    return [result for result, _ in merged], [chance for _, chance in merged]
