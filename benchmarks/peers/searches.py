"""Other libraries' searches, on Ludogen's problems and under a budget of trials.

Each plays the same number of trials for every player, on common random numbers, and yields its
answer so far after each generation.
"""

import warnings
from collections.abc import Callable

import numpy as np
from peers.breeders import BREEDERS, POPULATION, Operators

import ludogen

CMA_POPULATION, CMA_STEP = 64, 0.3

Answers = list[tuple[int, np.ndarray]]
"""The trials spent so far, and the genome that the search would then name."""
Search = Callable[[ludogen.Problem, int, int, int], Answers]
"""Takes a problem, a budget, a number of generations and a seed."""


def _genetic(library: str) -> Search:
    def search(problem: ludogen.Problem, budget: int, generations: int, seed: int) -> Answers:
        trials, answers = budget // generations // POPULATION, []

        def fitness(genomes: np.ndarray, generation: int) -> np.ndarray:
            scores = problem.score(genomes, seed << 32 | generation, trials)[0]
            answers.append(((generation + 1) * trials * POPULATION, genomes[scores.argmax()]))
            return scores

        BREEDERS[library]("numpy", Operators(problem.genes), fitness, generations, seed)
        return answers

    return search


def with_pycma(problem: ludogen.Problem, budget: int, generations: int, seed: int) -> Answers:
    with warnings.catch_warnings(action="ignore"):  # that it cannot plot
        import cma

    genes, trials, answers = problem.genes, budget // generations // CMA_POPULATION, []
    options = {"bounds": [0, 1], "popsize": CMA_POPULATION, "seed": seed, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(np.full(len(genes), 0.5), CMA_STEP, options)

    def genomes(points: np.ndarray) -> np.ndarray:
        return (genes.low + np.array(points) * (genes.high - genes.low)).clip(genes.low, genes.high)

    for generation in range(generations):
        points = strategy.ask()
        strategy.tell(points, -problem.score(genomes(points), seed << 32 | generation, trials)[0])
        mean = genomes(strategy.result.xfavorite)
        answers.append(((generation + 1) * trials * CMA_POPULATION, mean))
    return answers


def at_random(problem: ludogen.Problem, budget: int, generations: int, seed: int) -> Answers:
    """The best so far plays again among each batch of random players."""
    rng, trials = np.random.default_rng(seed), budget // generations // POPULATION
    answers: Answers = []
    for generation in range(generations):
        genomes = problem.genes.sample(rng, POPULATION)
        if answers:
            genomes[0] = answers[-1][1]
        scores = problem.score(genomes, seed << 32 | generation, trials)[0]
        answers.append(((generation + 1) * trials * POPULATION, genomes[scores.argmax()]))
    return answers


PEERS: dict[str, Search] = {
    "DEAP": _genetic("DEAP"),
    "PyGAD": _genetic("PyGAD"),
    "pycma": with_pycma,
    "random search": at_random,
}
