"""A DuckDB connection on which a query cannot write to a file.

Two guards do this. The configuration is locked, since several settings name a file to write. And
`refuse_writes` turns away the statements that write files or load code. The database itself is in
memory, so its tables, views and macros may be changed freely.
"""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

import duckdb

from ..common.errors import InputError
from ..common.threads import thread_count
from .names import literal, unglobbed

# These change only how a query is planned, computed or shown.
_HARMLESS_SETTINGS = """
    TimeZone Calendar threads memory_limit operator_memory_limit max_temp_directory_size
    max_execution_time max_expression_depth preserve_insertion_order preserve_identifier_case
    default_collation default_null_order default_order integer_division ieee_floating_point_ops
    order_by_non_integer_literal scalar_subquery_error_on_multiple_rows disable_timestamptz_casts
    pivot_limit pivot_filter_threshold schema search_path file_search_path binary_as_string
    explain_output errors_as_json enable_optimizer disabled_optimizers prefer_range_joins
    enable_progress_bar enable_progress_bar_print progress_bar_time parquet_metadata_cache
    enable_external_file_cache
"""
_READING_STATEMENTS = """
    select explain call pragma set create create_func alter drop insert update delete merge_into
    multi prepare execute transaction analyze vacuum
"""
_WRITING_KEYWORDS = "attach connect copy export extension extensions import install load"
_SQL_RUNNERS = re.compile(r"import_database|json_execute_serialized_sql", re.IGNORECASE)
"""These functions run statements that are not in the query's text, and so cannot be checked."""


class Seal(NamedTuple):
    """Tighter limits, for a query from the browser. No query can lift them."""

    folders: Sequence[Path]
    """All that it may read."""
    megabytes: int
    seconds: int


def open_database(seal: Seal | None = None) -> duckdb.DuckDBPyConnection:
    """An in-memory database that loads no extension, and spills to the system's scratch folder."""
    spill = Path(tempfile.gettempdir()) / f"ludogen-{token_hex(8)}"
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "allow_persistent_secrets": False,
            "temp_directory": str(spill),
            "threads": thread_count(),
        }
    )
    connection.sql("SET enable_progress_bar = false; SET python_enable_replacements = false")
    if seal:
        # DuckDB checks a path both as a pattern, and as the file that the pattern finds.
        paths = {path for folder in seal.folders for path in (folder.as_posix(), unglobbed(folder))}
        folders = ", ".join(map(literal, paths))
        connection.sql(f"SET memory_limit = '{seal.megabytes}MB'; SET temp_directory = ''")
        connection.sql(f"SET max_execution_time = {1000 * seal.seconds}")
        connection.sql(f"SET allowed_directories = [{folders}]; SET enable_external_access = false")
    connection.sql(f"SET allowed_configs = {['TimeZone'] if seal else _HARMLESS_SETTINGS.split()}")
    connection.sql("SET lock_configuration = true")
    return connection


def refuse_writes(statement: duckdb.Statement) -> None:
    """Raise InputError if the statement could write a file or load code."""
    if culprit := _writing_part(statement):
        raise InputError(
            f"{culprit.upper()} is not allowed here, so that a query cannot damage a run. "
            "To save a result, add --out FILE.csv, .json or .parquet, or use the lab's download."
        )


def _writing_part(statement: duckdb.Statement) -> str | None:
    """The word that makes the statement unsafe, if there is one."""
    keywords = _keywords(statement.query)
    try:
        kind = statement.type.name.lower()
    except ValueError:  # DuckDB's Python client has no name for some, such as UPDATE EXTENSIONS
        return " ".join(keywords[:2])
    if kind not in _READING_STATEMENTS.split():
        return keywords[0]
    # DuckDB reports only the type of a wrapper, and it reports IMPORT DATABASE as a PRAGMA.
    for word in keywords if kind in ("explain", "prepare") else keywords[:1]:
        if word in _WRITING_KEYWORDS.split():
            return word
    if "copy" in keywords and "to" in keywords[keywords.index("copy") :]:
        return "copy"  # inside another statement, as in WITH saved AS (COPY … TO …)
    runner = _SQL_RUNNERS.search(statement.query)
    return runner[0] if runner else None


def _keywords(query: str) -> list[str]:
    """The query's keywords in lower case, without those in strings, comments and quoted names."""
    text = query.encode()  # tokens' places are counted in bytes
    word = re.compile(rb"\w*")
    starts = [start for start, kind in duckdb.tokenize(query) if kind == duckdb.token_type.keyword]
    return [found[0].decode().lower() for start in starts if (found := word.match(text, start))]
