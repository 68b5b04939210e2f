"""Grading a generation and storing it. Nothing found here feeds back into the breeding."""

import math

import numpy as np
import polars as pl

from ..engine.added_columns import stored_columns
from ..engine.context import Context
from ..engine.heredity import Source, marked
from ..engine.loop import Loop
from ..engine.node import node
from ..engine.tables import column, genes_as, matrix, rows_of
from ..evolution.problem_calls import FORBIDDEN, exact_value, forbidden_by_luck, strategy_table
from ..scoring.cost import NOISE_EVERY, NOISE_SAMPLE
from ..store.tables import GENERATIONS, GENOMES, RECOMBINATIONS


def _allowed(fitness: np.ndarray) -> np.ndarray:
    """Without that of forbidden players, whose -inf would spoil every statistic."""
    return fitness[fitness > FORBIDDEN]


def top_mean(players: pl.DataFrame) -> float:
    """The mean fitness of the selected players."""
    selected, ranks, fitness = (players[n].to_numpy() for n in ("selected", "rank", "fitness"))
    return float(_allowed(fitness[selected][ranks[selected].argsort()]).mean())


def _noise(
    players: pl.DataFrame, leaders: np.ndarray, opponents: pl.DataFrame | None, context: Context
) -> float | None:
    """The standard deviation that luck alone would give the fitness in the `leaders`' rows.

    Common random numbers cancel most of a player's standard error, so noise has to be measured:
    some of the leaders play twice more, and it is what the two results disagree by.
    """
    if context.recipe.fitness == "exact":
        return 0.0
    have_played = (players["trials"].to_numpy()[leaders] > 0).all()
    if context.generation % NOISE_EVERY or len(leaders) < 2 or not have_played:
        return None
    sample = players[leaders[:: math.ceil(len(leaders) / NOISE_SAMPLE)]]
    trials = context.recipe.trials
    once, again = (context.score(sample, f"noise {n}", trials, opponents).mean for n in (1, 2))
    if FORBIDDEN in once or FORBIDDEN in again:
        raise forbidden_by_luck(context.problem)
    variance_of_one = np.var(once - again, ddof=1) / 2
    # Contenders played more trials than these, which shrinks their variance.
    return float(np.sqrt(variance_of_one * np.mean(trials / sample["trials"].to_numpy())))


@node("Scorer", settings=["holdout_trials", "target"])
def grade_champion(
    champion: pl.DataFrame,
    players: pl.DataFrame,
    opponents: pl.DataFrame | None,
    context: Context,
    last: bool,
) -> pl.DataFrame:
    """The champion's score on held-out trials, its exact value, and the spread of the leaders."""
    problem, target = context.problem, context.recipe.target
    holdout = context.score(champion, "holdout", context.recipe.holdout_trials)
    may_be_last = last or (target is not None and holdout.mean[0] >= target)
    due = may_be_last or context.generation % problem.exact_every == 0
    exact = exact_value(problem, matrix(champion)[0]) if due else None
    if FORBIDDEN in (holdout.mean[0], exact):
        raise forbidden_by_luck(problem)
    leading = max(2 * context.recipe.count("top"), NOISE_SAMPLE)
    ranks, fitness = players["rank"].to_numpy(), players["fitness"].to_numpy()
    leaders = np.flatnonzero((ranks <= leading) & (fitness > FORBIDDEN))
    spread = float(fitness[leaders].std(ddof=1)) if len(leaders) > 1 else 0.0
    grade = {
        "champion_id": champion["player_id"][0],
        "holdout": holdout.mean[0],
        "holdout_se": holdout.se[0],
        "exact": exact,
        "spread": spread,
        "noise": _noise(players, leaders[ranks[leaders].argsort()], opponents, context),
    }
    return pl.DataFrame([grade], {name: GENERATIONS[name] for name in grade})


def _genome_tables(players: pl.DataFrame, context: Context) -> dict[str, pl.DataFrame]:
    """`genomes`, and `recombinations` if crossover made any value that neither parent had."""
    genomes = genes_as(players[list(GENOMES)], context.genes.stored_dtype)
    sources = matrix(players, "sources")
    if not (recombined := marked(sources, Source.RECOMBINED)).any():
        return {"genomes": genomes}
    rows, genes = np.nonzero(recombined)
    listed = genomes.select("generation", "player_id")[rows].with_columns(genes=genes + 1)
    by_player = listed.group_by("generation", "player_id", maintain_order=True).agg("genes")
    as_new = np.minimum(sources, np.uint8(Source.NEW))
    return {
        "genomes": genomes.with_columns(column("sources", as_new)),
        "recombinations": by_player.cast(RECOMBINATIONS),
    }


@node("Parquet Writer", outputs=["players", "generations"], settings=["keep_genomes"])
def store_generation(
    players: pl.DataFrame, grade: pl.DataFrame, loop: Loop, context: Context
) -> None:
    """Commit the generation in one atomic step."""
    champion = players.slice(int(rows_of(grade["champion_id"], players)[0]), 1)
    fitness = _allowed(players["fitness"].to_numpy())
    generation = pl.lit(context.generation, pl.Int32).alias("generation")
    traits, diversity = context.genes.summarise(matrix(players))
    tables = {
        "players": players[stored_columns(players)],
        **_genome_tables(players, context),
        "traits": traits.select(generation, pl.all()),
    }
    if (strategy := strategy_table(context.problem, matrix(champion)[0])) is not None:
        player_id = pl.lit(champion["player_id"][0], pl.Int64).alias("player_id")
        tables["strategies"] = strategy.select(generation, player_id, pl.all())
    summary = grade.row(0, named=True) | {
        "generation": context.generation,
        "best": fitness.max(),
        "mean": fitness.mean(),
        "top_mean": top_mean(players),
        "diversity": diversity,
        "trials": players["trials"].sum(),
        "seconds": loop.seconds(),
    }
    loop.commit(tables | {"generations": pl.DataFrame([summary], GENERATIONS)}, context)
