"""Charts of matches and of training."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import duckdb
import numpy as np
import polars as pl

from ..games.tally import MatchResult, wilson
from ..queries.names import literal
from ..queries.runner import fetch
from ..store.run import Run
from .drawing import COLOURS, Figure, Layout, plot

WIDTH, BARS = 640, 25
ROUNDING_ERROR = 1e-9
# With fewer than these, a line has a dot at each of its points.
FEW_BATCHES, FEW_POINTS = 10, 15

_LEARNING = """\
WITH rounds AS (FROM training JOIN runs USING (run) WHERE run IN ({names}))
SELECT coalesce(variant, 'net') AS line, round, avg(value) AS value FROM rounds GROUP BY ALL
UNION ALL
SELECT 'baseline', round, avg(baseline) FROM rounds GROUP BY ALL
"""
_PERCENT = alt.Axis(format="~%")


def match_chart(result: MatchResult) -> Any:
    """The running win rate, above a histogram of the batches' own rates."""
    sizes, wins = result.batch_games[:, None], result.batch_wins
    wins_so_far, games_so_far = wins.cumsum(axis=0), sizes.cumsum(axis=0)
    low, high = wilson(wins_so_far, games_so_far)
    rows = pl.DataFrame(
        {
            "player": result.players * len(wins),
            "games": games_so_far.repeat(len(result.players)),
            "rate": (wins_so_far / games_so_far).ravel(),
            "low": low.ravel(),
            "high": high.ravel(),
            "batch": (wins / sizes).ravel(),
        }
    )
    if len(result.players) == 2:  # the second is the first's mirror image
        rows = rows.filter(pl.col("player") == result.players[0])
    colour = alt.Color("player:N", title=None, sort=result.players)
    batch_size = float(np.median(sizes))
    running = _running_rate(rows, colour, dots=len(wins) < FEW_BATCHES).properties(
        title=f"{' v '.join(result.players)}: the win rate so far, with its 95% interval",
        width=WIDTH,
        height=220,
    )
    histogram = _histogram(rows, colour, batch_size).properties(
        title=f"{len(wins)} batches of {batch_size:,.0f} games", width=WIDTH, height=160
    )
    return running & histogram


def _running_rate(rows: pl.DataFrame, colour: alt.Color, dots: bool) -> Any:
    y = alt.Y("rate:Q", title="win rate", axis=_PERCENT, scale=alt.Scale(zero=False))
    base = plot(rows).encode(alt.X("games:Q", scale={"nice": False}), colour)
    band = base.mark_area(opacity=0.2).encode(y="low:Q", y2="high:Q")
    return band + base.mark_line(point=dots).encode(y)


def _histogram(rows: pl.DataFrame, colour: alt.Color, batch_size: float) -> Any:
    # Each bar spans a whole number of wins, or some bars would catch more outcomes than others.
    range_in_wins = np.ptp(rows["batch"].to_numpy()) * batch_size
    width = max(np.ceil(range_in_wins / BARS), 1) / batch_size
    start = (pl.col("batch") / width + ROUNDING_ERROR).floor() * width
    bars = rows.group_by("player", start=start).len()
    return (
        plot(bars.with_columns(end=pl.col("start") + width, zero=0).sort("player", "start"))
        .mark_rect(opacity=0.7, stroke="white")
        .encode(
            alt.X("start:Q", title="win rate", axis=_PERCENT, scale=alt.Scale(zero=False)),
            alt.Y("len:Q", title="batches"),
            colour,
            x2="end:Q",
            y2="zero:Q",
        )
    )


def lines_chart(rows: pl.DataFrame, title: str, y_title: str, layout: Layout) -> Any:
    """The first three columns are each line's name, x and y."""
    name, x, y = rows.columns[:3]
    order = rows[name].unique(maintain_order=True).to_list()
    scheme = "tableau20" if len(order) > len(COLOURS) else alt.Undefined
    scale = alt.Scale(domain=order, scheme=scheme)
    points = plot(rows).encode(
        alt.X(f"{x}:Q", axis=alt.Axis(tickMinStep=1), scale={"nice": False}),
        alt.Y(f"{y}:Q", title=y_title, scale=alt.Scale(zero=False)),
        alt.Color(f"{name}:N", scale=scale, legend=layout.legend()),
    )
    lines = points.mark_line(strokeWidth=2, point=rows[x].n_unique() < FEW_POINTS)
    return layout.framed(
        layout.with_hover(lines, points, f"{name}:N", f"{x}:Q", f"{y}:Q"), title, 320
    )


def learning(connection: duckdb.DuckDBPyConnection, runs: Sequence[Run]) -> Figure:
    """The learning curves of training runs. Seeds are averaged, and the baseline is a line too."""
    sql = _LEARNING.format(names=", ".join(literal(run.name) for run in runs))
    best_first = [
        pl.col("line") == "baseline",
        -pl.col("value").max().over("line"),
        "line",
        "round",
    ]
    rows, unit = fetch(connection, sql).sort(best_first), runs[0].manifest.unit
    return Figure(
        sql, lambda layout: lines_chart(rows, "Learning", unit, layout), ("round", "value", "line")
    )
