from pathlib import Path

import numpy as np
import pytest
from polars.testing import assert_frame_equal
from small_games import ShutTheBox, TicTacToe
from support import CUT_OFF, PIG, SIZES, WHIST, look

import ludogen
from ludogen.flows.playtest import nodes as nodes
from ludogen.games.tally import wilson


@pytest.fixture
def undrawn(monkeypatch):
    monkeypatch.setattr("ludogen.flows.playtest.flow.write_playtest_page", lambda *_: None)


def measure(result, name, **where):
    return result.measures.filter(measure=name, **where).row(0, named=True)


@pytest.mark.slow
def test_variants_are_measured_on_shared_luck(cli):
    words = ["playtest", PIG, "--grid", "target=29,30", "--games", 600, "--direct", "--run", "pig"]
    found = cli(*words, "--out", "pig.html", "--json").json
    assert found["player"] == "perfect"
    assert [each["rules"] for each in found["variants"]] == [{"target": 29}, {"target": 30}]
    thirty = found["variants"][1]
    low, high = thirty["seat_interval"][0]
    assert low < 0.567914744 < high
    assert (low, high) == pytest.approx(wilson(600 * thirty["seat_win_rate"][0], 600))
    assert (thirty["never_chosen"], thirty["always_chosen"]) == (["hold"], ["roll"])
    assert Path("pig.html").read_text("utf-8").count("<svg") == 12

    rows = ludogen.sql("FROM playtest_games WHERE series = 'self-play' AND seat = 0 ORDER BY game")
    first, second = (rows.filter(variant_number=n)["moves"].to_numpy() for n in (0, 1))
    assert thirty["mean_moves"] == pytest.approx(second.mean())
    moves = ludogen.query("playtest").filter(measure="moves").row(1, named=True)
    assert moves["change"] == pytest.approx((second - first).mean())
    paired = 1.959964 * np.std(second - first, ddof=1) / np.sqrt(600)
    assert moves["change_high"] - moves["change"] == pytest.approx(paired)
    assert paired < moves["high"] - moves["value"]
    assert "other rules, seats or grid" in cli(*words, "--grid", "target=10").refusal


def test_ties_margins_and_early_leads_agree_with_the_stored_games(undrawn):
    result = ludogen.playtest(WHIST, games=60, seats=3, player="greedy")
    rows = ludogen.sql("FROM playtest_games WHERE series = 'self-play' ORDER BY game, seat")
    scores, early, wins = (
        rows[name].to_numpy().reshape(-1, 3) for name in ("score", "early_score", "win")
    )
    margins = np.diff(np.sort(scores))[:, -1]
    assert measure(result, "margin")["value"] == pytest.approx(margins.mean())
    assert measure(result, "ties")["value"] == pytest.approx((margins == 0).mean())
    assert set(early.sum(axis=1)) == {1}  # one trick is over after 5 of the 15 cards
    assert measure(result, "early leader wins")["value"] == pytest.approx(wins[early == 1].mean())


def test_skill_shows_where_perfect_play_only_draws(undrawn):
    result = ludogen.playtest(TicTacToe, games=400)
    assert measure(result, "ties")["value"] == 1
    skill = dict(result.measures.filter(measure="skill").select("subject", "value").rows())
    assert skill["stronger v random"] > skill["weaker v random"] > 0.55
    assert any("Nobody led" in note for note in result.notes)


@pytest.mark.slow
def test_a_game_for_one_has_scores_and_no_edge(undrawn):
    result = ludogen.playtest(ShutTheBox, games=600)
    assert set(result.measures["measure"]) == {"score", "moves", "unfinished", "skill"}
    assert measure(result, "score")["low"] < 0.0714 < measure(result, "score")["high"]


@pytest.mark.parametrize(
    ("game", "rules", "player"),
    [
        ("farkle", {"target": 1000}, "perfect"),
        ("cribbage", "short", "master"),
        ("kingdomino", None, "evolved"),
    ],
)
@pytest.mark.slow
def test_a_built_in_game_names_its_player(game, rules, player, undrawn, monkeypatch):
    monkeypatch.setattr("ludogen.games.kingdomino.game.MOST_EXPERT_GAMES", 0)
    result = ludogen.playtest(game, games=4, rules=rules)
    assert result.player == player
    assert sum(result.variants[0]["seat_win_rate"]) == pytest.approx(1)
    assert 0 < result.moves["chosen"].sum() < result.moves["offered"].sum()


def test_it_resumes_after_its_last_whole_variant(undrawn, monkeypatch):
    options = {"grid": {"seats": [2, 3]}, "games": 10, "player": "greedy"}
    whole, watch = ludogen.playtest(WHIST, **options), nodes.watch_self_play
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(nodes, "watch_self_play", lambda *given: 1 / (3 - given[2]) and watch(*given))
        ludogen.playtest(WHIST, run="cut", **options)
    assert ludogen.query("playtest", run="cut")["variant"].unique().to_list() == ["seats=2"]
    resumed = ludogen.playtest(WHIST, run="cut", grid=options["grid"])
    assert_frame_equal(resumed.measures, whole.measures)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--grid", "targit=1,2"], "Did you mean target"),
        (["--grid", "seats=2,3"], "takes 2 players"),
        (["--grid", "target=" + ",".join(map(str, range(1, 22)))], "at most 20 variants"),
        (["--games", 0], "from 2 to 100,000"),
        (["--out", "page.png"], ".html"),
    ],
)
def test_bad_input_stores_nothing(flags, words, cli, runs):
    assert words in cli("playtest", PIG, *flags, "--direct").refusal
    assert not runs.exists()


@pytest.mark.slow
def test_the_page_fits_and_keeps_labels_as_text(page):
    text = Path(PIG.rpartition(":")[0]).read_text().replace('"hold"', '"<img src=x>"')
    Path("game.py").write_text(text)
    result = ludogen.playtest("game.py:Pig", games=100, grid={"target": [10, 20]})
    page.goto(result.page.as_uri())
    assert (
        "Never chosen: <img src=x>" in page.inner_text("body") and not page.locator("img").count()
    )
    for size in SIZES.values():
        page.set_viewport_size(size)
        look(page, "playtest")
        assert page.evaluate(CUT_OFF, ".by-variant") == 0
