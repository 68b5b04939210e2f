"""400 players of 5,000 genes, with every generation kept. Fitness is next to free.

The peers keep their history in memory, which costs them almost no time. Ludogen writes its own to
disk, with every gene's source and a summary of traits. So it is timed twice: once as it runs, and
once for its breeding, which is the whole loop but for the node that stores a generation. For
that, the node waits for its write, which would otherwise compete with the next generation.
"""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import numpy as np
import psutil
from measuring import Ratio, require
from peers.breeders import BREEDERS, Operators

import ludogen
from ludogen.store import commit_queue
from ludogen.tasks.record import store_generation

GENES, LONG = 5000, 300
SETTINGS = {"top": "15%", "contenders": 0, "trials": 1, "holdout_trials": 2}


class Timing(NamedTuple):
    """Median milliseconds a generation, and megabytes."""

    breeding: float
    loop: float
    halfway: float
    late: float


def timed(library: str, operators: str, generations: int, write_waits: bool = False) -> Timing:
    if write_waits:
        commit_queue.MAX_WAITING = 0
    ticks, sizes, own = [], [], psutil.Process()

    def fitness(genomes: np.ndarray, _: int) -> np.ndarray:
        if len(genomes) == 400:
            ticks.append(time.perf_counter())
            sizes.append(own.memory_info().rss / 1e6)
        return genomes[:, ::10].sum(axis=1, dtype=float)

    class Counting(ludogen.Problem):
        name, genes = "counting", ludogen.Choices(list(map(str, range(GENES))), 4)
        compact_genomes = True  # bytes, as the peers' fitness gets

        def score(self, genomes: np.ndarray, seed: int, trials: int) -> ludogen.Scores:
            return ludogen.Scores(fitness(genomes, seed), np.zeros(len(genomes)))

    def untimed(*arguments: Any) -> None:
        began = time.perf_counter()
        write(*arguments)
        writing.append(time.perf_counter() - began)

    write, writing = store_generation.function, []
    store_generation.function = untimed
    if library == "Ludogen":
        ludogen.evolve(
            Counting, generations=generations, settings=SETTINGS, threads=1, report=False
        )
    else:
        BREEDERS[library](operators, Operators(Counting.genes), fitness, generations, 0)
    early, late = (
        np.median(sizes[max(end - 50, 0) : end]) for end in (len(sizes) // 2, len(sizes))
    )
    loops = 1000 * np.diff(ticks)
    return Timing(
        np.median(loops - 1000 * np.array(writing[:-1] or 0)), np.median(loops), early, late
    )


def apart(*arguments: object) -> Timing:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(timed, *arguments).result()


def measure() -> Iterator[Ratio]:
    require("deap", "pygad")
    ours, breeding = apart("Ludogen", "", LONG), apart("Ludogen", "", LONG, True).breeding
    yield Ratio("Ludogen's memory, late to halfway", ours.late, ours.halfway, "MB", at_most=1.1)
    for name in BREEDERS:
        own, theirs = apart(name, "own", 12), apart(name, "numpy", LONG)
        yield Ratio(
            f"breeding, {name}'s own operators to Ludogen",
            own.loop,
            breeding,
            "ms",
            at_least=10,
        )
        yield Ratio(
            f"breeding, {name} with NumPy to Ludogen", theirs.loop, breeding, "ms", at_least=1.2
        )
        yield Ratio("  the same, with Ludogen's write to disk", theirs.loop, ours.loop, "ms")
        yield Ratio(
            f"memory after {LONG} generations, {name} to Ludogen", theirs.late, ours.late, "MB"
        )
