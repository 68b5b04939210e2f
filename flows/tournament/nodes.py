"""The nodes of a tournament."""

import warnings
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from ...engine.node import node
from ...engine.watcher import current_watcher
from ...games.abilities import FastMatches, Refereeing, teams_of
from ...games.game import AnyGame, AnyPlayer
from ...games.playing import batches_of, paired_seeds, play_in_teams, rotations
from ...games.ratings import ratings_of
from ...games.results import Results
from ...players.arena_client import ArenaClient, ArenaEntrant, Entrant, RemoteEntrant, any_remote
from ...scoring.game_workers import GameWorkers
from ...store.tables import game_rows
from ...store.writer import Writer
from .entrants import Entrants, Leg, local_players

BATCHES_PER_WORKER = 12
"""Games in plain Python are slow and uneven, and small batches let the workers end together."""


@node("Match")
def play_leg(
    leg: Leg, entrants: Entrants, workers: GameWorkers, arena: ArenaClient
) -> pl.DataFrame:
    """Play a leg with the seats alternating, and return a row for each seat of each game."""
    names = [entrants.names[n] for n in leg.pair]
    lineups = rotations(2, 0, leg.games)
    if any_remote([entrants.players[n] for n in leg.pair]):
        results, forfeits = _play_in_arena(leg, lineups, entrants, arena)
    else:
        results = _play_here(leg, entrants, workers)
        forfeits = np.zeros(lineups.shape, bool)
    rows = game_rows(
        leg.first_overall,
        names,
        lineups,
        results,
        teams_of(entrants.game, entrants.seats).first_seats,
    )
    return rows.with_columns(forfeit=pl.Series(forfeits.ravel()))


def _play_here(leg: Leg, entrants: Entrants, workers: GameWorkers) -> Results:
    game, seats, watcher = entrants.game, entrants.seats, current_watcher()
    players = local_players([entrants.players[n] for n in leg.pair])
    in_kernel = FastMatches.of(game).plays_in_kernel(players, seats)
    parts = workers.play(
        partial(_play_batch, seats=seats, seed=entrants.seed, first=leg.first_in_pair),
        game,
        players,
        batches_of(leg.games, 2, workers.count() * (1 if in_kernel else BATCHES_PER_WORKER)),
        in_kernel=in_kernel,
        progress=lambda played: watcher.scoring(played / leg.games),
    )
    return Results(
        scores=np.concatenate([part.scores for part in parts]),
        wins=np.concatenate([part.wins for part in parts]),
    )


def _play_batch(
    game: AnyGame, players: Sequence[AnyPlayer], games: range, *, seats: int, seed: int, first: int
) -> Results:
    """Every pair meets the same deals, and plays each from both seats: common random numbers."""
    seeds = paired_seeds(seed, "tournament", range(first + games.start, first + games.stop), 2)
    return play_in_teams(game, seats, players, rotations(2, 0, len(games)), seeds)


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
