"""Games in other processes and on Dask, and the one limit on threads."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal
from support import CANT_STOP, LUDOGEN, quick

import ludogen
from ludogen.common.threads import limited_to, thread_count
from ludogen.scoring import game_workers

PLAYER = """
import os, time, warnings
from pathlib import Path
import ludogen

class Noting(ludogen.Player):
    thread_safe = True

    def move(self, view, rng):
        Path(f"{os.getpid()}.pid").touch()
        if os.getpid() != PARENT:
            warnings.warn("from afar")
        elif WAITS and len(list(Path().glob("*.pid"))) < 2:
            sum(range(400_000))  # or a short job would be over before the others are ready
        return view.legal_moves()[rng.integers(len(view.legal_moves()))]
"""
JOBS = {
    "match": lambda **given: ludogen.match(CANT_STOP, "p.py:Noting", "random", **given),
    "tournament": lambda **given: ludogen.tournament(CANT_STOP, "p.py:Noting", "random", **given),
    "playtest": lambda **given: ludogen.playtest(CANT_STOP, player="p.py:Noting", **given),
}


def played(job, run, waits=False, **options):
    Path("p.py").write_text(f"{PLAYER}\nPARENT, WAITS = {os.getpid()}, {waits}")
    for file in Path().glob("*.pid"):
        file.unlink()
    JOBS[job](run=run, games=60, **options)
    tables = ["playtest_games", "playtest_moves"] if job == "playtest" else ["games"]
    return [ludogen.sql(f"SELECT * EXCLUDE run FROM {t} ORDER BY ALL", run=run) for t in tables]


@pytest.mark.slow
@pytest.mark.parametrize("job", JOBS)
def test_plain_python_is_played_in_processes_with_the_same_results(job, monkeypatch):
    monkeypatch.setattr(game_workers, "WORTH_PROCESSES_SECONDS", 0)
    alone = played(job, "alone", threads=1)
    assert len(list(Path().glob("*.pid"))) == 1
    with pytest.warns(match="from afar"):
        shared = played(job, "shared", waits=True, threads=2)
    for one, other in zip(alone, shared, strict=True):
        assert_frame_equal(one, other)


@pytest.mark.slow
def test_dask_plays_a_game_that_has_a_cached_function():
    (alone,), (shared,) = played("match", "a", threads=1), played("match", "b", dask="local")
    assert not Path(f"{os.getpid()}.pid").exists()
    assert_frame_equal(alone, shared)


def test_the_limit_holds_for_every_pool_that_starts_under_it_and_then_ends(cli):
    quick(generations=1)
    before = dict(os.environ)
    with limited_to(3):
        assert thread_count() == 3
    assert cli("sql", "SELECT current_setting('threads') AS n", "--threads", 1, "--json").json == [
        {"n": 1}
    ]
    assert os.environ == before
    assert "whole number" in cli("farkle", "solve", "--threads", "two").refusal


def test_no_library_with_a_pool_is_imported_before_the_limit_is_read():
    code = f"import sys, {LUDOGEN[-1]}.app.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "cyclopts" in loaded and not {"numpy", "polars", "jax"} & set(loaded.split())
