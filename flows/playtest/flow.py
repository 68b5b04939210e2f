"""A playtest: many games of each variant of the rules. Each variant is stored as it ends."""

from dataclasses import replace

from ...common.user_code import blaming_user_code
from ...engine.watcher import current_watcher
from ...report.playtest import Playtest, playtest_of
from ...report.report import REPORT, warning_if_undrawn, write_playtest_page
from ...store.writer import write_run
from ..job import Job
from .nodes import all_games, self_play, skill_matches, store_variant
from .plan import PlaytestPlan, plan_playtest
from .request import PlaytestRequest

REPORTS = 200
"""How often progress is reported, in the whole playtest."""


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


JOB = Job("playtest", PlaytestRequest, plan_playtest, run_playtest)
playtest = JOB.function()
