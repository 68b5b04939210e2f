"""The nodes of a tournament."""

import warnings

import numpy as np
import polars as pl

from ...engine.node import node
from ...engine.watcher import current_watcher
from ...games.abilities import Refereeing, teams_of
from ...games.playing import game_seeds, play_in_teams, rotations
from ...games.ratings import ratings_of
from ...games.results import Results
from ...players.arena_client import ArenaClient, ArenaEntrant, Entrant, RemoteEntrant, any_remote
from ...players.loading import shares_threads
from ...scoring.workers import Workers
from ...store.tables import game_rows
from ...store.writer import Writer
from .entrants import Entrants, Leg


@node("Match")
def play_leg(leg: Leg, entrants: Entrants, workers: Workers, arena: ArenaClient) -> pl.DataFrame:
    """Play a leg with the seats alternating, and return a row for each seat of each game."""
    names = [entrants.names[n] for n in leg.pair]
    lineups = rotations(2, 0, leg.games)
    if any_remote([entrants.players[n] for n in leg.pair]):
        results, forfeits = _play_in_arena(leg, lineups, entrants, arena)
    else:
        results = _play_here(leg, lineups, entrants, workers)
        forfeits = np.zeros(lineups.shape, bool)
    rows = game_rows(
        leg.first_overall,
        names,
        lineups,
        results,
        teams_of(entrants.game, entrants.seats).first_seats,
    )
    return rows.with_columns(forfeit=pl.Series(forfeits.ravel()))


def _play_here(leg: Leg, lineups: np.ndarray, entrants: Entrants, workers: Workers) -> Results:
    """Every pair meets the same deals, and plays each from both seats: common random numbers."""
    pair = [entrants.players[n] for n in leg.pair]
    players = [player for player in pair if not isinstance(player, RemoteEntrant)]
    deals = game_seeds(entrants.seed, "tournament", leg.first_in_pair // 2, leg.games // 2)
    seeds = deals.repeat(2)
    count = min(workers.count(), leg.games) if all(map(shares_threads, players)) else 1
    shares = zip(np.array_split(lineups, count), np.array_split(seeds, count), strict=True)
    calls = [(entrants.game, entrants.seats, players, *share) for share in shares]
    watcher = current_watcher()
    parts = workers.run(play_in_teams, calls, lambda done: watcher.scoring(done / len(calls)))
    return Results(
        scores=np.concatenate([part.scores for part in parts]),
        wins=np.concatenate([part.wins for part in parts]),
    )


def _play_in_arena(
    leg: Leg, lineups: np.ndarray, entrants: Entrants, arena: ArenaClient
) -> tuple[Results, np.ndarray]:
    """The results, and whether each seat of each game forfeited."""
    rng = np.random.default_rng()
    games = []
    for lineup in lineups.tolist():
        seated: list[int] = [leg.pair[n] for n in lineup]
        names = [entrants.names[n] for n in seated]
        players = [_in_arena(entrants, n) for n in seated]
        games.append(arena.play(entrants.game, names, players, rng))
        if (seat := games[-1].forfeit) is not None and isinstance(players[seat], RemoteEntrant):
            warnings.warn(
                f"{names[seat]} forfeits a game, as it made no move in time. Check that it is "
                "running, and has joined the arena under that name. Forfeits count as losses.",
                stacklevel=1,
            )
    results = Results(
        scores=Refereeing.of(entrants.game).score_array([game.scores for game in games]),
        wins=np.array([game.wins for game in games]),
    )
    return results, np.array([[seat == game.forfeit for seat in (0, 1)] for game in games])


def _in_arena(entrants: Entrants, number: int) -> Entrant | ArenaEntrant:
    pin = entrants.pins[number]
    plays_there = not Refereeing.of(entrants.game).decodes_views
    return ArenaEntrant(pin) if pin and plays_there else entrants.players[number]


@node("Parquet Writer (games)")
def store_leg(rows: pl.DataFrame, writer: Writer) -> None:
    """Commit a leg's games to the run."""
    writer.commit({"games": rows}, {})


@node("Bradley-Terry")
def rate(games: pl.DataFrame, entrants: Entrants, per_pair: int) -> pl.DataFrame:
    """Each entrant's rating and interval, best first."""
    return ratings_of(entrants.names, games, per_pair)
