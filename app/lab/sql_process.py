"""The child process that answers the browser's SQL. `sql_workers.py` watches it from outside."""

import json
import time
import warnings
from enum import Enum
from pathlib import Path

import polars as pl

from ...common.errors import InputError
from ...queries.connection import Seal
from ...queries.runner import connect, fetch, in_scope, too_much
from ...store.export import as_csv
from .documents import Document, table_document

MAX_SECONDS = 20
MAX_MEGABYTES = 2000
DUCKDB_MEGABYTES = 1500
"""The rest is for the process itself, and for the result."""
MAX_ROWS, MAX_CSV_ROWS = 10_000, 1_000_000
MAX_RESULT_MEGABYTES, MAX_CSV_MEGABYTES = 10, 200


class Csv(Enum):
    """Whether a result comes as CSV too: never, if all its rows are shown, or however many."""

    NONE, SHOWN, WHOLE = range(3)


def warm_up() -> None:
    """Do nothing. A process that is sent this call has imported all that a query needs."""


def answer_query(query: str, store: Path, csv: Csv) -> str:
    """The result as a JSON document."""
    try:
        return json.dumps(_answer(query, store, csv))
    except pl.exceptions.PolarsError as error:
        raise InputError(f"The result cannot be shown: {error}") from None


def _answer(query: str, store: Path, csv: Csv) -> Document:
    began, is_whole = time.perf_counter(), csv is Csv.WHOLE
    with warnings.catch_warnings(record=True, action="always") as caught:
        scope = in_scope(None, store)
        seal = Seal([run.folder for run in scope], DUCKDB_MEGABYTES, MAX_SECONDS)
        with connect(scope, seal=seal) as connection:
            rows = fetch(connection, query, most=(MAX_CSV_ROWS if is_whole else MAX_ROWS) + 1)
    shown, is_cut = rows.head(MAX_ROWS), len(rows) > MAX_ROWS
    for table, megabytes in ((shown, MAX_RESULT_MEGABYTES), (rows, MAX_CSV_MEGABYTES)):
        if table.estimated_size("mb") > megabytes:
            raise InputError(too_much(f"{megabytes} MB in a result"))
    if len(rows) > MAX_CSV_ROWS:
        raise InputError(too_much(f"{MAX_CSV_ROWS:,} rows in a download"))
    # A file that was cut short would pass for the whole.
    has_csv = is_whole or (csv is Csv.SHOWN and not is_cut)
    return (
        table_document(shown)
        | ({"csv": as_csv(rows)} if has_csv else {})
        | {
            "truncated": is_cut,
            "warnings": [str(warning.message) for warning in caught],
            "seconds": time.perf_counter() - began,
        }
    )
