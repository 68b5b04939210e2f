"""Partners, co-operative games, and fair seating."""

from collections import Counter
from math import factorial

import numpy as np
import pytest
from support import quick

import ludogen
from ludogen.app.arena.database import Record
from ludogen.app.arena.table import Table
from ludogen.games.results import Results
from ludogen.games.teams import Teams


class Unnamed(ludogen.SimpleGame):
    """Each seat adds 0 to 3 to its side's total."""

    name, seats = "totals", 4

    def start(self, seats, luck):
        return ()

    def to_move(self, state):
        return len(state) if len(state) < 4 else None

    def legal_moves(self, state):
        return range(4)

    def apply(self, state, move, luck):
        return *state, move

    def scores(self, state):
        return (sum(state[::2]), sum(state[1::2])) * 2

    def features(self, state, move):
        return {"size": move}


class Partners(Unnamed):
    teams = ((0, 2), (1, 3))


class OwnPoints(Partners):
    def scores(self, state):
        return (*state, 0, 0, 0, 0)[:4]


class Together(Unnamed):
    teams = ((0, 1, 2, 3),)

    def scores(self, state):
        return [sum(state)] * 4


class Pot(ludogen.SimpleGame):
    """The mover takes the pot or leaves it, so it pays to sit after a careless player."""

    name, seats = "pot", 3

    def start(self, seats, luck):
        return 0, luck.roll(), (0, 0, 0)

    def to_move(self, state):
        return state[0] % 3 if state[0] < 12 else None

    def legal_moves(self, state):
        return ["take", "leave"]

    def apply(self, state, move, luck):
        turn, pot, points = state
        taken = pot * (move == "take")
        points = tuple(each + taken * (seat == turn % 3) for seat, each in enumerate(points))
        return turn + 1, pot - taken + luck.roll(), points

    def scores(self, state):
        return state[2]


def test_equal_players_win_equally_whoever_sits_before_them():
    first, second, _ = ludogen.match(Pot, "greedy", "greedy", "random", games=1200).interval
    assert first[0] < 0.48 < first[1] and second[0] < 0.48 < second[1]


@pytest.mark.parametrize("seats", [1, 2, 3, 5])
def test_seatings_go_through_every_order(seats):
    orders = factorial(seats)
    lineups = Teams(seats).seatings(0, 2 * orders)
    assert set(Counter(map(tuple, lineups)).values()) == {2}
    assert sorted(lineups[:seats, 0]) == list(range(seats))
    assert (Teams(seats).seatings(3, 4) == Teams(seats).seatings(0, 7)[3:]).all()


def test_seatings_keep_partners_together():
    assert len({*map(tuple, Teams(4, [(0, 2), (1, 3)]).seatings(0, 100))}) == 8
    assert {*map(tuple, Teams(3, [(1, 2)]).seatings(0, 9))} == {(0, 1, 2), (0, 2, 1)}


@pytest.mark.parametrize("game", [Partners, OwnPoints])
@pytest.mark.parametrize("player", ["greedy", "search:simulations=100", "perfect"])
def test_partners_play_for_each_other(game, player):
    result = ludogen.match(game, player, "random", player, "random", games=40)
    assert result.win_rate[0] == result.win_rate[2] > 0.9
    assert result.win_rate[0] + result.win_rate[1] == 1
    if (game, player) == (Partners, "greedy"):
        assert result.mean_score[0] == 6


def test_a_co_operative_game_is_played_solved_and_bred_for_its_score():
    for player in ("greedy", "search", "perfect"):
        assert ludogen.match(Together, *[player] * 4, games=3).mean_score == [12] * 4
    solved = ludogen.solve(Together, player="random")
    assert (solved.value, solved.player_value) == (12, 6)
    outcome = quick(Together, generations=2)
    assert (outcome.optimum, outcome.champion.exact, outcome.unit) == (12, 12, "points")
    with pytest.raises(ludogen.InputError, match="co-operative"):
        ludogen.tournament(Together, "greedy", "random")
    measures = ludogen.playtest(Together, games=4).measures
    assert set(measures["measure"]) == {"score", "moves", "unfinished", "skill"}


def test_one_player_takes_a_whole_team_in_fitness_tournaments_and_playtests():
    # Random play reaches 6, and so ties with perfect play, in one game of 16.
    assert ludogen.solve(Partners, player="random").player_value == pytest.approx(1 / 32)
    outcome = quick(Partners, generations=2)
    assert outcome.champion.exact == outcome.champion.holdout == outcome.optimum == 0.5
    ratings = ludogen.tournament(Partners, "greedy", "random", games=400).ratings
    assert ratings["win_rate"][0] == pytest.approx(31 / 32, abs=0.02)
    tested = ludogen.playtest(Partners, games=400, player="random")
    assert tested.notes[0].startswith("Seats 1 and 3 are a team")
    first, second, third, _ = tested.variants[0]["seat_win_rate"]
    assert (first, first + second) == (third, 1)
    assert tested.measures.filter(measure="ties")["value"].item() == pytest.approx(
        44 / 256, abs=0.06
    )


def test_a_partner_who_resigns_loses_for_both():
    seats = [{"kind": "person"}] * 4
    table = Table(
        Record("id", "totals", {}, seats, b"key", forfeit=2), Partners(), [{"label": "3"}]
    )
    assert table.result().wins == (0, 1, 0, 1)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({}, r"teams = \[\(0, 2\), \(1, 3\)\]"),
        ({"scores": Together.scores}, r"teams = \[\(0, 1, 2, 3\)\]"),
        ({"teams": [(0, 1), (1, 2)]}, "no seat twice"),
        ({"teams": [(0, 4)]}, "none above 3"),
        ({"teams": 2}, "must list the seats"),
        ({"teams": [(0, 1, 2)]}, "Give each of them the team's score"),
    ],
)
def test_missing_or_wrong_teams_are_refused(members, words):
    with pytest.raises(ludogen.ProblemError, match=words):
        ludogen.load_game(type("Game", (Unnamed,), members))


class Lock(ludogen.SimpleGame):
    """Only one line of play in a million opens it."""

    name = "lock"

    def start(self, seats, luck):
        return 0, luck.roll(), True

    def to_move(self, state):
        return state[0] % 2 if state[0] < 6 and state[2] else None

    def legal_moves(self, state):
        return range(10)

    def apply(self, state, move, luck):
        return state[0] + 1, state[1], move == 7

    def scores(self, state):
        return state[1] + state[2], state[1]


def test_a_game_that_is_nearly_always_drawn_has_no_teams():
    assert ludogen.solve(Lock).value == 0.5


def test_the_solver_finds_partners_whose_score_random_play_never_changes():
    game = type("Game", (Lock,), {"scores": lambda self, state: (state[2], state[2])})
    with pytest.raises(ludogen.ProblemError, match=r"teams = \[\(0, 1\)\]"):
        ludogen.solve(game)


def test_a_score_that_partners_share_is_not_counted_twice():
    shared = Results(np.array([[6.0, 4, 6, 4]]), np.array([[1.0, 0, 1, 0]]))
    assert Teams(4, [(0, 2), (1, 3)]).results(shared).scores.tolist() == [[6, 4]]


@pytest.mark.quality
@pytest.mark.parametrize("game", [Partners, Together])
def test_a_net_learns_to_play_for_its_team(game):
    sizes = {"rounds": 3, "batches": 8, "choices": 256, "layers": 16, "exam_games": 8}
    ludogen.train(game, run="net", settings=sizes, threads=1)
    net, best = (ludogen.match(game, *[name] * 4, games=4) for name in ("run:net", "perfect"))
    assert net.mean_score == best.mean_score
