"""The SQLite database of the Prefect servers that Ludogen starts.

A server migrates its database, after which an older Prefect cannot open it. So these servers
never use the database of the user's own Prefect.
"""

import shutil
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from prefect.server.database.configurations import AioSqliteConfiguration
from prefect.server.database.orm_models import AioSqliteORMConfiguration
from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncSession, AsyncSessionTransaction

from ...common.files import replacing
from ...orchestration.settings import SUBFLOW, own_database


class WaitingWriters(AioSqliteConfiguration):
    """SQLite, with transactions that wait their turn to write.

    Most of Prefect's transactions read first and write later. If another one has written in
    between, SQLite fails them at once, whatever its timeout, and the request gets a 503.
    """

    @asynccontextmanager
    async def begin_transaction(
        self, session: AsyncSession, with_for_update: bool = False
    ) -> AsyncIterator[AsyncSessionTransaction]:
        async with session.begin() as transaction:
            await session.execute(text("BEGIN IMMEDIATE"))
            yield transaction


def prepare_database(home: Path) -> Path:
    """The database to serve from in this Prefect home, with Ludogen's history in it.

    Ludogen 0.1 may have kept its history in Prefect's default database. That is copied, once.
    """
    own, default = own_database(home), home / "prefect.db"
    if own.exists() or not default.exists():
        return own
    with closing(sqlite3.connect(f"{default.resolve().as_uri()}?mode=ro", uri=True)) as source:
        try:
            flows = {name for (name,) in source.execute("SELECT name FROM flow")}
            revisions = [each for (each,) in source.execute("SELECT * FROM alembic_version")]
        except sqlite3.DatabaseError:  # no server has used it, or none can
            return own
        # This Prefect could not open a copy of a newer one's database.
        if flows and all(map(_is_known_revision, revisions)) and flows & (ours := _flow_names()):
            with replacing(own) as scratch:
                scratch.touch()
                shutil.copymode(default, scratch)  # its blocks may hold secrets
                _copy_our_flows(source, scratch, sorted(ours))
    return own


def _flow_names() -> set[str]:
    from ...flows.job import all_jobs  # slow to import, and seldom needed here

    return {SUBFLOW, *(job.name for job in all_jobs())}


def _is_known_revision(revision: str) -> bool:
    """Whether this Prefect has the migration. Each has its revision in its file's name."""
    return any(revision in file.name for file in AioSqliteORMConfiguration().versions_dir.iterdir())


def _copy_our_flows(source: sqlite3.Connection, target: Path, names: list[str]) -> None:
    """Other flows are left out, with their deployments, which would be scheduled here too."""
    with closing(sqlite3.connect(target)) as copy:
        source.backup(copy)
        copy.execute("PRAGMA foreign_keys = ON")
        places = ", ".join("?" * len(names))
        with copy:
            copy.execute(f"DELETE FROM flow WHERE name NOT IN ({places})", names)
