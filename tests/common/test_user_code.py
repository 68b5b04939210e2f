"""Users' files, and the modules that they import."""

import sys
from pathlib import Path

import pytest
from support import QUICK_FLAGS

import ludogen
from ludogen.common import user_code

PROBLEM = """
import numpy as np
import ludogen
{top}

class Mine(ludogen.Problem):
    name, genes = "mine", ludogen.Reals(["a"], 0, 10)

    def score(self, genomes, seed, trials):
        {inside}
        return weight * genomes[:, 0], np.zeros(len(genomes))
"""
BOT = """
import ludogen
{top}

class Bot(ludogen.Player):
    def move(self, view, rng):
        {inside}
        moves = view.legal_moves()
        return max([m for m in moves if m.action == ACTION] or moves, key=lambda m: len(m.keep))
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("top", "inside", "edited"),
    [
        ("from weights import weight", "", "a/weights.py"),
        ("", "from weights import weight", "a/weights.py"),
        ("import middle", "weight = middle.weights.weight", "a/weights.py"),
        ("import kit.outer", "weight = kit.outer.inner.weight", "a/kit/inner.py"),
        ("import sys; sys.path.append('lib'); from far_off import weight", "", "lib/far_off.py"),
    ],
)
@pytest.mark.slow
def test_editing_an_imported_module_needs_consent(top, inside, edited, cli, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    write(
        {
            "a/game.py": PROBLEM.format(top=top, inside=inside),
            "a/unused.py": "",
            edited: "weight = 1",
        }
    )
    write({"a/middle.py": "import weights", "a/kit/outer.py": "from . import inner"})
    words = (
        "evolve",
        "a/game.py:Mine",
        "--run",
        "r",
        "--more",
        1,
        "--direct",
        "--no-report",
        "--json",
    )
    assert 9 < cli(*words, *QUICK_FLAGS).json["champion"]["holdout"] <= 10
    write({"a/unused.py": "weight = 2"})
    assert cli(*words).code == 0
    write({edited: "weight = 3"})
    assert "--allow-changed-code" in cli(*words).refusal
    if edited.startswith("a/"):  # these are read again, even in the same process
        assert cli(*words, "--allow-changed-code").json["champion"]["holdout"] > 27


@pytest.mark.parametrize(
    ("top", "inside"),
    [
        ("from settings import ACTION", ""),
        ("", "import settings; ACTION = settings.ACTION"),
        ("import style.choice", "ACTION = style.choice.action()"),
    ],
)
def test_players_in_different_folders_each_get_their_own_modules(top, inside):
    for folder, action in (("careful", "bank"), ("reckless", "roll")):
        write(
            {
                f"{folder}/bot.py": BOT.format(top=top, inside=inside),
                f"{folder}/settings.py": f"ACTION = {action!r}",
                f"{folder}/style/choice.py": "def action(): import settings as s; return s.ACTION",
            }
        )
    bots = "careful/bot.py:Bot", "reckless/bot.py:Bot"
    careful, reckless = ludogen.match("farkle", *bots, games=2, rules={"target": 500}).mean_score
    assert careful >= 500 and reckless == 0
    ludogen.tournament("farkle", *bots, games=2, rules={"target": 500}, run="league")
    write({"reckless/settings.py": "ACTION = 'bank'"})
    with pytest.raises(ludogen.InputError, match=r"reckless/bot\.py:Bot has changed"):
        ludogen.tournament("farkle", *bots, run="league")


def test_import_module_never_gives_another_folders_module():
    for folder in "ab":
        code = "import importlib\nfound = importlib.import_module('clashing').NAME"
        write({f"{folder}/main.py": code, f"{folder}/clashing.py": f"NAME = {folder!r}"})
    assert user_code.load("a/main.py:found") == "a"
    with pytest.raises(ludogen.InputError, match="Two folders have a module named clashing"):
        user_code.load("b/main.py:found")


def test_a_file_beside_the_users_hides_no_library_and_two_files_share_a_module():
    both = "import json, numpy, shared\nfound = json, numpy, shared"
    write(
        {"one.py": both, "two.py": both, "shared.py": "", "json.py": "1 / 0", "numpy.py": "1 / 0"}
    )
    assert user_code.load("one.py:found") == user_code.load("two.py:found")


@pytest.mark.parametrize("line", ["sys.exit()", "sys.exit(3)", "1 / 0"])
def test_a_failure_in_an_imported_module_shows_its_line(line, cli):
    write({"bot.py": BOT.format(top="import quits", inside="quits.now()")})
    write({"quits.py": f"import sys\ndef now():\n    {line}"})
    assert f"\n    {line}\n" in cli("match", "farkle", "bot.py:Bot", "naive").refusal
    write({"quits.py": f"import sys\n{line}"})
    assert 'quits.py", line 2' in cli("match", "farkle", "bot.py:Bot", "naive").refusal
