"""Helpers for the tests."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
from polars.testing import assert_frame_equal

import ludogen
from ludogen.games.farkle.moves import check_move, dice_left
from ludogen.games.farkle.scoring import keeps_of
from ludogen.orchestration.settings import own_database
from ludogen.queries.runner import connect, fetch
from ludogen.store.run import Run

ROOT = Path(__file__).parents[1]
LUDOGEN = [sys.executable, "-m", "ludogen"]
QUICK = {"population": 40, "trials": 200, "contender_trials": 200, "holdout_trials": 500}
QUICK_FLAGS = [word for key, value in QUICK.items() for word in ("--set", f"{key}={value}")]
PIG, CANT_STOP, WHIST, GOOFSPIEL = (
    f"{ROOT}/examples/{name}"
    for name in (
        "pig_game.py:Pig",
        "cant_stop.py:CantStop",
        "whist.py:Whist",
        "goofspiel.py:Goofspiel",
    )
)
SIZES = {"phone": {"width": 375, "height": 740}, "desktop": {"width": 1200, "height": 800}}
CUT_OFF = """(selector) => [...document.querySelectorAll(selector)]
  .filter((box) => box.scrollWidth > box.clientWidth + 1).length"""

_ORDER = {
    "players": "player_id",
    "genomes": "player_id",
    "generations": "generation",
    "traits": "generation, gene, allele",
    "strategies": "ALL",
    "recombinations": "player_id",
    "states": "generation, name",
}


class Coins(ludogen.Problem):
    """Count the ones, with noise that every player shares."""

    name = "coins"
    genes = ludogen.Choices([f"coin {n}" for n in range(20)], 2)

    def score(self, genomes, seed, trials):
        luck = np.random.default_rng(seed).normal(size=20) / np.sqrt(trials)
        return (genomes * (1 + luck)).sum(axis=1), np.full(len(genomes), 0.1)


class Duel(ludogen.Contest):
    """Have more ones than the opponents have, where they have fewest."""

    name = "duel"
    genes = Coins.genes

    def score(self, genomes, seed, trials, opponents=None):
        lacking = 1 if opponents is None else 1.5 - opponents.mean(axis=0)
        return Coins().score(genomes * lacking, seed, trials)


def quick(problem=None, *, settings=None, **options):
    return ludogen.evolve(problem, settings=QUICK | (settings or {}), **{"report": False} | options)


def assert_same_tables(one, other):
    with connect([Run(one)]) as first, connect([Run(other)]) as second:
        for view, order in _ORDER.items():
            aside = "run, seconds" if view == "generations" else "run"
            query = f"SELECT * EXCLUDE ({aside}) FROM {view} ORDER BY {order}"
            tables = [fetch(connection, query) for connection in (first, second)]
            assert view in ("strategies", "recombinations", "states") or len(tables[0])
            assert_frame_equal(*tables, check_exact=True)


def launch(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*LUDOGEN, *map(str, arguments)], **pipes | options)


def look(page, name):
    """Nothing may scroll sideways. With LUDOGEN_SHOTS set to a folder, keep a picture there."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("LUDOGEN_SHOTS"):
        page.screenshot(path=f"{folder}/{name}-{page.viewport_size['width']}.png", full_page=True)


def prefect_database():
    """The SQLite file of the servers that this test's commands start."""
    return own_database(Path(os.environ["PREFECT_HOME"]))


def wait_until(condition, seconds=120, pause=0.01):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(pause)
    return result


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def referee_turn(choose, throw, rules):
    """What `choose(roll, total)` banks in a Farkle turn, on the dice of `throw(count)`."""
    total, count = 0, 6
    while keeps := keeps_of(roll := throw(count), rules):
        move = choose(roll, total)
        check_move(move, roll, total, rules, rules.min_bank)
        total += keeps[move.keep]
        if move.action == "bank":
            return total
        count = dice_left(roll, move.keep)
    return 0


def kill_now_and_then(arguments, run, length, kills=3):
    """SIGKILL a command each time that it has stored something more, short of `length`."""
    for _ in range(kills):
        before = run.length()
        with launch(*arguments) as process:
            wait_until(lambda before=before: run.length() > before or process.poll() is not None)
            process.kill()
        assert before < run.length() < length


def task_edges():
    """The edges between the task runs in Prefect's database, as pairs of names."""
    with closing(sqlite3.connect(prefect_database())) as database:
        tasks = database.execute("SELECT id, name, task_inputs FROM task_run").fetchall()
    names = {task: name for task, name, _ in tasks}
    return {
        (names.get(source["id"]), name)
        for _, name, inputs in tasks
        for sources in json.loads(inputs).values()
        for source in sources
    }


def abort(*_):
    """End this process as a crash would."""
    os._exit(134)
