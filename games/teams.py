"""Which seats win and lose together, and the ways to seat players fairly."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import permutations
from math import ceil
from typing import Any

import numpy as np

from .results import Result, Results


class Teams(Sequence[tuple[int, ...]]):
    """The teams at one table, each as its seats, in the order of their first seats.

    A seat with no partner is a team of its own. A table with one team plays for its score.
    """

    def __init__(self, seats: int, declared: Iterable[Iterable[int]] = ()) -> None:
        """Seats in `declared` that are not at this table are left out."""
        named = [tuple(sorted(seat for seat in team if seat < seats)) for team in declared]
        alone = [(seat,) for seat in range(seats) if not any(seat in team for team in named)]
        self._members = sorted(team for team in [*named, *alone] if team)
        self.seats = seats
        self.of_seat = [n for seat in range(seats) for n, team in enumerate(self) if seat in team]
        """By seat: the number of its team."""
        self.first_seats = [team[0] for team in self]
        self.have_partners = len(self) < seats
        self.add_up_scores = len(self) > 1 and len(set(map(len, self))) == 1
        """Rival teams of one size are ranked by their totals. In any other, partners' totals would
        not compare, so each has to be given the team's score."""

    def __getitem__(self, number: Any) -> Any:
        return self._members[number]

    def __len__(self) -> int:
        return len(self._members)

    def scores(self, by_seat: Sequence[Any] | np.ndarray) -> list[Any]:
        """Each team's score. A seat's may be a number, or an array with one for each game.

        It is the mean of its seats', which ranks teams as their totals do, and which is the team's
        own score if each partner was given that.
        """
        if self.have_partners and self.add_up_scores:
            return [sum(by_seat[seat] for seat in team) / len(team) for team in self._members]
        return [by_seat[seat] for seat in self.first_seats]

    def result(self, scores: Sequence[float], ranks: Sequence[Any] | None = None) -> Result:
        """The win goes to the highest of the teams' `ranks`, which by default are their scores."""
        ranks = self.scores(scores) if ranks is None else ranks
        wins = Result.ranked_by(scores, ranks).wins
        return Result(tuple(scores), tuple(wins[team] for team in self.of_seat))

    def wins(self, scores: np.ndarray) -> np.ndarray:
        """Each seat's share of the win, from scores as [game, seat]."""
        by_team = np.array(self.scores(scores.T))
        is_top = by_team == by_team.max(axis=0)
        return (is_top / is_top.sum(axis=0)).astype(np.float32)[self.of_seat].T

    def results(self, by_seat: Results) -> Results:
        """The same results as [game, team]."""
        return Results(
            np.transpose(self.scores(by_seat.scores.T)), by_seat.wins[:, self.first_seats]
        )

    def seatings(self, first: int, count: int) -> np.ndarray:
        """Lineups for games `first` onwards, as [game, seat]. Player n starts out in seat n.

        They go through every order of the players in which partners stay partners, because it can
        matter who moves before whom.
        """
        cycle = np.roll(self._seatings, -first, axis=0)
        return np.tile(cycle, (ceil(count / len(cycle)), 1))[:count]

    @cached_property
    def _seatings(self) -> np.ndarray:
        """Each order round the table comes with its rotations, so that seats even out early."""
        orders = np.array([(0, *rest) for rest in permutations(range(1, self.seats))], np.int32)
        np.random.default_rng(0).shuffle(orders[1:])  # a short match then has a fair sample of them
        turns = (np.arange(self.seats)[:, None] + np.arange(self.seats)) % self.seats
        lineups = orders[:, turns].reshape(-1, self.seats)
        team = np.array(self.of_seat)
        are_partners = team[:, None] == team
        seated = team[lineups]
        return lineups[((seated[:, :, None] == seated[:, None]) == are_partners).all(axis=(1, 2))]


@cache
def teams_at(seats: int, declared: tuple[tuple[int, ...], ...] = ()) -> Teams:
    return Teams(seats, declared)
