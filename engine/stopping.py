"""The rules by which a run stops: its length, a target, a plateau or the clock."""

import time
from collections import deque
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from ..evolution.recipe import MAX_GENERATIONS, Recipe
from ..store.manifest import Status
from ..store.run import Run


class LoopEnd:
    """Counts generations, and says when a run is finished, levelled off or out of time."""

    def __init__(
        self, run: Run, recipe: Recipe, deadline: float | None, finish_by: float | None
    ) -> None:
        self._recipe, self._deadline, self._finish_by = recipe, deadline, finish_by
        self._length = run.length()
        self.generations = recipe.generations
        """The run's length, which the clock corrects if it has to finish by a certain time."""
        self._recorded_at = time.monotonic()
        # Rebuilt from stored generations, so a resumed run stops where an unbroken one would.
        self._recent: deque[float] = deque(maxlen=2 * recipe.patience)
        if recipe.patience and self._length:
            self._recent.extend(run.history(since=self._length - 2 * recipe.patience)["top_mean"])
        self._on_target = False
        if recipe.target is not None and self._length:
            self.record_grade(run.summary())

    def record(self, top_mean: float) -> None:
        """Count one more generation, whose parents have this mean fitness."""
        self._length += 1
        self._recent.append(top_mean)
        now = time.monotonic()
        if self._finish_by is not None:
            has_time = now + (now - self._recorded_at) < self._finish_by  # for another like it
            longer = min(max(self.generations, self._length + 1), MAX_GENERATIONS)
            self.generations = longer if has_time else self._length
        self._recorded_at = now

    def record_grade(self, grade: Mapping[str, Any]) -> None:
        """The target is for the champion's value, as its fitness is partly its luck."""
        value = grade["holdout"] if grade["exact"] is None else grade["exact"]
        self._on_target = self._recipe.target is not None and value >= self._recipe.target

    def is_late(self) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline

    def reason(self) -> Status | None:
        """Why the run needs no more generations, if it does not."""
        if self._on_target:
            return "reached its target"
        if self._length >= self.generations:
            return "finished"
        # Means of two windows, because the best of many noisy generations is only luck.
        patience, recent = self._recipe.patience, list(self._recent)
        full = patience and len(recent) == 2 * patience
        if full and fmean(recent[patience:]) - fmean(recent[:patience]) <= self._recipe.min_gain:
            return "levelled off"
        return None
