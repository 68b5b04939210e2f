"""A match of a game in plain Python, from process start to exit, on every core and on one."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import Ratio, run, seconds

EXAMPLES = Path(__file__).parents[1] / "examples"
RULE_OF_28 = f"{EXAMPLES}/rule_of_28.py:RuleOf28"
MATCH = ("match", f"{EXAMPLES}/cant_stop.py:CantStop", RULE_OF_28, RULE_OF_28)
TARGETS = {200: 0.95, 600: 0.95, 4000: 1.7}
"""By the number of games. The last takes about half a minute on one core."""


def measure() -> Iterator[Ratio]:
    for games, target in TARGETS.items():
        jobs = [partial(run, *MATCH, "--games", games, "--threads", n) for n in (1, 2)]
        one, two = seconds(*jobs, repeats=3 if target < 1 else 1, warms_up=games == min(TARGETS))
        yield Ratio(f"{games:,} games of Can't Stop, one core to two", one, two, "s", target)
