"""Chance that no seed governs is refused, or else brought under one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import Coins, assert_same_tables, quick

import ludogen

HEAD = """
import os, random, secrets
from random import randint as draw
import numpy as np
import ludogen
from ludogen import tasks

SHARED = random.Random(1)
UNSEEDED = np.random.default_rng()
PRIZE = int(UNSEEDED.integers(9))

def helper():
    return random.random()

def optional(rng=None):
    rng = rng or np.random.default_rng()
    return rng.random()

class Die:
    def roll(self):
        return np.random.randint(6)
    def faces(self):
        return 6
"""
GAME = """
class Game(ludogen.SimpleGame):
    name, seats = "game", 1
    def __init__(self):
        self.own = random.Random(0)
    def start(self, seats, luck): return 0
    def to_move(self, state): return 0 if state < 9 else None
    def legal_moves(self, state): return [1, 2]
    def scores(self, state): return [state]
    def apply(self, state, move, luck):
        if state == -1:  # no random game comes here
            {}
        return state + move
    def demo(self): return random.random()
"""
PROBLEM = """
class Problem(ludogen.Problem):
    name, genes = "problem", ludogen.Reals(["x"], 0, 1)
    def score(self, genomes, seed, trials):
        {}
        return genomes[:, 0] + noise, np.zeros(len(genomes))
"""
WORKFLOW = """
class Steps(ludogen.Workflow):
    @ludogen.node
    def mutate(self, children, context):
        {}
        return children
"""


def written(template, line, name):
    Path("own.py").write_text(HEAD + template.format(line))
    return f"own.py:{name}"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("random.random()", "random.random in line 35 of own.py"),
        ("draw(1, 6)", "draw"),
        ("np.random.shuffle([])", "np.random.shuffle"),
        ("np.random.default_rng().random()", "np.random.default_rng"),
        ("random.Random().random()", "random.Random"),
        ("secrets.choice([1])", "secrets.choice"),
        ("os.urandom(1)", "os.urandom"),
        ("SHARED.random()", "SHARED"),
        ("self.own.random()", "self.own"),
        ("state += PRIZE", "np.random.default_rng in line 9"),
        ("helper()", "random.random in line 13"),
        ("Die().roll()", "np.random.randint"),
        ("from random import choice as pick; pick([1])", "pick"),
    ],
)
def test_a_game_is_refused_even_if_it_draws_only_on_a_rare_path(line, named):
    with pytest.raises(ludogen.ProblemError, match=f"uses {named}"):
        ludogen.solve(written(GAME, line, "Game"))


@pytest.mark.parametrize(
    "line", ["Die().faces()", "random.Random(state).random()", "random = luck; random.choice([1])"]
)
def test_what_only_looks_like_such_chance_is_let_through(line):
    assert ludogen.solve(written(GAME, line, "Game")).value == 10


@pytest.mark.parametrize(
    "line",
    [
        "np.random.seed(seed % 2**32); noise = np.random.normal()",
        "from scipy import stats; noise = stats.norm.rvs()",
        "noise = optional()",
    ],
)
def test_a_problem_is_refused_before_anything_is_stored(line):
    with pytest.raises(ludogen.ProblemError, match=r"default_rng\(seed\)"):
        quick(written(PROBLEM, line, "Problem"), generations=1)
    assert ludogen.list_runs().is_empty()


def test_what_a_problem_draws_as_it_is_set_up_is_always_the_same():
    line = "noise = optional(np.random.default_rng(seed)) + START"
    for run in ("a", "b"):
        problem = written(
            f"# {run}\nSTART = np.random.rand() + random.random()\n{PROBLEM}", line, "Problem"
        )
        quick(problem, run=run, generations=2)
    assert_same_tables("a", "b")


def test_a_node_is_refused_and_a_library_that_it_calls_is_seeded():
    with pytest.raises(ludogen.ProblemError, match=r"np\.random\.random .*context\.stream"):
        quick(Coins, workflow=written(WORKFLOW, "np.random.random()", "Steps"))
    line = "from scipy import stats; children = children.sample(fraction=1, shuffle=True).with_columns(x=stats.norm.rvs())"  # noqa: E501
    for run in ("a", "b"):
        quick(Coins, workflow=written(WORKFLOW, line, "Steps"), run=run, generations=3)
    assert_same_tables("a", "b")


def test_a_player_is_refused_and_one_with_its_own_generator_has_no_exact_value():
    player = """
class Player(ludogen.Player):
    def __init__(self):
        self.own = random.Random(0)
    def move(self, view, rng):
        return {}.choice(view.legal_moves())
"""
    text = GAME.format("pass") + player
    with pytest.raises(ludogen.ProblemError, match="`rng`"):
        ludogen.match("farkle", written(text, "random", "Player"), "naive")
    with pytest.raises(ludogen.InputError, match="draws on chance"):
        ludogen.solve("own.py:Game", player=written(text, "self.own", "Player"))


SETS = """
import ludogen
CARDS = {"ace", "king", "queen", "jack", "ten"}
class Game(ludogen.SimpleGame):
    name, seats = "sets", 1
    def start(self, seats, luck): return frozenset(CARDS), 0
    def to_move(self, state): return 0 if len(state[0]) > 2 else None
    def legal_moves(self, state): return [frozenset({card, "pass"}) for card in state[0]]
    def apply(self, state, move, luck):
        drawn = luck.choice([card for card in state[0] if card not in move])
        return state[0] - move - {drawn}, 3 * state[1] + len(drawn) * sum(map(len, move))
    def scores(self, state): return state[1:]
    def features(self, state, move): return {card: 1 for card in move - {"pass"}}
"""
PLAY = """
import logging, ludogen, sys
from ludogen.games.abilities import Breeding, Recording
logging.basicConfig(level="INFO", stream=sys.stdout)
game = ludogen.load_game("sets.py:Game")
print([ludogen.match(game, name, games=50).mean_score for name in ("random", "greedy", "perfect")])
print(Recording.of(game).behaviour_digest(1), Breeding.of(game).problem().genes.labels)
"""


@pytest.mark.slow
def test_moves_and_draws_from_sets_are_the_same_in_every_process(tmp_path):
    Path("sets.py").write_text(SETS)
    environment = os.environ | {"LUDOGEN_CACHE": str(tmp_path / "cache")}
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", PLAY], env=environment | {"PYTHONHASHSEED": n}
        )
        for n in "123"
    }
    assert len(outputs) == len(list(Path("cache").glob("simple-game-*"))) == 1


@pytest.mark.parametrize(
    ("moves", "order"),
    [
        ("[m for m in (9, 2, 5) if m not in {1, 4}]", [9, 2, 5]),
        ("sorted({9, 2, 5})[::-1]", [9, 5, 2]),
        ("list({9, 2, 5})", [2, 5, 9]),
    ],
)
def test_only_a_game_that_may_loop_over_a_set_has_its_moves_sorted(moves, order):
    game = ludogen.load_game(
        written(
            GAME.replace("[1, 2]", "{}").replace("{}\n        return", "pass\n        return"),
            moves,
            "Game",
        )
    )
    assert game.view(0, 0).legal_moves() == order
