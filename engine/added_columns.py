"""Columns that a node or a problem adds to the players."""

import re
from collections.abc import Collection

import numpy as np
import polars as pl

from ..common.errors import ProblemError, quoted
from ..evolution.columns import check_columns, name_is_taken
from ..evolution.problem import Problem
from ..evolution.problem_calls import call
from ..store.tables import GENOMES, PLAYERS
from .columns import WORKING_COLUMNS

MAX_ADDED = 100
TIMES_SELECTED = "times_selected"
"""Players get this column in a generation whose selector chose one of them more than once."""
_OURS = {*PLAYERS, *GENOMES, *WORKING_COLUMNS, TIMES_SELECTED}
_NAME = re.compile(r"\w[\w -]{0,63}")


def is_added(column: str) -> bool:
    return column not in _OURS


def added_columns(table: pl.DataFrame) -> list[str]:
    return list(filter(is_added, table.columns))


def stored_columns(players: pl.DataFrame) -> list[str]:
    """The columns that go into the `players` table."""
    optional = [TIMES_SELECTED] if TIMES_SELECTED in players else []
    return [*PLAYERS, *optional, *added_columns(players)]


def with_storable_columns(
    table: pl.DataFrame, maker: str, expected: Collection[str]
) -> pl.DataFrame:
    """The table with each added column as a type that SQL can unite with any other run's.

    Of Ludogen's own columns, it may have only the `expected`: any other would be overwritten.
    """
    if early := [name for name in table.columns if name in _OURS and name not in expected]:
        raise name_is_taken(maker, early[0])
    names = added_columns(table)
    if len(names) > MAX_ADDED:
        raise ProblemError(f"{maker} added {len(names)} columns, and the limit is {MAX_ADDED}.")
    for name in names:
        if not _NAME.fullmatch(name):
            raise ProblemError(
                f"{maker} added the column {quoted(name)}. Name it with 1 to 64 letters, digits, "
                "spaces, - and _."
            )
    check_columns(table.select(names), maker, taken=_OURS)
    return table.with_columns(_storable(table[name], maker) for name in names)


def _storable(values: pl.Series, maker: str) -> pl.Series:
    kind = values.dtype
    if kind in (pl.Boolean, pl.Null):
        return values.cast(pl.Boolean)
    if kind in (pl.String, pl.Categorical, pl.Enum):
        return values.cast(pl.String)
    if not kind.is_numeric():
        raise ProblemError(
            f"{maker} added the column {values.name!r} as {kind}. A player's column holds a "
            "number, text, or true or false. Drop it, or keep it in context.state."
        )
    whole = values.cast(pl.Int64, strict=False)
    fits = kind.is_integer() and whole.null_count() == values.null_count()
    return whole if fits else values.cast(pl.Float64)


def adds_columns(problem: Problem) -> bool:
    return type(problem).player_columns is not Problem.player_columns


def problem_columns(problem: Problem, genomes: np.ndarray, seed: int, trials: int) -> pl.DataFrame:
    """What the problem's `player_columns` returns, as a checked table."""
    maker, found = (
        f"{problem.name}'s player_columns()",
        call(problem, "player_columns", genomes, seed, trials),
    )
    try:
        table = found if isinstance(found, pl.DataFrame) else pl.DataFrame(dict(found))
    except (TypeError, ValueError, pl.exceptions.PolarsError):
        table = None
    if table is None or (table.width and len(table) != len(genomes)):
        raise ProblemError(
            f"{maker} must return a dict of columns, each with one value for each of "
            f"{len(genomes)} genomes."
        )
    return with_storable_columns(table, maker, expected=())
