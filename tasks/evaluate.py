"""Measuring fitness. Nothing here reads the optimum."""

import numpy as np
import polars as pl

from ..engine.context import Context
from ..engine.node import node
from ..engine.tables import with_columns
from ..evolution.problem_calls import FORBIDDEN, forbidden_by_luck

_CONTENDERS = ("contenders", "contender_trials")


@node(
    "Fitness",
    needs={"players": ["genes"]},
    settings=["fitness", "trials", "trial_growth", "growth_generations", *_CONTENDERS],
)
def measure_fitness(
    players: pl.DataFrame, opponents: pl.DataFrame | None, context: Context
) -> pl.DataFrame:
    """Every player's mean score on common random numbers, or else its exact value."""
    if context.recipe.fitness == "exact":
        scores, trials = context.exact_scores(players), 0
    else:
        trials = context.recipe.trials
        scores = context.score(players, "fitness", trials, opponents)
    return with_columns(
        players,
        *context.problem_columns(players),
        pl.Series("fitness", scores.mean),
        pl.Series("fitness_se", scores.se),
        pl.Series("trials", np.full(len(players), trials, np.int64)),
    )


@node(
    "Fitness (contenders)",
    needs={"players": ["genes", "fitness", "fitness_se", "trials"]},
    settings=_CONTENDERS,
)
def replay_contenders(
    players: pl.DataFrame, opponents: pl.DataFrame | None, context: Context
) -> pl.DataFrame:
    """Give the leaders more trials, because a wrong order costs most among them."""
    first, extra = context.recipe.trials, context.recipe.contender_trials
    fitness, se, trials = (
        players[name].to_numpy().copy() for name in ("fitness", "fitness_se", "trials")
    )
    leaders = np.argsort(-fitness, kind="stable")[: context.recipe.count("contenders")]
    if not len(leaders := leaders[fitness[leaders] > FORBIDDEN]):
        return players.clone()
    replay = context.score(players[leaders], "contenders", extra, opponents)
    if FORBIDDEN in replay.mean:
        raise forbidden_by_luck(context.problem)
    pooled = (first * fitness[leaders] + extra * replay.mean) / (first + extra)
    # The extra dice were good or bad for all contenders alike, and the other players never met
    # them. So they reorder the contenders, but leave their mean where it was.
    fitness[leaders] = pooled - pooled.mean() + fitness[leaders].mean()
    se[leaders] = np.hypot(first * se[leaders], extra * replay.se) / (first + extra)
    trials[leaders] += extra
    return players.with_columns(fitness=fitness, fitness_se=se, trials=trials)
