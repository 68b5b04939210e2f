"""A playtest: many games of each variant of the rules. Each variant is stored as it ends."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..common.user_code import blaming_user_code
from ..games.catalog import GameLike
from ..games.game import AnyPlayer
from ..report.report import REPORT, warning_if_undrawn, write_playtest_page
from ..runtime.playtest_plan import PlaytestPlan, PlaytestRequest, plan_playtest
from ..runtime.playtest_result import Playtest, playtest_of
from ..runtime.watcher import current_watcher
from ..store.writer import write_run
from ..tasks.playtest import all_games, self_play, skill_matches, store_variant

REPORTS = 200
"""How often progress is reported, in the whole playtest."""


def playtest(
    game: GameLike,
    *,
    games: int | None = None,
    grid: Mapping[str, Sequence[Any]] | None = None,
    player: str | AnyPlayer | None = None,
    seats: int | None = None,
    rules: Any = None,
    seed: int | None = None,
    run: str | None = None,
    out: str | Path | None = None,
    runs: str | Path | None = None,
) -> Playtest:
    """Measure a game's balance, length and skill, for each point of a `grid` of rules or seats.

    The page of charts goes to `out`, or else into the run's folder.
    """
    request = PlaytestRequest(
        game=game,
        games=games,
        grid=grid,
        player=player,
        seats=seats,
        rules=rules,
        seed=seed,
        run=run,
        out=out,
        runs=runs,
    )
    return run_playtest(plan_playtest(request))


def run_playtest(plan: PlaytestPlan) -> Playtest:
    """Play and store each variant that the run lacks, and then draw the page."""
    run, watcher = plan.run, current_watcher()
    with blaming_user_code(), write_run(run) as writer:
        writer.create(plan.manifest)
        writer.start({}, code=plan.code)
        progress = _Progress(plan, writer.length)
        for variant in plan.variants[writer.length :]:
            progress.note = variant.label
            given = variant, plan.players[variant.number], plan.games, plan.manifest.seed, progress
            with watcher.tracing(f"variant {variant.number}"):
                store_variant(*self_play(*given), skill_matches(*given), writer)
    result, page = playtest_of(run), plan.page or run.folder / REPORT
    with warning_if_undrawn(page):
        write_playtest_page(run, page)
        return replace(result, page=page)
    return result


class _Progress:
    def __init__(self, plan: PlaytestPlan, stored: int) -> None:
        sizes = [all_games(plan.games, len(variant.teams)) for variant in plan.variants]
        self._done, self._total, self._watcher = sum(sizes[:stored]), sum(sizes), current_watcher()
        self._watcher.start(plan.run.name, self._done, self._total)
        self.note = ""

    def __call__(self, games: int) -> None:
        before, self._done = self._done, self._done + games
        if before * REPORTS // self._total < self._done * REPORTS // self._total:
            self._watcher.advance(self._done, {"note": self.note})
