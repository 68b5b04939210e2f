"""The splitter: which rows of parentage cross, and which only mutate."""

import polars as pl

from ..engine.context import Context
from ..engine.node import stock_node
from ..evolution.split_rule import COLUMNS, parse_rule


@stock_node("Rule-based Row Splitter", parentage=COLUMNS)
def split_rows(parentage: pl.DataFrame, context: Context) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that match the recipe's `split_rule`, and the rest."""
    matches = parse_rule(context.recipe.split_rule)
    return parentage.filter(matches), parentage.filter(~matches)
