"""A match of a game in plain Python, from process start to exit, on every core and on one."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from measuring import Ratio, run, seconds

EXAMPLES = Path(__file__).parents[1] / "examples"
RULE_OF_28 = f"{EXAMPLES}/rule_of_28.py:RuleOf28"
MATCH = ("match", f"{EXAMPLES}/cant_stop.py:CantStop", RULE_OF_28, RULE_OF_28)
SHORT, LONG = (200, 600), 5000
"""In games. The long match takes about half a minute on one core."""


def play(games: int, threads: int) -> None:
    run(*MATCH, "--games", games, "--threads", threads)


def halves_side_by_side() -> None:
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(play, [LONG // 2] * 2, [1, 1]))


def measure() -> Iterator[Ratio]:
    for games in SHORT:
        one, two = seconds(partial(play, games, 1), partial(play, games, 2), repeats=3)
        yield Ratio(f"{games} games of Can't Stop, one core to two", one, two, "s", at_least=0.95)
    jobs = partial(play, LONG, 1), partial(play, LONG, 2), halves_side_by_side
    one, two, apart = seconds(*jobs, repeats=1, warms_up=False)
    yield Ratio(f"{LONG:,} games, one core to two", one, two, "s", at_least=1.7)
    yield Ratio("  the most to be had: one core to two separate jobs of half each", one, apart, "s")
