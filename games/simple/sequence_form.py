"""A two-seat, constant-sum game with hidden information, in sequence form.

An information set is all that a seat remembers when it has to choose. A sequence is one of its
moves there, and stands for all of that seat's moves up to it. Sequence 0 is the empty one. A policy
gives each sequence's last move a chance, and a plan the chance that the seat makes all its moves.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...common.errors import InputError
from .memory import Memory, Recalled
from .model import Model
from .view import SimpleView

Policies = Sequence[np.ndarray]
"""A policy for each seat."""


class InformationSet(NamedTuple):
    memory: int
    first: int
    """Its first sequence. Those of its other moves follow."""
    parent: int
    """The seat's sequence that leads to it."""
    depth: int
    moves: Sequence[Any]
    state: Any
    """One of the states in it."""


class Side:
    """One seat's information sets. A parent's always comes before its children's."""

    def __init__(self, seat: int) -> None:
        self.seat, self.size = seat, 1
        """`size` counts its sequences."""
        self.sets: dict[int, InformationSet] = {}
        """By the number of a memory."""
        self._memories: dict[tuple[int, Hashable], int] = {}
        self._depths = [0]
        self.visits: list[tuple[int, int, float]] = []
        """For each history in which it chooses: its first sequence there, the other seat's last,
        and the chance that luck leads there."""

    def remembering(self, memory: int, news: Memory) -> int:
        """The number of a memory with more in it. Number 0 is the empty memory."""
        for entry in news:
            memory = self._memories.setdefault((memory, entry), len(self._memories) + 1)
        return memory

    def add(self, memory: int, parent: int, moves: Sequence[Any], state: Any) -> InformationSet:
        depth = self._depths[parent] + 1
        self.sets[memory] = added = InformationSet(memory, self.size, parent, depth, moves, state)
        self.size += len(moves)
        self._depths += [depth] * len(moves)
        return added

    @cached_property
    def firsts(self) -> np.ndarray:
        return np.array([each.first for each in self.sets.values()], np.int64)

    @cached_property
    def parents(self) -> np.ndarray:
        return np.array([each.parent for each in self.sets.values()], np.int64)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.diff(self.firsts, append=self.size)

    @cached_property
    def _levels(self) -> list[np.ndarray]:
        """The information sets at each depth."""
        depths = np.array([each.depth for each in self.sets.values()], np.int64)
        return [np.flatnonzero(depths == depth) for depth in np.unique(depths)]

    def by_sequence(self, by_set: np.ndarray, empty: float = 0) -> np.ndarray:
        """For each sequence, the entry of its information set."""
        return np.concatenate([[empty], np.repeat(by_set, self.counts)])

    def highest(self, values: np.ndarray) -> np.ndarray:
        """For each information set, the highest value among its sequences."""
        return np.maximum.reduceat(values, self.firsts) if self.sets else np.zeros(0)

    def normalised(self, weights: np.ndarray) -> np.ndarray:
        """The policy whose chances are in proportion to these. Where all are 0, it is even."""
        sums = np.add.reduceat(weights, self.firsts) if self.sets else np.zeros(0)
        totals, even = self.by_sequence(sums), self.by_sequence(1 / self.counts, 1)
        return np.divide(weights, totals, out=even, where=totals > 0)

    def plan(self, policy: np.ndarray) -> np.ndarray:
        plan, parents = policy.copy(), self.by_sequence(self.parents).astype(np.int64)
        for _ in self._levels:
            plan = policy * plan[parents]
        return plan

    def with_best_replies(self, gains: np.ndarray) -> np.ndarray:
        """What each sequence is worth if the seat plays its best from there on.

        `gains` is what the games that end in each sequence are worth.
        """
        values = gains.copy()
        for level in reversed(self._levels):
            np.add.at(values, self.parents[level], self.highest(values)[level])
        return values

    def views(self, game: Model) -> list[SimpleView]:
        """What the seat sees in each information set."""
        memories: list[Memory] = [()]
        for earlier, entry in self._memories:
            memories.append((*memories[earlier], entry))
        return [
            SimpleView(game, Recalled(each.state, (memories[each.memory],) * 2), self.seat)
            for each in self.sets.values()
        ]

    def sequences_for(self, game: Model, view: SimpleView, policy: np.ndarray) -> list[int]:
        """The sequence of each of the view's moves."""
        if view.memory is None:
            found = self._guessed(game, view, policy)
        else:
            memory = 0
            for entry in view.memory:
                memory = self._memories.get((memory, entry), -1)
            found = self.sets.get(memory)
        if found is None:
            raise InputError("No game under these rules reaches that state.")
        return [found.first + found.moves.index(move) for move in view.moves]

    def _guessed(self, game: Model, view: SimpleView, policy: np.ndarray) -> InformationSet | None:
        """For a view of a bare state, which holds no memory of how the game got there."""
        alike = [
            each for each in self.sets.values() if game.hide(each.state, self.seat) == view.known
        ]
        if game.has_hide and len(alike) > 1:
            raise InputError(
                "Perfect play here depends on what the seat saw earlier, which this state does not "
                "hold. Play it in a match, the terminal or the arena."
            )
        plan = self.plan(policy)
        return max(alike, key=lambda each: plan[each.parent], default=None)


class Tree(NamedTuple):
    sides: tuple[Side, Side]
    endings: np.ndarray
    """The last sequences in each game that can be played, as [seat, game]."""
    chances: np.ndarray
    """By game: the chance of its luck."""
    payoffs: np.ndarray
    """Scores or shares of the win, as [seat, game]."""
    total: float
    """What the two seats' payoffs always add up to."""
    histories: int

    def gains(self, seat: int, other_policy: np.ndarray) -> np.ndarray:
        """What the games that end in each of the seat's sequences are worth against a policy."""
        reach = self.sides[1 - seat].plan(other_policy)[self.endings[1 - seat]] * self.chances
        return np.bincount(self.endings[seat], reach * self.payoffs[seat], self.sides[seat].size)

    def value(self, policies: Policies, seat: int = 0) -> float:
        plan = self.sides[seat].plan(policies[seat])
        return float(plan @ self.gains(seat, policies[1 - seat]))

    def mean_against(self, own: Policies, other: Policies) -> float:
        """What `own` is worth against `other`, from each seat in turn."""
        return (self.value([own[0], other[1]], 0) + self.value([other[0], own[1]], 1)) / 2

    def worst_case(self, policies: Policies) -> float:
        """What the policies are worth against a best response, from each seat in turn."""
        best = [
            side.with_best_replies(self.gains(side.seat, policies[1 - side.seat]))[0]
            for side in self.sides
        ]
        return float(self.total - sum(best) / 2)

    def exploitability(self, policies: Policies) -> float:
        return max(self.total / 2 - self.worst_case(policies), 0.0)
