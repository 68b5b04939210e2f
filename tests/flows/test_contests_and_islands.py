import numpy as np
import pytest
from support import QUICK_FLAGS, Coins, assert_same_tables, kill_now_and_then, quick

import ludogen
from ludogen.store.run import Run

ISLANDS = {"islands": 4, "restart_after": 2}


@pytest.mark.parametrize(
    ("problem", "flags"),
    [
        (
            "farkle-match",
            ["--rules", "short.toml", "--set", "pool_every=2", "--set", "keep_genomes=parents"],
        ),
        ("kingdomino-board", ["--set", "islands=4", "--set", "restart_after=2"]),
    ],
)
@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_tables(problem, flags, cli, tmp_path):
    (tmp_path / "short.toml").write_text("target = 600")
    words = [
        "evolve",
        problem,
        *flags,
        *QUICK_FLAGS,
        "--generations",
        30,
        "--direct",
        "--no-report",
    ]
    assert cli(*words, "--run", "whole", "--threads", 1).code == 0
    kill_now_and_then([*words, "--run", "killed"], Run("killed"), 30, kills=1)
    assert cli(*words, "--run", "killed").code == 0
    assert_same_tables("whole", "killed")
    state = Run("killed").state()
    assert len(state["pool"] or state["islands"]) == 4


def test_opponents_are_peers_and_past_champions_and_held_out_trials_meet_none():
    met = {}

    class Duel(Coins, ludogen.Contest):
        def score(self, genomes, seed, trials, opponents=None):
            met.setdefault(trials, []).append(opponents)
            return Coins.score(self, genomes, seed, trials)

    settings = {"rivals": 3, "pool": 2, "pool_every": 2, "contenders": 0, "trials": 7}
    quick(Duel, generations=6, run="a", threads=1, settings=settings)
    assert all(opponents is None for opponents in met[500])
    run, last = Run("a"), met[7][-1]
    assert np.array_equal(last[3:], [run.genome(run.summary(n)["champion_id"]) for n in (2, 4)])
    peers = run.read("genomes", 5)["genes"].to_list()
    assert all(rival in peers for rival in last[:3].tolist())


@pytest.mark.parametrize("selection", ["top", "tournament", "roulette", "rank"])
@pytest.mark.slow
def test_islands_breed_apart_and_all_but_the_leader_restart(selection):
    quick(Coins, generations=30, settings=ISLANDS | {"selection": selection})
    sizes = "SELECT DISTINCT count(*), count_if(selected) FROM players GROUP BY generation, island"
    assert ludogen.sql(sizes).rows() == [(10, 3)]
    mixed = """FROM players c JOIN players p ON p.player_id IN (c.parent_a, c.parent_b)
        WHERE p.island <> c.island"""
    assert ludogen.sql(mixed).is_empty()
    fresh = ludogen.sql(
        "SELECT count(*) FROM players WHERE origin = 'founder' AND generation GROUP BY generation"
    )
    assert len(fresh) and set(fresh.to_series()) <= {10, 20, 30}


@pytest.mark.parametrize(
    "problem",
    [
        pytest.param("cribbage-discard", marks=pytest.mark.slow),
        "cribbage-game",
        "kingdomino-board",
        "kingdomino-draft",
    ],
)
@pytest.mark.slow
def test_every_game_goes_through_the_same_store_questions_and_report(problem, runs):
    few = {"population": 12, "islands": 2, "trials": 8, "contenders": 0, "holdout_trials": 8}
    quick(problem, generations=2, run="a", settings=few, report=True)
    assert "The champion" in (runs / "a/report.html").read_text()
    assert len(ludogen.query("gene-origin")) == ludogen.sql("SELECT count(*) FROM genes").item()
    if problem != "kingdomino-board":
        ludogen.export("a", out="a.csv")
        game = problem.split("-")[0]
        scores = [
            ludogen.match(game, name, "greedy", games=4).mean_score for name in ("run:a", "a.csv")
        ]
        assert scores[0] == scores[1]


def test_each_islands_best_parents_migrate_to_the_next_and_the_run_resumes():
    settings = ISLANDS | {"restart_after": 0, "migrate_every": 2, "migrants": 2}
    quick(Coins, run="whole", generations=5, settings=settings)
    moves = ludogen.sql("""
        WITH placed AS (
            SELECT *, rank() OVER (PARTITION BY generation, island ORDER BY rank) AS place
            FROM players
        )
        SELECT c.generation, p.island, c.island, p.place
        FROM players c JOIN placed p ON p.player_id = c.parent_a
        WHERE p.island <> c.island OR c.origin = 'migrant' ORDER BY ALL""")
    assert moves.rows() == [
        (generation, island, (island + 1) % 4, place)
        for generation in (2, 4)
        for island in range(4)
        for place in (1, 2)
    ]
    assert (
        ludogen.sql("SELECT DISTINCT count(*) FROM players GROUP BY generation, island").item()
        == 10
    )
    quick(Coins, run="pieces", generations=2, settings=settings)
    quick(Coins, run="pieces", more=3, settings=settings)
    assert_same_tables("whole", "pieces")
