import numpy as np
import pytest

import ludogen
from ludogen.games import cribbage
from ludogen.games.cribbage.kernels.inference import likely_hands
from ludogen.games.cribbage.kernels.tables import hand_tables
from ludogen.games.cribbage.master_tables import shipped_tables
from ludogen.games.cribbage.players import pegging_state
from ludogen.games.playing import play_games, referee, rotations
from ludogen.games.views import checked

GAME = cribbage.Cribbage()


@pytest.mark.parametrize("target", [31, 200])
def test_it_plays_the_same_games_in_the_kernel_as_under_the_referee(target):
    game = cribbage.Cribbage({"target": target})
    players, lineups, seeds = (
        [game.player("master"), game.player("greedy")],
        rotations(2, 0, 6),
        np.arange(6, dtype=np.uint64),
    )
    refereed = [
        referee(game, [players[n] for n in lineup], int(seed)).scores
        for lineup, seed in zip(lineups, seeds, strict=True)
    ]
    assert np.array_equal(play_games(game, players, lineups, seeds).scores, refereed)


@pytest.mark.slow
def test_it_beats_expert():
    assert ludogen.match("cribbage", "master", "expert", games=1000, seed=3).interval[0][0] > 0.5


def test_near_the_end_it_keeps_for_the_win_and_not_for_the_points():
    deal = "AC 2D 5H KS KD QH"
    by_points = cribbage.discard(deal, dealer=True)[0]
    # The non-dealer will count out, so only pegging two points can win.
    late = cribbage.discard(deal, dealer=True, score=119, opponent_score=117)
    assert late[0].keep != by_points.keep and "AC" in late[0].keep
    assert [each.win_probability for each in late] == sorted(
        (e.win_probability for e in late), reverse=True
    )


def test_the_non_dealer_counts_first():
    def chance(dealer):
        return cribbage.discard("5C 5D 5H JS QC KD", dealer=dealer, score=109, opponent_score=117)[
            0
        ].win_probability

    assert chance(dealer=False) > 0.45 and chance(dealer=True) < 0.15


def test_a_card_that_pegs_out_is_a_sure_win(cli):
    words = [
        "cribbage",
        "play",
        "--hand",
        "5 7 9 Q",
        "--pile",
        "K",
        "--score",
        119,
        "--opponent-score",
        120,
    ]
    best, *rest = cli(*words, "--json").json["moves"]
    assert (best["card"], best["points"]) == ("5", 2) and best["win_probability"] == pytest.approx(
        1
    )
    assert len(rest) == 3 and all(each["win_probability"] < 0.7 for each in rest)


def test_a_described_position_gets_the_advice_of_the_same_one_in_a_game():
    view = cribbage.View(
        GAME.rules,
        0,
        0,
        (50, 60),
        dealer=1,
        hand="2C 9D KS",
        discards="3H 8H",
        cut="7C",
        pile="4H 6S",
    )
    in_game = GAME.player("master").rank(view, np.random.default_rng(0))
    told = cribbage.play(
        "2C 9D KS", "4H 6S", cut="7C", discards="3H 8H", score=50, opponent_score=60
    )
    assert [(each.card, pytest.approx(each.win_probability)) for each in told] == [
        (each.move.cards[0], each.value) for each in in_game
    ]


@pytest.mark.slow
def test_an_opponent_that_passes_up_a_fifteen_seldom_holds_a_five():
    def chance_of_a_five(lead):
        view = cribbage.View(
            GAME.rules, 0, 0, (0, 0), dealer=1, hand="2C 3D 8S", cut="7C", pile=f"{lead} 9S"
        )
        state = pegging_state(checked(view, cribbage.View))
        hands, chances = likely_hands(
            hand_tables(), shipped_tables()[0]["keep_rate"][1], state, 10_000
        )
        return sum(
            chance for hand, chance in zip(hands, chances, strict=True) if "5" in f"{hand:x}"
        )

    assert chance_of_a_five("KH") < chance_of_a_five("4H") / 2


def test_suits_may_be_left_out_where_they_do_not_matter(cli):
    assert cribbage.score("5 5 10 K 5").points == 20
    assert cribbage.peg("4 6 5").points == 5
    found = cli("cribbage", "discard", "7 7 8 8 9 A", "--json").json
    assert found["keeps"][0]["keep"] == ["7", "7", "8", "8"] and found["keeps"][0][
        "hand"
    ] == pytest.approx(674 / 46)
    assert "no flush" in found["note"] and "at random" in found["note"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["score", "5 5 5 J 5"], "his nobs"),
        (["score", "2H 4H 6H 8H K"], "decides the flush"),
        (["discard", "5 5 5 5 5 J"], "five cards of rank 5"),
        (["discard", "5 5 5 J 2 9", "--score", 121], "from 0 to 120"),
        (["play", "--hand", "5 6", "--pile", "K Q J 2"], "counts 32"),
        (["play", "--hand", "5 6 7 8", "--pile", "K Q"], "a hand has 4"),
        (["play", "--hand", "5 6 7 8", "--dealer"], "non-dealer leads"),
        (["play", "--hand", "5H 6", "--pile", "5H"], "twice"),
        (["play", "--hand", "5 6", "--pile", "2 3", "--go"], "any card fits"),
    ],
)
def test_a_refusal_names_its_cause(words, cause, cli):
    assert cause in cli("cribbage", *words).refusal


def test_a_card_that_wins_at_once_comes_first_even_in_a_game_that_is_all_but_won():
    assert cribbage.play("5 7 9 Q", "K", score=119, opponent_score=0)[0].card == "5"
