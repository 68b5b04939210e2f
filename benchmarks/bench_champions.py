"""The exact value of champions on `farkle-table`, for one kernel and one budget of turns."""

from collections.abc import Iterator
from statistics import median

import numpy as np
from measuring import Ratio, require
from peers.breeders import BREEDERS, POPULATION

import ludogen
from ludogen.games.farkle import TableProblem

SEEDS = range(1, 6)


def measure() -> Iterator[Ratio]:
    require("deap", "pygad")
    problem = TableProblem()
    outcomes = [ludogen.evolve(problem, seed=seed, report=False) for seed in SEEDS]
    ours, generations = sorted(each.champion.value for each in outcomes), outcomes[0].generations
    turns = ludogen.sql("SELECT sum(trials) FROM generations", run=outcomes[0].run).item()
    for library, breed in BREEDERS.items():
        theirs = []
        for seed in SEEDS:

            def fitness(genomes: np.ndarray, generation: int, seed: int = seed) -> np.ndarray:
                return problem.score(
                    genomes, seed << 32 | generation, turns // generations // POPULATION
                ).mean

            theirs.append(
                problem.exact(breed("numpy", problem.genes.counts, fitness, generations, seed))
            )
        spans = f"{ours[0]:.2f}–{ours[-1]:.2f} and {min(theirs):.2f}–{max(theirs):.2f}"
        what = f"median champion of {turns:,} turns, to {library}'s ({spans})"
        yield Ratio(what, median(ours), median(theirs), "points a turn", at_least=1)
