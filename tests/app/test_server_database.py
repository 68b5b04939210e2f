"""Ludogen's servers leave the user's own Prefect database alone, and keep Ludogen's history."""

import sqlite3
from contextlib import closing

import pytest
from support import prefect_database

SERVED = "ludogen.flows.deployments.evolve"


@pytest.fixture
def prepared(tmp_path):
    """Makes a prefect.db with these flows, and returns the database that a server would use."""
    from alembic.script import ScriptDirectory

    from ludogen.app.serve import server_database

    versions = server_database.AioSqliteORMConfiguration().versions_dir
    newest, older, *_ = ScriptDirectory(versions, version_locations=[versions]).walk_revisions()
    revisions = {"current": newest.revision, "older": older.revision, "newer": "f00df00df00d"}
    default = tmp_path / "prefect/prefect.db"
    default.parent.mkdir()

    def prepare(schema, flows):
        with closing(sqlite3.connect(default)) as database, database:
            database.executescript("""
                CREATE TABLE alembic_version (version_num);
                CREATE TABLE flow (name PRIMARY KEY);
                CREATE TABLE deployment (flow REFERENCES flow ON DELETE CASCADE, entrypoint);
            """)
            database.execute("INSERT INTO alembic_version VALUES (?)", [revisions[schema]])
            database.executemany("INSERT INTO flow VALUES (?)", [[name] for name in flows])
            database.executemany("INSERT INTO deployment VALUES (?, ?)", flows.items())
        before = default.read_bytes()
        chosen = server_database.prepare_database(default.parent)
        assert default.read_bytes() == before
        return chosen

    return prepare


@pytest.mark.parametrize(
    ("schema", "flows"),
    [
        ("current", {"evolve": SERVED, "invoices": "invoices.py:send"}),
        ("older", {"evolve": SERVED}),
        ("current", {"evolve": SERVED}),
    ],
)
def test_history_is_copied_without_the_users_flows(schema, flows, prepared):
    assert prepared(schema, flows) == prefect_database()
    with closing(sqlite3.connect(prefect_database())) as database:
        assert database.execute("SELECT * FROM deployment").fetchall() == [("evolve", SERVED)]


@pytest.mark.parametrize(
    ("schema", "flows"), [("older", {"invoices": None}), ("newer", {"evolve": SERVED})]
)
def test_a_foreign_or_newer_database_is_not_copied(schema, flows, prepared):
    assert prepared(schema, flows) == prefect_database()
    assert not prefect_database().exists()


def test_the_history_of_every_job_is_kept(prepared):
    prepared("current", dict.fromkeys(["playtest", "sweep-nets", "nodes", "invoices"]))
    with closing(sqlite3.connect(prefect_database())) as database:
        kept = {name for (name,) in database.execute("SELECT name FROM flow")}
    assert kept == {"playtest", "sweep-nets", "nodes"}
