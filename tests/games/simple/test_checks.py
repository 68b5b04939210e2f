from pathlib import Path

import pytest
from support import CANT_STOP, PIG, WHIST

import ludogen
from ludogen.common.user_code import file_of

RACE = """
import random
import ludogen

class Race(ludogen.SimpleGame):
    name = "race"
    def start(self, seats, luck): return (0, 0)
    def to_move(self, state): return None if state[1] >= 12 else state[0]
    def legal_moves(self, state): return [1, 2]
    def apply(self, state, move, luck): return (1 - state[0], state[1] + move * luck.roll(3))
    def scores(self, state): return [state[0], 1 - state[0]]
"""


def failures(text, name="Race"):
    Path("game.py").write_text(text, "utf-8")
    return [each.detail for each in ludogen.check(f"game.py:{name}") if not each.ok]


@pytest.mark.parametrize("game", [PIG, WHIST, pytest.param(CANT_STOP, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_the_examples_pass(game, cli):
    assert cli("check", game, "--json").json["ok"]


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"return (0, 0)": "return [0, 0]", "return (1 - state[0],": "(0,"}, "returned nothing"),
        (
            {
                "return (0, 0)": "return [0, 0]",
                "return [1, 2]": "state[1] += 1; return [1, 2]",
                "return (1 - state[0],": "return [1 - state[0], state[1] + move] or (",
            },
            "changed in place",
        ),
        ({'"race"': '"race"; objective = "points"'}, "objective"),
        ({"luck.roll(3)": "random.randint(1, 3)"}, "Draw all chance from luck"),
        ({"[1, 2]": "[1, 2] if state[1] < 6 else []"}, "legal_moves() gives none"),
        ({"state[1] >= 12": "False"}, "did not end"),
        ({"[1, 2]": "[1, 1]"}, "same label"),
        ({"else state[0]": "else state[0] + 1"}, "a seat from 0 to 1"),
        ({"[state[0], 1 - state[0]]": "state[0]"}, "a finite number for each seat"),
        ({'"race"': '"race"; seats = 9'}, "from 1 to 8"),
        ({'"race"': '"race"; players = 2'}, "Rename yours"),
        ({"move * luck": "moove * luck"}, "line 10"),
    ],
)
def test_a_fault_is_explained(edits, words):
    text = RACE
    assert failures(text) == []
    for old, new in edits.items():
        text = text.replace(old, new)
    assert words in failures(text)[0]


@pytest.mark.parametrize(
    ("old", "new", "method"),
    [
        ("state.hands[seat]}", "state.hands[seat - 1]}", "show"),
        (
            "RANKS.index(move[0]), move",
            "RANKS.index(max(sum(state.hands, ()))[0]), move",
            "features",
        ),
    ],
)
@pytest.mark.slow
def test_using_what_is_hidden_is_found(old, new, method):
    text = file_of(WHIST).read_text("utf-8").replace(old, new)
    assert failures(text, "Whist")[0].startswith(f"{method}() gives seat")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("luck.roll(3)", "random.randint(1, 3)", "Draw all chance from luck"),
        ("def scores", "def score", "needs the method scores"),
        ('name = "race"', "", "needs a name"),
        ('"race"', '"Farkle"', "built in"),
        ("ludogen.SimpleGame", "object", "subclass of ludogen.SimpleGame"),
    ],
)
def test_no_command_plays_a_broken_game(old, new, words, cli):
    Path("game.py").write_text(RACE.replace(old, new))
    assert words in cli("match", "game.py:Race", "random", "random").refusal
