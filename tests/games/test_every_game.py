"""One conformance test for every game, and the commands that they share."""

import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ludogen
from ludogen.games import farkle
from ludogen.games.abilities import FastMatches
from ludogen.games.catalog import GAMES
from ludogen.games.playing import game_seeds, play_games, referee, rotations, steps

SHORT = {"farkle": {"target": 1000}, "cribbage": {"target": 31}, "kingdomino": {"middle": True}}
FUSSY = {"target": 1475, "opening": 400, "min_bank": 200, "must_roll_hot_dice": True}
TABLES = [
    ("farkle", {}, ["naive", "threshold:points=450,dice=4"]),
    ("farkle", {"opening": 500, "min_bank": 300, "target": 2020}, ["threshold", "naive"]),
    ("farkle", {"target": 2000}, ["perfect", "evolved", "dqn", "max-turn"]),
    ("farkle", FUSSY | {"final_round": True}, ["perfect", "naive"]),
    (
        "farkle",
        FUSSY | {"final_round": True, "three_farkle_penalty": 325},
        ["naive", "perfect"] * 4,
    ),
    ("cribbage", {}, ["evolved", "greedy"]),
    ("cribbage", {"target": 31}, ["expert", "evolved"]),
    ("kingdomino", {"harmony": True, "middle": True}, ["evolved", "net"] * 2),
    ("kingdomino", {}, ["net", "evolved", "evolved"]),
    ("kingdomino", {"size": 7, "middle": True}, ["evolved", "net"]),
]


@pytest.mark.parametrize(("name", "rules", "players"), TABLES)
def test_the_kernel_plays_the_referees_games(name, rules, players):
    game, games = ludogen.load_game(name, rules), 6 if name == "kingdomino" else 30
    seated = [game.player(player) for player in players]
    lineups, seeds = rotations(len(players), 0, games), game_seeds(1, "test", 0, games)
    results = FastMatches.of(game).play_compiled(seated, lineups, seeds)
    for lineup, seed, scores, wins in zip(lineups, seeds, *results, strict=True):
        expected = referee(game, [seated[n] for n in lineup], int(seed))
        assert tuple(scores) == expected.scores
        assert tuple(wins) == pytest.approx(expected.wins)


@pytest.mark.parametrize("name", GAMES)
def test_views_and_moves_survive_json_and_every_listed_move_is_legal(name):
    game = ludogen.load_game(name, SHORT.get(name))
    for seats in {game.seats[0], game.seats[-1]}:
        luck = ludogen.Luck(seats)
        state = game.start(seats, luck)
        for step in steps(game, state, [game.player("random")] * seats, luck, 0):
            assert game.decode_view(json.loads(json.dumps(game.encode(step.view)))) == step.view
            assert game.view(state, (step.seat + 1) % seats).legal_moves() == []
            moves = game.legal_moves(state)
            assert set(game.menu(step.view).values()) <= set(moves)
            for move in moves:
                assert game.decode_move(json.loads(json.dumps(game.encode(move)))) == move
                game.check(step.view, move)
            state = step.state
        assert sum(game.result(state).wins) == pytest.approx(1)
        with pytest.raises(ludogen.InputError, match="over"):
            game.apply(state, step.move, luck)


@pytest.mark.parametrize("name", GAMES)
def test_every_player_moves_legally_and_the_adviser_ranks_every_move(name):
    game, rng = ludogen.load_game(name, SHORT.get(name)), np.random.default_rng(0)
    luck = ludogen.Luck(3)
    played = list(steps(game, game.start(2, luck), [game.player("random")] * 2, luck, 0))
    for view in (step.view for step in played[:: len(played) // 4]):
        for player in game.players:
            assert game.player(player).move(view, rng) in view.legal_moves()
        advice = game.adviser().rank(view, rng)
        assert sorted(str(each.move) for each in advice) == sorted(map(str, view.legal_moves()))
        assert [each.value for each in advice] == sorted((a.value for a in advice), reverse=True)


@pytest.mark.parametrize("name", GAMES)
def test_a_person_plays_to_the_end_with_a_hint_and_a_review(name, cli, monkeypatch):
    keys = "hint\nnonsense\n\n" + "7\n1\n2\n3\n4\n5\n6\n" * 300
    monkeypatch.setattr("sys.stdin", io.StringIO(keys))
    rules = [f"--rule={key}={value}" for key, value in SHORT.get(name, {}).items()]
    reply = cli("play", name, "--seat", 2, "--seed", 1, "--name", "[b]Ann", *rules)
    assert reply.code == 0
    for words in ("Best first", "Press Enter for help", "[b]Ann", "wins.", "Review:", "better"):
        assert words in reply.out


def test_the_end_of_input_leaves_a_game_cleanly(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    reply = cli("play", "farkle", "--against", "naive")
    assert (reply.code, reply.out.splitlines()[-1]) == (0, "You left the game.")


def test_a_match_rotates_seats_stores_its_games_and_plots(cli):
    words = "match", "Farkle", "naive", "max_turn", "naive", "--games", "1,000", "--json"
    result = cli(*words, "--run", "m", "--plot", "m.svg").json
    assert result["players"] == ["naive", "max_turn", "naive #2"]
    assert sum(result["win_rate"]) == pytest.approx(1)
    assert cli(*words, "--threads", 1).json["win_rate"] == result["win_rate"]
    query = "SELECT avg(win), avg(score), count(DISTINCT seat) FROM games WHERE player = 'max_turn'"
    assert ludogen.sql(query).row(0) == pytest.approx(
        (result["win_rate"][1], result["mean_score"][1], 3)
    )
    low, high = result["interval"][1]
    assert (high - low) / 2 == pytest.approx(1.96 * np.sqrt(0.25 / 1000), rel=0.03)
    assert "batches of" in Path("m.svg").read_text()
    assert cli(*words, "--fixed-seats").json["seat_win_rate"][0][1:] == [None, None]
    assert "already a run" in cli(*words, "--run", "m").refusal


def test_a_users_player_goes_through_the_referee_and_cannot_cheat(cli):
    Path("mine.py").write_text("""
import ludogen
from ludogen.games.farkle import Move
class Timid(ludogen.Player):
    def move(self, view, rng):
        return view.legal_moves()[-1]
class Cheat(Timid):
    def move(self, view, rng):
        return Move((2,), "bank")
class Broken(Timid):
    def move(self, view, rng):
        return 1 / 0
class Old(Timid):
    def move(self, view): ...
""")
    assert (
        cli("match", "farkle", "mine.py:Timid", "random", "--games", 20, "--json").json["win_rate"][
            0
        ]
        > 0.5
    )
    for name, cause in (("Cheat", "illegal move"), ("Broken", "1 / 0"), ("Old", "view, rng")):
        assert cause in cli("match", "farkle", f"mine.py:{name}", "naive").refusal


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("match chess a b", "Unknown game"),
        ("match farkle naive", "2 to 8 players"),
        ("match cribbage greedy greedy greedy", "2 players"),
        ("match kingdomino greedy greedy greedy --duel", "2 players"),
        ("match farkle naive perfekt", "Did you mean perfect"),
        ("match farkle naive threshold:dice=9", "from 0 to 6"),
        ("match farkle naive threshold:nerve=1", "points, dice"),
        ("match farkle naive run:none", "no runs"),
        ("match farkle naive naive --games 0", "from 1"),
        ("match farkle naive naive --harmony", "harmony"),
        ("match farkle naive perfect --rule target=500000", "30,000 points"),
        ("play farkle --seat 3", "from 1 to 2"),
    ],
)
def test_a_bad_table_is_refused(words, cause, cli):
    assert cause in cli(*words.split()).refusal


def test_lineups_and_seeds_do_not_depend_on_the_batch():
    game = ludogen.load_game("farkle")
    players = [game.player("random"), game.player("naive")]
    whole = play_games(game, players, rotations(2, 0, 50), game_seeds(4, "a", 0, 50))
    tail = play_games(game, players, rotations(2, 33, 17), game_seeds(4, "a", 33, 17))
    assert np.array_equal(whole.scores[33:], tail.scores)


def test_a_player_that_returns_nothing_is_named_when_it_is_graded(cli):
    Path("bot.py").write_text(
        "import ludogen\nclass Bot(ludogen.Player):\n  def move(self, view, rng): pass"
    )
    assert "Bot must return" in cli("farkle", "grade", "bot.py:Bot").refusal
    with pytest.raises(ludogen.InputError, match="Bot must return"):
        farkle.play_turn(ludogen.load_player("farkle", "bot.py:Bot"))


def test_a_typed_discard_means_what_its_verb_says():
    game = ludogen.load_game("cribbage")
    state = game.start(2, ludogen.Luck())
    view = game.view(state, game.to_move(state))
    two, four = " ".join(view.hand[:2]), " ".join(view.hand[2:])
    for typed in (two, four, f"Discard {two}", f"keep {four}"):
        assert game.read_move(view, typed).cards == view.hand[:2]
    for typed in (f"keep {two}", f"discard {four}"):
        with pytest.raises(ludogen.InputError, match="Keep four"):
            game.read_move(view, typed)


def test_a_lone_digit_is_never_a_farkle_die():
    game = ludogen.load_game("farkle")
    view = replace(game.start(2, ludogen.Luck()), dice=(2, 3, 4, 5, 6, 6))
    assert game.read_move(view, "keep 5") == farkle.Move((5,), "roll")
    for typed, cause in (("5", "not on the list"), ("bnak", "`bank`")):
        with pytest.raises(ludogen.InputError, match=cause):
            game.read_move(view, typed)
