"""A playtest: many games of each variant of the rules. Each variant is stored as it ends."""

from dataclasses import replace

from ...common.user_code import blaming_user_code
from ...engine.watcher import current_watcher
from ...report.playtest import Playtest, playtest_of
from ...report.report import REPORT, warning_if_undrawn, write_playtest_page
from ...scoring.game_workers import open_game_workers
from ...store.writer import write_run
from ..job import Job
from .nodes import Playtesters, Progress, all_games, self_play, skill_matches, store_variant
from .plan import PlaytestPlan, plan_playtest
from .request import PlaytestRequest


def run_playtest(plan: PlaytestPlan) -> Playtest:
    """Play and store each variant that the run lacks, and then draw the page."""
    run, watcher = plan.run, current_watcher()
    sizes = [all_games(plan.games, len(variant.teams)) for variant in plan.variants]
    with (
        blaming_user_code(),
        write_run(run) as writer,
        open_game_workers(
            plan.threads,
            plan.dask,
            games=sum(sizes[run.length() :]),
            rules=[variant.game for variant in plan.variants],
            players=[player for variant in plan.variants for player in variant.players.values()],
            files=plan.files,
        ) as workers,
    ):
        writer.create(plan.manifest)
        writer.start({}, code=plan.code)
        progress = _Progress(run.name, sum(sizes[: writer.length]), sum(sizes))
        testers = Playtesters(workers, plan.games, plan.manifest.seed, progress.of_next_series)
        for variant in plan.variants[writer.length :]:
            progress.note = variant.label
            with watcher.tracing(f"variant {variant.number}"):
                store_variant(*self_play(variant, testers), skill_matches(variant, testers), writer)
    result, page = playtest_of(run), plan.page or run.folder / REPORT
    with warning_if_undrawn(page):
        write_playtest_page(run, page)
        return replace(result, page=page)
    return result


class _Progress:
    def __init__(self, title: str, done: int, total: int) -> None:
        self._done, self._watcher, self.note = done, current_watcher(), ""
        self._watcher.start(title, done, total)

    def of_next_series(self) -> Progress:
        before = self._done

        def advance(played: int) -> None:
            if before + played > self._done:
                self._done = before + played
                self._watcher.advance(self._done, {"note": self.note})

        return advance


JOB = Job("playtest", PlaytestRequest, plan_playtest, run_playtest)
playtest = JOB.function()
