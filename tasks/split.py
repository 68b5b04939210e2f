"""The splitters, which send each row down one of two branches."""

from typing import Annotated, Literal

import numpy as np
import polars as pl
from pydantic import Field

from ..engine.columns import PARENTS
from ..engine.context import Context
from ..engine.node import node
from ..evolution.recipe import Share
from ..evolution.split_rule import parse_rule


@node(
    "Rule-based Row Splitter",
    needs={"parentage": PARENTS},
    adds=[],
    outputs=["matching", "rest"],
    settings=["split_rule"],
)
def split_rows(parentage: pl.DataFrame, context: Context) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of parentage that match `split_rule`, and the rest."""
    matches = parse_rule(context.recipe.split_rule, tuple(parentage.columns))
    return parentage.filter(matches), parentage.filter(~matches)


@node("Row Splitter (share)", needs={"table": []}, adds=[], outputs=["share", "rest"])
def split_by_share(
    table: pl.DataFrame,
    context: Context,
    *,
    share: Annotated[Share, Field(description="The share of the rows for the first output.")] = 0.5,
    pick: Annotated[
        Literal["random", "first"], Field(description="Which rows go there.")
    ] = "random",
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A share of the rows, and the rest."""
    places = np.arange(len(table))
    if pick == "random":
        context.next_stream("share").shuffle(places)
    is_first = places < round(share * len(table))
    return table.filter(is_first), table.filter(~is_first)
