"""Giving a trainer whose games are plain Python a process for each core."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

from ...common import user_code
from ...games.abilities import Recording
from ...games.game import AnyGame, usual_seats
from ...scoring.processes import Processes
from ...scoring.workers import just_wait
from .plan import TrainingPlan


def _behaviour(game: AnyGame) -> str | None:
    return Recording.of(game).behaviour_digest(usual_seats(game))


@contextmanager
def on_every_core(plan: TrainingPlan) -> Iterator[None]:
    trainer, named, game = plan.trainer, plan.request.game, plan.trainer.game
    is_file = isinstance(named, str) and user_code.is_code(named)
    file = user_code.CodeFile(str(named), user_code.fingerprint(str(named))) if is_file else None
    with ExitStack() as stack:
        if trainer.plays_in_python:  # its matrices are small, and waiting threads spin
            stack.enter_context(threadpool_limits(1, "blas"))
        if trainer.plays_in_python and plan.threads > 1:
            try:
                processes = stack.enter_context(closing(Processes(game, file, plan.threads)))
                if processes.run(_behaviour, [(game,)], just_wait) != [_behaviour(game)]:
                    raise ValueError("It plays otherwise in another process.")
            except Exception as error:  # each way in which pickling fails has its own
                warnings.warn(f"{game.name} runs on one core. {error}", stacklevel=2)
            else:

                def spread(function: Any, calls: Any) -> list[Any]:
                    return processes.run(function, [(game, *each) for each in calls], just_wait)

                trainer.spread = spread
        yield
