"""Charts of how one run's genes, and its founders' shares, moved over the generations."""

from math import ceil
from typing import Any

import altair as alt
import duckdb
import polars as pl

from ..queries.names import literal
from ..queries.runner import fetch
from ..queries.saved_questions import script
from ..store.run import Run
from .drawing import COLOURS, Figure, Layout, plot, tooltip
from .progress_charts import GENERATION

MAX_GENES = 24
MAX_COLUMNS, MAX_POINTS = 60, 200
"""The generations that are shown of many genes, and of one."""
GENE_HEIGHT = 17
MAX_BANDS = len(COLOURS)
"""The most bands in a stacked chart. The last takes all the rest."""
OTHERS, OTHERS_COLOUR = "others", "#cbd2d9"
FOUNDER_GENERATIONS = 60
"""A population soon shares its pedigree, and the shares then stay as they are."""

_DRIFT = """\
SELECT gene, genes.label AS trait, generation, allele, alleles.label AS choice, share, mean, spread
FROM traits
JOIN (SELECT run, gene, label FROM genes) AS genes USING (run, gene)
LEFT JOIN alleles USING (run, gene, allele)
WHERE run = {run} AND gene IN ({genes})
    AND (generation % {step} = 0 AND generation < {last} OR generation = {last})
ORDER BY gene, generation, allele
"""


def _drift_sql(run: Run, genes: list[int], step: int) -> str:
    listed = ", ".join(map(str, genes))
    return _DRIFT.format(run=literal(run.name), genes=listed, step=step, last=run.length() - 1)


def drift(connection: duckdb.DuckDBPyConnection, run: Run) -> Figure:
    """A heat map of some genes over the generations."""
    shown, step = _genes_to_show(connection, run), ceil(run.length() / MAX_COLUMNS)
    traits = fetch(connection, sql := _drift_sql(run, shown, step))
    if 0 < traits["allele"].count() < len(traits):  # mixed genes: one scale has to serve both kinds
        choices = traits.drop_nulls("allele")
        shares = _allele_cells(connection, run, choices["gene"].unique().to_list(), choices)
        means = _mean_cells(traits.drop_nulls("mean"))
        cells = pl.concat(
            [
                shares.with_columns(value=1 - pl.col("value")),
                means.with_columns(pl.col("value").abs()),
            ],
            how="vertical_relaxed",
        )
        title = "Trait drift: how far each gene was from where it ended"
        scale = alt.Scale(scheme="blues", domain=[0, 1], clamp=True)
        legend = {"title": ["other choices'", "share, or", "first spreads"]}
    elif traits["allele"].count():
        cells = _allele_cells(connection, run, shown, traits)
        title = "Trait drift: the share of players who choose as the champion does"
        scale = alt.Scale(scheme="blues", domain=[0, 1])
        legend = {"format": "%"}
    else:
        cells = _mean_cells(traits)
        title = "Trait drift: each gene's mean, above or below where it ended"
        scale = alt.Scale(scheme="blueorange", domain=[-1, 1], domainMid=0, clamp=True)
        legend = {"title": ["in generation", "0's spreads"]}
    following = pl.col("generation").shift(-1).over("gene")
    cells = cells.sort("gene", "generation").with_columns(
        until=following.fill_null(pl.col("generation") + 1)
    )

    def draw(layout: Layout) -> Any:
        rows = alt.Axis(labelLimit=layout.width // 2)
        chart = (
            plot(cells)
            .mark_rect()
            .encode(
                GENERATION,
                alt.X2("until:Q"),
                alt.Y("row:N", title=None, sort=None, axis=rows),
                alt.Color(
                    "value:Q", scale=scale, legend=layout.legend(gradientLength=130, **legend)
                ),
                tooltip=tooltip("row:N", "generation:Q", "value:Q"),
            )
        )
        return layout.framed(chart, title, GENE_HEIGHT * len(shown))

    return Figure(sql, draw)


def gene_drift(connection: duckdb.DuckDBPyConnection, run: Run, gene: int) -> Figure:
    """One gene over the generations: the share of each choice, or its mean and spread."""
    traits = fetch(connection, sql := _drift_sql(run, [gene], ceil(run.length() / MAX_POINTS)))
    label = traits["trait"][0]
    if traits["allele"].count():
        shares = traits.select("generation", "share", band="choice")
        title = f"{label}: the share of players with each choice"
        return _stacked(sql, shares, title, "choice")
    mean, spread = pl.col("mean"), pl.col("spread")
    rows = traits.select("generation", mean, spread, low=mean - spread, high=mean + spread)

    def draw(layout: Layout) -> Any:
        y = alt.Y("mean:Q", title=label, scale=alt.Scale(zero=False))
        points = plot(rows).encode(GENERATION, y)
        band = points.mark_area(opacity=0.2, color=COLOURS[0]).encode(y="low:Q", y2="high:Q")
        chart = points.mark_line(color=COLOURS[0], point=len(rows) == 1) + band
        chart = layout.with_hover(chart, points, "generation:Q", "mean:Q", "spread:Q")
        return layout.framed(chart, f"{label}: the mean, ± one standard deviation", 240)

    return Figure(sql, draw, ("generation", "mean"))


def founder_generations(since: int) -> range:
    return range(since, since + FOUNDER_GENERATIONS)


def founders(connection: duckdb.DuckDBPyConnection, run: Run, since: int = 0) -> Figure | None:
    """Each founder's share of the parents' pedigree. None if the players have no parents."""
    if not run.has_pedigree():
        return None
    sql = script("founder-drift", run=run.name, since=since, depth=FOUNDER_GENERATIONS)
    shares = fetch(connection, sql).rename({"founder": "band"})
    whose = f"The shares of generation {since:,}'s players" if since else "The founders' shares"
    return _stacked(sql, shares, f"{whose} in the parents' pedigree", "founder")


def _stacked(sql: str, shares: pl.DataFrame, title: str, name: str) -> Figure:
    """Shares by `generation` and `band`. The bands that held most have colours of their own."""
    totals = shares.filter(pl.col("band") != OTHERS).group_by("band").agg(pl.sum("share"))
    order = totals.sort("share", "band", descending=True)["band"].head(MAX_BANDS - 1).to_list()
    colours = COLOURS[: len(order)]
    if shares["band"].n_unique() > len(order):
        order, colours = [*order, OTHERS], [*colours, OTHERS_COLOUR]
    band = pl.when(pl.col("band").is_in(order)).then("band").otherwise(pl.lit(OTHERS))
    rows = shares.group_by("generation", band).agg(pl.sum("share")).sort("generation", "band")
    rows = rows.with_columns(place=pl.col("band").replace_strict(order, range(len(order))))
    following = pl.col("generation").unique().sort()
    ends = rows.select(following, until=following.shift(-1).fill_null(following + 1))
    rows = rows.join(ends, "generation").sort("generation", "place")
    top = pl.col("share").cum_sum().over("generation")
    rows = rows.select("generation", "until", "share", pl.col("band").alias(name), top=top)

    def draw(layout: Layout) -> Any:
        scale = alt.Scale(domain=order, range=colours)
        chart = (
            plot(rows.with_columns(bottom=pl.col("top") - pl.col("share")))
            .mark_rect()
            .encode(
                GENERATION,
                alt.X2("until:Q"),
                alt.Y("top:Q", title=None, axis={"format": "%"}, scale={"domain": [0, 1]}),
                alt.Y2("bottom:Q"),
                alt.Color(f"{name}:N", scale=scale, legend=layout.legend()),
                tooltip=[
                    *tooltip(f"{name}:N", "generation:Q"),
                    alt.Tooltip("share:Q", format=".1%"),
                ],
            )
        )
        return layout.framed(chart, title, 240)

    return Figure(sql, draw, ("generation", "share", name))


def _genes_to_show(connection: duckdb.DuckDBPyConnection, run: Run) -> list[int]:
    """The most used genes if the problem says how often each is used, or else an even sample."""
    genes = fetch(connection, "FROM genes WHERE run = $run ORDER BY gene", {"run": run.name})
    if "chance" in genes.columns and genes["chance"].count():
        genes = genes.sort("chance", descending=True, maintain_order=True).head(MAX_GENES)
    return genes["gene"].gather_every(ceil(len(genes) / MAX_GENES)).to_list()


def _allele_cells(
    connection: duckdb.DuckDBPyConnection, run: Run, shown: list[int], traits: pl.DataFrame
) -> pl.DataFrame:
    """For each gene and generation, the share of players that have the champion's allele."""
    genome = run.genome(run.player_id())
    alleles = [int(genome[gene - 1]) for gene in shown]  # the views count genes from 1
    labels = fetch(connection, "FROM alleles WHERE run = $run", {"run": run.name})
    champion = pl.DataFrame({"gene": shown, "allele": alleles}).cast(pl.Int32)
    champion = champion.join(labels, ["gene", "allele"], maintain_order="left")
    cells = champion.join(traits.select("gene", "trait", "generation").unique(), "gene")
    return cells.join(traits, ["gene", "allele", "generation"], "left").select(
        "gene",
        "generation",
        row=pl.col("trait") + ": " + pl.col("label"),
        value=pl.col("share").fill_null(0),
    )


def _mean_cells(traits: pl.DataFrame) -> pl.DataFrame:
    """For each gene and generation, its mean less its final mean, in units of its first spread."""
    final_mean = pl.col("mean").last().over("gene")
    first_spread = pl.col("spread").first().over("gene")
    return traits.select(
        "gene",
        "generation",
        row=pl.format("{}: {}", "trait", final_mean.round_sig_figs(3)).str.strip_suffix(".0"),
        value=pl.when(first_spread > 0)
        .then((pl.col("mean") - final_mean) / first_spread)
        .otherwise(0),
    )
