"""The progress bar, or a line now and then where standard error is not a terminal."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from ...common.text import duration
from ...engine.watcher import Watcher, headline, watching
from .output import err

LINE_SECONDS = 10
SLOW_STEP_SECONDS = 2
"""A generation that has taken this long shows its own progress."""


class _Bar(Watcher):
    def __init__(self) -> None:
        self.bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("{task.fields[note]}", markup=False),
            console=err,
            transient=True,
            refresh_per_second=4,
            disable=not err.is_terminal,
        )
        self._task = self.bar.add_task("", note="")
        self._title = self._headline = ""
        self._first = self._done = self._total = 0
        self._began = self._printed_at = self._advanced_at = 0.0
        self._ends_at: float | None = None

    def start(self, title: str, done: int, total: int) -> None:
        self._title, self._first, self._done, self._total = title, done, done, total
        self._headline, self._ends_at = "", None
        self._began = self._advanced_at = time.monotonic()
        self.bar.reset(self._task, total=total, completed=done, description=title, note="")
        self.bar.start()

    def say(self, words: str) -> None:
        err.print(words)

    def expect(self, total: int, seconds_left: float) -> None:
        self._total, self._ends_at = total, time.monotonic() + seconds_left

    def scoring(self, share: float) -> None:
        if time.monotonic() - self._advanced_at > SLOW_STEP_SECONDS:
            self._show(f"generation {self._done:,} is {share:.0%} scored")

    def advance(self, done: int, summary: Mapping[str, Any]) -> None:
        self._done, self._headline, self._advanced_at = done, headline(summary), time.monotonic()
        self._show(is_last=done == self._total)

    def _seconds_left(self) -> float:
        if self._ends_at is not None:
            return self._ends_at - time.monotonic()
        each = (time.monotonic() - self._began) / max(self._done - self._first, 1)
        return each * (self._total - self._done)

    def _show(self, detail: str = "", is_last: bool = False) -> None:
        seconds = self._seconds_left()
        left = f"about {duration(seconds)} left" if seconds > LINE_SECONDS and not is_last else ""
        note = ", ".join(filter(None, [self._headline, detail, left]))
        self.bar.update(self._task, completed=self._done, total=self._total, note=note)
        if (is_last or time.monotonic() - self._printed_at > LINE_SECONDS) and not err.is_terminal:
            self._printed_at = time.monotonic()
            err.print(f"{self._title}: {self._done}/{self._total}  {note}".rstrip())


@contextmanager
def progress_bar() -> Iterator[None]:
    watcher = _Bar()
    try:
        with watching(watcher):
            yield
    finally:
        if err.is_terminal:
            watcher.bar.stop()
