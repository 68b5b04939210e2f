"""A match's result, added up from its batches of games."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ..common.notebooks import as_html
from ..evolution.problem import Scores
from .results import Results

Z = 1.959964
"""The standard deviations that span 95% of a normal distribution, on each side."""
Interval = tuple[float, float]

PLAYED, WINS, POINTS, SQUARED_POINTS = TOTALS = range(4)
"""The first axis of a batch's totals."""


def wilson(wins: np.ndarray, games: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% bounds on a rate. Unlike ± two standard errors, they hold near 0 and 1."""
    middle = (wins + Z**2 / 2) / (games + Z**2)
    half = Z * np.sqrt(wins * (games - wins) / np.maximum(games, 1) + Z**2 / 4) / (games + Z**2)
    return np.maximum(middle - half, 0), np.minimum(middle + half, 1)


@dataclass(frozen=True)
class MatchResult:
    """Lists are by player, and within those by seat. Intervals are 95%; a tie splits the win."""

    game: str
    players: list[str]
    games: int
    seconds: float
    """The time spent in play, without loading the game and its players."""
    win_rate: list[float]
    interval: list[Interval]
    mean_score: list[float]
    seat_win_rate: list[list[float | None]]
    seat_interval: list[list[Interval | None]]
    notes: list[str]
    run: str | None
    batch_games: np.ndarray = field(repr=False, compare=False)
    batch_wins: np.ndarray = field(repr=False, compare=False)
    score_interval: list[Interval] = field(default_factory=list)
    teams: list[tuple[int, ...]] = field(default_factory=list)
    """The numbers of the players in each. A player with no partner is a team of its own."""
    objective: str = "win"
    """`score` if the rivals play for their mean scores, and not to win."""

    def _repr_html_(self) -> str:
        wins = {
            "wins": [f"{rate:.2%}" for rate in self.win_rate],
            "95% interval": [f"{low:.2%} to {high:.2%}" for low, high in self.interval],
        }
        shown = wins if len(self.teams) > 1 and self.objective == "win" else {}
        columns = {"player": self.players, **shown, "mean_score": self.mean_score}
        return as_html(f"{self.games:,} games of {self.game}", pl.DataFrame(columns), *self.notes)


def batch_totals(lineups: np.ndarray, results: Results) -> np.ndarray:
    """Games played, wins, points and squared points, as [total, player, seat]."""
    seats = lineups.shape[1]
    cells, scores = (lineups * seats + np.arange(seats)).ravel(), results.scores.ravel()
    weights = None, results.wins.ravel(), scores, np.square(scores, dtype=float)
    totals = [np.bincount(cells, each, seats * seats) for each in weights]
    return np.reshape(totals, (len(TOTALS), seats, seats))


def tally(
    batches: np.ndarray,
    *,
    game: str,
    players: list[str],
    teams: list[tuple[int, ...]],
    seconds: float,
    notes: list[str],
    run: str | None,
    objective: str,
) -> MatchResult:
    """Add up a match from the `batch_totals` of each of its batches."""
    played, wins, points, squares = batches.sum(axis=0)
    games = round(played[0].sum())
    scores = Scores.from_sums(points.sum(axis=1), squares.sum(axis=1), games)

    def bounds(won: np.ndarray, among: np.ndarray) -> list[Interval]:
        return [(float(low), float(high)) for low, high in zip(*wilson(won, among), strict=True)]

    def where_seated(rows: list[list]) -> list[list]:
        """The rows, with None for each seat that the player never took."""
        return [
            [value if count else None for value, count in zip(row, counts, strict=True)]
            for row, counts in zip(rows, played, strict=True)
        ]

    return MatchResult(
        game=game,
        players=players,
        teams=teams,
        objective=objective,
        games=games,
        seconds=seconds,
        win_rate=(wins.sum(axis=1) / games).tolist(),
        interval=bounds(wins.sum(axis=1), played.sum(axis=1)),
        mean_score=scores.mean.tolist(),
        score_interval=[
            (float(mean - Z * se), float(mean + Z * se)) for mean, se in zip(*scores, strict=True)
        ],
        seat_win_rate=where_seated((wins / np.maximum(played, 1)).tolist()),
        seat_interval=where_seated(list(map(bounds, wins, played))),
        notes=notes,
        run=run,
        batch_games=batches[:, PLAYED, 0].sum(axis=1),
        batch_wins=batches[:, WINS].sum(axis=2),
    )
