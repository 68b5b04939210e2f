"""Games that are cut off, go round in circles, or are extreme in their scores or their size."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from support import quick

import ludogen
from ludogen.games.simple import enumeration, solution

pytestmark = pytest.mark.filterwarnings("ignore:Some games")
FEW = {"generations": 1, "settings": {"population": 8, "trials": 10, "contenders": 0}}


class Hanoi(ludogen.SimpleGame):
    name, seats = "hanoi", 1

    def start(self, seats, luck):
        return (0,) * 5

    def to_move(self, state):
        return None if state == (2,) * 5 else 0

    def legal_moves(self, state):
        top = [(*state, peg).index(peg) for peg in range(3)]
        return [(a, b) for a in range(3) for b in range(3) if top[a] < top[b]]

    def apply(self, state, move, luck):
        disc = state.index(move[0])
        return *state[:disc], move[1], *state[disc + 1 :]

    def scores(self, state):
        return [state == (2,) * 5]


def test_perfect_play_takes_the_shortest_way():
    assert ludogen.playtest(Hanoi, games=4).variants[0]["mean_moves"] == 31


@pytest.mark.slow
def test_an_exact_value_counts_the_games_that_are_cut_off_as_a_match_does():
    exact = ludogen.solve(Hanoi, player="random").player_value
    low, high = ludogen.match(Hanoi, "random", games=4000).score_interval[0]
    assert 0 < low < exact < high < 0.5


class Toll(ludogen.SimpleGame):
    """Climb 20 rungs, and pay a die at the top. Random play never gets there."""

    name, seats, max_moves, price = "toll", 1, 200, 1

    def start(self, seats, luck):
        return 0, 0

    def to_move(self, state):
        return 0 if state[0] < 20 else None

    def legal_moves(self, state):
        return ["step", "slide"]

    def apply(self, state, move, luck):
        return (state[0] + 1, luck.roll() if state[0] == 19 else 0) if move == "step" else (0, 0)

    def scores(self, state):
        return [-self.price * state[1]]

    def features(self, state, move):
        return {"step": move == "step"}


def test_an_unfinished_game_is_worth_less_than_any_that_ends():
    assert ludogen.match(Toll, "random", games=10).mean_score[0] < -6
    outcome = quick(Toll, generations=2)
    assert outcome.champion.exact == outcome.optimum == pytest.approx(-3.5)


def test_where_the_lowest_score_cannot_be_found_a_wrong_guess_is_refused(monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_STATES", 5)
    assert quick(Toll, **FEW).champion.holdout == pytest.approx(-3.5, abs=0.3)
    with pytest.raises(ludogen.ProblemError, match="cut_off_score"):
        quick(type("Dear", (Toll,), {"price": 100}), **FEW)
    declared = type("Dear", (Toll,), {"price": 100, "cut_off_score": -601})
    assert quick(declared, **FEW).champion.holdout == pytest.approx(-350, abs=30)


class Doubling(ludogen.SimpleGame):
    """Double or nothing at odds of 1 in 3, up to a million million."""

    name, seats = "doubling", 1

    def start(self, seats, luck):
        return 1, False

    def to_move(self, state):
        return None if state[1] or state[0] == 2**40 else 0

    def legal_moves(self, state):
        return ["double", "stop"]

    def apply(self, state, move, luck):
        if move == "stop":
            return state[0], True
        return (2 * state[0], False) if luck.roll(3) == 1 else (0, True)

    def scores(self, state):
        return state[:1]


def test_a_small_difference_counts_beside_a_huge_score():
    solved = ludogen.solve(Doubling, player="perfect")
    assert solved.value == solved.player_value == 1
    assert ludogen.match(Doubling, "perfect").mean_score == [1]


def test_running_out_of_memory_is_not_remembered(monkeypatch):
    Path("game.py").write_text(
        Path(__file__).with_name("test_ends.py").read_text().split("def test")[0]
    )
    game = ludogen.load_game("game.py:Hanoi")
    with monkeypatch.context() as patch:
        patch.setattr(enumeration, "MAX_BYTES", -psutil.virtual_memory().total)
        with pytest.raises(ludogen.InputError, match="of memory"):
            ludogen.solve(game)
    assert ludogen.solve(game).value == 1
    solution._in_memory.clear()
    assert ludogen.solve("game.py:Hanoi").value == 1


WIDE = """
import pathlib, ludogen
class Wide(ludogen.SimpleGame):
    name = "wide"
    def start(self, seats, luck): return 0, 0
    def to_move(self, s): return None if s[0] >= 100 else s[0] % 2
    def legal_moves(self, s): return list(range(10_000))
    def apply(self, s, move, luck): return s[0] + 1, (s[1] + move + luck.roll(2)) % 3
    def scores(self, s): return s[1], 1
ludogen.match(Wide, "random", "random", games=2)
ludogen.games.abilities.Recording.of(ludogen.load_game(Wide)).behaviour_digest(2)
# Not getrusage, whose peak begins at that of the process that started this one.
print(int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_game_with_ten_thousand_moves_takes_little_memory():
    assert int(subprocess.check_output([sys.executable, "-c", WIDE])) < 500


@pytest.mark.slow
def test_an_openspiel_game_whose_states_cannot_be_cloned_plays():
    assert ludogen.match("openspiel:morpion_solitaire", "greedy", games=2).mean_score[0] >= 20


@pytest.mark.parametrize(
    ("changes", "walls"),
    [({"board_size": 5}, 3), ({"board_size": 5, "wall_count": 0}, 0), ({"board_size": 9}, 10)],
)
def test_an_openspiel_rule_counts_even_if_it_is_the_listed_default(changes, walls):
    game = ludogen.load_game("openspiel:quoridor", None, changes)
    assert game.rules.wall_count == walls
    for each in (game, ludogen.load_game(game.name, game.rules.model_dump())):
        assert f"walls: {walls}, {walls}" in str(each.start(2, ludogen.Luck()))
