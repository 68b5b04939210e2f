"""Between the tables that nodes pass and NumPy. A column such as `genes` holds an array a row."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ..common.errors import ProblemError
from ..evolution.genes import Genes, Integers, Reals
from .columns import PARENTS
from .trace import derived


def matrix(table: pl.DataFrame, name: str = "genes") -> np.ndarray:
    """A per-gene column as a read-only 2-D view. One row for each gene would be 10× slower."""
    return table[name].to_numpy()


def column(name: str, values: np.ndarray) -> pl.Series:
    """The reverse of `matrix`, again with no copy."""
    flat = pl.Series(name, values.ravel())
    if not len(values):
        return pl.Series(name, [], pl.Array(flat.dtype, values.shape[1]))
    return flat.reshape(values.shape)


def with_columns(
    table: pl.DataFrame, *columns: pl.Series, without: Collection[str] = ()
) -> pl.DataFrame:
    """The table with these columns, and `without` those. On a small table it beats Polars' own."""
    by_name = {each.name: each for each in (*table.get_columns(), *columns)}
    return pl.DataFrame([each for name, each in by_name.items() if name not in without])


def genes_as(table: pl.DataFrame, dtype: type[np.number]) -> pl.DataFrame:
    return with_columns(table, column("genes", matrix(table).astype(dtype, copy=False)))


def labels(table: pl.DataFrame, name: str, genes: int) -> np.ndarray:
    """A column that holds true or false for each gene, as a 2-D array."""
    values = table[name]
    with suppress(pl.exceptions.PolarsError):
        if values.dtype != pl.Array(pl.UInt8, genes):
            values = values.cast(pl.Array(pl.Float32, genes))
        numbers = values.to_numpy()
        if numbers.dtype == np.uint8 and numbers.max(initial=0) <= 1:
            return numbers.view(bool)
        if np.array_equal(marks := numbers.astype(bool), numbers):
            return marks
    raise ProblemError(f"The column {name} needs true or false for each of {genes} genes.")


def rows_of(ids: pl.Series, players: pl.DataFrame) -> np.ndarray:
    """The row of `players` in which each of these players stands."""
    known, wanted = players["player_id"].to_numpy(), ids.to_numpy()
    order = np.argsort(known)
    rows = order[np.searchsorted(known, wanted, sorter=order).clip(max=len(known) - 1)]
    if len(strangers := wanted[known[rows] != wanted]):
        raise ProblemError(f"{ids.name} names player {strangers[0]}, who is not among the parents.")
    return rows


def genomes_of(table: pl.DataFrame) -> np.ndarray:
    """A 64-bit copy of the genomes, with a row for each player and a column for each gene."""
    genomes = matrix(table)
    return genomes.astype(np.float64 if genomes.dtype.kind == "f" else np.int64)


def parent_genomes(parentage: pl.DataFrame, parents: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The genomes of each row's `parent_a`, and those of its `parent_b`."""
    genomes = genomes_of(parents)
    a, b = (genomes[rows_of(parentage[parent], parents)] for parent in PARENTS)
    return a, b


def with_genomes(table: pl.DataFrame, genomes: ArrayLike) -> pl.DataFrame:
    """The table with these genomes, one for each row, as its `genes` column."""
    array = np.array(genomes)
    if table.is_empty() and not array.size:  # as from a loop over no rows
        return table.with_columns(
            pl.Series("genes", [], table.schema.get("genes", pl.List(pl.Float64)))
        )
    if array.ndim != 2 or len(array) != len(table):
        raise ProblemError(
            f"with_genomes needs a row of genes for each of the table's {len(table)} rows, "
            f"not the shape {array.shape}."
        )
    return table.with_columns(column("genes", array))


def within_bounds(values: np.ndarray, genes: Genes) -> np.ndarray:
    """The nearest genomes of reals or of integers: rounded if need be, and clipped."""
    assert isinstance(genes, Reals | Integers)
    nearest = np.rint(values) if isinstance(genes, Integers) else values
    return genes.check(nearest.clip(genes.low, genes.high))


def stacked(*tables: pl.DataFrame) -> pl.DataFrame:
    """The tables' rows as one table, for a node that takes one. The diagram shows each edge."""
    return derived(pl.concat(tables, how="diagonal_relaxed", rechunk=True), *tables)
