"""What the loop does around selection: ranking the players, and marking the parents."""

import numpy as np
import polars as pl

from ..common.errors import ProblemError
from ..engine.added_columns import TIMES_SELECTED, added_columns, stored_columns
from ..engine.tables import with_columns
from ..engine.trace import derived
from ..evolution.problem_calls import FORBIDDEN


def with_ranks(players: pl.DataFrame) -> pl.DataFrame:
    """Rank 1 is the fittest. A tie goes to the lower id."""
    if players["fitness"].max() == FORBIDDEN:
        raise ProblemError(
            f"Every player of generation {players['generation'][0]} is forbidden, so there is no "
            "champion. Use a larger population, or low scores that lead towards what is allowed."
        )
    ranks = np.argsort(-players["fitness"].to_numpy(), kind="stable").argsort() + 1
    return derived(with_columns(players, pl.Series("rank", ranks.astype(np.int32))), players)


def fittest(players: pl.DataFrame) -> pl.DataFrame:
    return derived(players.slice(int(players["rank"].to_numpy().argmin()), 1), players)


def with_selected(players: pl.DataFrame, parents: pl.DataFrame) -> pl.DataFrame:
    """The players with `selected`, and with any columns that the selector gave the parents."""
    # Ids count up from the first row, so an id's offset is its row.
    rows = parents["player_id"].to_numpy() - players["player_id"][0]
    times = np.bincount(rows, minlength=len(players))
    marked = with_columns(players, pl.Series("selected", times > 0))
    if times.max() > 1:
        marked = marked.with_columns(pl.Series(TIMES_SELECTED, times))
    if added := added_columns(parents):
        once = parents.select("player_id", *added).unique("player_id", keep="first")
        marked = marked.with_columns(
            pl.lit(None, kind).alias(name)
            for name, kind in once.schema.items()
            if name not in marked
        ).update(once, on="player_id")
    return derived(marked, players, parents)


def parents_among(players: pl.DataFrame) -> pl.DataFrame:
    """The selected players with their stored columns, best first, as often as each was chosen."""
    rows = np.flatnonzero(players["selected"].to_numpy())
    rows = rows[players["rank"].to_numpy()[rows].argsort()]
    parents = players[[*stored_columns(players), "genes"]][rows]
    if TIMES_SELECTED in parents:
        times = parents[TIMES_SELECTED].fill_null(1).to_numpy()
        parents = parents[np.repeat(np.arange(len(parents)), times)]
    return parents
