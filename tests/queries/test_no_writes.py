from pathlib import Path

import pytest
from support import ROOT

import ludogen
from ludogen import InputError
from ludogen.queries.connection import open_database
from ludogen.queries.runner import fetch

SAVING = "WITH saved AS (COPY (SELECT 1) TO 'mine.json') SELECT 1"


@pytest.mark.parametrize(
    "query",
    [
        "SET log_query_path = 'mine.json'",
        "SET GLOBAL log_query_path = 'mine.json'",
        "PRAGMA profiling_output = 'mine.json'; PRAGMA enable_profiling = 'json'",
        "PRAGMA enable_profiling",
        "CALL enable_profiling(format = 'json', save_location = 'mine.json')",
        "CALL enable_logging(storage = 'file', storage_path = 'logs')",
        "FROM query('FROM enable_' || 'logging(storage_path = ''logs'')')",
        "SET temp_directory = 'spill'",
        "SET secret_directory = 'secrets'",
        "RESET lock_configuration",
        "SET allowed_configs = ['log_query_path']",
        "/* first */ COPY(SELECT 1)TO'mine.json'",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO 'mine.json'",
        "PREPARE later AS COPY (SELECT 1) TO 'mine.json'; EXECUTE later",
        SAVING,
        f"CREATE TABLE t AS {SAVING}",
        f"FROM json_execute_serialized_sql(json_serialize_sql($${SAVING}$$))",
        "PRAGMA import_database('.')",
        "IMPORT DATABASE '.'",
        "EXPORT DATABASE 'dump'",
        "ATTACH 'new.duckdb'",
    ],
)
@pytest.mark.slow
def test_a_query_writes_no_file(query, tmp_path):
    files = {"mine.json": "mine", "schema.sql": "COPY (SELECT 1) TO 'mine.json';", "load.sql": ""}
    for name, text in files.items():
        Path(name).write_text(text)
    with pytest.raises(InputError, match="not allowed"):
        ludogen.sql(f"{query}; SELECT 1", run="match", runs=ROOT / "tests/fixtures/format-1")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_secrets_are_not_saved_and_extensions_not_loaded():
    names = (
        "allow_persistent_secrets",
        "autoload_known_extensions",
        "autoinstall_known_extensions",
    )
    query = "SELECT " + ", ".join(f"current_setting('{name}')" for name in names)
    assert fetch(open_database(), query).row(0) == (False, False, False)


@pytest.mark.parametrize(
    "query",
    [
        "SET VARIABLE n = 7; SELECT getvariable('n')",
        "CREATE TEMP TABLE t (n INT); INSERT INTO t VALUES (6); UPDATE t SET n = 7; FROM t",
        "CREATE TEMP MACRO next(n) AS n + 1; SELECT next(6)",
        "SET threads = 7; SELECT current_setting('threads')",
        "PRAGMA memory_limit = '1GB'; SET integer_division = true; SELECT 15 / 2",
        "SET TimeZone = 'Asia/Bangkok'; SELECT hour('2020-01-01 00:00Z'::TIMESTAMPTZ)",
        "EXPLAIN ANALYZE SELECT 1; DESCRIBE SELECT 1; SHOW TABLES; PRAGMA version; SELECT 7",
        "PIVOT (SELECT 'a' AS k, 7 AS n) ON k USING sum(n)",
        "CALL range(7, 8)",
        "PREPARE next AS SELECT $1 + 1; EXECUTE next(6)",
        "SELECT copy FROM 'mine.csv' WHERE 'é copy to' <> '' -- copy to",
    ],
)
def test_harmless_statements_work(query):
    Path("mine.csv").write_text("copy\n7\n")
    assert fetch(open_database(), query).item() == 7
