"""Charts over generations, for one run or several."""

from collections.abc import Sequence
from functools import cached_property
from math import ceil
from typing import Any

import altair as alt
import duckdb
import polars as pl

from ..queries.names import literal
from ..queries.runner import fetch
from ..store.run import Run
from .drawing import COLOURS, FAINT, INK, Figure, Layout, plot, tooltip

MAX_POINTS = 300
"""On one line. A longer run is averaged in spans, with its first generations kept apart."""
FEW_POINTS = 10
"""A line with fewer points than this has a dot at each."""
NO_GAP = 1e-9
"""A smaller gap is rounding error, and has no place on a log scale."""
VALUES_HEIGHT, VARIANT_HEIGHT, LABEL_HEIGHT = 280, 26, 15
BAND_OPACITY = 0.18
_BAND = ("lowest", "highest")

_CURVES = """\
WITH
    graded AS (
        SELECT
            *, coalesce(exact, holdout) AS champion,
            sum(trials) OVER (PARTITION BY run ORDER BY generation) AS spent
        FROM generations JOIN runs USING (run)
        WHERE run IN ({names})
    ),
    -- Each point is the mean over a span of generations.
    spans AS (
        SELECT
            run, {line} AS line,
            if(generation < {span}, generation, generation // {span} * {span}) AS start,
            avg(generation) AS generation, avg(champion) AS champion, avg(top_mean) AS parents,
            avg(mean) AS everyone, avg(diversity) AS diversity, avg(optimum - champion) AS gap,
            avg(spent) AS spent
        FROM graded GROUP BY ALL
    )
SELECT
    line, median(COLUMNS(* EXCLUDE (run, line, start))),
    min(champion) AS lowest, max(champion) AS highest
FROM spans GROUP BY line, start ORDER BY line, start
"""
_CHAMPIONS = """\
SELECT {line} AS line, run, value
FROM champions JOIN runs USING (run)
WHERE run IN ({names})
"""

GENERATION = alt.X(
    "generation:Q",
    title="generation",
    axis=alt.Axis(tickMinStep=1, format=",d", labelOverlap=True),
    scale={"nice": False},
)
_SPENT = alt.X(
    "spent:Q",
    title="trials so far",
    scale=alt.Scale(type="log", nice=False),
    axis=alt.Axis(
        format="~s",
        labelSeparation=8,
        labelOverlap=True,
        labelExpr="replace(datum.label, 'G', 'B')",
    ),
)


def _spaced_out(labels: pl.DataFrame, drawn: pl.Series) -> pl.DataFrame:
    """The labels, each moved down the axis as far as it takes to clear the one above."""
    values, places = [*labels["value"], *drawn.drop_nulls()], []
    gap = (max(values) - min(values)) * LABEL_HEIGHT / VALUES_HEIGHT if len(labels) else 0
    labels = labels.sort("value", descending=True)
    for value in labels["value"]:
        places.append(min(value, places[-1] - gap) if places else value)
    return labels.with_columns(value=pl.Series(places, dtype=pl.Float64))


class ProgressCharts:
    """Figures of runs that share a unit. A sweep has one line for each variant."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, runs: Sequence[Run]) -> None:
        self._connection, self._runs, self._unit = connection, runs, runs[0].manifest.unit
        sweeps = {run.manifest.sweep for run in runs}
        self._is_sweep = len(runs) > 1 and len(sweeps) == 1 and None not in sweeps
        words = {
            "names": ", ".join(literal(run.name) for run in runs),
            "line": "variant" if self._is_sweep else "run",
            "span": ceil(max(run.length() for run in runs) / MAX_POINTS),
        }
        self._curves_sql, self._champions_sql = _CURVES.format(**words), _CHAMPIONS.format(**words)

    @cached_property
    def _curves(self) -> pl.DataFrame:
        return fetch(self._connection, self._curves_sql)

    @cached_property
    def _champions(self) -> pl.DataFrame:
        return fetch(self._connection, self._champions_sql)

    @cached_property
    def _order(self) -> list[str]:
        """The order of the lines. Runs keep theirs, so that no colour changes while they grow."""
        if not self._is_sweep:
            return [run.name for run in self._runs]
        return self._medians()["line"].to_list()

    def _medians(self) -> pl.DataFrame:
        medians = self._champions.group_by("line").agg(pl.median("value"))
        return medians.sort("value", "line", descending=True)

    def _title(self, words: str) -> str:
        return f"{words} (median of seeds)" if self._is_sweep else words

    def _lines(
        self, rows: pl.DataFrame, layout: Layout, *, x: Any, y: Any, order: list[str]
    ) -> Any:
        legend = layout.legend_of_names() if len(order) > 1 else None
        colour = alt.Color("line:N", scale=alt.Scale(domain=order), legend=legend)
        points = plot(rows).encode(x, y, colour)
        lines = points.mark_line(strokeWidth=2, point=len(rows) < FEW_POINTS * len(order))
        if self._is_sweep and "lowest" in rows:
            band = {"y": alt.Y("lowest:Q", title=self._unit), "y2": "highest:Q"}
            lines = points.mark_area(opacity=BAND_OPACITY).encode(**band) + lines
        return layout.with_hover(lines, points, "line:N", x.shorthand, y.shorthand)

    def _reference_values(self) -> pl.DataFrame:
        """Every run's optimum, and the baselines under the first run's rules, each once."""
        rows: list[tuple[str, float]] = []
        for manifest in (run.manifest for run in self._runs):
            if manifest.optimum is not None:
                rows.append(("optimum", manifest.optimum))
            if manifest.rules == self._runs[0].manifest.rules:
                rows += manifest.baselines.items()
        labelled = [(f"{name}: {value:.5g}", value) for name, value in dict.fromkeys(rows)]
        return pl.DataFrame(labelled, {"name": pl.String, "value": pl.Float64}, orient="row")

    def _values(self, rows: pl.DataFrame, title: str, x: Any, order: list[str]) -> Figure:
        """Lines of `value`, among the optimum and the baselines."""

        def draw(layout: Layout) -> Any:
            y = alt.Y("value:Q", title=self._unit, scale=alt.Scale(zero=False))
            references = self._reference_values()
            labels = plot(_spaced_out(references, rows["value"])).encode(y, text="name:N")
            chart = (
                plot(references).encode(y).mark_rule(strokeDash=[4, 4], color=FAINT)
                + labels.mark_text(align="right", x="width", dy=-9, color=INK)
                + self._lines(rows, layout, x=x, y=y, order=order)
            )
            about = "Each band runs from the worst seed to the best." * self._is_sweep
            return layout.framed(chart, self._title(title), VALUES_HEIGHT, about)

        return Figure(self._curves_sql, draw, (x.shorthand.removesuffix(":Q"), "champion", "line"))

    def _column(self, rows: pl.DataFrame, title: str, y: Any) -> Figure:
        """One column of the curves, by generation."""
        name = y.shorthand.removesuffix(":Q")

        def draw(layout: Layout) -> Any:
            shown = rows.select("line", "generation", name)
            chart = self._lines(shown, layout, x=GENERATION, y=y, order=self._order)
            return layout.framed(chart, self._title(title), 220)

        return Figure(self._curves_sql, draw, ("generation", name, "line"))

    def fitness(self) -> Figure:
        """Each line's champion. A single run also shows the means of its parents and of all."""
        if len(self._runs) == 1:
            order = ["champion", "parents", "everyone"]
            curves = self._curves.drop("line")
            rows = curves.unpivot(order, index="generation", variable_name="line")
        else:
            order = self._order
            rows = self._curves.select("line", "generation", *_BAND, value="champion")
        return self._values(rows, "Fitness by generation", GENERATION, order)

    def trials(self) -> Figure | None:
        """Each line's champion against the trials spent so far. None if no run plays any."""
        played = self._curves.filter(pl.col("spent") > 0)
        rows = played.select("line", "spent", *_BAND, value="champion")
        title = "The champion's value against trials spent"
        return None if rows.is_empty() else self._values(rows, title, _SPENT, self._order)

    def gap(self) -> Figure | None:
        """None if no optimum is known, or if the champion was never short of it."""
        rows = self._curves.filter(pl.col("gap") > NO_GAP)
        y = alt.Y("gap:Q", title=self._unit, scale=alt.Scale(type="log", nice=False, padding=8))
        title = "The champion's gap to the optimum, on a log scale"
        return None if rows.is_empty() else self._column(rows, title, y)

    def diversity(self) -> Figure:
        y = alt.Y("diversity:Q", title="1 is random, 0 is all alike")
        return self._column(self._curves, "Diversity", y)

    def variants(self) -> Figure | None:
        """The final champions side by side. None for a single run."""
        if len(self._runs) == 1:
            return None
        champions, medians = self._champions, self._medians()

        def draw(layout: Layout) -> Any:
            x = alt.X("value:Q", title=self._unit, scale=alt.Scale(zero=False, padding=30))
            axis = layout.axis_of_names()
            y = alt.Y("line:N", title=None, sort=medians["line"].to_list(), axis=axis)
            references = self._reference_values()
            references = references.head(1) if layout.is_narrow else references
            # Each label has a line of its own above the chart, as their values may be close.
            heights = -8 - LABEL_HEIGHT * pl.int_range(pl.len())
            marks = plot(references.with_columns(height=heights)).encode(x)
            chart = (
                marks.mark_rule(strokeDash=[4, 4], color=FAINT)
                + marks.mark_text(color=INK, fontSize=11).encode(
                    y=alt.value(alt.expr("datum.height")), text="name:N"
                )
                + plot(champions)
                .mark_circle(size=70, color=COLOURS[0], opacity=0.55)
                .encode(x, y, tooltip=tooltip("run:N", "value:Q"))
                + plot(medians)
                .mark_text(align="left", x="width", dx=8, color=INK, fontSize=12)
                .encode(y, text=alt.Text("value:Q", format=".4~r"))
            )
            title = "Champions" + ": a dot for each seed, and their median" * self._is_sweep
            return layout.framed(
                chart, title, VARIANT_HEIGHT * len(medians) * (1 + layout.is_narrow)
            )

        return Figure(self._champions_sql, draw, ("line", "value"))
