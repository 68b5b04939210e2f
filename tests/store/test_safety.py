import errno
import json
import os
import random
import signal
import time

import duckdb
import polars as pl
import pytest
from support import QUICK_FLAGS, Coins, assert_same_tables, launch, quick, wait_until

import ludogen
from ludogen import InputError, StoreError
from ludogen.store.run import Run
from ludogen.store.writer import write_run


@pytest.mark.slow
def test_kills_at_random_moments_change_nothing():
    quick(run="whole", generations=50)
    command = ["evolve", "--direct", "--run", "killed", "--generations", 50, *QUICK_FLAGS]
    run, moments = Run("killed"), random.Random(0)
    for stored in (0, 1, 20):
        with launch(*command) as process:
            wait_until(lambda stored=stored: run.folder.exists() and run.length() >= stored)
            time.sleep(moments.random() * 0.03)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    assert run.status() == "interrupted"
    assert ludogen.evolve(run="killed", report=False).generations == 50
    assert_same_tables("whole", "killed")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_a_stopped_run_says_how_to_resume(stop):
    with launch("evolve", "--direct", "--run", "a", "--generations", 9999, *QUICK_FLAGS) as process:
        wait_until(Run("a").length)
        assert Run("a").status() == "running"
        process.send_signal(stop)
        _, said = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "ludogen evolve --run a" in said
    assert "Traceback" not in said


def test_a_second_writer_is_refused():
    quick(Coins, run="a", generations=2)
    with write_run(Run("a")), pytest.raises(StoreError, match="Another process"):
        ludogen.evolve(Coins, run="a", more=1)
    assert Run("a").length() == 2


@pytest.mark.parametrize("room", [2, 9, 22, 24, 27])
@pytest.mark.slow
def test_a_full_disk_loses_no_finished_generation(room, monkeypatch):
    quick(Coins, run="whole", generations=6)
    writes, fsync = iter(range(room)), os.fsync

    def fill_up(descriptor):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "full")
        fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        with pytest.raises(StoreError, match="No space left on device"):
            quick(Coins, run="full", generations=6)
    assert Run("full").length() >= (room - 4) // 7
    quick(Coins, run="full", generations=6)
    assert_same_tables("whole", "full")


@pytest.mark.parametrize("file", ["players.parquet", "genomes.parquet", "part.json"])
@pytest.mark.parametrize("harm", ["cut", "delete"])
@pytest.mark.slow
def test_a_damaged_file_is_named_and_its_advice_works(file, harm, tmp_path):
    quick(Coins, run="whole", generations=5)
    quick(Coins, run="a", generations=3)
    part = Run("a").parts()[-1]
    path = part.folder / file
    path.write_bytes(path.read_bytes()[:40]) if harm == "cut" else path.unlink()
    with pytest.raises(StoreError, match=f"{file} is damaged"):
        ludogen.evolve(Coins, run="a", more=2)
    with pytest.raises(StoreError, match=f"{file} is damaged"):
        ludogen.sql("SELECT * FROM players JOIN genomes USING (run, player_id)", run="a")
    assert Run("a").length() == 3
    assert ludogen.sql("SELECT count(*) FROM generations", run="whole").item() == 5
    part.folder.rename(tmp_path / "aside")
    ludogen.evolve(Coins, run="a", generations=5)
    assert_same_tables("whole", "a")


def test_a_damaged_or_newer_manifest_hides_no_other_run():
    for name in "abc":
        quick(Coins, run=name, generations=1)
    Run("a").manifest_file.write_text("{")
    Run("b").manifest_file.write_text(json.dumps({"format_version": 99}))
    with pytest.warns(UserWarning, match="damaged|Upgrade"):
        assert ludogen.sql("SELECT run FROM runs").item() == "c"
    with pytest.raises(StoreError, match="format 99"):
        ludogen.evolve(Coins, run="b")


@pytest.mark.parametrize("name", ["", "../up", "a b", "a" * 65, "é", "a'--"])
def test_run_names_are_plain(name, runs):
    with pytest.raises(InputError, match="cannot name a run"):
        quick(Coins, run=name)
    assert not runs.exists()


def test_a_folder_of_other_files_is_left_alone(runs):
    (runs / "notes").mkdir(parents=True)
    (runs / "notes/ideas.txt").write_text("mine")
    with pytest.raises(StoreError, match="not a run"):
        quick(Coins, run="notes")
    assert [path.name for path in (runs / "notes").iterdir()] == ["ideas.txt"]


@pytest.mark.slow
def test_a_moved_run_opens_in_plain_tools_and_resumes(tmp_path):
    quick(run="a", generations=3)
    odd = tmp_path / "it's [a] x=1 store*"
    odd.mkdir()
    moved = Run("a").folder.rename(tmp_path / "moved")
    assert duckdb.sql(f"FROM '{moved}/parts/*/players.parquet'").pl().height == 120
    assert pl.read_parquet(moved / "parts/*/genomes.parquet").height == 120
    moved.rename(odd / "b")
    ludogen.evolve(run="b", more=1, runs=odd)
    assert ludogen.sql("SELECT run, count(*) FROM players GROUP BY 1", runs=odd).row(0) == (
        "b",
        160,
    )


@pytest.mark.parametrize(
    ("first", "status"), [(KeyboardInterrupt, "interrupted"), (KeyError, "failed")]
)
def test_an_error_on_the_way_out_does_not_hide_an_interruption(first, status):
    quick(run="a", generations=1)
    with pytest.raises(ValueError, match="tidying"), write_run(Run("a")) as writer:
        writer.start({})
        try:
            raise first
        finally:
            raise ValueError("while tidying up")
    assert Run("a").status() == status
