from collections import Counter
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from cribbage_scorer import cribbage_scorer

import ludogen
from ludogen.games import cribbage
from ludogen.games.cribbage.cards import DECK, NUMBER, RANKS, read_cards
from ludogen.games.cribbage.deals import random_deals
from ludogen.games.cribbage.kernels.tables import hand_tables, score_splits
from ludogen.games.cribbage.skilled import skilled_policy

# How many hands with a cut score 0 to 9 points, 10 to 19, and 20 to 29.
PUBLISHED = [
    *(1009008, 99792, 2813796, 505008, 2855676, 697508, 1800268, 751324, 1137236, 361224),
    *(388740, 51680, 317340, 19656, 90100, 9168, 58248, 11196, 2708, 0),
    *(8068, 2496, 444, 356, 3680, 0, 0, 0, 76, 4),
]


def test_the_counts_of_every_hand_with_every_cut():
    fours, counts = np.array(list(combinations(range(52), 4)), np.uint8), np.zeros(30, int)
    for cut in range(52):
        hands = fours[(fours != cut).all(axis=1)]
        # The first split of six cards keeps the first four.
        deals, cuts = np.hstack([hands, hands[:, :2]]), np.full(len(hands), cut, np.uint8)
        _, points = score_splits(hand_tables(), deals, cuts)
        counts += np.bincount(points[:, 0], minlength=30)
    assert counts.tolist() == PUBLISHED


def test_every_rank_combination_agrees_with_the_tables_and_the_cribbage_scorer_package():
    tables = hand_tables()
    for ranks in combinations_with_replacement(range(13), 5):
        if max(Counter(ranks).values()) < 5:
            cards = [DECK[4 * rank + place % 4] for place, rank in enumerate(ranks)]
            theirs = [(RANKS.index(card[0]) + 1, card[1]) for card in cards]
            count = cribbage.score(cards)
            assert count.points == cribbage_scorer.show_calc_score(theirs[4], theirs[:4])[0]
            nobs = sum(item.what == "his nobs" for item in count.items)
            assert count.points - nobs == tables.points[tables.rank_set[ranks[:4]], ranks[4]]


@pytest.mark.parametrize(
    ("deal", "keep", "hand", "crib"),
    [
        ("5C 5D 5H JS 2C 9D", "5C 5D 5H JS", 766, 188288),
        ("7C 7D 8H 8S 9C AD", "7C 7D 8H 8S", 674, 191478),
        ("AH 3H 7H 9H QS KC", "AH 3H 7H 9H", 301, 191292),
        ("AC 4D 9H QS KC KD", "AC 4D KC KD", 362, 170208),
    ],
)
def test_the_worked_deals(deal, keep, hand, crib, cli):
    keeps = cli("cribbage", "discard", deal, "--dealer", "--json").json["keeps"]
    best = max(keeps, key=lambda each: each["hand"])
    assert (len(keeps), best["keep"]) == (15, keep.split())
    assert (best["hand"] * 46, best["crib"] * 45540) == pytest.approx((hand, crib), abs=1e-6)
    assert best["value"] == best["hand"] + best["crib"]
    shows = [cribbage.score(keep, cut).points for cut in DECK if cut not in deal]
    assert (best["least"], best["most"]) == (min(shows), max(shows))
    assert cribbage.hand_values(deal)[tuple(keep.split())] == pytest.approx(hand / 46)


@pytest.mark.slow
def test_both_ends_and_the_shipped_net(cli):
    graded = cli("cribbage", "grade", "net", "--json").json
    assert (graded["random"], graded["optimum"]) == pytest.approx((4.769152, 8.293938), abs=1e-6)
    assert 0 < graded["optimum"] - graded["mean_hand"] < 0.03
    assert 0 < graded["held_out_optimum"] - graded["held_out"] < 0.03
    assert cli("cribbage", "grade", "best-hand", "--json").json["mean_hand"] == graded["optimum"]


@pytest.mark.parametrize(
    ("throw", "own", "theirs"),
    [
        ("55", (8.6, 8.95), (9.09, 9.39)),
        ("23", (6.9, 7.13), (7.3, 7.52)),
        ("TK", (2.8, 2.86), (3.8, 3.99)),
    ],
)
def test_skilled_cribs_are_near_the_published_ones(throw, own, theirs):
    for dealer, (low, high) in ((1, own), (0, theirs)):
        crib = skilled_policy().crib[dealer][tuple(map(RANKS.index, throw))]
        print(f"{throw} to {'own' if dealer else 'their'} crib: {crib:.2f}")
        assert low - 0.3 <= crib <= high + 0.3


def test_counting_aloud_and_flushes(cli):
    assert cli("cribbage", "score", "5H 5C 5D JS", "--cut", "5S", "--json").json["points"] == 29
    assert (
        str(cribbage.score("7H 8C 9D KS 7S"))
        == "fifteen 2, fifteen 4, a pair is 6, a run of 3 is 9, a run of 3 is 12"
    )
    flush = [
        cribbage.score("2H 4H 8H QH", cut, crib=crib).points
        for cut in ("KH", "KS")
        for crib in (False, True)
    ]
    assert flush == [5, 5, 4, 0], "a crib's flush needs all five"
    assert cribbage.score("2H 4C 8D QH", "JH").points == 0, "a jack as the cut is no nobs"


@pytest.mark.parametrize(
    ("pile", "points"),
    [
        ("6H 4S 5D 6C", 3),
        ("4H 6S 5D", 5),
        ("4H 9S 4D", 0),
        ("KH 6C 4S 6S 5D", 5),
        ("7H 7C 7D 7S", 12),
        ("AH 2C 2D 3S", 0),
    ],
)
def test_pegging(pile, points, cli):
    assert cli("cribbage", "peg", pile, "--json").json["points"] == points


@pytest.mark.parametrize(
    "text", ["5H 10c Js", "5h,TC,J♠", "H5-c10-SJ", " 5♥️ 10♣️ j♠️ ", "5HTCJS", "5 h, 10 c, j s"]
)
def test_cards_as_people_type_them(text):
    assert read_cards(text) == ("5H", "TC", "JS")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("discard 5H 5h 6C 7C 8C 9C", "5H is there twice"),
        ("discard 5H 5X 6C 7C 8C 9C", "'5X' is not a card"),
        ("discard 5H 6C", "6 cards, not 2"),
        ("score 5H 6C 7C 8C --cut 6c", "6C is there twice"),
        ("score 5H 6C 7C --cut 2c", "4 cards, not 3"),
        ("peg KH KC KD 2S", "counts 32"),
        ("discard 5H 5S 6C 7C 8C 9C --opponent wise", "skilled"),
    ],
)
def test_bad_cards_are_named(words, cause, cli):
    assert cause in cli("cribbage", *words.split()).refusal


def deal(dealer, other, cut, plays, target=121):
    """The first deal, in which each seat throws its last two cards, and these are then played."""

    class Stacked(ludogen.Luck):
        def draw(self, deal, size, count):
            return tuple(NUMBER[card] for card in f"{dealer} {other} {cut}".split())

    game = cribbage.Cribbage({"target": target})
    state = game.start(2, Stacked())
    for cards in (other.split()[4:], dealer.split()[4:], *plays.split()):
        state = game.apply(state, cribbage.Move(cards), Stacked())
    return state


def test_heels_go_and_who_leads():
    hands = "KH QH 2H AH 3C 4C", "KS 9S 8S 7S 3D 4D"
    assert deal(*hands, "JC", "").scores == (2, 0)
    assert deal(*hands, "JC", "", target=2).to_move is None
    state = deal(*hands, "6C", "KS QH 9S AH")
    assert (state.scores, state.to_move, state.pile) == ((1, 0), 1, ())
    assert deal(*hands, "6C", "KS QH 9S 2H").scores == (2, 0), "31 is two, with no go as well"
    assert deal(*hands, "6C", "KS QH 7S 2H").to_move == 0, "the other has said go"


def test_the_non_dealer_counts_first_and_the_game_ends_at_once():
    hands = "5H 5C 5D JS 3C 4C", "KS QS 9H 8H 3D 4D", "5S"
    plays = "KS JS 9H 5H 8H 5C QS 5D"
    pegged = deal(*hands, plays.rsplit(" ", 1)[0]).scores
    state = deal(*hands, plays, target=pegged[1] + 4)
    assert state.to_move is None
    assert state.scores[1] == pegged[1] + 4 > state.scores[0]


@pytest.mark.parametrize("player", ["expert", "evolved"])
def test_a_view_is_the_same_whatever_the_other_holds(player):
    game, own = cribbage.Cribbage(), "KS 9S 8S 7S 3D 4D"
    views = [
        game.view(deal(theirs, own, "6C", "KS QH"), 1)
        for theirs in ("KH QH 2H AH 3C 4C", "5H QH 5C 5D JC JD")
    ]
    assert views[0] == views[1]
    assert game.player(player).move(views[0], np.random.default_rng(0)) in views[0].legal_moves()


@pytest.mark.parametrize(
    "kind", [cribbage.DiscardProblem, cribbage.TableProblem, cribbage.NetProblem]
)
def test_fitness_is_the_mean_of_hands_dealt_and_scored(kind):
    problem, rng = kind(), np.random.default_rng(0)
    genomes = problem.genes.sample(rng, 2)
    player, points = problem.player(genomes[1]), []
    for six, cut in zip(*random_deals(np.random.default_rng(5), 100), strict=True):
        hand = tuple(DECK[card] for card in six)
        thrown = player.move(cribbage.View(cribbage.Rules(), 0, 0, (0, 0), 0, hand), rng).cards
        points.append(cribbage.score([c for c in hand if c not in thrown], DECK[cut]).points)
    assert problem.score(genomes, 5, 100).mean[1] == pytest.approx(np.mean(points))
