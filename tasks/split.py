"""The splitter: which rows of parentage cross, and which only mutate."""

import polars as pl

from ..engine.context import Context
from ..engine.node import node
from ..evolution.split_rule import SPLIT_COLUMNS, parse_rule


@node("Rule-based Row Splitter", needs={"parentage": SPLIT_COLUMNS})
def split_rows(parentage: pl.DataFrame, context: Context) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that match the recipe's `split_rule`, and the rest."""
    matches = parse_rule(context.recipe.split_rule)
    return parentage.filter(matches), parentage.filter(~matches)
