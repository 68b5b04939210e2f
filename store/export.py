"""Saving tables as files that other tools open."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import polars.selectors as cs

from ..common.errors import InputError
from ..common.files import replacing
from ..common.table_files import FORMULA
from ..common.text import as_path
from .finding import open_run
from .run import Run
from .run_problem import builtin_problem

FORMATS = (".csv", ".json", ".parquet")


def output_path(out: str | Path, suffixes: tuple[str, ...]) -> Path:
    """`out` as a path. Raise InputError if it has the wrong suffix, or could damage a run."""
    path = as_path(out)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell how to save {out}. End its name in {' or '.join(suffixes)}.")
    folders = list(path.resolve().parents)[:3]
    stored = path.suffix.lower() in (".json", ".parquet")
    if stored and any((f / "manifest.json").is_file() and (f / "parts").is_dir() for f in folders):
        raise InputError(f"{out} is inside a run's folder and could damage it. Save it elsewhere.")
    return path


def as_json(frame: pl.DataFrame) -> str:
    """The table as a JSON list with an object for each row."""
    return pl.DataFrame([_for_json(column) for column in frame]).write_json()


def _for_json(column: pl.Series) -> pl.Series:
    """Maps get text keys, and decimals become numbers unless that would lose digits."""
    kind = column.dtype
    if kind.is_decimal():
        numbers = column.cast(pl.Float64)
        exact = numbers.cast(pl.String).cast(kind, strict=False).equals(column)
        return numbers if exact else column
    as_objects = _with_maps_as(lambda _, value: pl.Map(pl.String, value), kind)
    if as_objects == kind:
        return column
    # Polars cannot cast a map's keys, but it can cast those of a list of entries.
    entries = _with_maps_as(_entries, kind)
    named_entries = _with_maps_as(_entries, as_objects)
    return column.cast(entries).cast(named_entries).cast(as_objects)


def _entries(key: Any, value: Any) -> pl.DataType:
    return pl.List(pl.Struct({"key": key, "value": value}))


def _with_maps_as(make: Callable[[Any, Any], pl.DataType], kind: Any) -> pl.DataType:
    """The type, with `make(key type, value type)` in the place of each map, however deep."""
    match kind:
        case pl.Map():
            return make(kind.key, _with_maps_as(make, kind.value))
        case pl.List():
            return pl.List(_with_maps_as(make, kind.inner))
        case pl.Array():
            return pl.Array(_with_maps_as(make, kind.inner), kind.size)
        case pl.Struct():
            return pl.Struct({f.name: _with_maps_as(make, f.dtype) for f in kind.fields})
    return kind


def _as_json_text(column: pl.Series) -> pl.Series:
    """Each value of a nested column as JSON."""
    objects = _for_json(column).to_frame("v").to_struct().struct.json_encode()
    return objects.str.strip_prefix('{"v":').str.strip_suffix("}").alias(column.name)


def _for_spreadsheets(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists become JSON text, and text that would run as a formula gets a leading apostrophe."""
    formula = f"^({FORMULA})"
    frame = pl.DataFrame([_as_json_text(c) if c.dtype.is_nested() else c for c in frame])
    frame = frame.with_columns((cs.enum() | cs.categorical()).cast(pl.String))
    frame = frame.with_columns(cs.string().str.replace(formula, "'$1"))
    safe = pl.Series(frame.columns).str.replace(formula, "'$1")
    return frame.rename(dict(zip(frame.columns, safe, strict=True)))


def as_csv(frame: pl.DataFrame) -> str:
    return _for_spreadsheets(frame).write_csv()


def save_table(frame: pl.DataFrame, out: str | Path) -> Path:
    path = output_path(out, FORMATS)
    with replacing(path) as scratch, scratch.open("wb") as file:
        try:
            match path.suffix.lower():
                case ".csv":
                    _for_spreadsheets(frame).write_csv(file)
                case ".json":
                    file.write(as_json(frame).encode())
                case _:
                    frame.write_parquet(file)
        except pl.exceptions.PolarsError as error:
            raise InputError(f"Cannot save {out}: {str(error).splitlines()[0]}.") from None
    return path


def gene_table(run: Run, genome: np.ndarray) -> pl.DataFrame:
    """A genome beside its labels, with each choice in words."""
    return labelled_genome(genome, run.table("genes"), run.table("alleles"))


def labelled_genome(genome: np.ndarray, genes: pl.DataFrame, alleles: pl.DataFrame) -> pl.DataFrame:
    table = genes.select("gene", "label", value=genome)
    if alleles.is_empty():
        return table
    words = alleles.select(
        "gene", value=pl.col("allele").cast(table["value"].dtype), choice="label"
    )
    return table.join(words, ["gene", "value"], "left", maintain_order="left")


def export(
    run: str,
    player: int | None = None,
    *,
    out: str | Path | None = None,
    runs: str | Path | None = None,
    genes: bool = False,
) -> pl.DataFrame:
    """A stored player's strategy (by default the champion's), also saved if `out` is given.

    With `genes`, or if the problem has no strategy table, it is the player's genes beside their
    labels. For a training run it is the best round's net, which plays again from a .parquet file.
    """
    stored = open_run(run, runs, kind=None)
    if stored.manifest.kind == "training":
        table = stored.weights(stored.round(player)).drop_nulls("design")
    else:
        player = open_run(run, runs).player_id(player)
        genome, problem = stored.genome(player), builtin_problem(stored)
        table = problem.strategy(genome) if problem else stored.strategy(player)
        table = gene_table(stored, genome) if genes or table is None else table
    if out is not None:
        save_table(table, out)
    return table
