"""What each release stored opens whole, and can be extended. Its new rows may be other ones."""

import asyncio
import json
import shutil
from contextlib import closing

import polars as pl
import pytest
from released.sample_runs import ARENA_GAMES, MORE_RUNS, OWN_GAME, OWN_PROBLEM, RUNS, SECOND
from support import ROOT

import ludogen
from ludogen.app.arena.database import Database
from ludogen.app.arena.manager import GameManager

CODE = {
    "own": OWN_PROBLEM,
    "raffle": OWN_GAME,
    "separable": f"{SECOND}/wide.py:Wide",
    "eda": f"{SECOND}/wide.py:Coins",
}
OTHER_JOBS = {
    "training": lambda run: ludogen.train(run=run),
    "tournament": lambda run: ludogen.tournament(run=run),
    "raffle-league": lambda run: ludogen.tournament(OWN_GAME, run=run),
    "playtest": lambda run: ludogen.playtest(OWN_GAME, run=run),
}
STORED = [(1, name) for name in RUNS] + [(2, name) for name in RUNS | MORE_RUNS]


@pytest.fixture
def unpack(runs):
    return lambda n: shutil.unpack_archive(ROOT / f"tests/fixtures/release-{n}/runs.zip", runs)


def cut_short(folder):
    """Remove the last part, as if the job had been stopped before it."""
    shutil.rmtree(max((folder / "parts").iterdir()))
    (folder / "ratings.parquet").unlink(missing_ok=True)


@pytest.mark.parametrize("release", [1, 2])
@pytest.mark.slow
def test_every_stored_row_is_in_its_view(release, unpack, runs):
    unpack(release)
    assert set(ludogen.list_runs()["status"]) == {"finished"}
    files = list(runs.rglob("*.parquet"))
    for table in {file.stem for file in files} - {"weights"}:
        stored = sum(len(pl.read_parquet(file)) for file in files if file.stem == table)
        assert ludogen.sql(f"SELECT count(*) FROM {table}").item() == stored, table


@pytest.mark.parametrize(
    ("release", "name"), [each for each in STORED if each[1] not in (*OTHER_JOBS, "match")]
)
@pytest.mark.slow
def test_an_evolution_is_extended(release, name, unpack):
    unpack(release)
    before = ludogen.sql("FROM generations ORDER BY generation", run=name)
    ludogen.evolve(CODE.get(name), run=name, more=2, report=False)
    after = ludogen.sql("FROM generations ORDER BY generation", run=name)
    assert after.head(-2).equals(before)
    spread = before["mean"].max() - before["mean"].min()
    assert after["mean"][-1] > before["mean"][-1] - spread, "it goes on from where it was"


@pytest.mark.parametrize(("release", "name"), [each for each in STORED if each[1] in OTHER_JOBS])
@pytest.mark.slow
def test_another_job_is_finished(release, name, unpack, runs):
    unpack(release)
    files = set((runs / name).rglob("*.parquet"))
    cut_short(runs / name)
    OTHER_JOBS[name](name)
    assert set((runs / name).rglob("*.parquet")) == files


def test_a_match_gives_its_result_again(unpack):
    unpack(2)
    wins = ludogen.sql("SELECT avg(win) FROM games WHERE player = 'greedy'", run="match").item()
    assert ludogen.match(run="match").win_rate == [wins, 1 - wins]


def test_arena_games_replay_to_the_same_position(unpack, runs):
    unpack(2)

    async def situations(manager):
        tables = [await manager.table(record.id) for record in manager.database.running(0)]
        return {t.game.name: t.game.situation(t.game.view(t.state, t.to_move)) for t in tables}

    own = [ludogen.load_game(name) for name in ARENA_GAMES if name != "farkle"]
    with (
        closing(Database(runs / "arena.sqlite")) as database,
        closing(GameManager(database, runs, own)) as manager,
    ):
        assert asyncio.run(situations(manager)) == json.loads((runs / "arena.json").read_text())


@pytest.mark.parametrize("name", ["own", "kingdomino-board"])
def test_gene_origin_says_where_an_old_record_cannot_answer(name, unpack):
    unpack(1)
    with pytest.warns(UserWarning, match="rows have origin = 'unknown': the run is in format 1"):
        origins = ludogen.query("gene-origin", run=name, player=5_000_004)
    genomes = dict(ludogen.sql("SELECT player_id, genes FROM genomes", run=name).rows())
    assert len(origins) == len(genomes[0])
    for gene, value, player in origins.select("gene", "value", "player_id").rows():
        assert genomes[player][gene - 1] == value


def forget(folder, section, key):
    """Make it a run from before this rule or setting existed."""
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest[section][key]
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("name", "section", "key"),
    [
        ("knime", "rules", "must_roll_hot_dice"),
        ("knime", "recipe", "islands"),
        ("tournament", "rules", "triples"),
        ("training", "rules", "harmony"),
        ("training", "recipe", "half_life"),
    ],
)
@pytest.mark.slow
def test_what_a_run_never_heard_of_counts_as_its_default(name, section, key, unpack, runs):
    unpack(1)
    forget(runs / name, section, key)
    parts = sorted((runs / name / "parts").iterdir())
    cut_short(runs / name)
    OTHER_JOBS.get(name, lambda run: ludogen.evolve(run=run, report=False))(name)
    assert sorted((runs / name / "parts").iterdir()) == parts


def test_a_new_rule_cannot_be_turned_on_in_an_old_run(unpack, runs):
    unpack(1)
    forget(runs / "knime", "rules", "final_round")
    with pytest.raises(ludogen.InputError, match="the rule final_round was False, not True"):
        ludogen.evolve(run="knime", rules={"final_round": True})


@pytest.mark.slow
def test_a_run_that_is_longer_than_its_recipe_now_is_resumes_when_that_is_named_again():
    settings = {"population": 4, "trials": 2, "contenders": 0, "holdout_trials": 2}
    options = {"run": "old", "settings": settings, "report": False}
    ludogen.evolve(generations=32, time_limit=0.001, **options)
    assert ludogen.evolve(recipe="refined", **options).generations == 32
