"""Checking the parentage and the children that users' nodes make, and filling in their records."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ..common.errors import InputError, ProblemError
from .columns import PARENTS
from .context import Context
from .heredity import Source, as_children, miscredited, sources_after_crossover, with_mutations
from .node import require_columns
from .tables import labels, matrix, rows_of
from .trace import current_trace

_ORIGIN_OF_PARENT = (
    pl.col("origin").cast(pl.String).is_in(["founder", "settler", "immigrant"])
    & pl.col("parent_a").is_not_null()
) | ((pl.col("origin") == "crossover") & pl.col("parent_a").eq_missing(pl.col("parent_b")))
"""A copy may bring along its parent's origin, which cannot be its own."""


class IllegalGenomeError(ProblemError):
    pass


def review_node_output(
    context: Context, table: pl.DataFrame, maker: str, inputs: Sequence[pl.DataFrame]
) -> pl.DataFrame:
    """A table from a user's node, completed if it holds children: genes, but no ids or fitness."""
    is_breeding = context.step not in ("evaluate", "select", "record", "champion")
    if not is_breeding or "genes" not in table or "player_id" in table or "fitness" in table:
        return table
    unnumbered = [each for each in inputs if "parent_a" in each and "player_id" not in each]
    if unnumbered:
        require_columns(table, PARENTS, maker, "the record of ancestry")
    try:
        return checked_children(table, context, maker, unnumbered)
    except IllegalGenomeError as error:  # the user's next node may be the one that repairs it
        if trace := current_trace():
            trace.faults[id(table)] = error
        return table


def checked_parentage(table: pl.DataFrame, context: Context, maker: str) -> pl.DataFrame:
    """Rows whose parents are known or are null, each with both parents and with an island."""
    named = [name for name in PARENTS if name in table]
    for name in [*named, *(["island"] if "island" in table else [])]:
        if not (table[name].dtype.is_integer() or table[name].dtype == pl.Null):
            raise ProblemError(f"{maker} returned {name} as {table[name].dtype}, not as integers.")
    nobody = pl.repeat(None, len(table), dtype=pl.Int64, eager=True)
    table = table.with_columns(
        pl.coalesce(*order, nobody).cast(pl.Int64).alias(name)
        for name, order in zip(PARENTS, (named, named[::-1]), strict=True)
    )
    parents = context.parents
    known = [] if parents is None else parents["player_id"].to_list()
    for name in PARENTS:
        if len(strangers := table[name].filter(~table[name].is_in(known))):
            raise ProblemError(
                f"{maker} gave {strangers[0]} as {name}, but that is not the player_id of a parent "
                "that the last generation selected. Leave it null for a player with no parents."
            )
    return table.with_columns(island=_islands(table, context, maker))


def _islands(table: pl.DataFrame, context: Context, maker: str) -> pl.Series:
    """Each row's own island, or else its first parent's, or else each island in turn."""
    count, parents = context.recipe.islands, context.parents
    islands = pl.Series(np.arange(len(table)) % count)
    if parents is not None:
        homes = dict(parents.select("player_id", "island").iter_rows())
        islands = table["parent_a"].replace_strict(homes, default=None).fill_null(islands)
    if "island" in table:
        islands = table["island"].cast(pl.Int64).fill_null(islands)
    if not islands.is_between(0, count - 1).all():
        raise ProblemError(f"{maker} returned an island outside 0 to {count - 1}.")
    return islands.cast(pl.Int32)


def checked_children(
    table: pl.DataFrame, context: Context, maker: str, inputs: Sequence[pl.DataFrame]
) -> pl.DataFrame:
    """Children with legal genomes and a true record. `inputs` are the tables they came from."""
    if "player_id" in table:
        raise ProblemError(
            f"{maker} returned children with a player_id, which they get only later. To copy a "
            'parent, use parents.select("genes", parent_a="player_id").'
        )
    genomes = _legal_genomes(table, context, maker)
    table = checked_parentage(table, context, maker)
    if "origin" in table:
        table = table.with_columns(origin=pl.when(~_ORIGIN_OF_PARENT).then("origin"))
    a, b = (_genomes_of_parent(table[name], genomes, context) for name in PARENTS)
    before = next((each for each in inputs if _same_children(each, table)), None)
    sources = _claimed_sources(table if before is None else before, genomes, maker)
    sources[table["parent_a"].is_null().to_numpy()] = Source.NEW
    crossed = _made_by_crossover(
        table, context, is_recorded=before is not None or "sources" in table
    )
    sources[crossed] = sources_after_crossover(*(x[crossed] for x in (genomes, a, b, sources)))
    mutated = miscredited(genomes, a, b, sources)
    if before is not None:
        mutated |= (genomes != matrix(before)) & ~crossed[:, None]
    children = with_mutations(as_children(table, genomes, sources), genomes, mutated)
    # A node that only labels genes for mutation hands those labels on.
    return children.with_columns(table.select(pl.col("^to_mutate$")).get_columns())


def _made_by_crossover(table: pl.DataFrame, context: Context, is_recorded: bool) -> np.ndarray:
    """For each row, whether its new values are the work of crossover, and not of mutation.

    The step decides. In any other step, crossover is what first gives two parents a child.
    """
    if context.step in ("crossover", "mutate") or is_recorded:
        return np.full(len(table), context.step == "crossover")
    return table["parent_a"].ne_missing(table["parent_b"]).to_numpy()


def _legal_genomes(table: pl.DataFrame, context: Context, maker: str) -> np.ndarray:
    genes = context.genes
    try:
        values = table["genes"].cast(pl.Array(pl.Float64, len(genes))).to_numpy()
    except pl.exceptions.PolarsError:
        raise ProblemError(
            f"{maker} returned genes as {table['genes'].dtype}, not {len(genes)} numbers a row."
        ) from None
    try:
        return genes.check(values)
    except InputError as error:
        raise IllegalGenomeError(f"{maker} returned an illegal genome: {error}") from None


def _genomes_of_parent(ids: pl.Series, children: np.ndarray, context: Context) -> np.ndarray:
    """A child with no parent gets its own genome, which nothing then reads."""
    genomes, has_parent = children.copy(), ids.is_not_null().to_numpy()
    if context.parents is not None:
        genomes[has_parent] = matrix(context.parents)[rows_of(ids.drop_nulls(), context.parents)]
    return genomes


def _same_children(before: pl.DataFrame, after: pl.DataFrame) -> bool:
    """Whether two tables hold the same children in the same order, whatever their genes."""
    compared = [*PARENTS, *(["sources"] if "sources" in after else [])]
    is_children = {"genes", "sources", *PARENTS} <= set(before.columns)
    is_children = is_children and before["genes"].dtype == pl.Array
    return is_children and before.select(compared).equals(after.select(compared))


def _claimed_sources(table: pl.DataFrame, genomes: np.ndarray, maker: str) -> np.ndarray:
    """The table's own record, or else its labels for crossover, or else all from parent_a."""
    if "sources" not in table:
        from_b = labels(table, "from_b", genomes.shape[1]) if "from_b" in table else False
        return np.full(genomes.shape, from_b, np.uint8)
    ours = table["sources"].dtype == pl.Array(pl.UInt8, genomes.shape[1])
    if not ours or table["sources"].has_nulls() or (matrix(table, "sources") > max(Source)).any():
        raise ProblemError(f"{maker} changed the column sources. Leave it to Ludogen, or drop it.")
    return matrix(table, "sources").copy()
