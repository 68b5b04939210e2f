"""A match: many games between the same players, for any game."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from ...common.user_code import blaming_user_code
from ...engine.watcher import current_watcher
from ...games.abilities import Refereeing, teams_of
from ...games.playing import game_seeds, play_games
from ...games.results import Results
from ...games.tally import MatchResult, batch_totals, tally
from ...players.loading import stored_caveats
from ...store.run import Run
from ...store.tables import game_rows
from ...store.writer import write_run
from ..job import Job
from .plan import MatchPlan, StoredMatch, batches_of, plan_match
from .request import MatchRequest


def run_match(plan: MatchPlan | StoredMatch) -> MatchResult:
    """Play the match unless it is stored, and plot it if that was asked for."""
    result = _play(plan) if isinstance(plan, MatchPlan) else _add_up(plan.run)
    if plan.picture:
        from ...report.drawing import save_picture, svg_of
        from ...report.play_charts import match_chart
        from ...report.report import warning_if_undrawn

        with warning_if_undrawn(plan.picture):
            save_picture(svg_of(match_chart(result)), plan.picture)
    return result


def _add_up(run: Run) -> MatchResult:
    """A stored match's result, from its rows."""
    recipe, rows = run.manifest.recipe, run.history("games").sort("game", "seat")
    game, names = run.manifest.problem, recipe["players"]
    numbers = rows["player"].replace_strict(names, range(len(names)), return_dtype=pl.Int64)
    lineups, scores, wins = (
        column.to_numpy().reshape(-1, len(names))
        for column in (numbers, rows["score"], rows["win"])
    )
    totals = [
        batch_totals(lineups[games], Results(scores[games], wins[games]))
        for games in batches_of(*lineups.shape)
    ]
    return tally(
        np.array(totals),
        game=game,
        players=names,
        seconds=0,
        teams=list(map(tuple, recipe.get("teams", [[n] for n in range(len(names))]))),
        notes=recipe.get("notes") or stored_caveats(game, run.manifest.rules, len(names), names),
        run=run.name,
        objective=recipe.get("objective", "win"),
    )


def _play(plan: MatchPlan) -> MatchResult:
    """Play every batch, add them up, and store them if that was asked for."""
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
        teams=list(teams_of(plan.game, len(plan.players))),
        notes=plan.notes(),
        objective=Refereeing.of(plan.game).objective(),
        run=plan.run.name if plan.run else None,
    )
    if plan.run:
        stored = [batch.rows for batch in batches if batch.rows is not None]
        rows = pl.concat(stored, how="vertical_relaxed")
        with write_run(plan.run) as writer:
            writer.create(plan.manifest())
            writer.start({})
            writer.commit({"games": rows}, {})
    return result


class _Batch(NamedTuple):
    totals: np.ndarray
    rows: pl.DataFrame | None
    """The rows for the `games` view, if the match is stored."""


def _play_batches(plan: MatchPlan) -> list[_Batch]:
    watcher = current_watcher()
    watcher.start(" v ".join(plan.names), 0, plan.games)
    numbers, played = batches_of(plan.games, len(plan.players)), []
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


JOB = Job("match", MatchRequest, plan_match, run_match)
match = JOB.function()
