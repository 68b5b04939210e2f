"""How a loop tells the outside world where it has got to."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from .trace import Trace, tracing


class Watcher:
    """Sees nothing. The progress bar and Prefect each override what they need."""

    def start(self, title: str, done: int, total: int) -> None: ...

    def tracing(self, label: str) -> AbstractContextManager[Trace]:
        return tracing(label)

    def advance(self, done: int, summary: Mapping[str, Any]) -> None: ...

    def say(self, words: str) -> None: ...

    def expect(self, total: int, seconds_left: float) -> None:
        """The job's length and its remaining time, as they now look."""

    def scoring(self, share: float) -> None:
        """Called several times a second while scores are awaited, with the share that is done."""


# A flow's parameters must be plain data, so its watcher travels beside them.
_current: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def current_watcher() -> Watcher:
    return _current.get() or Watcher()


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _current.set(watcher)
    try:
        yield
    finally:
        _current.reset(token)


def headline(summary: Mapping[str, Any]) -> str:
    """A generation in a few words."""
    if "note" in summary:
        return summary["note"]
    value = summary["holdout"] if summary["exact"] is None else summary["exact"]
    return f"champion {value:.5g}, diversity {summary['diversity']:.2f}"
