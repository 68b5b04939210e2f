"""Timing a problem on a few random players. No result of a run depends on these calls."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np

from ..evolution.problem import Problem, Scores
from ..evolution.problem_calls import call, checked_scores, random_genomes
from ..evolution.recipe import Recipe
from .cost import CROWD_SECONDS, FEW_TRIALS, RunCost, ScoreCost, measure_cost
from .workers import Threads, Waiting, just_wait, threads_take_turns

MAX_PLAYERS, FEW_PLAYERS = 256, 4
SEED = 2**62 + 54321


class ScoreTimer:
    def __init__(
        self, problem: Problem, recipe: Recipe, cores: int, waiting: Waiting = just_wait
    ) -> None:
        self._problem, self._recipe, self._cores, self._waiting = problem, recipe, cores, waiting

    @cached_property
    def cost(self) -> ScoreCost:
        return measure_cost(
            lambda players, trials: self._seconds(checked_scores, self._call(players, trials)),
            players=min(len(self._sample), -(-self._recipe.population // self._cores)),
            trials=self._recipe.in_generation(self._recipe.generations).trials,
        )

    @cached_property
    def exact_seconds(self) -> float:
        """For one genome's exact value. The first call may compile, unless it is slow anyway."""
        tries = self._sample[: 1 if self._problem.exact_every > 1 else 2]
        return min(self._seconds(call, (self._problem, "exact", genome)) for genome in tries)

    def run_cost(self, *, with_grading: bool = False) -> RunCost:
        is_exact = self._recipe.fitness == "exact"
        return RunCost(
            fitness=ScoreCost(per_player=self.exact_seconds) if is_exact else self.cost,
            holdout=self.cost,
            cores=self._cores,
            genes=len(self._problem.genes),
            grading=self.exact_seconds / self._problem.exact_every if with_grading else 0,
        )

    def quick_call(self, seed: int = SEED) -> tuple[Any, ...]:
        """The arguments of a call to `checked_scores` that is short, but long enough to time."""
        players = 1 if self.cost.seconds(FEW_PLAYERS, FEW_TRIALS) > CROWD_SECONDS else FEW_PLAYERS
        trials = self.cost.most_trials(players, CROWD_SECONDS, self._recipe.trials)
        return self._call(players, trials, seed)

    def scores(self, players: int, trials: int) -> Scores:
        """The scores of the first few random players, which are the same in every run."""
        genomes = random_genomes(self._problem, FEW_PLAYERS)
        arguments = self._problem, genomes[:players].copy(), SEED, trials, genomes
        with closing(Threads(1)) as thread:
            return thread.run(checked_scores, [arguments], self._waiting)[0]

    def has_luck(self) -> bool:
        """False if random players differ in score, but neither by seed nor by a standard error."""
        trials = self.cost.most_trials(FEW_PLAYERS, CROWD_SECONDS, self._recipe.trials)
        once = checked_scores(*self._call(FEW_PLAYERS, trials))
        if once.se.any() or len(set(once.mean[np.isfinite(once.mean)])) < 2:
            return True
        return not np.array_equal(once, checked_scores(*self._call(FEW_PLAYERS, trials, SEED + 1)))

    def is_plain_python(self) -> bool:
        """Whether calls of `score` on two threads take turns."""
        calls = self.quick_call(), self.quick_call()
        return threads_take_turns(lambda: self._seconds(checked_scores, *calls))

    @cached_property
    def _sample(self) -> np.ndarray:
        return random_genomes(self._problem, min(self._recipe.population, MAX_PLAYERS))

    def _call(self, players: int, trials: int, seed: int = SEED) -> tuple[Any, ...]:
        rivals = self._sample[-FEW_PLAYERS:].copy()
        return self._problem, self._sample[:players].copy(), seed, trials, rivals

    def _seconds(self, function: Callable[..., Any], *calls: tuple[Any, ...]) -> float:
        """How long these calls take at once."""
        with closing(Threads(len(calls))) as threads:
            began = time.perf_counter()
            threads.run(function, calls, self._waiting)
            return time.perf_counter() - began
