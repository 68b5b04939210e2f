"""A whole `farkle-table` run from process start to exit, beside the time that its kernel needs."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from measuring import Ratio, run, seconds

import ludogen
from ludogen.common.threads import thread_count
from ludogen.games.farkle import TableProblem

TRIALS, SAMPLE_EVERY = 20_000, 20
SIZES = ("--generations", 300, "--set", "population=400", "--set", f"trials={TRIALS}")


def measure() -> Iterator[Ratio]:
    run("evolve", "farkle-table", "--direct", "--generations", 1)  # compiles the kernels
    began = time.perf_counter()
    run("evolve", "farkle-table", "--direct", "--no-report", "--run", "timed", *SIZES)
    whole = time.perf_counter() - began

    # The run's own generations play again, on as many threads, with nothing else to do.
    stored = ludogen.sql(f"FROM genomes WHERE generation % {SAMPLE_EVERY} = 0", run="timed")
    generations = [
        np.array(g["genes"].to_list(), np.uint8) for g in stored.partition_by("generation")
    ]
    problem, threads = TableProblem(), thread_count()
    with ThreadPoolExecutor(threads) as pool:

        def play() -> None:
            for genomes in generations:
                shares = np.array_split(genomes, threads)
                list(pool.map(lambda share: problem.score(share, 1, TRIALS), shares))

        (kernel,) = seconds(play)
    yield Ratio(
        "farkle-table --direct, to its kernel", whole, kernel * SAMPLE_EVERY, "s", at_most=4
    )
