from pathlib import Path

import numpy as np
import pytest
from support import kill_now_and_then, quick

import ludogen
from ludogen.games import farkle
from ludogen.games.ratings import strengths
from ludogen.store.run import Run


def test_ratings_recover_the_strengths_behind_the_wins():
    true = np.array([300, 0, -100, -200])
    wins = 1000 / (1 + 10 ** ((true - true[:, None]) / 400)) * (1 - np.eye(4))
    assert strengths(wins) == pytest.approx(true)


@pytest.mark.slow
def test_a_round_robin_shares_its_dice_and_rates_the_unbeaten():
    standings = ludogen.tournament(
        "farkle", "naive", "max-turn", "naive", "threshold:points=9000", games=400
    )
    best, twin, other, worst = standings.ratings.iter_rows(named=True)
    assert (best["player"], worst["player"]) == ("max-turn", "threshold:points=9000")
    assert standings.win_matrix[1][2] == 0.5, "twins split every deal"
    assert twin["rating"] == pytest.approx(other["rating"])
    for row in (best, twin, worst):
        assert -np.inf < row["low"] < row["rating"] < row["high"]
    seats = ludogen.sql("SELECT DISTINCT count(*) FROM games GROUP BY player, seat")
    assert seats.item() == 600
    top = ludogen.sql("SELECT player FROM ratings ORDER BY rating DESC LIMIT 1")
    assert top.item() == "max-turn"


@pytest.mark.slow
def test_a_killed_tournament_resumes_with_the_champions_that_it_pinned(cli):
    quick(generations=3, run="bred", rules={"target": 3000})
    line_up = ["tournament", "farkle", "run:bred", "run:bred@0", "naive"]
    words = [*line_up, "--games", 100_000, "--direct"]
    whole = cli(*words, "--run", "whole", "--json").json
    kill_now_and_then([*words, "--run", "killed"], Run("killed"), 30, kills=1)
    quick(more=3, run="bred")
    resumed = cli("tournament", "--run", "killed", "--direct", "--json").json
    assert resumed["ratings"] == whole["ratings"]
    assert "games was" in cli(*line_up, "--games", 2, "--run", "killed").refusal


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("farkle naive", "2 to 50"),
        ("farkle naive random --games 3", "even"),
        ("farkle naive remote:", "remote:NAME"),
    ],
)
def test_a_bad_tournament_is_refused(words, cause, cli, runs):
    assert cause in cli("tournament", *words.split()).refusal
    assert not runs.exists()


def test_an_edited_entrant_is_not_rated_as_the_old_one(cli):
    bot = "import ludogen\nclass Bot(ludogen.Player):\n  def move(self, view, rng):\n"
    words = "tournament", "farkle", "bot.py:Bot", "naive", "--games", 2, "--run", "t", "--direct"
    Path("bot.py").write_text(bot + "    return view.legal_moves()[0]")
    assert cli(*words).code == cli(*words).code == 0
    Path("bot.py").write_text(bot + "    return view.legal_moves()[-1]")
    assert "bot.py:Bot has changed" in cli(*words).refusal


def test_the_runs_view_names_the_rules_that_were_played(cli):
    words = "farkle", "naive", "random", "--games", 2, "--run"
    cli("tournament", *words, "a", "--direct", "--rule", "triples=300,200, 300 400,500,600")
    cli("match", *words, "b", "--rules", "Zilch")
    quick(farkle.TurnProblem("basic"), generations=1, run="c")
    quick(generations=1, run="d")
    rules = ludogen.sql("SELECT rules, rule_settings ->> '$.triples[0]' FROM runs ORDER BY run")
    assert rules["rules"].to_list() == ["custom", "zilch", "basic", "standard"]
    assert rules.row(0)[1] == "300"
