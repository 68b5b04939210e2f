"""What users stored keeps opening. The fixtures are never regenerated."""

import shutil
from contextlib import closing

import pytest
from support import ROOT

import ludogen
from ludogen.app.arena.database import Database
from ludogen.app.arena.documents import position_of
from ludogen.app.arena.table import Table
from ludogen.queries.stored_views import view_files


@pytest.fixture(autouse=True)
def stored(runs):
    shutil.copytree(ROOT / "tests/fixtures/format-1", runs)


@pytest.mark.slow
def test_format_1_runs_open_play_and_resume():
    assert set(ludogen.list_runs()["status"]) == {"finished"}
    empty = {view for view in view_files() if ludogen.sql(f"FROM {view}").is_empty()}
    assert empty == {
        "alleles",
        "nodes",
        "playtest_games",
        "playtest_moves",
        "recombinations",
        "states",
    }
    assert ludogen.sql("SELECT value FROM champions").item() == pytest.approx(75.459426069)
    assert ludogen.query("ancestry")["generation"].min() == 0
    assert ludogen.match("farkle", "run:bred", "run:trained", games=2).games == 2
    assert ludogen.evolve(run="bred", more=1, report=False).generations == 23
    assert ludogen.tournament(run="league").ratings["player"].to_list() == ["greedy", "random"]


def test_format_1_arena_games_replay(runs):
    scores = {}
    with closing(Database(runs / "arena.sqlite")) as database:
        for record in database.running(0):
            game = ludogen.load_game(record.game, record.rules)
            table = Table(record, game, database.game(record.id)[1])
            scores[record.game] = position_of(table, None)["view"]["scores"]
    assert scores == {"farkle": [2750, 2000], "cribbage": [21, 11], "kingdomino": [3, 0]}
