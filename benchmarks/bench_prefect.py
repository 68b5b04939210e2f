"""The default job from process start to exit, beside an empty Prefect flow."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from statistics import median

from measuring import Ratio, seconds

import ludogen
from ludogen.orchestration.settings import apply_defaults

EMPTY_FLOW = ["-c", "from prefect import flow; flow(lambda: None, name='empty')()"]
ITS_OWN_SERVER = {
    "PREFECT_SERVER_EPHEMERAL_ENABLED": "true",
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120",
}
DEFAULT_JOB = ["-m", "ludogen", "evolve"]


def run(arguments: list[str], **variables: str) -> None:
    command, environment = [sys.executable, *arguments], os.environ | variables
    subprocess.run(command, env=environment, check=True, capture_output=True)


def measure() -> Iterator[Ratio]:
    apply_defaults()
    with tempfile.TemporaryDirectory() as scratch:
        began = time.perf_counter()
        # No compiled kernel, no solved table and no database.
        run(DEFAULT_JOB, NUMBA_CACHE_DIR=scratch, LUDOGEN_CACHE=scratch, PREFECT_HOME=scratch)
        first = time.perf_counter() - began
    with tempfile.TemporaryDirectory() as scratch:
        empty, warm = seconds(
            lambda: run(EMPTY_FLOW, PREFECT_HOME=scratch, **ITS_OWN_SERVER),
            lambda: run(DEFAULT_JOB),
            repeats=3,
        )
    yield Ratio("the default job, to an empty flow", warm, empty, "s", at_most=1.2)
    yield Ratio("the first ever run, to an empty flow", first, empty, "s", at_most=3)
    outcomes = [ludogen.evolve(seed=seed, report=False) for seed in range(1, 6)]
    champion, optimum = median(each.champion.value for each in outcomes), outcomes[0].optimum or 0
    yield Ratio("its median champion, to the optimum", champion, optimum, "points", at_least=0.9995)
