"""Input is read as it was meant, or else refused."""

import io
from pathlib import Path

import pytest
from support import quick

import ludogen
from ludogen.common.key_values import read_grid


@pytest.mark.parametrize("line", ["target = 2000", "Min_Bank = 300", "goal = 2000", "dice = 5"])
def test_a_rule_below_the_sets_is_not_taken_for_one(line, cli):
    Path("house.toml").write_text(f"[sets]\naaabb = 750\n\n{line}\n")
    said = cli("farkle", "score", "223461", "--rules", "house.toml").refusal
    assert f"`{line.split()[0]} = …` stands below [sets]" in said


def test_a_rule_typed_among_the_sets_is_refused_and_any_letters_make_a_set(cli):
    score = "farkle", "score", "223344", "--json", "--rule"
    assert "no set of dice" in cli(*score, "sets=aaabb=750 target=2000").refusal
    assert cli(*score, "sets=xxyyzz=900 abcde=50").json["points"] == 900


@pytest.mark.parametrize("text", ["1,500", "12,500", "200,1,500", "1,500,2,500"])
def test_a_grid_refuses_a_comma_that_may_group_thousands(text):
    with pytest.raises(ludogen.InputError, match="one value or two"):
        read_grid([f"trials={text}"])


@pytest.mark.parametrize("text", ["50,100", "200,400", "0,500", "1, 500", "1,500;2,500", "5,5000"])
def test_a_grid_takes_a_plain_list(text):
    assert len(read_grid([f"trials={text}"])["trials"]) == 2


def test_loaded_dice_need_their_seat_at_the_table(cli):
    Path("third.toml").write_text('target = 500\n[[loaded]]\nname = "odd"\ncount = 6\nseat = 2\n')
    rules = "--rules", "third.toml"
    for words in (
        ["match", "farkle", "naive", "naive"],
        ["tournament", "farkle", "random", "max-turn", "--direct"],
        ["playtest", "farkle", "--direct"],
        ["solve", "farkle"],
        ["farkle", "advise", "115234"],
        ["farkle", "solve", "--game"],
    ):
        assert "is for seat 2" in cli(*words, *rules).refusal
    assert cli("match", "farkle", *["random"] * 3, *rules, "--games", 2).code == 0


GAME = """
import ludogen
class Labels(ludogen.SimpleGame):
    name, seats = "labels", 1
    def start(self, seats, luck): return None
    def to_move(self, state): return 0 if state is None else None
    def legal_moves(self, state): return ["=SUM(1)", "-1 point", "'=x", "@a", "bxc3", "Bxc3", "Q"]
    def apply(self, state, move, luck): return self.legal_moves(state).index(move)
    def scores(self, state): return [state or 0]
    def features(self, state, move): return {move: 1}
"""


@pytest.mark.slow
def test_an_export_reads_back_whatever_its_labels():
    Path("game.py").write_text(GAME)
    quick("game.py:Labels", run="a", generations=1)
    ludogen.export("a", out="a.csv")
    assert "'=SUM(1)" in Path("a.csv").read_text()
    players = [ludogen.load_player("game.py:Labels", name) for name in ("run:a", "a.csv")]
    assert players[0].weights == players[1].weights


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("bxc3", "scores 4"),
        (" Bxc3", "scores 5"),
        ("Q", "scores 6"),
        ("=sum(1)", "scores 0"),
        ("BXC3", "could mean bxc3 or Bxc3"),
    ],
)
def test_a_move_that_is_typed_exactly_wins(typed, said, cli, monkeypatch):
    Path("game.py").write_text(GAME)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}\n"))
    assert said in cli("play", "game.py:Labels").out
