"""A match: many games between the same players, for any game."""

import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from ...common.user_code import blaming_user_code
from ...engine.watcher import current_watcher
from ...games.abilities import FastMatches, Refereeing, teams_of
from ...games.game import AnyGame, AnyPlayer
from ...games.playing import batches_of, game_seeds, play_games
from ...games.results import Results
from ...games.tally import MatchResult, batch_totals, tally
from ...players.loading import stored_caveats
from ...scoring.game_workers import open_game_workers
from ...store.run import Run
from ...store.tables import game_rows
from ...store.writer import write_run
from ..job import Job
from .plan import MatchPlan, StoredMatch, plan_match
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
        batches, seconds = _play_batches(plan)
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
        stored = [game_rows(first, plan.names, *games) for first, _, games in batches if games]
        rows = pl.concat(stored, how="vertical_relaxed")
        with write_run(plan.run) as writer:
            writer.create(plan.manifest())
            writer.start({})
            writer.commit({"games": rows}, {})
    return result


class _Batch(NamedTuple):
    first: int
    totals: np.ndarray
    games: tuple[np.ndarray, Results] | None
    """The lineups and the results, if the match is stored."""


def _play_batches(plan: MatchPlan) -> tuple[list[_Batch], float]:
    """The batches, and the seconds that they took."""
    game, players, watcher = plan.game, plan.players, current_watcher()
    # This also loads the kernel, which should not count as time in play.
    in_kernel = FastMatches.of(game).plays_in_kernel(players, len(players))
    watcher.start(" v ".join(plan.names), 0, plan.games)
    with open_game_workers(
        plan.threads, plan.dask, games=plan.games, rules=[game], players=players, files=plan.files
    ) as workers:
        began = time.perf_counter()
        batches = workers.play(
            partial(
                _play_batch, seed=plan.seed, fixed_seats=plan.fixed_seats, is_stored=bool(plan.run)
            ),
            game,
            players,
            batches_of(plan.games, len(players)),
            in_kernel=in_kernel,
            progress=lambda played: watcher.advance(played, {"note": ""}),
        )
        return batches, time.perf_counter() - began


def _play_batch(
    game: AnyGame,
    players: Sequence[AnyPlayer],
    games: range,
    *,
    seed: int,
    fixed_seats: bool,
    is_stored: bool,
) -> _Batch:
    if fixed_seats:
        lineups = np.tile(np.arange(len(players)), (len(games), 1))
    else:
        lineups = teams_of(game, len(players)).seatings(games.start, len(games))
    results = play_games(game, players, lineups, game_seeds(seed, "match", games.start, len(games)))
    kept = (lineups, results) if is_stored else None
    return _Batch(games.start, batch_totals(lineups, results), kept)


JOB = Job("match", MatchRequest, plan_match, run_match)
match = JOB.function()
