"""farkle-simulation's naive player at its fastest: its score table loaded, its printing off."""

import builtins
import json
import os
import sys
import time
from collections.abc import Callable
from importlib.resources import files

os.chdir(str(files("farkle_simulation") / "components"))  # it finds its table only from here
builtins.print = lambda *_, **__: None

from farkle_simulation.components.simulation import simulate_game  # noqa: E402
from farkle_simulation.components.strategy import NaiveStrategy  # noqa: E402


def rate(job: Callable[[], object], count: int) -> float:
    rates = []
    for _ in range(5):
        began = time.perf_counter()
        for _ in range(count):
            job()
        rates.append(count / (time.perf_counter() - began))
    return sorted(rates)[2]


naive = NaiveStrategy(train=True)
turns = rate(lambda: naive.turn(0, 0), 30_000)
games = rate(lambda: simulate_game(naive, naive, train=True), 700)
sys.stdout.write(json.dumps({"turns": turns, "games": games}) + "\n")
