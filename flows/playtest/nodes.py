"""The nodes of a playtest."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

import numpy as np
import polars as pl

from ...engine.node import node
from ...games.abilities import FastMatches, teams_of
from ...games.game import AnyGame, AnyPlayer
from ...games.playing import batches_of, game_seeds, paired_seeds
from ...games.playtesting import (
    PAIRINGS,
    SELF_PLAY,
    MoveCounts,
    WatchedGame,
    one_against_rest,
    watch_self_play,
)
from ...games.results import Results
from ...scoring.game_workers import GameWorkers
from ...store.tables import PLAYTEST_GAMES, PLAYTEST_MOVES, game_rows
from ...store.writer import Writer
from .plan import SKILL_SHARE, Variant

Progress = Callable[[int], None]
"""Told how many of the games that are now being played have ended."""


class Playtesters:
    """Who plays a playtest's games, and where. It is no dataclass, as Prefect searches those."""

    def __init__(
        self, workers: GameWorkers, games: int, seed: int, progress: Callable[[], Progress]
    ) -> None:
        self.workers, self.games, self.seed = workers, games, seed
        self.progress = progress
        """Called as each series of games begins."""


def skill_games(games: int, teams: int) -> int:
    """How many each pairing plays: a whole number of rotations."""
    return ceil(SKILL_SHARE * games / teams) * teams


def all_games(games: int, teams: int) -> int:
    return games + len(PAIRINGS) * skill_games(games, teams)


def _watch_batch(
    game: AnyGame, players: Sequence[AnyPlayer], games: range, *, seats: int, seed: int
) -> tuple[list[WatchedGame], MoveCounts]:
    counts, seeds = MoveCounts.none(), game_seeds(seed, "playtest", games.start, len(games))
    watched = [watch_self_play(game, players[0], seats, each, counts) for each in seeds.tolist()]
    return watched, counts


@node("Self-Play")
def self_play(variant: Variant, testers: Playtesters) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows for `playtest_games` and `playtest_moves`, with the same player in every seat."""
    counts, watched, teams, games = MoveCounts.none(), [], variant.teams, testers.games
    for batch, batch_counts in testers.workers.play(
        partial(_watch_batch, seats=variant.seats, seed=testers.seed),
        variant.game,
        [variant.players["stronger"]],
        batches_of(games, 1),
        in_kernel=False,
        progress=testers.progress(),
    ):
        watched += batch
        counts.merge(batch_counts)
    results = Results(
        np.array([each.result.scores for each in watched], float),
        np.array([each.result.wins for each in watched]),
    )
    lineups = np.zeros((games, len(teams)), int)
    rows = game_rows(0, ["stronger"], lineups, teams.results(results), teams.first_seats)
    rows = rows.with_columns(
        series=pl.lit(SELF_PLAY),
        moves=np.repeat([each.moves for each in watched], len(teams)),
        early_score=np.array([teams.scores(each.early_scores) for each in watched], float).ravel(),
        finished=np.repeat([each.has_ended for each in watched], len(teams)),
    )
    counted = [(move, counts.offered[move], counts.chosen[move]) for move in sorted(counts.offered)]
    moves = pl.DataFrame(counted, ["move", "offered", "chosen"], orient="row")
    return _of(variant, rows, PLAYTEST_GAMES), _of(variant, moves, PLAYTEST_MOVES)


def _skill_batch(
    game: AnyGame, players: Sequence[AnyPlayer], games: range, *, seats: int, seed: int
) -> tuple[np.ndarray, Results]:
    seeds = paired_seeds(seed, "playtest", games, len(teams_of(game, seats)))
    return one_against_rest(game, players[0], players[1], seats, seeds)


@node("Skill Matches")
def skill_matches(variant: Variant, testers: Playtesters) -> pl.DataFrame:
    """The rows for `playtest_games` of each pairing. With no rivals, each plays alone."""
    game, teams, players, tables = variant.game, len(variant.teams), variant.players, []
    batches = batches_of(skill_games(testers.games, teams), teams)
    for one, rest in PAIRINGS if teams > 1 else zip(players, players, strict=True):
        pair = [players[one], players[rest]]
        played = testers.workers.play(
            partial(_skill_batch, seats=variant.seats, seed=testers.seed),
            game,
            pair,
            batches,
            in_kernel=FastMatches.of(game).plays_in_kernel(pair, variant.seats),
            progress=testers.progress(),
        )
        for batch, games in zip(batches, played, strict=True):
            rows = game_rows(batch.start, [one, rest], *games, variant.teams.first_seats)
            tables.append(rows.with_columns(series=pl.lit(f"{one} v {rest}" if teams > 1 else one)))
    unwatched = pl.concat(tables).with_columns(moves=None, early_score=None, finished=None)
    return _of(variant, unwatched, PLAYTEST_GAMES)


@node("Parquet Writer (playtest)")
def store_variant(
    self_played: pl.DataFrame, moves: pl.DataFrame, matches: pl.DataFrame, writer: Writer
) -> None:
    writer.commit(
        {"playtest_games": pl.concat([self_played, matches]), "playtest_moves": moves}, {}
    )


def _of(variant: Variant, rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    named = rows.with_columns(variant=pl.lit(variant.label), variant_number=variant.number)
    return named.select(schema.names()).cast(schema)
