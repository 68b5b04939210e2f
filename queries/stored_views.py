"""Creating the DuckDB views that read the runs' Parquet files."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ..store.parts import Part, tables_in
from ..store.run import Run
from ..store.run_tables import RUN_TABLES
from ..store.tables import EMPTY
from .names import distinct_names, identifier, literal, unglobbed

VIEWS = Path(__file__).parent / "views"
DERIVED_VIEWS = ("focus",)
"""These read other views and the reader's variables. The rest read only the stored tables."""

_RUNS = pl.Schema(
    {
        "run": pl.String,
        "problem": pl.String,
        "recipe": pl.String,
        "seed": pl.Int64,
        "status": pl.String,
        "optimum": pl.Float64,
        "unit": pl.String,
        "generations": pl.Int32,
        "kind": pl.String,
        "rules": pl.String,
        "sweep": pl.String,
        "variant": pl.String,
        "recipe_settings": pl.String,
        "rule_settings": pl.String,
        "started": pl.Datetime("us"),
        "workflow": pl.String,
        "branched_from": pl.String,
        "branched_at": pl.Int32,
        "workflow_nodes": pl.String,
        "seats": pl.Int32,
        "game": pl.String,
    }
)


class _Source(NamedTuple):
    """Files of one run's table that all have the same columns."""

    run: str
    files: list[Path]
    columns: dict[str, pa.DataType] | None = None
    """By their names in the view. Given only where users' code has a say in them."""


def _sources_by_columns(run: Run, files: Iterable[Path]) -> list[_Source]:
    """A source for each stretch of files with the same columns."""
    sources = []
    for schema, alike in groupby(files, pq.read_schema):
        # A user's column named like one of ours, such as `Run`, becomes `Run_1`.
        names = distinct_names(["run", *schema.names])[1:]
        sources.append(_Source(run.name, list(alike), dict(zip(names, schema.types, strict=True))))
    return sources


def _family(kind: pa.DataType) -> str:
    """A name that is the same for types that DuckDB can put in one column without text."""
    types = pa.types
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return f"list of {_family(kind.value_type)}"
    numeric = (types.is_integer, types.is_floating, types.is_decimal, types.is_boolean)
    return "number" if any(test(kind) for test in numeric) else str(kind)


def _clashing_columns(sources: Sequence[_Source]) -> set[str]:
    """The names, in lower case, of columns whose types disagree, such as a list and a number."""
    families: dict[str, set[str]] = defaultdict(set)
    for source in sources:
        for name, kind in (source.columns or {}).items():
            if not pa.types.is_null(kind):
                families[name.lower()].add(_family(kind))
    return {name for name, found in families.items() if len(found) > 1}


def _select(source: _Source, as_text: set[str]) -> str:
    """SQL that reads the source, with its run's name as the first column."""
    columns = [
        f"#{place}{'::VARCHAR' if name.lower() in as_text else ''} AS {identifier(name)}"
        for place, name in enumerate(source.columns or (), 1)
    ]
    files = ", ".join(literal(unglobbed(file)) for file in source.files)
    # With the name as a constant, a filter on `run` lets DuckDB skip other runs' files altogether.
    return (
        f"SELECT {literal(source.run)} AS run, {', '.join(columns) or '*'} "
        f"FROM read_parquet([{files}], hive_partitioning = false)"
    )


def _run_row(run: Run, parts: Sequence[Part]) -> dict[str, object]:
    manifest, length = run.manifest, parts[-1].last + 1 if parts else 0
    as_stored = {"problem", "seed", "optimum", "unit", "kind", "sweep", "variant", "workflow"}
    return manifest.model_dump(include=as_stored) | {
        "run": run.name,
        "seats": manifest.seats,
        "game": manifest.game,
        "recipe": manifest.recipe_name,
        "status": run.status(),
        "generations": length if manifest.kind == "evolution" else None,
        "rules": manifest.rules_name,
        "recipe_settings": json.dumps(manifest.recipe | run.progress().settings),
        "rule_settings": json.dumps(manifest.rules),
        "started": manifest.started.replace(tzinfo=None),
        "branched_from": manifest.branch and manifest.branch.run,
        "branched_at": manifest.branch and manifest.branch.generation,
        "workflow_nodes": manifest.graph and json.dumps(manifest.graph_nodes(), sort_keys=True),
    }


def _copy_in(connection: duckdb.DuckDBPyConnection, table: str, frame: pl.DataFrame) -> None:
    connection.from_arrow(frame.to_arrow()).create(f"stored.{table}")


def create_views(
    connection: duckdb.DuckDBPyConnection, runs: Sequence[Run], generations: range | None = None
) -> None:
    """Create every view. Each run's parts are listed once, so the views agree with each other.

    With `generations`, they leave out the parts that hold none of those.
    """
    sources: dict[str, list[_Source]] = defaultdict(list)
    rows = []
    for run in runs:
        parts = run.parts()
        rows.append(_run_row(run, parts))
        if generations is not None:
            parts = [p for p in parts if p.first < generations.stop and p.last >= generations.start]
        files = {name: [path] for name in RUN_TABLES if (path := run.table_file(name)).exists()}
        varying = {"genes"}
        for name, stored in tables_in(parts).items():
            files[name] = stored.files()
            if stored.columns_vary:
                varying.add(name)
        for name, paths in files.items():
            by_user = name in varying
            sources[name] += (
                _sources_by_columns(run, paths) if by_user else [_Source(run.name, paths)]
            )
    connection.sql("CREATE SCHEMA stored")
    _copy_in(connection, "runs", pl.DataFrame(rows, _RUNS))
    for table, schema in EMPTY.items():
        if sources[table]:
            as_text = _clashing_columns(sources[table])
            selects = [_select(source, as_text) for source in sources[table]]
            connection.sql(f"CREATE VIEW stored.{table} AS {_union(selects)}")
        else:
            _copy_in(connection, table, pl.DataFrame(schema={"run": pl.String, **schema}))
    for name, text in view_files().items():
        connection.sql(f"CREATE VIEW {name} AS\n{text}")


def view_files() -> dict[str, str]:
    """Each view's SQL by its name, in an order in which they can be created."""
    paths = sorted(VIEWS.glob("[!.]*.sql"), key=lambda path: (path.stem in DERIVED_VIEWS, path))
    return {path.stem: path.read_text("utf-8") for path in paths}


def _union(selects: Sequence[str]) -> str:
    """The selects' union as a balanced tree: a chain of a thousand is too deep for DuckDB."""
    if len(selects) == 1:
        return selects[0]
    half = len(selects) // 2
    return f"({_union(selects[:half])}) UNION ALL BY NAME ({_union(selects[half:])})"
