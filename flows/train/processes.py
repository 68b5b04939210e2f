"""Giving a trainer whose games are plain Python a process for each core."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from threadpoolctl import threadpool_limits

from ...games.abilities import Recording
from ...games.game import AnyGame, usual_seats
from ...scoring.processes import KnownCall, Processes
from ...scoring.workers import just_wait
from .plan import TrainingPlan


def _behaviour(game: AnyGame) -> str | None:
    return Recording.of(game).behaviour_digest(usual_seats(game))


@contextmanager
def on_every_core(plan: TrainingPlan) -> Iterator[None]:
    trainer, game = plan.trainer, plan.trainer.game
    # Self-play's matrices are small, and BLAS's threads spin while they wait.
    blas_threads = 1 if trainer.plays_in_python else plan.threads
    with threadpool_limits(blas_threads, "blas"), ExitStack() as stack:
        if trainer.plays_in_python and plan.threads > 1:
            known = KnownCall(_behaviour, (game,), _behaviour(game))
            processes = Processes(
                plan.threads, name=game.name, shared=[game], files=plan.files, known=known
            )
            stack.enter_context(closing(processes))
            if plan.fits_to_deadline:  # its first batches are timed
                processes.wait_until_ready()
            trainer.spread = lambda function, calls: processes.run(
                function, [(game, *each) for each in calls], just_wait
            )
        yield
