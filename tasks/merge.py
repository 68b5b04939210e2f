"""Bringing the branches of the breeding together as one generation."""

import numpy as np
import polars as pl

from ..engine.context import Context
from ..engine.node import stock_node
from ..engine.tables import CHILDREN, WORKING_COLUMNS
from ..store.tables import IDS_PER_GENERATION


@stock_node("Concatenate", children=CHILDREN)
def concatenate(*children: pl.DataFrame) -> pl.DataFrame:
    """The rows of all the tables. A column that only some of them have is null in the rest."""
    return pl.concat(children, how="diagonal_relaxed", rechunk=True)


@stock_node("RowID")
def assign_ids(children: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Make the children players, each with a fresh 64-bit id."""
    first_id = context.generation * IDS_PER_GENERATION
    return children.drop(WORKING_COLUMNS, strict=False).with_columns(
        generation=pl.lit(context.generation, pl.Int32),
        player_id=first_id + np.arange(len(children), dtype=np.int64),
    )
