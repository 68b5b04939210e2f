"""Calling one problem for a run: on which workers, in what pieces, and for how long at most."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any

import numpy as np

from ..common.errors import OutOfTimeError
from ..common.user_code import CodeFile
from ..evolution.problem import Problem, Scores, SummedProblem
from ..evolution.problem_calls import call, checked_scores, exact_scores
from ..evolution.recipe import Recipe
from ..games.catalog import is_builtin
from .cost import RunCost, ScoreCost
from .timer import ScoreTimer
from .workers import WORTH_PROCESSES_SECONDS, InPlace, Threads, Workers

MAX_PLAYERS_TO_SHARE_TRIALS = 256
PIECE_SECONDS = 1.0
"""Long work is cut into pieces of about this length, so that its progress can be shown."""
MAX_SHARED_SHARE = 0.1
"""But not so small that what each call pays once, such as rolling the dice, is more than this."""
MAX_PIECES = 2000
GRACE_SECONDS = 3.0
"""How long past its time limit a run waits for a generation to finish."""


class Scorer:
    def __init__(
        self,
        problem: Problem,
        recipe: Recipe,
        workers: Workers | None = None,
        deadline: float | None = None,
        show_share: Callable[[float], None] = lambda _: None,
    ) -> None:
        """With no `workers`, it makes each call in the caller's thread.

        `show_share` is told what share of a batch is done, while the rest is awaited.
        """
        self._problem, self._workers = problem, workers or InPlace()
        self._deadline, self._show_share, self._closing = deadline, show_share, ExitStack()
        # A built-in problem's first call may compile for a minute, which is no reason to give up.
        self._cutoff = None if deadline is None or is_builtin(problem) else deadline + GRACE_SECONDS
        cores = self._workers.count()
        self.timer = ScoreTimer(problem, recipe, cores, lambda _: self._check_time())
        self.cost = RunCost(ScoreCost(), ScoreCost(), cores, len(problem.genes))
        """Nothing, until `prepare` has measured it."""

    def prepare(self, recipe: Recipe, stored: int, files: Sequence[CodeFile]) -> None:
        """Time the problem, and choose its workers, for a run that has `stored` generations."""
        try:
            self.cost = self.timer.run_cost()
            seconds = self.cost.seconds_scoring(recipe, stored, recipe.generations)
            if self._could_use_processes(seconds) and self.timer.is_plain_python():
                self._move_to_processes(files)
        except OutOfTimeError:
            raise
        except Exception:  # the run's own first call will raise it, and say where
            return
        is_slow = self.cost.seconds_scoring(recipe, stored, stored + 1) > GRACE_SECONDS
        if self._deadline is not None and (is_slow or self._cutoff):
            self._cutoff = max(self._deadline, time.monotonic()) + GRACE_SECONDS

    def close(self) -> None:
        self._closing.close()

    def scores(
        self, genomes: np.ndarray, seed: int, trials: int, rivals: np.ndarray | None
    ) -> Scores:
        pieces = self._pieces(self.cost.holdout, len(genomes), trials)
        if not self._shares_trials(len(genomes), pieces):
            results = self._by_players(checked_scores, genomes, pieces, seed, trials, rivals)
            return Scores(*np.hstack(results))
        count = min(pieces, trials)
        spans = [range(trials * n // count, trials * (n + 1) // count) for n in range(count)]
        calls = [(self._problem, "summed_results", genomes, seed, span) for span in spans]
        sums, squares = np.sum(self._run(call, calls), axis=0)
        return Scores.from_sums(sums, squares, trials)

    def exact_scores(self, genomes: np.ndarray) -> Scores:
        pieces = self._pieces(self.cost.fitness, len(genomes), 0)
        return Scores(*np.hstack(self._by_players(exact_scores, genomes, pieces)))

    def spread(self, function: Callable[..., Any], genomes: np.ndarray, *rest: Any) -> list[Any]:
        """`function(problem, genomes, *rest)` for one share of the genomes on each worker."""
        return self._by_players(function, genomes, self._workers.count(), *rest)

    def _shares_trials(self, players: int, pieces: int) -> bool:
        """Players who step through a trial together share its cost, so it is better to split the
        trials, where the problem allows it, unless each piece would have many players anyway.
        """
        is_summed = type(self._problem).score is SummedProblem.score
        return is_summed and (players <= MAX_PLAYERS_TO_SHARE_TRIALS or pieces > self.cost.cores)

    def _pieces(self, cost: ScoreCost, players: int, trials: int) -> int:
        """Into how many calls to cut this work: the same number for each worker."""
        shortest = max(PIECE_SECONDS, cost.shared(trials) / MAX_SHARED_SHARE)
        wanted = min(cost.seconds(players, trials) / shortest, MAX_PIECES)
        workers = self._workers.count()
        return workers * max(int(wanted / workers), 1)

    def _by_players(
        self, function: Callable[..., Any], genomes: np.ndarray, pieces: int, *rest: Any
    ) -> list[Any]:
        shares = np.array_split(genomes, min(pieces, len(genomes)))
        return self._run(function, [(self._problem, share, *rest) for share in shares])

    def _run(self, function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> list[Any]:
        def waiting(done: int) -> None:
            self._show_share(done / len(calls))
            self._check_time()

        return self._workers.run(function, calls, waiting)

    def _check_time(self) -> None:
        if self._cutoff is not None and time.monotonic() > self._cutoff:
            raise OutOfTimeError

    def _could_use_processes(self, seconds: float) -> bool:
        has_threads = isinstance(self._workers, Threads) and self._workers.count() > 1
        return has_threads and not is_builtin(self._problem) and seconds > WORTH_PROCESSES_SECONDS

    def _move_to_processes(self, files: Sequence[CodeFile]) -> None:
        from .processes import KnownCall, Processes

        sample = self.timer.quick_call()
        processes = Processes(
            self._workers.count(),
            name=self._problem.name,
            shared=[self._problem],
            files=files,
            known=KnownCall(checked_scores, sample, checked_scores(*sample)),
        )
        self._workers = self._closing.enter_context(closing(processes))
        self.cost = self.cost._replace(cores=processes.count())
