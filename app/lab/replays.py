"""Rebuilt generations, of which the lab keeps the last few."""

import threading
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from ...common.errors import InputError, unknown
from ...common.text import duration
from ...engine.trace import NodeTables
from ...flows.evolve.replay import Replay, replay
from ...store.run import Run
from .own_files import OwnFiles

KEPT = 4
MAX_SECONDS = 300
"""A generation that took longer is rebuilt only as far as its trials."""


class Replays:
    def __init__(self, files: OwnFiles) -> None:
        self._files, self._one_at_a_time = files, threading.Lock()
        self._cached = lru_cache(KEPT)(self._replay)

    def of(self, run: Run, generation: int, *, breeding_only: bool) -> Replay:
        if not breeding_only and (seconds := run.summary(generation)["seconds"]) > MAX_SECONDS:
            raise InputError(
                f"This would play the generation's trials again, which took {duration(seconds)}, "
                f"and the limit is {duration(MAX_SECONDS)}. The view `players` has their results."
            )
        with self._one_at_a_time:
            return self._cached(run.folder, run.manifest.started, generation, breeding_only)

    def node(self, run: Run, generation: int, name: str) -> tuple[NodeTables, Replay]:
        """Trials are played only if the node comes after them."""
        for breeding_only in (True, False):
            if name in (found := self.of(run, generation, breeding_only=breeding_only)).tables:
                return found.tables[name], found
        raise unknown(f"node in generation {generation}:", name, found.tables)

    def _replay(
        self, folder: Path, started: datetime, generation: int, breeding_only: bool
    ) -> Replay:
        """`started` tells the run from an earlier one of the same name."""
        run = Run(folder.name, folder.parent)
        code = self._files.required_code(run.manifest.as_in(generation))
        return replay(
            run,
            generation,
            self._files.problem_of(run),
            code.workflow,
            allow=code.allow,
            files=self._files.strategies,
            breeding_only=breeding_only,
        )
