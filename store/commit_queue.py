"""Committing generations from a thread, so that the next one is bred while the disk is busy.

They are written in order, so each is still whole or absent after a kill. A part costs the same few
files and flushes however small it is, so a long, quick run puts several generations in each.
"""

import time
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import polars as pl

from .compaction import BLOCK
from .writer import Writer

MAX_WAITING, MAX_WAITING_BYTES = 16, 64 * 2**20
"""Enough to breed on through a compaction. A kill loses these, and resuming makes them again."""
MOST_TOGETHER, MOST_BYTES_TOGETHER = 8, 8 * 2**20
QUICK_SECONDS = 0.1
"""A generation that took less may wait for the next one."""


class _Generation(NamedTuple):
    tables: Mapping[str, pl.DataFrame]
    state: Mapping[str, Any]
    size: float
    columns: Mapping[str, object]
    """The names and types in each table."""

    def fits_with(self, other: "_Generation") -> bool:
        return all(other.columns.get(name, own) == own for name, own in self.columns.items())


class _Commit(NamedTuple):
    done: Future[None]
    generations: int
    size: float


class CommitQueue:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._thread = writer, ThreadPoolExecutor(1, "ludogen-writer")
        self._waiting: deque[_Commit] = deque()
        self._held: list[_Generation] = []
        self._put_at = 0.0
        self.length = writer.length
        """How many generations the run will hold once the queue is empty."""

    def put(self, tables: Mapping[str, pl.DataFrame], state: Mapping[str, Any]) -> None:
        """Queue a generation. This raises the error of an earlier one that could not be written."""
        size = sum(table.estimated_size() for table in tables.values())
        columns = {name: (table.columns, table.dtypes) for name, table in tables.items()}
        new = _Generation(tables, state, size, columns)
        number, is_quick = self.length, time.monotonic() - self._put_at < QUICK_SECONDS
        # Compaction takes whole blocks, once the next one's first generation is stored.
        is_alone = number < BLOCK or number % BLOCK == 0 or not is_quick
        is_alone |= new.size * MOST_TOGETHER > MOST_BYTES_TOGETHER
        if is_alone or len(self._held) == MOST_TOGETHER or not all(map(new.fits_with, self._held)):
            self._submit(len(self._held))
        self._held.append(new)
        self._submit(int(is_alone))
        self.length, self._put_at = number + 1, time.monotonic()
        while self._waiting and (self._waiting[0].done.done() or self._is_full()):
            self._waiting[0].done.result()
            self._waiting.popleft()

    def _submit(self, count: int) -> None:
        """Have this many of the held generations written as one part."""
        if count > 0:
            together, self._held = self._held[:count], self._held[count:]
            before = self._waiting[-1].done if self._waiting else None
            done = self._thread.submit(self._commit, together, before)
            self._waiting.append(_Commit(done, count, sum(each.size for each in together)))

    def _commit(self, together: Sequence[_Generation], before: Future[None] | None) -> None:
        if before:
            before.result()  # after a failure, these would be stored under the wrong numbers
        tables = {
            name: pl.concat([each.tables[name] for each in together if name in each.tables])
            for name in dict.fromkeys(name for each in together for name in each.tables)
        }
        self._writer.commit(tables, together[-1].state, count=len(together))

    def _is_full(self) -> bool:
        count = len(self._held) + sum(commit.generations for commit in self._waiting)
        return count > MAX_WAITING or sum(each.size for each in self._waiting) > MAX_WAITING_BYTES

    def close(self) -> None:
        """Wait until all are written. The newest generation has a part of its own."""
        self._submit(len(self._held) - 1)
        self._submit(len(self._held))
        self._thread.shutdown()
        if self._waiting:
            self._waiting[-1].done.result()
