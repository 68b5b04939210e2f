"""One damaged run never stops the others, and is never misread."""

import json
import os
import random
import shutil
import warnings
from pathlib import Path

import polars as pl
import pytest
from support import ROOT, Coins, quick

import ludogen
from ludogen import StoreError
from ludogen.app.arena.catalogue import Catalogue, standings
from ludogen.store import checksums
from ludogen.store.run import Run
from ludogen.store.writer import write_run

OLD = ROOT / "tests/fixtures/format-1"
VIEWS = [
    *("runs", "generations", "players", "traits", "alleles", "training", "games", "ratings"),
    # The columns and types of these two depend on which other runs there are.
    "(SELECT run, gene, label FROM genes)",
    "(SELECT * REPLACE (genes::DOUBLE[] AS genes) FROM genomes)",
]
EVERYTHING = " UNION ALL ".join(
    f"SELECT run, '{view}' AS view, sum(hash(row))::VARCHAR AS digest FROM {view} row GROUP BY run"
    for view in VIEWS
)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A store with two runs of each kind."""
    store = tmp_path_factory.mktemp("whole")
    quick(Coins, run="bred", generations=3, runs=store)
    quick(run="turn", generations=2, runs=store)
    ludogen.tournament("farkle", "random", "threshold", "naive", games=4, run="league", runs=store)
    ludogen.match("farkle", "random", "naive", games=4, run="match", runs=store)
    # The rounds of a stored training are written again, since training a net is slow.
    old = Run("trained", OLD)
    with write_run(Run("trained", store)) as writer:
        writer.create(old.manifest)
        writer.start({"rounds": 2})
        for number in range(2):
            tables = {name: old.history(name) for name in ("training", "weights")}
            renumbered = pl.lit(number, pl.Int32).alias("round")
            writer.commit({name: t.with_columns(renumbered) for name, t in tables.items()}, {})
    shutil.copytree(store / "league", store / "league-2")
    return store


def flip(path, luck):
    data = bytearray(path.read_bytes())
    # A flip in the label of the checksum leaves a whole file that merely has no checksum.
    label = b'"checksum"' if path.suffix == ".json" else b"ludogen-crc32:"
    start = data.rfind(label)
    spared = range(start, start + len(label) + 8) if start >= 0 else ()
    place = luck.choice([n for n in range(len(data)) if n not in spared])
    data[place] ^= 1 << luck.randrange(8)
    path.write_bytes(data)


def dead_link(path, _):
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    path.symlink_to(path.with_name("gone"))


HARMS = {
    "flip": flip,
    "empty": lambda path, _: path.write_bytes(b""),
    "cut": lambda path, luck: os.truncate(path, luck.randrange(1, path.stat().st_size)),
    "zero": lambda path, _: path.write_bytes(bytes(path.stat().st_size)),
    "delete": lambda path, _: path.unlink(),
    "dead link": dead_link,
    "lose its folder": lambda path, _: shutil.rmtree(path.parent),
    "dead link for its folder": lambda path, luck: dead_link(path.parent, luck),
}


def digests(**options):
    return set(ludogen.sql(EVERYTHING, **options).rows())


@pytest.fixture(scope="module")
def expected(whole):
    return digests(runs=whole)


@pytest.mark.parametrize(
    "seed",
    # Forty seeds give each harm to each kind of run. The first eight use each at least once.
    [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 40))],
)
@pytest.mark.slow
def test_one_file_damaged_at_random_costs_only_its_run(seed, whole, expected, runs):
    shutil.copytree(whole, runs)
    luck, harm = random.Random(seed), list(HARMS)[seed % len(HARMS)]
    name = ("bred", "turn", "league", "match", "trained")[seed % 5]
    within = runs / name / "parts" if harm == "lose its folder" else runs / name
    path = luck.choice(sorted(within.rglob("[!.]*.*")))
    HARMS[harm](path, luck)

    with pytest.warns(UserWarning, match=f"Skipping run {name}\\. .*damaged"):
        assert digests() == {row for row in expected if row[0] != name}
    with pytest.warns(UserWarning, match=f"Run {name} is unreadable"):
        statuses = dict(ludogen.list_runs().select("run", "status").rows())
    assert statuses == {row[0]: "finished" for row in expected} | {name: "unreadable"}
    culprit = name if "folder" in harm else f"{path.name} is damaged"
    with pytest.raises(StoreError, match=culprit):
        ludogen.sql("FROM runs", run=name)
    with pytest.raises(StoreError, match=culprit):
        ludogen.export(name)
    with warnings.catch_warnings(action="ignore"):
        assert {each["run"] for each in standings(runs)} == {"league", "league-2"} - {name}
        assert set(Catalogue(()).offerings(runs)[0]["champions"]) == {"run:turn", "run:trained"} - {
            f"run:{name}"
        }
        assert set(ludogen.query("compare-runs")["run"]) == {"bred", "turn"} - {name}


def test_a_flipped_bit_in_any_file_is_noticed(whole, runs):
    shutil.copytree(whole, runs)
    luck = random.Random(0)
    for path in sorted(runs.rglob("[!.]*.*")):
        data = path.read_bytes()
        for _ in range(3):
            flip(path, luck)
            with pytest.raises(StoreError):
                Run(path.relative_to(runs).parts[0]).verify()
            path.write_bytes(data)


def test_the_newest_undamaged_run_answers_by_default(whole, runs, cli):
    shutil.copytree(whole, runs)
    (runs / "turn/genes.parquet").write_bytes(b"PAR1")
    for words in (["query", "ancestry"], ["report", "--chart", "workflow", "--out", "a.svg"]):
        with warnings.catch_warnings(action="default"):
            reply = cli(*words)
        assert reply.code == 0
        assert "Skipping run turn" in reply.err
    assert "generation 2" in Path("a.svg").read_text("utf-8")
    (runs / "bred/genes.parquet").unlink()
    assert "Every run" in cli("query", "ancestry").refusal


@pytest.mark.parametrize(
    ("lost", "cause"),
    [
        ("bred/genes.parquet", "genes.parquet is damaged"),
        ("league/ratings.parquet", "ratings.parquet is damaged"),
        ("bred/parts/000000-000020", "generation 0 is missing"),
        ("bred/parts/000021-000021", "generation 21 is missing"),
        ("match/parts/000000-000000", "part 0 is missing"),
    ],
)
def test_a_run_from_before_checksums_is_checked_too(lost, cause, runs):
    shutil.copytree(OLD, runs)
    shutil.rmtree(runs / lost) if "parts" in lost else os.truncate(runs / lost, 200)
    with pytest.warns(UserWarning, match=cause):
        answered = ludogen.sql("SELECT run FROM runs")["run"]
    assert set(answered) == {"bred", "league", "match", "trained"} - {lost.split("/")[0]}


@pytest.mark.parametrize("lost", ["genes.parquet", "progress.json", "parts/000002-000002"])
def test_resuming_makes_again_what_is_lost(lost, whole, runs):
    shutil.copytree(whole / "bred", runs / "bred")
    (runs / "bred" / lost).rename("aside")
    with warnings.catch_warnings(record=True, action="always") as warned:
        ludogen.evolve(Coins, run="bred", report=False)
    assert any("progress.json" in str(each.message) for each in warned) == (lost == "progress.json")
    assert ludogen.sql("FROM players").equals(ludogen.sql("FROM players", run="bred", runs=whole))


def test_what_is_left_of_a_run_can_be_read_without_resuming(whole, runs):
    shutil.copytree(whole / "bred", runs / "bred")
    shutil.rmtree(runs / "bred/parts/000002-000002")
    with pytest.raises(StoreError, match=r"write \{\} in progress.json"):
        ludogen.export("bred")
    Run("bred").progress_file.write_text("{}")
    assert ludogen.list_runs().select("status", "generations").row(0) == ("interrupted", 2)


def test_a_large_file_is_read_again_only_when_it_changes(whole, runs, monkeypatch):
    shutil.copytree(whole / "bred", runs / "bred")
    read, checksum = [], checksums.checksum
    monkeypatch.setattr(checksums, "ALWAYS_READ_BYTES", 0)
    monkeypatch.setattr(checksums, "checksum", lambda path: read.append(path) or checksum(path))
    Run("bred").verify()
    Run("bred").verify()
    assert sorted(read) == sorted(runs.glob("bred/parts/*/*.parquet"))
    flip(read[0], random.Random(0))
    with pytest.raises(StoreError, match="checksum is wrong"):
        Run("bred").verify()


def test_other_line_endings_and_stray_files_are_not_damage(whole, runs):
    shutil.copytree(whole / "bred", runs / "bred")
    for path in list(runs.rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\x16\7")
        if path.suffix == ".json":
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (runs / "bred/mine.parquet").symlink_to("gone")
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert ludogen.evolve(Coins, run="bred", more=1, report=False).generations == 4
        assert ludogen.list_runs()["status"].to_list() == ["finished"]
        assert len(ludogen.sql("FROM genes")) == 20


def test_a_renamed_folder_is_mentioned(whole, runs):
    for name in ("good", "good copy"):
        shutil.copytree(whole / "bred", runs / name)
    for ask in (ludogen.list_runs, lambda: ludogen.sql("FROM runs")):
        with pytest.warns(UserWarning, match="Skipping run 'good copy'. Rename its folder"):
            assert ask()["run"].to_list() == ["good"]


def test_a_baseline_that_was_stored_as_null_is_left_out(runs):
    shutil.copytree(OLD / "bred", runs / "bred")
    manifest = json.loads(Run("bred").manifest_file.read_bytes())
    manifest["baselines"] = {"broken": None, "plain": 3.0}
    Run("bred").manifest_file.write_text(json.dumps(manifest))
    assert Run("bred").manifest.baselines == {"plain": 3.0}
    assert ludogen.list_runs()["status"].to_list() == ["finished"]
