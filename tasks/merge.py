"""Bringing branches of the workflow together."""

import polars as pl

from ..common.errors import ProblemError
from ..engine.columns import kind_of
from ..engine.node import node


@node("Concatenate", needs={"children": []}, adds=[], settings=["mutate_all"])
def concatenate(*children: pl.DataFrame) -> pl.DataFrame:
    """The rows of all the tables. A column that only some of them have is null in the rest."""
    if len(kinds := {kind_of(table.columns) or "other rows" for table in children}) > 1:
        raise ProblemError(f'The node "Concatenate" cannot join {" and ".join(sorted(kinds))}.')
    return pl.concat(children, how="diagonal_relaxed", rechunk=True)
