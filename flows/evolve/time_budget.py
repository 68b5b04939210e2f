"""Fitting a new run to a length of time: `--budget 5m`, or the default for a slow problem."""

import time
import warnings
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import replace
from math import ceil, log

from ...common.errors import InputError
from ...common.settings import settings_from
from ...common.text import duration
from ...evolution.budget import MIN_GENERATIONS, with_budget
from ...evolution.recipe import MAX_BUDGET, Recipe
from ...scoring.cost import RunCost
from ...scoring.timer import ScoreTimer
from .plan import EvolvePlan

TOO_LONG_SECONDS = 600
DEFAULT_SECONDS = 300
CLOSING_SECONDS, CLOSING_SHARE = 10, 0.1
"""Kept back for starting, for the report and for Prefect: the lesser of these."""
MAX_OVERHEAD_SHARE = 0.5
"""The largest share of the time for what generations cost however few their trials are."""
BUDGET_STEP = 1.01
"""Budgets are tried in steps of this factor."""
_BUDGET_STEPS = ceil(log(MAX_BUDGET, BUDGET_STEP))
_NO_LUCK = {"trials": 1, "trial_growth": 1, "contender_trials": 0, "holdout_trials": 1}


def fitted_to_time(plan: EvolvePlan, timer: ScoreTimer) -> EvolvePlan:
    """The plan with sizes for its time budget, if it has one or needs one."""
    seconds = plan.time_budget or _default_budget(plan, timer)
    if seconds is None:
        return plan
    cost = timer.run_cost(with_grading=True)
    closing = min(CLOSING_SECONDS, CLOSING_SHARE * seconds) + timer.exact_seconds
    finish_by = plan.began + seconds - closing
    left = max(finish_by - time.monotonic(), CLOSING_SHARE * seconds)
    recipe = _sized_for(left, plan.recipe, plan.fixed, cost, timer.has_luck())
    stored = {"recipe": recipe.model_dump(mode="json"), "fitted": True}
    return replace(
        plan,
        recipe=recipe,
        manifest=plan.manifest.model_copy(update=stored),
        time_budget=seconds,
        finish_by=None if "generations" in plan.fixed else finish_by,
    )


def _default_budget(plan: EvolvePlan, timer: ScoreTimer) -> float | None:
    """Seconds, if the user has set no size and the recipe's own would take too long."""
    if not plan.may_shrink:
        return None
    estimate = timer.run_cost().seconds(plan.recipe, 0, plan.recipe.generations)
    limit = None if plan.deadline is None else plan.deadline - plan.began
    if estimate <= max(TOO_LONG_SECONDS, limit or 0):
        return None
    seconds = limit or DEFAULT_SECONDS
    warnings.warn(
        f"At the recipe's sizes, {plan.problem.name} would take about {duration(estimate)}. So it "
        f"is fitted to {'its time limit' if limit else 'the default budget'} of "
        f"{duration(seconds)}. Choose another with --budget, such as --budget 1h.",
        stacklevel=2,
    )
    return seconds


def _sized_for(
    seconds: float, recipe: Recipe, fixed: Collection[str], cost: RunCost, has_luck: bool
) -> Recipe:
    """The recipe under the largest budget of trials that fits in this time, or else its least."""
    is_exact, base = recipe.fitness == "exact", recipe
    if is_exact or not has_luck:  # so that a budget counts players, and buys generations
        kept = {*fixed, "holdout_trials"} if has_luck else fixed
        base = recipe.model_copy(update={k: v for k, v in _NO_LUCK.items() if k not in kept})
    most = max(int(MAX_OVERHEAD_SHARE * seconds / cost.overhead(recipe)), MIN_GENERATIONS)

    def sized(step: int) -> Recipe | None:
        budget = min(round(BUDGET_STEP**step), MAX_BUDGET)
        try:
            return with_budget(base.model_copy(update={"budget": budget}), fixed, most)
        except InputError:  # too small for one generation
            return None

    def is_too_slow(step: int) -> bool:
        found = sized(step)
        return found is not None and cost.seconds(found, 0, found.generations) > seconds

    first_too_slow = bisect_right(range(_BUDGET_STEPS), False, key=is_too_slow)
    chosen = sized(first_too_slow - 1) or sized(first_too_slow)
    if chosen is None:
        raise InputError(f"These sizes need over {MAX_BUDGET:,} trials. Lower them.")
    return settings_from(
        Recipe, chosen.model_dump() | ({"budget": 0} if is_exact else {}), "the budget"
    )
