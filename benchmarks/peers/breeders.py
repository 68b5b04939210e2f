"""DEAP and PyGAD, set up for work like that of Ludogen's `refined` recipe.

Each breeds 400 players from the best 15%, crosses gene by gene, and mutates about a gene and a half
in each child. DEAP also keeps 4 elites; PyGAD keeps none, as it would not score them again. Choices
are bytes, and every generation is kept. `own` is the library's operators, and `numpy` hand-written
ones.
"""

import random
import warnings
from array import array
from collections.abc import Callable
from typing import Any

import numpy as np

import ludogen

POPULATION, PARENTS, ELITES, MUTATIONS, STEP = 400, 60, 4, 1.5, 0.3

Fitness = Callable[[np.ndarray, int], np.ndarray]
"""Of a generation's genomes, given its number."""


class Operators:
    """Crossover and mutation in NumPy, for choices or for reals."""

    def __init__(self, genes: ludogen.Choices | ludogen.Reals) -> None:
        self.genes, self.is_real = genes, isinstance(genes, ludogen.Reals)
        self.dtype = np.float64 if self.is_real else np.uint8

    def cross(self, rng: np.random.Generator, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        coins = np.unpackbits(np.frombuffer(rng.bytes(a.size // 8 + 1), np.uint8), count=a.size)
        coins = coins.reshape(a.shape)
        return np.where(coins, b, a) if self.is_real else a ^ (a ^ b) * coins

    def mutate(self, rng: np.random.Generator, genomes: np.ndarray) -> np.ndarray:
        genes = self.genes
        if self.is_real:
            rows = genomes.reshape(-1, len(genes))
            labels = rng.random(rows.shape) < MUTATIONS / len(genes)
            return genes.mutate(rng, rows, labels, STEP).reshape(genomes.shape)
        count = rng.poisson(MUTATIONS * genomes.size / len(genes))
        cells = rng.integers(genomes.size, size=count)
        genomes.reshape(-1)[cells] = rng.integers(genes.counts[cells % len(genes)])
        return genomes


def with_deap(
    operators: str, numpy: Operators, fitness: Fitness, generations: int, seed: int
) -> np.ndarray:
    from deap import base, creator, tools

    random.seed(seed)
    rng, own, genes = np.random.default_rng(seed), operators == "own", numpy.genes
    highest = (genes.counts - 1).tolist() if own else None
    with warnings.catch_warnings(action="ignore"):
        creator.create("Best", base.Fitness, weights=(1.0,))
        creator.create(
            "Player",
            array if own else np.ndarray,
            fitness=creator.Best,
            **{"typecode": "B"} if own else {},
        )

    def player(genome: np.ndarray) -> Any:
        if own:
            return creator.Player(genome.tobytes())
        made = genome.view(creator.Player)  # its constructor would go through a list
        made.fitness = creator.Best()
        return made

    def child(a: Any, b: Any) -> list[Any]:
        if not own:
            return [player(numpy.mutate(rng, numpy.cross(rng, np.asarray(a), np.asarray(b))))]
        twins = tools.cxUniform(creator.Player(a), creator.Player(b), 0.5)
        return [tools.mutUniformInt(each, 0, highest, MUTATIONS / len(genes))[0] for each in twins]

    population = list(map(player, genes.sample(rng, POPULATION)))
    history = []
    for generation in range(generations):
        if generation:
            parents = tools.selBest(population, PARENTS)
            population = parents[:ELITES]
            while len(population) < POPULATION:
                population += child(*tools.selRandom(parents, 2))
        history.append(
            genomes := np.array([np.frombuffer(each, numpy.dtype) for each in population])
        )
        for each, score in zip(population, fitness(genomes, generation), strict=True):
            each.fitness.values = (score,)
    return np.frombuffer(tools.selBest(population, 1)[0], numpy.dtype)


def with_pygad(
    operators: str, numpy: Operators, fitness: Fitness, generations: int, seed: int
) -> np.ndarray:
    import pygad

    rng, history, scores = np.random.default_rng(seed), [], []

    def scored(_: Any, genomes: np.ndarray, __: Any) -> np.ndarray:
        # Its own save_solutions keeps Python lists, and reuses stale scores of noisy fitness.
        history.append(np.array(genomes, numpy.dtype))
        scores[:] = [fitness(history[-1], len(history) - 1)]
        return scores[0]

    def cross(parents: np.ndarray, size: tuple[int, int], _: Any) -> np.ndarray:
        return numpy.cross(rng, *parents[rng.integers(len(parents), size=(2, size[0]))])

    if operators == "own":
        ranges = [list(range(count)) for count in numpy.genes.counts]
        chosen = {"crossover_type": "uniform", "mutation_type": "random", "gene_space": ranges}
        chosen |= {"mutation_num_genes": 2, "mutation_by_replacement": True}
    else:
        chosen = {
            "crossover_type": cross,
            "mutation_type": lambda g, _: numpy.mutate(rng, np.ascontiguousarray(g)),
        }
    pygad.GA(
        num_generations=generations - 1,
        num_parents_mating=PARENTS,
        parent_selection_type="sss",
        initial_population=numpy.genes.sample(rng, POPULATION),
        gene_type=numpy.dtype,
        fitness_func=scored,
        fitness_batch_size=POPULATION,
        keep_elitism=0,
        keep_parents=0,
        random_seed=seed,
        suppress_warnings=True,
        **chosen,
    ).run()
    return history[-1][np.argmax(scores[0])]


BREEDERS = {"DEAP": with_deap, "PyGAD": with_pygad}
