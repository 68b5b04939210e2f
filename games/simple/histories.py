"""Listing every history of a two-seat game with hidden information, within a limit on its size."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ...common.errors import ProblemError, quoted
from ..draws import QuickLuck
from .memory import Memory, learnt, seen_in
from .model import Model
from .outcomes import Apply, Odometer, UnsolvableError
from .sequence_form import InformationSet, Side, Tree

MAX_HISTORIES = 500_000
MAX_SEQUENCES = 100_000
"""For each seat."""
SAMPLE_GAMES, MARGIN = 100, 20
"""An estimate from this many games has to be this many times the limit, to refuse a game."""
ROUNDING = 1e-9
_SEATS = (0, 1)
TOO_LARGE = f"with its hidden information, it has over {MAX_HISTORIES:,} histories"

Outcome = tuple[Any, float, Sequence[Memory]]
"""A state, its chance, and what each seat learns on the way to it."""


class _CountingLuck(QuickLuck):
    ways = 1.0
    """In how many ways its draws could have fallen."""

    def _pick(self, count: int) -> int:
        self.ways *= count
        return super()._pick(count)

    def _pick_by(self, chances: Sequence[float]) -> int:
        return self._pick(len(chances))


@lru_cache(maxsize=64)
def has_far_too_many_histories(game: Model) -> bool:
    """By Knuth's estimate: a random game stands for as many as there were ways to play it."""
    histories = 0.0
    for number in range(SAMPLE_GAMES):
        state = game.start(len(_SEATS), luck := _CountingLuck(number))
        for _ in range(game.max_moves):
            if (histories := histories + luck.ways / SAMPLE_GAMES) > MARGIN * MAX_HISTORIES:
                return True
            if game.to_move(state) is None:
                break
            state = game.apply(state, luck.choice(game.moves(state)), luck)
    return False


class _Listing:
    def __init__(self, game: Model) -> None:
        self._game, self._sides, self._odometer = game, (Side(0), Side(1)), Odometer()
        self._after: dict[Any, list[list[Outcome]]] = {}
        """By state and then by move. Many histories share a state."""
        self._endings: list[tuple[float, ...]] = []
        self._histories = self._calls = 0

    def complete(self) -> Tree:
        game, sides = self._game, self._sides
        deals = self._draws(lambda _, seats, luck: game.start(seats, luck), None, len(_SEATS))
        waiting = [
            (state, chance, [seen_in(game, state, seat) for seat in _SEATS], (0, 0), (0, 0), 0)
            for state, chance in deals.items()
        ]
        while waiting:
            state, chance, news, memories, sequences, depth = waiting.pop()
            self._count(depth)
            if (seat := game.to_move(state)) is None:
                self._endings.append((*sequences, chance, *self._payoffs(state)))
                continue
            memories = tuple(map(Side.remembering, sides, memories, news))
            choice = self._information_set(seat, memories[seat], sequences[seat], state)
            sides[seat].visits.append((choice.first, sequences[1 - seat], chance))
            for move, outcomes in zip(game.moves(state), self._outcomes(state), strict=True):
                own = choice.first + choice.moves.index(move)
                later = (sequences[0], own) if seat else (own, sequences[1])
                waiting += [
                    (after, chance * share, learns, memories, later, depth + 1)
                    for after, share, learns in outcomes
                ]
        return self._tree()

    def _count(self, depth: int) -> None:
        self._histories += 1
        if depth > self._game.max_moves:
            raise UnsolvableError("with its hidden information, its games can go on for ever")
        if max(self._histories, self._calls / 2) > MAX_HISTORIES:
            raise UnsolvableError(TOO_LARGE)

    def _draws(self, apply: Apply, state: Any, move: Any) -> dict[Any, float]:
        results, chances, calls = self._odometer.outcomes(apply, state, move)
        self._calls += calls
        merged = defaultdict[Any, float](float)
        for result, chance in zip(results, chances, strict=True):
            merged[result] += chance
        return merged

    def _outcomes(self, state: Any) -> list[list[Outcome]]:
        game = self._game
        if (found := self._after.get(state)) is None:
            found = self._after[state] = [
                [
                    (after, chance, [learnt(game, state, move, after, seat) for seat in _SEATS])
                    for after, chance in self._draws(game.apply, state, move).items()
                ]
                for move in game.moves(state)
            ]
        return found

    def _information_set(self, seat: int, memory: int, parent: int, state: Any) -> InformationSet:
        side, moves = self._sides[seat], self._game.moves(state)
        found = side.sets.get(memory) or side.add(memory, parent, moves, state)
        if side.size > MAX_SEQUENCES:
            raise UnsolvableError(f"a seat has over {MAX_SEQUENCES:,} different moves to weigh")
        if found.parent != parent or (found.moves != moves and set(found.moves) != set(moves)):
            raise ProblemError(
                f"In {self._game.name}, seat {seat} has other moves in the state "
                f"{quoted(state, 200)} than in {quoted(found.state, 200)}, although hide() has "
                "given it the same all along. Have hide() keep all that the seat can see."
            )
        return found

    def _payoffs(self, state: Any) -> Sequence[float]:
        scores = self._game.final_scores(state)
        if self._game.is_for_score(len(_SEATS)):
            return scores
        first = (scores[0] > scores[1]) + (scores[0] == scores[1]) / 2
        return first, 1 - first

    def _tree(self) -> Tree:
        columns = np.array(self._endings).T
        totals = (payoffs := columns[3:]).sum(axis=0)
        if np.ptp(totals) > ROUNDING * np.abs(payoffs).max():
            raise UnsolvableError(
                f"with hidden information its scores have to add up to the same in every game, "
                f"and they add up to anything from {totals.min():g} to {totals.max():g}"
            )
        endings = columns[:2].astype(np.int64)
        return Tree(self._sides, endings, columns[2], payoffs, float(totals[0]), self._histories)


def list_histories(game: Model) -> Tree:
    """Raise UnsolvableError if the game is too large, or is not constant-sum."""
    if has_far_too_many_histories(game):
        raise UnsolvableError(TOO_LARGE)
    return _Listing(game).complete()
