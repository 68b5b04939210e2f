"""The exact value of each search's answer, against the trials that it has spent.

Every search gets the same kernel and the same budgets. The chart is saved as searches.png.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import polars as pl
from measuring import Ratio, require
from peers.searches import PEERS

import ludogen
from ludogen.common.threads import thread_count
from ludogen.evolution.recipe import MAX_GENERATIONS
from ludogen.games.catalog import load_problem
from ludogen.report.drawing import plot, save_picture, svg_of

SEEDS, RIVALS_SEEDS = range(1, 6), range(1, 11)
RIVALS = ("refined", "DEAP")
"""These two are close, so they get more seeds."""
POINTS = 14
"""On each curve, evenly spaced on a log scale."""


class Race(NamedTuple):
    newcomer: str
    """Ludogen's own search for these genes."""
    budgets: tuple[int, ...]
    """The curves are of the last."""
    generations: int
    """For the peers' genetic algorithms: as many as `refined` has."""


RACES = {
    "farkle-turn": Race("cma", (30_000_000, 300_000_000), generations=30),
    "farkle-table": Race("eda", (500_000_000, 4_800_000_000), generations=600),
    "cribbage-discard": Race("cma", (30_000_000,), generations=40),
}
PYCMA_GENERATIONS = 100


def curve(name: str, search: str, budget: int, seed: int) -> list[dict[str, Any]]:
    """Points of one run, the last of which is its result."""
    problem = load_problem(name)
    if search in PEERS:
        generations = PYCMA_GENERATIONS if search == "pycma" else RACES[name].generations
        answers = PEERS[search](problem, budget, generations, seed)
    else:
        settings = {"budget": budget, "holdout_trials": 2}
        options = {"recipe": search, "seed": seed, "threads": 1, "report": False}
        problem.exact_every = MAX_GENERATIONS  # only the points on the curve need grading
        run = ludogen.evolve(problem, settings=settings, **options).run
        answers = ludogen.sql(
            """SELECT (sum(trials) OVER (ORDER BY generations.generation))::BIGINT, genes
            FROM generations JOIN genomes ON player_id = champion_id ORDER BY 1""",
            run=run,
        ).rows()
    assert answers[-1][0] <= budget
    places = np.geomspace(1, len(answers), POINTS).round().astype(int) - 1
    return [
        {"problem": name, "search": search, "budget": budget, "point": point}
        | {"trials": answers[place][0], "value": problem.exact(np.array(answers[place][1]))}
        for point, place in enumerate(places)
    ]


def searches_of(race: Race, budget: int) -> list[str]:
    """The two that fall far behind run only for the curves."""
    leaders = [race.newcomer, "refined", "DEAP", "PyGAD", *["pycma"] * (race.newcomer == "cma")]
    return leaders + ["knime", "random search"] * (budget == race.budgets[-1])


def draw(points: pl.DataFrame) -> None:
    order = ["cma", "eda", "refined", "knime", *PEERS]
    charts = []
    for name, race in RACES.items():
        medians = (
            points.filter(problem=name, budget=race.budgets[-1])
            .group_by("search", "point")
            .agg(pl.median("trials"), gap=load_problem(name).optimum() - pl.median("value"))
        )
        axis = alt.Axis(format="~s", labelExpr="replace(datum.label, 'G', 'B')")
        charts.append(
            plot(medians)
            .mark_line(strokeWidth=2)
            .encode(
                alt.X("trials:Q", title="trials so far", scale=alt.Scale(type="log"), axis=axis),
                alt.Y("gap:Q", title="points short of the optimum", scale=alt.Scale(type="log")),
                alt.Color("search:N", title=None, scale=alt.Scale(domain=order)),
            )
            .properties(title=f"{name}, median of the seeds", width=560, height=210)
        )
    save_picture(svg_of(alt.vconcat(*charts)), Path("searches.png"))


def run_race(name: str, pool: ProcessPoolExecutor) -> pl.DataFrame:
    race = RACES[name]
    jobs = [
        (name, search, budget, seed)
        for budget in race.budgets
        for search in searches_of(race, budget)
        for seed in (RIVALS_SEEDS if search in RIVALS else SEEDS)
    ]
    curves = pool.map(curve, *zip(*jobs, strict=True))
    return pl.DataFrame([point for each in curves for point in each])


def ratios(name: str, points: pl.DataFrame) -> Iterator[Ratio]:
    results, optimum = points.filter(point=POINTS - 1), load_problem(name).optimum()
    for (budget, search), runs in results.group_by("budget", "search", maintain_order=True):
        values = runs["value"]
        what = f"{name}, {budget:,} trials, {search}: {values.median():.3f}"
        what += f" ({values.min():.3f}–{values.max():.3f}); its gap to the optimum, to DEAP's"
        rival = results.filter(budget=budget, search="DEAP")["value"]
        gaps = optimum - values.median(), optimum - rival.median()
        yield Ratio(what, *gaps, "points", at_most=1 if search == "refined" else None)


def measure() -> Iterator[Ratio]:
    require("deap", "pygad", "cma")
    points = []
    with ProcessPoolExecutor(thread_count(), get_context("spawn")) as pool:
        for name in RACES:
            points.append(run_race(name, pool))
            yield from ratios(name, points[-1])
    draw(pl.concat(points))
