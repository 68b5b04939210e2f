"""What was stored in format 2 opens whole, and can be extended."""

import asyncio
import json
import shutil
from contextlib import closing

import pytest
from released.sample_runs import ARENA_GAMES, GRID, OWN_GAME, OWN_PROBLEM, SECOND

import ludogen
from ludogen.app.arena.database import Database
from ludogen.app.arena.manager import GameManager

CODE = {
    "own": OWN_PROBLEM,
    "raffle": OWN_GAME,
    "separable": f"{SECOND}/wide.py:Wide",
    "eda": f"{SECOND}/wide.py:Coins",
}


@pytest.fixture(autouse=True)
def stored(runs):
    shutil.unpack_archive(f"{SECOND}/runs.zip", runs)


@pytest.mark.parametrize("name", ["cma", "cma-branch", *CODE])
def test_a_run_is_extended(name):
    before = ludogen.sql("FROM generations ORDER BY generation", run=name)
    ludogen.evolve(CODE.get(name), run=name, more=2, report=False)
    after = ludogen.sql("FROM generations ORDER BY generation", run=name)
    assert after.head(-2).equals(before)
    spread = before["mean"].max() - before["mean"].min()
    assert after["mean"][-1] > before["mean"][-1] - spread, "it goes on from where it was"


def test_a_tournament_and_a_playtest_resume(runs):
    for last in ("raffle-league/parts/000001-000001", "playtest/parts/000001-000001"):
        shutil.rmtree(runs / last)
    (runs / "raffle-league/ratings.parquet").unlink()
    assert ludogen.tournament(OWN_GAME, run="raffle-league").ratings["games"][0] == 200
    assert len(ludogen.playtest(OWN_GAME, run="playtest", grid=GRID).variants) == 2


def test_arena_games_replay_to_the_same_position(runs):
    async def situations(manager):
        tables = [await manager.table(record.id) for record in manager.database.running(0)]
        return {t.game.name: t.game.situation(t.game.view(t.state, t.to_move)) for t in tables}

    own = [ludogen.load_game(name) for name in ARENA_GAMES if name != "farkle"]
    with (
        closing(Database(runs / "arena.sqlite")) as database,
        closing(GameManager(database, runs, own)) as manager,
    ):
        assert asyncio.run(situations(manager)) == json.loads((runs / "arena.json").read_text())
