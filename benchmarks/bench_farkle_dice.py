"""Loaded dice, the card and the exact grade, each beside the solve of the fair two-player game."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator

from measuring import Ratio, seconds

from ludogen.games import farkle
from ludogen.games.farkle.card import best_card
from ludogen.games.shipped import champion

OWN = [{"name": name, "count": 2, "seat": 0} for name in ("odd", "heavenly kingdom")]
OTHERS = [{"name": name, "count": 2, "seat": 1} for name in ("lucky", "devil's head")]
LOADED = farkle.load_rules("kingdom-come").model_dump() | {"target": 4000, "loaded": OWN + OTHERS}


def afresh(job: Callable[[], object]) -> Callable[[], None]:
    """The job with nothing solved before it, in memory or on disk."""

    def run() -> None:
        modules = [module for name, module in sys.modules.items() if farkle.__name__ in name]
        for module in modules:
            for each in vars(module).values():
                if hasattr(each, "cache_clear"):
                    each.cache_clear()
        with tempfile.TemporaryDirectory() as os.environ["LUDOGEN_CACHE"]:
            job()
        del os.environ["LUDOGEN_CACHE"]

    return run


def measure() -> Iterator[Ratio]:
    jobs = {
        "the best turn for three kinds of dice": (lambda: farkle.solve_turn(LOADED), 3),
        "their whole game, to 4,000": (lambda: farkle.win_probability(rules=LOADED), 30),
        "the card, with its own solve": (lambda: best_card("standard"), 4),
        "the exact grade of farkle-match, with its own solve": (
            lambda: farkle.MatchProblem().exact(champion("farkle-match")),
            4,
        ),
    }
    fair, *times = seconds(
        afresh(farkle.win_probability), *(afresh(job) for job, _ in jobs.values()), repeats=1
    )
    for (what, (_, most)), taken in zip(jobs.items(), times, strict=True):
        yield Ratio(f"{what}, to the fair solve", taken, fair, "s", at_most=most)
