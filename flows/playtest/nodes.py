"""The nodes of a playtest."""

from collections.abc import Callable, Iterator
from math import ceil

import numpy as np
import polars as pl

from ...engine.node import node
from ...games.game import AnyPlayer
from ...games.playing import game_seeds
from ...games.playtesting import (
    PAIRINGS,
    SELF_PLAY,
    MoveCounts,
    by_skill,
    one_against_rest,
    watch_self_play,
)
from ...games.results import Results
from ...store.tables import PLAYTEST_GAMES, PLAYTEST_MOVES, game_rows
from ...store.writer import Writer
from .plan import SKILL_SHARE, Variant

BATCH_ROUNDS = 10
"""Progress is reported after this many rotations of the seats."""

Progress = Callable[[int], None]
"""Told how many more games have been played."""


def skill_games(games: int, teams: int) -> int:
    """How many each pairing plays: a whole number of rotations."""
    return ceil(SKILL_SHARE * games / teams) * teams


def all_games(games: int, teams: int) -> int:
    return games + len(PAIRINGS) * skill_games(games, teams)


@node("Self-Play")
def self_play(
    variant: Variant, player: AnyPlayer, games: int, seed: int, progress: Progress
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows for `playtest_games` and `playtest_moves`, with this player in every seat."""
    counts, watched, teams = MoveCounts(), [], variant.teams
    for game_seed in game_seeds(seed, "playtest", 0, games).tolist():
        watched.append(watch_self_play(variant.game, player, variant.seats, game_seed, counts))
        progress(1)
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


@node("Skill Matches")
def skill_matches(
    variant: Variant, player: AnyPlayer, games: int, seed: int, progress: Progress
) -> pl.DataFrame:
    """The rows for `playtest_games` of each pairing. With no rivals, each plays alone."""
    game, teams, tables = variant.game, len(variant.teams), []
    players = by_skill(game, player)
    # Each deal is played from every side.
    seeds = game_seeds(seed, "playtest", 0, skill_games(games, teams) // teams).repeat(teams)
    for one, rest in PAIRINGS if teams > 1 else zip(players, players, strict=True):
        for first, batch in _batches(seeds, BATCH_ROUNDS * teams):
            played = one_against_rest(game, players[one], players[rest], variant.seats, batch)
            rows = game_rows(first, [one, rest], *played, variant.teams.first_seats)
            tables.append(rows.with_columns(series=pl.lit(f"{one} v {rest}" if teams > 1 else one)))
            progress(len(batch))
    unwatched = pl.concat(tables).with_columns(moves=None, early_score=None, finished=None)
    return _of(variant, unwatched, PLAYTEST_GAMES)


@node("Parquet Writer (playtest)")
def store_variant(
    self_played: pl.DataFrame, moves: pl.DataFrame, matches: pl.DataFrame, writer: Writer
) -> None:
    writer.commit(
        {"playtest_games": pl.concat([self_played, matches]), "playtest_moves": moves}, {}
    )


def _batches(seeds: np.ndarray, size: int) -> Iterator[tuple[int, np.ndarray]]:
    return ((first, seeds[first : first + size]) for first in range(0, len(seeds), size))


def _of(variant: Variant, rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    named = rows.with_columns(variant=pl.lit(variant.label), variant_number=variant.number)
    return named.select(schema.names()).cast(schema)
