"""A match: many games between the same players, for any game."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ..common.user_code import blaming_user_code
from ..games.catalog import GameLike
from ..games.game import AnyPlayer
from ..games.playing import game_seeds, play_games
from ..games.tally import MatchResult, batch_totals, tally
from ..runtime.match_plan import MatchPlan, plan_match
from ..runtime.watcher import current_watcher
from ..store.tables import game_rows
from ..store.writer import write_run


def match(
    game: GameLike,
    *players: str | AnyPlayer,
    games: int = 1000,
    seed: int = 0,
    fixed_seats: bool = False,
    rules: Any = None,
    threads: int | None = None,
    run: str | None = None,
    plot: str | Path | None = None,
    runs: str | Path | None = None,
) -> MatchResult:
    """Play games, with the players seated in every order in turn unless `fixed_seats`.

    `run` stores a row for each seat of each game under that name, for the `games` view.
    `plot` saves the win rates' convergence and histogram, as .png or .svg.
    """
    plan = plan_match(
        game,
        players,
        games=games,
        seed=seed,
        fixed_seats=fixed_seats,
        rules=rules,
        threads=threads,
        run=run,
        plot=plot,
        runs=runs,
    )
    return run_match(plan)


def run_match(plan: MatchPlan) -> MatchResult:
    """Play every batch, add them up, and then store and plot them if that was asked for."""
    with blaming_user_code():
        _play_batch(plan, range(0))  # loads the kernel, which should not count as time in play
        began = time.perf_counter()
        batches = _play_batches(plan)
        seconds = time.perf_counter() - began
    result = tally(
        np.array([batch.totals for batch in batches]),
        game=plan.game.name,
        players=plan.names,
        seconds=seconds,
        teams=list(plan.game._teams(len(plan.players))),
        notes=plan.notes(),
        run=plan.run.name if plan.run else None,
    )
    if plan.run:
        rows = pl.concat(batch.rows for batch in batches if batch.rows is not None)
        with write_run(plan.run) as writer:
            writer.create(plan.manifest())
            writer.start({})
            writer.commit({"games": rows}, {})
    if plan.picture:
        from ..report.drawing import save_picture, svg_of
        from ..report.play_charts import match_chart
        from ..report.report import warning_if_undrawn

        with warning_if_undrawn(plan.picture):
            save_picture(svg_of(match_chart(result)), plan.picture)
    return result


class _Batch(NamedTuple):
    totals: np.ndarray
    rows: pl.DataFrame | None
    """For the `games` view, if the match is stored."""


def _play_batches(plan: MatchPlan) -> list[_Batch]:
    watcher = current_watcher()
    watcher.start(" v ".join(plan.names), 0, plan.games)
    numbers, played = plan.batches(), []
    pool = ThreadPoolExecutor(plan.threads)
    try:
        batches = pool.map(partial(_play_batch, plan), numbers)
        for games, batch in zip(numbers, batches, strict=True):
            played.append(batch)
            watcher.advance(games.stop, {"note": ""})
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C waits for no batch
    return played


def _play_batch(plan: MatchPlan, games: range) -> _Batch:
    lineups = plan.lineups(games)
    seeds = game_seeds(plan.seed, "match", games.start, len(games))
    results = play_games(plan.game, plan.players, lineups, seeds)
    rows = game_rows(games.start, plan.names, lineups, results) if plan.run and games else None
    return _Batch(batch_totals(lineups, results), rows)
