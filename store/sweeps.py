"""A sweep's options, which lie beside its runs so that it resumes from its name alone."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..common.errors import StoreError
from ..common.files import writing
from .manifest import Record
from .run import Run, store_folder


class SweepRecord(Record):
    job: str
    options: dict[str, Any]
    """The options that were last given."""
    withheld: list[str]
    """The names of those that were files or objects, which are never stored."""
    runs: list[str]

    def save(self, name: str, runs: str | Path | None) -> None:
        with writing(folder := store_folder(runs)):
            folder.mkdir(parents=True, exist_ok=True)
            self.write(_file(name, runs))


def stored_sweep(name: str, runs: str | Path | None) -> SweepRecord | None:
    """The record of the sweep with this name, if any of its runs is in the store."""
    if not (file := _file(name, runs)).exists():
        return None
    record = SweepRecord.read(file, "Delete it, and give the sweep's options again.")
    return record if any(Run(each, runs).exists() for each in record.runs) else None


def forget_sweep(name: str, runs: str | Path | None) -> None:
    """Delete the record of this sweep, if none of its runs is left."""
    with suppress(StoreError):  # a damaged record says so when it is needed
        if _file(name, runs).parent == store_folder(runs) and not stored_sweep(name, runs):
            _file(name, runs).unlink(missing_ok=True)


def _file(name: str, runs: str | Path | None) -> Path:
    return store_folder(runs) / f"{name}.sweep.json"
