"""What the lab holds while it is open."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from ...store.finding import open_run
from ...store.run import Run
from .launches import Launches
from .own_files import OwnFiles
from .previews import Previews
from .replays import Replays
from .sql_workers import SqlWorkers


class Lab:
    def __init__(self, store: Path, files: OwnFiles) -> None:
        self.store, self.files = store, files
        self.replays, self.previews = Replays(files), Previews(files)
        self.launches, self.sql = Launches(store), SqlWorkers(store)

    def close(self) -> None:
        """End the processes that it has started."""
        self.sql.close()
        self.launches.close()


def _lab(request: Request) -> Lab:
    return request.app.state.lab


TheLab = Annotated[Lab, Depends(_lab)]
"""For a route's parameter, as is `TheRun`."""


def _run(lab: TheLab, name: str) -> Run:
    return open_run(name, lab.store)


TheRun = Annotated[Run, Depends(_run)]
