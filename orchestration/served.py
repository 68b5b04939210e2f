"""The note that `ludogen serve` leaves in its store, by which the lab finds it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import psutil
from pydantic import BaseModel, ValidationError

from ..common.files import replace

_NOTE = ".serve.json"


class Served(BaseModel):
    api: str
    ui: str
    files: list[Path]
    """The user's files that it allows."""
    pid: int
    began: float
    """When that process began, which tells it from a later one with the same id."""

    @classmethod
    def of(cls, store: Path) -> Self | None:
        """The `serve` that is running for this store, if there is one."""
        with suppress(OSError, ValidationError, psutil.Error):
            served = cls.model_validate_json((store / _NOTE).read_bytes())
            process = psutil.Process(served.pid)
            if process.create_time() == served.began and process.status() != psutil.STATUS_ZOMBIE:
                return served
        return None


@contextmanager
def noting(store: Path, api: str, ui: str, files: Sequence[Path]) -> Iterator[None]:
    this = psutil.Process()
    note = Served(api=api, ui=ui, files=list(files), pid=this.pid, began=this.create_time())
    replace(store / _NOTE, note.model_dump_json().encode())
    try:
        yield
    finally:
        with suppress(OSError):
            (store / _NOTE).unlink()
