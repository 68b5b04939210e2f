"""The workflow, node for node. This is the only loop: Prefect and direct runs both use it."""

import time

import polars as pl

from ..evolution._problem import Contest
from ..store._manifest import Status
from ..store._writer import Writer
from ..tasks._breeding import (
    assign_ids,
    concatenate,
    copy_elites,
    crossover,
    join_parent,
    label_mutations,
    label_parents,
    mutate,
    random_players,
)
from ..tasks._fitness import Opponents, measure_fitness, replay_contenders
from ..tasks._islands import restart_islands, stalled, updated
from ..tasks._lab import Lab
from ..tasks._loop_end import LoopEnd
from ..tasks._opponents import add_to_pool, pick_opponents, read_pool
from ..tasks._parentage import cross_join_offspring, cross_join_parents, sample_rows, split_rows
from ..tasks._recording import grade_champion, read_parents, store_generation, top_mean
from ..tasks._selection import select_by_tournament, select_top
from ..tasks._workers import Workers
from ._plan import Plan
from ._watcher import Watcher


def breed(parents: pl.DataFrame, lab: Lab) -> pl.DataFrame:
    recipe = lab.recipe
    parentage = cross_join_offspring(cross_join_parents(parents), lab)
    if len(parentage) != (places := recipe.population - recipe.count("elites")):
        parentage = sample_rows(parentage, places, lab)
    to_cross, to_mutate = split_rows(parentage, lab)
    crossed = crossover(label_parents(to_cross, lab), parents, lab)
    copied = join_parent(to_mutate, parents)
    elites = [copy_elites(parents, lab)] if recipe.count("elites") else []
    if recipe.mutate_all:
        return concatenate(*elites, mutate(label_mutations(lab, crossed, copied), lab))
    return concatenate(*elites, crossed, mutate(label_mutations(lab, copied), lab))


def select(
    players: pl.DataFrame, opponents: Opponents, lab: Lab
) -> tuple[pl.DataFrame, pl.DataFrame]:
    recipe = lab.recipe
    players = measure_fitness(players, opponents, lab)
    if recipe.fitness == "simulated" and recipe.count("contenders") and recipe.contender_trials:
        players = replay_contenders(players, opponents, lab)
    return (select_top if recipe.selection == "top" else select_by_tournament)(players, lab)


def loop(plan: Plan, writer: Writer, workers: Workers, watcher: Watcher) -> Status:
    end, parents = LoopEnd(plan.run, plan.recipe, plan.deadline), None
    stop, contest, pool = end.reason(), isinstance(plan.problem, Contest), read_pool(plan.run)
    records = plan.run.state().get("islands", []) if writer.length else []
    while not stop:
        began = time.perf_counter()
        lab = Lab(plan.problem, plan.recipe, plan.manifest.seed, workers, writer.length)
        with watcher.tracing(f"generation {lab.generation}"):
            if parents is None and lab.generation:
                parents = read_parents(plan.run)
            children = (
                random_players(lab, plan.settlers) if parents is None else breed(parents, lab)
            )
            if restarted := stalled(records, lab.generation, plan.recipe):
                children = restart_islands(children, restarted, lab)
            players = assign_ids(children, lab)
            opponents = pick_opponents(players, pool, lab) if contest else None
            ranked, parents = select(players, opponents, lab)
            pool = add_to_pool(ranked, pool, lab) if contest else None
            records = updated(records, ranked, restarted, lab) if plan.recipe.restart_after else []
            stop = end.record(top_mean(parents))
            grade = grade_champion(ranked, opponents, lab, last=bool(stop))
            state = {
                "islands": records,
                "pool": [] if pool is None else pool["player_id"].to_list(),
            }
            summary = store_generation(ranked, grade, state, lab, writer, began)
        watcher.advance(writer.length, summary.row(0, named=True))
    return stop
