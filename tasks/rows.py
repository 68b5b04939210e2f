"""Nodes that filter, sort and sample the rows of any table."""

from typing import Annotated, Any, Literal

import numpy as np
import polars as pl
from pydantic import BeforeValidator, Field

from ..common.errors import ProblemError
from ..engine.context import Context
from ..engine.node import node
from ..evolution.recipe import MAX_PARENTAGE, count_or_share
from ..evolution.split_rule import ColumnName, Rule, column_named, parse_rule


@node("Row Filter", needs={"table": []}, adds=[])
def filter_rows(
    table: pl.DataFrame,
    *,
    rule: Annotated[
        Rule, Field(description="Such as rank_a < rank_b, or origin <> 'clone'. Use AND, OR, NOT.")
    ] = "true",
) -> pl.DataFrame:
    """Keep the rows that match a rule."""
    return table.filter(parse_rule(rule, tuple(table.columns)))


@node("Sorter", needs={"table": []}, adds=[])
def sort_rows(
    table: pl.DataFrame,
    *,
    by: Annotated[ColumnName, Field(description="The column to sort by.")] = "island",
    descending: Annotated[bool, Field(description="Put the highest first.")] = False,
) -> pl.DataFrame:
    """Sort the rows, so that a later node can pick the first ones. Ties keep their order."""
    name = column_named(by, tuple(table.columns))
    return table.sort(name, descending=descending, nulls_last=True, maintain_order=True)


def _size(value: Any) -> int | str:
    try:
        size = value if value in ("places", "population") else count_or_share(value)
    except ValueError:
        raise ValueError("give a count, a share such as 25%, places or population") from None
    if isinstance(size, int) and size > MAX_PARENTAGE:
        raise ValueError(f"the limit is {MAX_PARENTAGE:,}")
    return size


@node("Row Sampling", needs={"parentage": ["island"]}, adds=[], settings=["population"])
def sample_rows(
    parentage: pl.DataFrame,
    context: Context,
    *,
    rows: Annotated[
        int | str,
        BeforeValidator(_size),
        Field(
            description="A count, a share of the input such as 25%, population, or places: the "
            "population less the elites."
        ),
    ] = "places",
    pick: Annotated[
        Literal["random", "first"], Field(description="Which rows to take.")
    ] = "random",
) -> pl.DataFrame:
    """Take some rows, evenly from the islands. If there are too few, each is taken again."""
    count = {"places": context.places, "population": context.recipe.population}.get(str(rows), rows)
    if isinstance(count, str):
        count = round(float(count.removesuffix("%")) / 100 * len(parentage))
    rng, islands = context.next_stream("parentage"), context.recipe.islands
    if islands == 1 and count == len(parentage):
        return parentage.clone()
    chosen = []
    for island in range(islands):
        natives = np.flatnonzero(parentage["island"].to_numpy() == island)
        if (wanted := count // islands + (island < count % islands)) > 0 and not len(natives):
            where = f" for island {island}" if islands > 1 else ""
            raise ProblemError(f'The node "Row Sampling" was given no rows{where}.')
        repeats, rest = divmod(max(wanted, 0), max(len(natives), 1))
        is_random = pick == "random"
        sample = (
            np.sort(rng.choice(len(natives), rest, replace=False)) if is_random else slice(rest)
        )
        chosen += [np.tile(natives, repeats), natives[sample]]
    return parentage[np.concatenate(chosen)]
