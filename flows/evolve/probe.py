"""Scoring a few fixed genomes before a run begins, to see that its scores can be repeated.

This catches what no look at files can: chance inside a library, or a change to the problem that
came by way of a database, the environment, or a class that was edited in a notebook.
"""

import numpy as np

from ...common.errors import OutOfTimeError, ProblemError
from ...evolution.problem_calls import USE_THE_SEED
from ...scoring.timer import ScoreTimer
from ...store.manifest import Probe
from .plan import EvolvePlan, code_has_changed

ROUNDING = 1e-9
"""Another machine may differ in a score by this share of it."""


def checked_probe(plan: EvolvePlan, timer: ScoreTimer) -> Probe | None:
    """The probe to store with the run. A built-in problem needs none."""
    if plan.problem_code is None:
        return None
    earlier = plan.follows and plan.follows.progress().probe
    try:
        if earlier:
            sizes = earlier.players, earlier.trials
        else:
            _, genomes, _, trials, _ = timer.quick_call()
            sizes = len(genomes), trials
        once, again = _probe(timer, *sizes), _probe(timer, *sizes)
    except OutOfTimeError:
        raise
    except Exception:  # the run's own first call will raise it, and say where
        return earlier
    if not _agree(once, again):
        raise ProblemError(
            f"{plan.problem.name} gave other scores for the same genomes and the same seed, so a "
            f"run of it could not be repeated or resumed. {USE_THE_SEED}"
        )
    # Another version of NumPy or Ludogen may draw other luck from the same seed.
    is_comparable = earlier and earlier.libraries == once.libraries
    if plan.follows and earlier and is_comparable and not _agree(earlier, once):
        raise code_has_changed(
            f"{plan.problem.name} gives other scores than it did when run {plan.follows.name} last "
            "used it, so its code or its data has changed, and old and new generations would not "
            "compare.",
            plan.follows,
        )
    return once


def _probe(timer: ScoreTimer, players: int, trials: int) -> Probe:
    means = timer.scores(players, trials).mean
    scores = [float(mean) if np.isfinite(mean) else None for mean in means]
    return Probe(players=players, trials=trials, scores=scores)


def _agree(one: Probe, other: Probe) -> bool:
    scores = [np.array(each.scores, float) for each in (one, other)]
    return np.allclose(*scores, rtol=ROUNDING, atol=0, equal_nan=True)
