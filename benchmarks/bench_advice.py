"""Advice at a table, from process start to exit, beside importing the libraries that it needs."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from measuring import Ratio, run, seconds

COMMANDS = ("farkle advise 1 1 5 2 3 4", "cribbage discard 5 5 5 J 2 9")


def measure() -> Iterator[Ratio]:
    bare = partial(subprocess.run, [sys.executable, "-c", "import numba, polars, pydantic"])
    imports, *taken = seconds(bare, *(partial(run, *each.split()) for each in COMMANDS), repeats=7)
    for command, ours in zip(COMMANDS, taken, strict=True):
        yield Ratio(f"`{command}`, to a bare import", ours, imports, "s", at_most=2)
