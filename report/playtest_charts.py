"""A playtest's charts, for its page and for the lab."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import altair as alt
import duckdb
import numpy as np
import polars as pl

from ..queries.names import literal
from ..queries.runner import fetch
from ..queries.saved_questions import script
from .drawing import COLOURS, FAINT, Figure, Layout, plot, tooltip
from .playtest import Playtest

BINS, MAX_MOVES = 30, 16
ROW_HEIGHT, VARIANT_HEIGHT = 14, 12
_BY_GAME = """\
SELECT variant, game, {value} AS value
FROM playtest_games WHERE run = {run} AND series = 'self-play'
GROUP BY variant, game
"""


def playtest_charts(connection: duckdb.DuckDBPyConnection, playtest: Playtest) -> list[Figure]:
    """The playtest's charts that have anything to show."""
    variants = [each["variant"] for each in playtest.variants]
    teams = {len(each["teams"]) for each in playtest.variants}
    fair = 1 / min(teams) if len(teams) == 1 and teams != {1} else None

    def intervals(
        question: str, rows: pl.DataFrame, title: str, subtitle: str, **more: Any
    ) -> Figure | None:
        draw = partial(_intervals, rows, variants, title, subtitle, **more)
        return Figure(script(question), draw) if len(rows) else None

    def spread(value: str, title: str, x_title: str) -> Figure | None:
        sql = _BY_GAME.format(value=value, run=literal(playtest.run))
        rows = fetch(connection, sql).drop_nulls()
        return Figure(sql, partial(_spread, rows, variants, title, x_title)) if len(rows) else None

    measures, rate = playtest.measures, pl.col("is_rate")
    endings = measures.filter(pl.col("measure").is_in(["ties", "early leader wins"]))
    skill = measures.filter(measure="skill")
    weaker = "Weaker is the stronger player with half its moves made at random."
    line = " The dashed line is a fair share." if fair else ""
    figures = [
        intervals(
            "playtest",
            measures.filter(measure="wins"),
            "The edge of each seat",
            f"Its share of wins.{line}",
            fair=fair,
        ),
        spread("max(moves)", "Game length", "moves"),
        spread("max(score)", "Scores", "score")
        if teams == {1}
        else spread(
            "max(score, 2)[1] - max(score, 2)[2]", "Winning margin", "points ahead of the second"
        ),
        intervals(
            "playtest",
            endings.with_columns(subject="measure"),
            "Ties, and early leads",
            "An early leader is ahead on points after a third of the moves.",
        ),
        intervals(
            "playtest",
            skill.filter(rate),
            "How much skill matters",
            f"The share of wins of the one that is named first. {weaker}{line}",
            fair=fair,
        ),
        intervals(
            "playtest",
            skill.filter(~rate),
            "How much skill matters alone",
            f"Mean scores. {weaker}",
            is_rate=False,
        ),
        intervals(
            "playtest-moves",
            _telling_moves(playtest.moves),
            "Moves",
            "How often each was chosen when it was on offer: the most and the least liked.",
        ),
    ]
    return [figure for figure in figures if figure]


def _telling_moves(moves: pl.DataFrame) -> pl.DataFrame:
    """The rows of the moves that are most surely liked or disliked, in order of their rates."""
    pooled = moves.group_by("move").agg(
        pl.col("low").max(),
        pl.col("high").min(),
        overall=pl.col("chosen").sum() / pl.col("offered").sum(),
    )
    liked = pooled.sort(-pl.col("low"), "move").head(MAX_MOVES // 2)
    disliked = pooled.join(liked, "move", "anti").sort("high", "move").head(MAX_MOVES // 2)
    shown = moves.join(pl.concat([liked, disliked]).select("move", "overall"), "move")
    return shown.sort(-pl.col("overall"), "move").rename({"move": "subject", "rate": "value"})


def _colour(variants: Sequence[str], layout: Layout) -> alt.Color:
    scheme = "tableau20" if len(variants) > len(COLOURS) else alt.Undefined
    legend = layout.legend() if len(variants) > 1 else None
    return alt.Color("variant:N", scale=alt.Scale(domain=variants, scheme=scheme), legend=legend)


def _intervals(
    rows: pl.DataFrame,
    variants: Sequence[str],
    title: str,
    subtitle: str,
    layout: Layout,
    fair: float | None = None,
    is_rate: bool = True,
) -> Any:
    """A dot with its interval for each subject and variant."""
    subjects = rows["subject"].unique(maintain_order=True).to_list()
    base = plot(rows.select("variant", "subject", "value", "low", "high")).encode(
        alt.Y(
            "subject:N",
            title=None,
            sort=subjects,
            axis=alt.Axis(labelLimit=layout.width // 3),
            scale={"paddingInner": 0.35},
        ),
        alt.YOffset("variant:N", sort=variants),
        _colour(variants, layout),
    )
    axis = alt.Axis(format="~%" if is_rate else ",~r", tickCount=layout.width // 80)
    x = alt.X("low:Q", title=None, axis=axis, scale=alt.Scale(zero=False))
    dots = base.mark_circle(size=60, opacity=1).encode(x="value:Q")
    if layout.hover:
        dots = dots.encode(tooltip=tooltip("variant:N", "value:Q", "low:Q", "high:Q"))
    chart = base.mark_rule(strokeWidth=2).encode(x, x2="high:Q") + dots
    if fair:
        dashed = plot(pl.DataFrame({"fair": [fair]})).mark_rule(color=FAINT, strokeDash=[4, 4])
        chart += dashed.encode(x="fair:Q")
    height = len(subjects) * (ROW_HEIGHT + VARIANT_HEIGHT * len(variants))
    return layout.framed(chart, title, height, subtitle)


def _spread(
    rows: pl.DataFrame, variants: Sequence[str], title: str, x_title: str, layout: Layout
) -> Any:
    """A histogram of `value` for each variant, on the same bins."""
    values = rows["value"].to_numpy()
    width = np.ptp(values) / BINS or 1
    if np.all(values == np.round(values)):  # each bar spans as many whole numbers as the others
        step = np.gcd.reduce((values - values.min()).astype(np.int64)) or 1
        width = np.ceil(width / step) * step
        first = values.min() - step / 2
    else:
        first = values.min()
    start = ((pl.col("value") - first) / width).floor() * width + first
    bars = rows.group_by("variant", start=start).len().sort("variant", "start")
    bars = bars.with_columns(
        end=pl.col("start") + width,
        share=pl.col("len") / pl.col("len").sum().over("variant"),
        zero=0,
    )
    chart = (
        plot(bars)
        .mark_rect(opacity=0.85 if len(variants) == 1 else 0.5)
        .encode(
            alt.X("start:Q", title=x_title, scale=alt.Scale(zero=False)),
            alt.Y("share:Q", title="games", axis=alt.Axis(format="~%")),
            _colour(variants, layout),
            x2="end:Q",
            y2="zero:Q",
        )
    )
    return layout.framed(chart, title, 180)
