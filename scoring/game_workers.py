"""Playing a job's games on every core: kernels on threads, plain Python in processes, or on Dask.

Each game has its own seed, so no choice of workers changes a result.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import accumulate
from typing import TypeVar

from ..common.notices import notify
from ..common.user_code import CodeFile
from ..games.game import AnyGame, AnyPlayer
from ..games.playing import shares_threads
from .pools import open_workers
from .processes import KnownCall, Processes
from .workers import WORTH_PROCESSES_SECONDS, InPlace, Threads, Workers, threads_take_turns

Result = TypeVar("Result")


def _why_one_at_a_time(players: Sequence[AnyPlayer]) -> str | None:
    for player in players:
        if not shares_threads(player):
            return (
                f"{type(player).__name__} plays one game at a time, as its class does not say "
                "`thread_safe = True`, which is for a player that keeps nothing between moves."
            )
    return None


class GameWorkers:
    def __init__(
        self, workers: Workers, games: int, shared: Sequence[object], files: Sequence[CodeFile]
    ) -> None:
        self._workers, self._games_left, self._shared, self._files = workers, games, shared, files
        self._processes: Processes | None = None
        self._closing, self._has_said_why = ExitStack(), False

    def count(self) -> int:
        return self._workers.count()

    def play(
        self,
        function: Callable[..., Result],
        game: AnyGame,
        players: Sequence[AnyPlayer],
        batches: Sequence[range],
        *,
        in_kernel: bool,
        progress: Callable[[int], None],
    ) -> list[Result]:
        """`function(game, players, batch)` for each batch of the games' numbers.

        `progress` is told how many of these games have been played.
        """
        calls, results = [(game, players, batch) for batch in batches], list[Result]()
        played = [0, *accumulate(map(len, batches))]

        def play_on(workers: Workers, count: int = len(calls)) -> None:
            first, next_calls = len(results), calls[len(results) :][:count]
            results.extend(workers.run(function, next_calls, lambda n: progress(played[first + n])))
            progress(played[len(results)])

        def threads_gain() -> bool:
            """Found by playing a batch on each."""
            return not threads_take_turns(lambda: play_on(self._workers, self.count()))

        reason, began = _why_one_at_a_time(players), time.perf_counter()
        needs_no_test = in_kernel or not isinstance(self._workers, Threads)  # or on Dask
        is_undecided = not self._processes and self.count() > 1
        if not reason and (needs_no_test or (is_undecided and threads_gain())):
            play_on(self._workers)
        while len(results) < len(calls):  # a batch at a time, until processes are worth starting
            done = played[len(results)]
            seconds_left = done and (time.perf_counter() - began) / done * (self._games_left - done)
            if seconds_left > WORTH_PROCESSES_SECONDS and self.count() > 1:
                self._use_more_cores(game, KnownCall(function, calls[0], results[0]), reason)
            if self._processes and not reason:
                play_on(self._processes)
            else:
                play_on(InPlace() if reason else self._workers, 1)
        self._games_left -= played[-1]
        return results

    def _use_more_cores(self, game: AnyGame, known: KnownCall, why_not: str | None) -> None:
        if why_not is None:
            processes = Processes(
                self.count(), name=game.name, shared=self._shared, files=self._files, known=known
            )
            self._processes = self._closing.enter_context(closing(processes))
        elif not self._has_said_why:
            self._has_said_why = True
            notify(why_not)

    def close(self) -> None:
        self._closing.close()


@contextmanager
def open_game_workers(
    threads: int | None,
    dask: str | None,
    *,
    games: int,
    rules: Sequence[AnyGame],
    players: Sequence[AnyPlayer],
    files: Sequence[CodeFile],
) -> Iterator[GameWorkers]:
    """Workers for a job of this many `games`, by these `players`, under each of these `rules`."""
    shared = [*rules, *filter(shares_threads, players)]
    with (
        open_workers(threads, dask) as workers,
        closing(GameWorkers(workers, games, shared, files)) as game_workers,
    ):
        yield game_workers
