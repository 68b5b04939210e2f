import random
import re
import subprocess
import sys
import time

import duckdb
import pytest
from support import QUICK_FLAGS, ROOT, Coins, assert_same_tables, launch, quick, wait_until

import ludogen
from ludogen import InputError, StoreError
from ludogen.queries.runner import connect
from ludogen.store import commit_queue, compaction
from ludogen.store.parts import list_parts
from ludogen.store.run import Run

COINS = f"{ROOT}/tests/support.py:Coins"
# A run with blocks of ten, which kills itself at its nth step on the disk, or nth in one function.
DOOMED = """
import os, signal, sys
sys.path.insert(0, sys.argv[1])
from support import Coins, quick
from ludogen.store import compaction

compaction.BLOCK, compaction.GRACE_SECONDS = 10, 0
steps, function = int(sys.argv[2]), sys.argv[3]

def count(event, arguments):
    global steps
    if event in ("open", "os.rename", "os.remove", "os.mkdir") and "killed" in str(arguments[0]):
        frame, counts = sys._getframe(), function == "any"
        while frame := frame.f_back:
            counts |= frame.f_code.co_name == function
        steps -= counts
        if steps == 0:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count)
quick(Coins, run="killed", generations=300)
"""


def spans(run):
    return [(part.first, part.last) for part in Run(run).parts()]


@pytest.mark.slow
def test_generations_merge_into_hundreds_and_nothing_changes(monkeypatch):
    quick(Coins, run="merged", generations=130)
    assert spans("merged") == [(0, 99), (100, 128), (129, 129)]
    quick(Coins, run="merged", generations=202)
    assert spans("merged") == [(0, 99), (100, 199), (200, 200), (201, 201)]
    assert len(list(Run("merged").parts_folder.iterdir())) == 4
    monkeypatch.setattr(compaction, "_merge", lambda *_: None)
    monkeypatch.setattr(commit_queue, "QUICK_SECONDS", 0)
    quick(Coins, run="loose", generations=202)
    assert len(spans("loose")) == 202
    assert_same_tables("merged", "loose")
    assert ludogen.export("merged", 5_000_003).equals(ludogen.export("loose", 5_000_003))


@pytest.mark.slow
def test_twenty_kills_half_of_them_in_compaction_change_nothing():
    quick(Coins, run="whole", generations=300)
    moments, half_merged = random.Random(1), 0
    for function, most in [("any", 250), ("_merge", 90), ("any", 250), ("_delete_covered", 9)] * 5:
        steps = moments.randint(1, most)
        command = [sys.executable, "-c", DOOMED, ROOT / "tests", str(steps), function]
        assert subprocess.run(command).returncode == -9
        half_merged += bool(list_parts(Run("killed").parts_folder)[1])
        if length := Run("killed").length():
            seen = ludogen.sql("SELECT generation FROM generations ORDER BY 1", run="killed")
            assert seen["generation"].to_list() == list(range(length))
    assert half_merged
    quick(Coins, run="killed", generations=300)
    assert_same_tables("whole", "killed")
    assert list_parts(Run("killed").parts_folder)[1] == []


@pytest.mark.slow
def test_queries_during_a_run_see_each_generation_once(runs):
    page = (ROOT / "docs/store.md").read_text("utf-8")
    plain = re.search(r"```sql\n(SET VARIABLE.*?)```", page, re.S)[1]
    plain = plain.replace("data/runs/nightly", str(runs / "live"))
    flags = ["--run", "live", "--generations", 130, "--no-report", *QUICK_FLAGS]
    lengths = set()
    with launch("evolve", COINS, "--direct", *flags) as process:
        wait_until(Run("live").length)
        while process.poll() is None:
            for seen in (duckdb.connect().sql(plain).pl(), ludogen.sql("FROM generations")):
                assert sorted(seen["generation"]) == list(range(len(seen)))
                lengths.add(len(seen))
            time.sleep(0.02)
    assert process.returncode == 0
    assert len(lengths) > 5
    assert 130 in lengths


@pytest.mark.slow
def test_an_open_query_keeps_its_files(monkeypatch):
    monkeypatch.setattr(compaction, "READER_SECONDS", 1.2)
    quick(Coins, run="a", generations=10)
    with connect([Run("a")]) as connection:
        quick(Coins, run="a", generations=30)
        assert spans("a") == [(0, 28), (29, 29)]
        assert connection.sql("SELECT count(fitness) FROM players").fetchall() == [(400,)]


def test_damage_is_not_merged_under_a_fresh_checksum():
    quick(Coins, run="a", generations=3)
    parts = Run("a").parts()
    parts[0].file("players").write_bytes(parts[1].file("players").read_bytes())
    with pytest.raises(StoreError, match="checksum"):
        compaction._merge(parts[:2], prune=False)
    assert Run("a").parts() == parts


@pytest.mark.parametrize("selection", ["top", "tournament"])
@pytest.mark.slow
def test_a_run_can_keep_only_the_genomes_that_matter(selection):
    settings = {"selection": selection, "elites": 0}
    whole = quick(Coins, run="all", generations=102, settings=settings)
    quick(Coins, run="few", generations=50, settings=settings | {"keep_genomes": "parents"})
    assert ludogen.evolve(Coins, run="few", more=52).champion == whole.champion
    needed = """FROM genomes SEMI JOIN (
        FROM players WHERE selected OR rank = 1 OR generation = 101) USING (run, player_id)"""
    query = "SELECT * EXCLUDE run FROM ({}) ORDER BY player_id"
    kept = ludogen.sql(query.format("FROM genomes"), run="few")
    assert kept.equals(ludogen.sql(query.format(needed), run="all"))
    assert len(kept) < 102 * 40 / 3
    lost = ludogen.sql("SELECT min(player_id) FROM players WHERE rank > 1 AND NOT selected").item()
    with pytest.raises(InputError, match="did not keep"):
        ludogen.export("few", lost)


def test_runs_lists_status_size_and_best(cli):
    assert cli("runs", "--json").json == []
    assert "no runs" in cli("runs").err
    outcome = quick(run="a", generations=2)
    quick(Coins, run="b", generations=1)
    Run("b").manifest_file.write_text("{")
    a, b = cli("runs", "--json").json
    assert (a["status"], a["generations"], a["best"]) == ("finished", 2, outcome.champion.exact)
    assert a["bytes"] == sum(p.stat().st_size for p in outcome.folder.rglob("*") if p.is_file())
    assert b["status"] == "unreadable"
    assert "kB" in cli("runs").out


def test_quick_generations_share_parts_and_store_the_same(monkeypatch):
    monkeypatch.setattr(commit_queue, "BLOCK", 10)
    for name, seconds in {"apart": 0, "together": 60}.items():
        monkeypatch.setattr(commit_queue, "QUICK_SECONDS", seconds)
        quick(run=name, generations=19)
    spans = [(part.first, part.last) for part in Run("together").parts()]
    assert spans[-3:] == [(10, 10), (11, 17), (18, 18)] and len(Run("apart").parts()) == 19
    for name in ("apart", "together"):
        ludogen.evolve(branch=f"{name}@14", run=f"{name}-on", generations=16, report=False)
    assert_same_tables("apart", "together")
    assert_same_tables("apart-on", "together-on")
