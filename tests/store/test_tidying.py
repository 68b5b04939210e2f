"""Deleting and pruning runs."""

import shlex
import shutil

import pytest
from support import QUICK, Coins, assert_same_tables, quick

import ludogen
from ludogen.report.next_commands import NextCommands, OwnCode
from ludogen.store import parts, readers
from ludogen.store.run import Run
from ludogen.store.writer import write_run

PARENTS_ONLY = {"keep_genomes": "parents"}


def test_deleting_needs_a_yes_and_leaves_branches_whole(cli, runs):
    quick(Coins, run="a", generations=3)
    ludogen.evolve(Coins, branch="a@2", run="b", report=False)
    shutil.copytree(runs / "a", runs / "copy")
    assert "Add --yes" in cli("runs", "delete", "a").refusal
    assert "Unknown run" in cli("runs", "delete", "a", "../runs", "--yes").refusal
    assert cli("runs", "delete", "A", "--yes", "--json").json["deleted"] == ["a"]
    assert sorted(path.name for path in runs.iterdir()) == ["b", "copy"]
    assert_same_tables("b", "copy")
    assert ludogen.evolve(Coins, run="b", more=1, report=False).generations == 4


def test_a_branch_can_be_repeated_after_its_original_is_deleted(cli):
    quick("farkle-turn", run="a", generations=4)
    ludogen.evolve(branch="a@2", run="b", settings={"mutation_rate": 0.5}, report=False)
    ludogen.delete_runs("a")
    words = shlex.split(NextCommands(Run("b"), OwnCode()).repeat())[1:]
    assert cli(*words, "--run", "again", "--direct", "--no-report").code == 0
    assert_same_tables("b", "again")


@pytest.mark.parametrize("action", ["delete", "prune"])
def test_a_running_run_is_refused_and_none_is_touched(action, cli):
    for name in ("idle", "busy"):
        quick(Coins, run=name, generations=2)
    size = Run("idle").size()
    with write_run(Run("busy")):
        assert "busy is running" in cli("runs", action, "idle", "busy", "--yes").refusal
    assert Run("idle").size() == size


def test_an_original_stays_until_its_branch_has_copied_it(runs):
    quick(Coins, run="a", generations=3)
    ludogen.evolve(Coins, branch="a@2", run="b", report=False)
    shutil.rmtree(runs / "b/parts")
    with pytest.raises(ludogen.StoreError, match="b has not finished copying from a"):
        ludogen.delete_runs("a")
    assert list(ludogen.delete_runs("a", "b")) == ["a", "b"]


def test_a_sweep_a_damaged_run_and_a_link_are_deleted(runs, tmp_path):
    ludogen.sweep(Coins, name="s", seeds=[1, 2], generations=1, settings=QUICK)
    quick(Coins, run="far", generations=1, runs=tmp_path / "other")
    (runs / "link").symlink_to(tmp_path / "other/far")
    quick(Coins, run="damaged", generations=1)
    (runs / "damaged/manifest.json").write_text("{")
    assert len(ludogen.delete_runs("s", "link", "damaged")) == 4
    assert list(runs.iterdir()) == []
    Run("far", tmp_path / "other").verify()


@pytest.mark.parametrize("generations", [2, pytest.param(22, marks=pytest.mark.slow)])
def test_pruning_a_stored_run_leaves_what_keep_genomes_would_have(generations, runs):
    """Either length leaves one part before the newest: a single generation, or a merged one."""
    quick(Coins, run="lean", generations=generations, settings=PARENTS_ONLY)
    quick(Coins, run="pruned", generations=generations)
    shutil.copytree(runs / "pruned", runs / "set")
    assert ludogen.prune_runs("pruned")["pruned"] > 0
    ludogen.evolve(Coins, run="set", settings=PARENTS_ONLY, report=False)
    kept = ludogen.sql("SELECT count(*) FROM genomes", run="set").item()
    assert kept == 10 * (generations - 1) + 40
    for name in ("pruned", "set"):
        assert_same_tables("lean", name)
        assert Run(name).status() == "finished"


@pytest.mark.parametrize("renames", [0, 1, 2])
def test_a_prune_that_is_cut_short_loses_nothing(renames, monkeypatch):
    quick(Coins, run="a", generations=2)
    players, left = ludogen.sql("FROM players"), iter(range(renames))

    def rename(source, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        source.replace(target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(parts, "rename", rename)
        ludogen.prune_runs("a")
    assert ludogen.sql("FROM players").equals(players)
    ludogen.prune_runs("a")
    assert [each.name for each in sorted(Run("a").parts_folder.iterdir())] == [
        "000000-000000",
        "000001-000001",
    ]
    assert len(ludogen.sql("FROM genomes")) == 50


def test_a_query_that_is_reading_keeps_a_run_in_place(runs, monkeypatch):
    quick(Coins, run="a", generations=1)
    monkeypatch.setattr(readers, "WAIT_SECONDS", 0)
    with readers.reading(runs), pytest.raises(ludogen.StoreError, match="A query is reading"):
        ludogen.delete_runs("a")
    Run("a").verify()
