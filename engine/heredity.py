"""The record of where each gene of each child came from.

Operators are never taken at their word: a gene counts as inherited only if it equals that parent's.
"""

from enum import IntEnum

import numpy as np
import polars as pl

from .columns import WORKING_COLUMNS
from .tables import column, matrix, rows_of, with_columns

_COPIES = ("clone", "elite")


class Source(IntEnum):
    """The values in the `sources` column."""

    PARENT_A = 0
    PARENT_B = 1
    NEW = 2
    """A founder's gene, or a mutation."""
    RECOMBINED = 3
    """Crossover made a value that neither parent has there. It is stored as NEW, and listed in
    the `recombinations` table."""


def marked(sources: np.ndarray, source: Source) -> np.ndarray:
    return sources == np.uint8(source)  # or NumPy would widen the whole array first


def miscredited(
    genomes: np.ndarray, a: np.ndarray, b: np.ndarray, sources: np.ndarray
) -> np.ndarray:
    """Which genes differ from those of the parent that `sources` names."""
    not_from_a = marked(sources, Source.PARENT_A) & (genomes != a)
    return not_from_a | (marked(sources, Source.PARENT_B) & (genomes != b))


def sources_after_crossover(
    genomes: np.ndarray, a: np.ndarray, b: np.ndarray, claimed: np.ndarray
) -> np.ndarray:
    """The `claimed` sources, with each false one put down to the other parent or to crossover."""
    if not (false := miscredited(genomes, a, b, claimed)).any():
        return claimed
    sources, values = claimed.copy(), genomes[false]
    sources[false] = np.select(
        [values == a[false], values == b[false]],
        [Source.PARENT_A, Source.PARENT_B],
        Source.RECOMBINED,
    )
    return sources


def as_children(parentage: pl.DataFrame, genomes: np.ndarray, sources: np.ndarray) -> pl.DataFrame:
    """Rows of parentage with their genes. Unless they have an `origin`, their parents decide it."""
    given = (
        parentage["origin"].cast(pl.String) if "origin" in parentage else [None] * len(parentage)
    )
    origins = [
        origin or ("founder" if a is None else "clone" if a == b else "crossover")
        for origin, a, b in zip(given, parentage["parent_a"], parentage["parent_b"], strict=True)
    ]
    return with_columns(
        parentage,
        column("genes", genomes),
        column("sources", sources),
        pl.Series("origin", origins, pl.String),
        pl.Series("mutated_genes", np.zeros(len(parentage), np.int32)),
        without=WORKING_COLUMNS,
    )


def as_copies(parentage: pl.DataFrame, parents: pl.DataFrame, origin: str) -> pl.DataFrame:
    """A copy of each row's `parent_a`, which it names as both of its parents."""
    genomes = matrix(parents)[rows_of(parentage["parent_a"], parents)]
    origins = pl.Series("origin", [origin] * len(parentage), pl.String)
    rows = with_columns(parentage, parentage["parent_a"].alias("parent_b"), origins)
    return as_children(rows, genomes, np.full(genomes.shape, Source.PARENT_A, np.uint8))


def with_mutations(
    children: pl.DataFrame, genomes: np.ndarray, mutated: np.ndarray
) -> pl.DataFrame:
    """The children with these genomes, and with the genes that are `mutated` recorded as new."""
    sources = matrix(children, "sources").copy()
    sources.ravel()[np.flatnonzero(mutated)] = Source.NEW
    mutants = np.flatnonzero(marked(sources, Source.NEW)) // sources.shape[1]
    counts = np.bincount(mutants, minlength=len(children)).astype(np.int32)
    if children["parent_a"].has_nulls():  # a founder's genes are new, but no mutations
        counts *= children["parent_a"].is_not_null().to_numpy()
    origins = [
        "mutation" if count and origin in _COPIES else origin
        for origin, count in zip(children["origin"], counts.tolist(), strict=True)
    ]
    return with_columns(
        children,
        column("genes", genomes),
        column("sources", sources),
        pl.Series("mutated_genes", counts),
        pl.Series("origin", origins, pl.String),
        without=["to_mutate"],
    )
