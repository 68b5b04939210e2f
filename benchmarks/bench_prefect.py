"""What Prefect adds to the default job."""

import time
from collections.abc import Iterator

from measuring import Ratio, launch

import ludogen


def measure() -> Iterator[Ratio]:
    launch("evolve", "--generations", 1).wait()  # compiles the kernels, and makes the database
    whole = {}
    for run, flags in (("prefect", []), ("direct", ["--direct"])):
        began = time.perf_counter()
        launch("evolve", "--run", run, *flags).wait()
        whole[run] = time.perf_counter() - began
        launch("evolve", "--run", f"{run}-long", "--generations", 300, *flags).wait()
    yield Ratio("the default job, Prefect to --direct", whole["prefect"], whole["direct"], "s")
    query = "SELECT avg(seconds) * 1000 FROM generations WHERE generation >= $first"
    for what, suffix, first in (("shown as tasks", "", 1), ("later in a long run", "-long", 100)):
        costs = (ludogen.sql(query, {"first": first}, run=run + suffix).item() for run in whole)
        yield Ratio(f"a generation {what}, Prefect to --direct", *costs, "ms")
