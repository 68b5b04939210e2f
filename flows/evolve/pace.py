"""Telling the user how long a run will take."""

import time

from ...common.text import duration
from ...evolution.recipe import Recipe
from ...scoring.cost import RunCost
from .plan import EvolvePlan

WORTH_ESTIMATING_SECONDS = 30
LONG_SECONDS = 600


class Pace:
    def __init__(self, plan: EvolvePlan, cost: RunCost, stored: int) -> None:
        self._plan, self._cost, self._first = plan, cost, stored
        self._warm_at: float | None = None

    def seconds_left(self, done: int) -> float:
        """The estimate, corrected by how long the generations so far have really taken.

        The first one does not count, as it may have compiled kernels or filled caches.
        """
        plan, now = self._plan, time.monotonic()
        if plan.finish_by is not None:
            return plan.finish_by - now
        correction = 1.0
        if done > self._first and self._warm_at is None:
            self._warm_at = now
        elif self._warm_at is not None:
            expected = self._cost.seconds(plan.recipe, self._first + 1, done)
            correction = (now - self._warm_at) / expected
        return correction * self._cost.seconds(plan.recipe, done, plan.recipe.generations)

    def opening_words(self) -> str | None:
        """What a run says as it starts, unless it is short and its sizes are as asked."""
        plan, seconds = self._plan, self.seconds_left(self._first)
        if plan.time_budget:
            seconds = self._cost.seconds(plan.recipe, 0, plan.recipe.generations)
            needed = plan.time_budget if plan.finish_by else seconds
            return f"Estimate: about {duration(needed)}, for {_sizes(plan.recipe)}."
        if seconds < WORTH_ESTIMATING_SECONDS:
            return None
        words = f"Estimate: about {duration(seconds)}."
        if plan.deadline is not None and plan.deadline < time.monotonic() + seconds:
            return f"{words} The time limit will stop it sooner."
        advice = " --budget 10m would fit a new run to ten minutes."
        return words + (advice if seconds > LONG_SECONDS else "")


def _sizes(recipe: Recipe) -> str:
    players = f"some {recipe.generations:,} generations of {recipe.population:,} players"
    last = recipe.in_generation(recipe.generations).trials
    if recipe.fitness == "exact" or last == 1:
        return players
    trials = f"{last:,}" if last == recipe.trials else f"{recipe.trials:,} to {last:,}"
    return f"{players}, with {trials} trials each"
