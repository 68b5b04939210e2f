"""Bringing the branches of the breeding together as one generation."""

import polars as pl

from ..engine.node import node
from ..engine.tables import CHILDREN


@node("Concatenate", needs={"children": CHILDREN})
def concatenate(*children: pl.DataFrame) -> pl.DataFrame:
    """The rows of all the tables. A column that only some of them have is null in the rest."""
    return pl.concat(children, how="diagonal_relaxed", rechunk=True)
