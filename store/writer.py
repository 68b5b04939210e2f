"""Writing a run: one process at a time, one whole generation at a time."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import polars as pl
from filelock import BaseFileLock, FileLock, Timeout

from ..common.dependencies import Dependencies
from ..common.errors import OutOfTimeError, StoreError
from ..common.files import replace, writing
from .compaction import Compactor, rewrite
from .manifest import Manifest, Progress, Status
from .parts import write_part
from .readers import reading
from .run import Run
from .run_tables import RUN_TABLES, encode_run_table, verified_run_table

_OURS = ("parts", "progress.json", "genes.parquet", "alleles.parquet")
"""What a writer that was killed before it wrote the manifest may have left in the folder."""


class Writer:
    """Adds to a run whose lock is held. `write_run` gives one."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.length = 0
        self.outcome: Status = "finished"
        self._progress: Progress | None = None
        self._code: Mapping[str, Dependencies] = {}
        self.compactor = Compactor(run, prune=False)

    @property
    def is_open(self) -> bool:
        """Whether the run is marked as running, so that its ending is still to be recorded."""
        return self._progress is not None

    def add_tables(self, tables: Mapping[str, Callable[[], pl.DataFrame]]) -> None:
        """Write the tables that belong to the whole run, unless it has them already."""
        for table, make in tables.items():
            path = self.run.table_file(table)
            if not (path.exists() and self.run.exists()):
                replace(path, encode_run_table(make()))

    def create(self, manifest: Manifest) -> None:
        """Write the manifest, which makes the folder a run. A resumed run keeps its own."""
        if not self.run.exists():
            manifest.write(self.run.manifest_file)
        elif self.run.manifest.started != manifest.started:
            raise StoreError(f"Run {self.run.name} was started meanwhile. Pick another --run.")

    def start(
        self,
        settings: Mapping[str, Any],
        *,
        code: Mapping[str, Dependencies] = {},
        **progress: Any,
    ) -> None:
        """Check what is stored, and record the adjustable settings as they now stand.

        The files that the user's `code` reads are recorded as it goes. `progress` is any other
        fields of `Progress`.
        """
        # Not `verify`: resuming is how missing last parts and tables are made again.
        self.run.verify_parts(trust_cache=False)
        for path in map(self.run.table_file, RUN_TABLES):
            if path.exists():
                verified_run_table(path)
        try:
            self.run.verified_progress()
        except StoreError:
            warnings.warn(
                f"{self.run.progress_file} was damaged or missing. Settings that are not given "
                "again, such as the run's length, are back to those that it began with.",
                stacklevel=2,
            )
        with writing(self.run.parts_folder):
            self.run.parts_folder.mkdir(exist_ok=True)
        self.length, self._code = self.run.length(), code
        self._progress = Progress(
            status="running",
            length=self.length,
            settings=dict(settings),
            data_files=self._data_files(),
            **progress,
        )
        self._progress.write(self.run.progress_file)
        self.compactor = Compactor(self.run, prune=settings.get("keep_genomes") == "parents")

    def commit(
        self, tables: Mapping[str, pl.DataFrame], state: Mapping[str, Any], count: int = 1
    ) -> None:
        """Store the next `count` generations, rounds or legs, with the state needed to resume."""
        if self._progress and self._progress.data_files != (files := self._data_files()):
            self._progress.data_files = files
            self._progress.write(self.run.progress_file)
        write_part(self.run.parts_folder, self.length, tables, state, count)
        self.length += count
        self.compactor.step(self.length)

    def _data_files(self) -> dict[str, dict[str, str]]:
        return {part: files for part, code in self._code.items() if (files := code.files())}

    def copy_from(
        self, source: Run, length: int, state_after: Callable[[int], dict[str, Any]]
    ) -> None:
        """Add the next generations of another run, until this one holds `length`."""
        with reading(source.folder.parent):
            for part in source.parts():
                if span := range(max(part.first, self.length), min(part.last + 1, length)):
                    rewrite([part], self.run.parts_folder, span, state_after(span[-1]))
                    self.length = span.stop

    def amend(self, settings: Mapping[str, Any]) -> None:
        """Change adjustable settings, which are stored when the run ends."""
        if self._progress:
            self._progress.settings |= settings

    def finish(self, status: Status) -> None:
        """Compact, and record how the run ended. `write_run` does so if its block does not."""
        self.compactor.merge_rest()
        self._close(status)

    def stop(self, error: BaseException) -> None:
        """Record that this error ended the run."""
        with suppress(StoreError):
            if isinstance(error, OutOfTimeError):
                self._close("out of time")
            else:
                self._close("interrupted" if _is_interruption(error) else "failed")

    def _close(self, status: Status) -> None:
        if self._progress:
            self._progress.status, self._progress.length = status, self.length
            self._progress.write(self.run.progress_file)
            self._progress = None


class BusyError(StoreError):
    """Another process is writing the run."""


def busy(run: Run) -> BusyError:
    return BusyError(
        f"Another process is writing run {run.name}. Wait for it, stop it, or pick another --run."
    )


def _is_interruption(error: BaseException | None) -> bool:
    """Stopped just as it creates a task, Prefect raises an error of its own over the signal."""
    while isinstance(error, Exception | SystemExit):
        error = error.__context__
    return error is not None


def locked(run: Run) -> BaseFileLock:
    """The run's lock, acquired. Raise BusyError if another process has it."""
    lock = FileLock(run.lock_file)
    try:
        lock.acquire(timeout=1)  # a reader may hold it for an instant, to see who is there
    except Timeout:
        raise busy(run) from None
    return lock


@contextmanager
def write_run(run: Run) -> Iterator[Writer]:
    """Hold the run's lock, and record how the writing ended."""
    with writing(run.folder):
        run.folder.mkdir(parents=True, exist_ok=True)
        if not run.exists() and any(
            path.name not in _OURS and path.name[0] != "." for path in run.folder.iterdir()
        ):
            raise StoreError(
                f"{run.folder} holds other files and is not a run. Pick another --run."
            )
        lock = locked(run)
    writer = Writer(run)
    try:
        yield writer
        if writer.is_open:
            writer.finish(writer.outcome)
        writer.compactor.close()
    except BaseException as error:
        writer.stop(error)
        raise
    finally:
        lock.release()
