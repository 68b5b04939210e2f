"""Running SQL over the views."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa

from ..common.errors import InputError, StoreError
from ..store.finding import no_runs, open_run, stored_runs, undamaged, with_manifests
from ..store.readers import reading
from ..store.run import Run, store_folder
from .connection import Seal, open_database, refuse_writes
from .result_types import as_frame
from .stored_views import create_views

RunNames = str | Sequence[str] | None

MAX_ERROR_LENGTH = 1500


def in_scope(run: RunNames, runs: str | Path | None, kind: str | None = None) -> list[Run]:
    """The named runs and sweeps, or else every run of this kind, all verified.

    A damaged run is refused if it was named, and otherwise skipped with a warning.
    """
    if not run:
        return list(_undamaged_or_error(_of_kind(runs, kind), runs))
    named: list[Run] = []
    for name in [run] if isinstance(run, str) else run:
        try:
            named.append(open_run(name, runs, kind))
        except InputError:
            swept = [each for each in _of_kind(runs, kind) if each.manifest.sweep == name.strip()]
            if not swept:
                raise
            named += _undamaged_or_error(swept, runs)
    return list({each.name: each for each in named}.values())


def newest_run(runs: str | Path | None, kind: str) -> Run:
    """The undamaged run of this kind that began last. Those that hold nothing yet come after."""

    def recency(run: Run) -> tuple[bool, datetime]:
        # A finished run with no parts is damaged, and must be met so that it is warned of.
        return run.length() > 0 or run.progress().status == "finished", run.manifest.started

    return next(_undamaged_or_error(sorted(_of_kind(runs, kind), key=recency, reverse=True), runs))


def started_runs(run: RunNames, runs: str | Path | None, kind: str) -> list[Run]:
    """The named runs and sweeps, or else the newest run, without any that hold nothing yet."""
    scope = in_scope(run, runs, kind) if run else [newest_run(runs, kind)]
    if not (started := [each for each in scope if each.length()]):
        raise InputError(f"Run {scope[0].name} has not finished its first generation yet.")
    return started


def _of_kind(runs: str | Path | None, kind: str | None) -> list[Run]:
    """The stored runs of this kind, or of any if it is None. Only their manifests are verified."""
    stored = stored_runs(runs)
    readable = list(with_manifests(stored))
    if stored and not readable:
        raise _all_damaged(runs)
    return [run for run in readable if kind in (None, run.manifest.kind)]


def _undamaged_or_error(candidates: Sequence[Run], runs: str | Path | None) -> Iterator[Run]:
    """Yield each undamaged candidate, verifying them one at a time. Raise if there is none."""
    remaining = undamaged(candidates)
    if (first := next(remaining, None)) is None:
        raise _all_damaged(runs) if candidates else no_runs(runs)
    yield first
    yield from remaining


def _all_damaged(runs: str | Path | None) -> StoreError:
    return StoreError(
        f"Every run in {store_folder(runs)} that could answer is damaged or unreadable. "
        "`ludogen runs` gives the causes."
    )


@contextmanager
def connect(
    scope: Sequence[Run], generations: range | None = None, seal: Seal | None = None
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with the views of these runs, whose files stay in place while it is open.

    A query about only some `generations` may name them, and then costs no more in a long run.
    """
    store = scope[0].folder.parent
    with (
        reading(store),
        closing(open_database(seal)) as connection,
        _explaining_errors(scope, seal),
    ):
        create_views(connection, scope, generations)
        yield connection


@contextmanager
def _explaining_errors(scope: Iterable[Run], seal: Seal | None) -> Iterator[None]:
    """Turn a failure into StoreError if a file is damaged, and otherwise into InputError."""
    try:
        yield
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        if seal and (limit := _limit_met(error, seal)):
            raise InputError(limit) from None
        message = str(error)[:MAX_ERROR_LENGTH]
        hint = "" if seal else "Run `ludogen sql` to list the views."
        mistyped = duckdb.ParserException | duckdb.BinderException | duckdb.CatalogException
        if "configuration has been locked" in message:
            hint = "That setting is not allowed here, so that a query cannot damage a run."
        elif not isinstance(error, mistyped | duckdb.ConversionException):
            for run in scope:
                run.verify(trust_cache=False)
        raise InputError(f"{message}\n{hint}".strip()) from None


def _limit_met(error: Exception, seal: Seal) -> str | None:
    return {
        duckdb.PermissionException: "Here, SQL reads the stored runs and nothing else.",
        duckdb.OutOfMemoryException: too_much(f"{seal.megabytes:,} MB of memory"),
        duckdb.InterruptException: too_much(f"{seal.seconds} seconds"),
    }.get(type(error))


def too_much(limit: str) -> str:
    return (
        f"The query was stopped at the limit of {limit}. Narrow it, or run it with `ludogen sql`."
    )


def fetch(
    connection: duckdb.DuckDBPyConnection,
    query: str,
    params: Mapping[str, Any] | None = None,
    most: int | None = None,
) -> pl.DataFrame:
    """Run each statement, and return the last one's rows, or the first `most` of them."""
    statements = connection.extract_statements(query)
    if not statements:
        raise InputError("The query is empty. Try: SELECT * FROM runs")
    for statement in statements:
        refuse_writes(statement)
    for statement in statements[:-1]:
        connection.sql(statement.query)
    result = connection.sql(statements[-1].query, params=dict(params) if params else None)
    if result is None:
        return pl.DataFrame()
    return as_frame(result if most is None else result.limit(most))


def sql(
    query: str,
    params: Mapping[str, Any] | None = None,
    *,
    run: RunNames = None,
    runs: str | Path | None = None,
) -> pl.DataFrame:
    """Run DuckDB SQL over the views of every run, or of only `run`. `params` fills in `$name`."""
    with connect(in_scope(run, runs)) as connection:
        return fetch(connection, query, params)
