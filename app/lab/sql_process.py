"""The child process that answers the browser's SQL. `sql_workers.py` watches it from outside."""

import json
import time
import warnings
from pathlib import Path

import polars as pl

from ...common.errors import InputError
from ...queries.connection import Seal
from ...queries.runner import connect, fetch, in_scope, too_much
from ...store.export import as_csv
from .documents import table_document

MAX_SECONDS = 20
MAX_MEGABYTES = 2000
DUCKDB_MEGABYTES = 1500
"""The rest is for the process itself, and for the result."""
MAX_ROWS, MAX_CSV_ROWS = 10_000, 1_000_000
MAX_RESULT_MEGABYTES, MAX_CSV_MEGABYTES = 10, 200


def warm_up() -> None:
    """Do nothing. A process that is sent this call has imported all that a query needs."""


def answer_query(query: str, store: Path, wants_csv: bool) -> str:
    """The result as CSV, or as a JSON document."""
    try:
        return _answer(query, store, wants_csv)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"The result cannot be shown: {error}") from None


def _answer(query: str, store: Path, wants_csv: bool) -> str:
    began = time.perf_counter()
    most, megabytes = (
        (MAX_CSV_ROWS, MAX_CSV_MEGABYTES) if wants_csv else (MAX_ROWS, MAX_RESULT_MEGABYTES)
    )
    with warnings.catch_warnings(record=True, action="always") as caught:
        scope = in_scope(None, store)
        seal = Seal([run.folder for run in scope], DUCKDB_MEGABYTES, MAX_SECONDS)
        with connect(scope, seal=seal) as connection:
            rows = fetch(connection, query, most=most + 1)
    if rows.estimated_size("mb") > megabytes:
        raise InputError(too_much(f"{megabytes} MB in a result"))
    if not wants_csv:
        facts = {
            "truncated": len(rows) > most,
            "warnings": [str(warning.message) for warning in caught],
            "seconds": time.perf_counter() - began,
        }
        return json.dumps(table_document(rows.head(most)) | facts)
    if len(rows) > most:  # a file that was cut short would pass for the whole
        raise InputError(too_much(f"{most:,} rows in a download"))
    return as_csv(rows)
