"""What the benchmarks share."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any


class PeerMissingError(Exception):
    pass


@dataclass(frozen=True)
class Ratio:
    what: str
    ours: float
    theirs: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= self.ours / self.theirs <= (self.at_most or float("inf"))

    def __str__(self) -> str:
        figures = f"{_figure(self.ours)} / {_figure(self.theirs)} {self.unit}"
        line = f"{self.what}: {_figure(self.ours / self.theirs)}× ({figures})"
        if self.at_least or self.at_most:
            target = f"≥ {self.at_least:,}" if self.at_least else f"≤ {self.at_most:,}"
            line += f"; target {target}: {'met' if self.met else 'MISSED'}"
        return line


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def require(*peers: str) -> None:
    if missing := [peer for peer in peers if not find_spec(peer)]:
        raise PeerMissingError(f"No {' or '.join(missing)}. Try: pip install -e '.[bench]'")


def seconds(*jobs: Callable[[], object], repeats: int = 5, warms_up: bool = True) -> list[float]:
    """Each job's median time, after one warm-up. They take turns, to meet the same load."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats + warms_up):
        for job, taken in zip(jobs, times, strict=True):
            began = time.perf_counter()
            job()
            taken.append(time.perf_counter() - began)
    return [median(taken[warms_up:]) for taken in times]


def launch(*arguments: object) -> subprocess.Popen[bytes]:
    """Start a `ludogen` command with its output hidden."""
    command = [sys.executable, "-m", "ludogen", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def run(*arguments: object) -> None:
    """Run a `ludogen` command to its end. A failure must not pass for speed."""
    if code := launch(*arguments).wait():
        raise subprocess.CalledProcessError(code, list(map(str, arguments)))


def ask_peer(script: str, *arguments: object) -> Any:
    """Run one of `peers/` in its own process, and return the JSON on its last line."""
    python = os.environ.get("LUDOGEN_PEERS", sys.executable)
    command = [python, str(Path(__file__).parent / "peers" / script), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise PeerMissingError(f"{done.stderr.splitlines()[-1]}. Try: pip install -e '.[bench]'")
    return json.loads(done.stdout.splitlines()[-1])
