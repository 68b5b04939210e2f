"""No result is reused, and no run resumed, after something that it depends on has changed."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import LUDOGEN, QUICK_FLAGS, ROOT, quick

import ludogen
from ludogen.games.simple import solution

GAME = """
import csv, functools, os, pathlib
import numpy as np
import ludogen
HERE = pathlib.Path(__file__).parent
{}

class Ladder(ludogen.SimpleGame):
    '''Only the top rung pays, and random play never gets there.'''
    name, seats = "ladder", range(1, 3)
    def start(self, seats, luck): return 0, False, seats
    def to_move(self, state): return None if state[1] or state[0] == 30 else 0
    def legal_moves(self, state): return ["climb", "stop"]
    def apply(self, state, move, luck):
        return state[0] + (move == "climb"), move == "stop", state[2]
    def scores(self, state): return [prize() if state[0] == 30 else 0, 1][: state[2]]
    def features(self, state, move): return dict(climb=move == "climb")
"""
READERS = {
    "at import": "P = int((HERE / 'data/prize.csv').read_text().split()[1]); prize = lambda: P",
    "by NumPy": "P = np.loadtxt(f'{HERE}/data/prize.csv', skiprows=1).item(); prize = lambda: P",
    "by Polars": "import polars; P = polars.read_csv(HERE / 'data' / 'prize.csv').item(); prize = lambda: P",  # noqa: E501
    "in a helper": "from prizes import prize",
    "when needed": "prize = functools.cache(lambda: int(open('data/prize.csv').read().split()[1]))",
}


def set_prize(prize):
    Path("data").mkdir(exist_ok=True)
    Path("data/prize.csv").write_text(f"prize\n{prize}\n")


def write_game(reader):
    set_prize(100)
    Path("prizes.py").write_text(
        "import pathlib; HERE = pathlib.Path(__file__).parent\n" + READERS["at import"]
    )
    Path("game.py").write_text(GAME.format(READERS.get(reader, reader)))
    return "game.py:Ladder"


def value(game):
    return ludogen.solve(game, seats=1).value


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.slow
def test_a_solution_follows_the_games_data(reader, monkeypatch):
    game = write_game(reader)
    assert value(game) == 100
    set_prize(900)
    assert value(game) == 900
    if reader not in ("by Polars", "when needed"):
        Path("notes.txt").write_text("Another file is no reason to solve it again.")
        solution._in_memory.clear()
        monkeypatch.setattr(solution, "list_states", None)
        assert value(game) == 900


def test_a_solution_is_not_kept_if_its_inputs_cannot_be_known(monkeypatch):
    game = write_game("prize = lambda: int(os.environ['PRIZE'])")
    for prize in (3, 4):
        monkeypatch.setenv("PRIZE", str(prize))
        assert value(game) == prize


def test_two_games_of_one_class_have_a_solution_each():
    write_game("at import")
    more = """
class Scaled(Ladder):
    def scores(self, state): return [self.times * each for each in super().scores(state)]
low, high = Scaled(), Scaled()
low.times, high.times = 1, 2
"""
    Path("game.py").write_text(Path("game.py").read_text() + more)
    assert (value("game.py:low"), value("game.py:high")) == (100, 200)


@pytest.mark.parametrize("reader", ["at import", "by Polars", "when needed"])
@pytest.mark.slow
def test_no_job_resumes_after_the_data_has_changed(reader):
    game = write_game(reader)
    jobs = [
        lambda: quick(game, run="bred", more=1),
        lambda: ludogen.tournament(game, "perfect", "random", games=2, run="league"),
        lambda: ludogen.playtest(game, games=2, run="test"),
    ]
    for job in jobs * 2:
        job()
    set_prize(900)
    for job in [*jobs, lambda: quick(game, branch="bred@1", more=1)]:
        with pytest.raises(
            ludogen.InputError, match=r"prize\.csv, which the \w+ uses, has changed"
        ):
            job()
    quick(game, run="bred", more=1, allow_changed_code=True)
    assert jobs[0]().generations == 4


@pytest.mark.slow
def test_a_run_moves_with_its_code_and_ignores_what_that_writes(tmp_path, monkeypatch):
    write_game("at import")
    log = "\nopen(HERE / 'log.txt', 'a').write('loaded'); open(HERE / 'log.txt').read()"
    Path("game.py").write_text(Path("game.py").read_text() + log)
    quick("game.py:Ladder", run="a", generations=1)
    shutil.copytree(".", moved := tmp_path.with_name(f"{tmp_path.name}-moved"))
    set_prize(900)
    monkeypatch.chdir(moved)
    assert quick("game.py:Ladder", run="a", more=1).generations == 2


def test_a_problem_with_no_file_is_held_to_its_scores():
    class Line(ludogen.Problem):
        name, genes, slope = "line", ludogen.Reals(["x"], 0, 1), 1

        def score(self, genomes, seed, trials):
            return self.slope * genomes[:, 0], 0 * genomes[:, 0]

    quick(Line, run="a", generations=1)
    quick(Line, run="a", more=1)
    Line.slope = 2
    with pytest.raises(ludogen.InputError, match="gives other scores than it did"):
        quick(Line, run="a", more=1)
    assert ludogen.list_runs()["status"].item() == "finished"


@pytest.mark.slow
def test_a_tournament_notices_a_stored_player_that_was_replaced(runs):
    quick(run="a", generations=1)
    ludogen.tournament("farkle", "run:a:0", "naive", games=2, run="league")
    shutil.rmtree(runs / "a")
    quick(run="a", generations=1, seed=5)
    with pytest.raises(ludogen.InputError, match="run:a:0 has changed"):
        ludogen.tournament(run="league")


@pytest.mark.slow
def test_an_installed_game_follows_its_helpers_and_resumes_by_its_runs_name(tmp_path):
    # A user's own site-packages, in a folder of this test's.
    site = Path(sysconfig.get_path("purelib", "posix_user", {"userbase": str(tmp_path)}))
    files = {
        "ladders/__init__.py": "",
        "ladders/game.py": GAME.format("from ladder_prizes import prize"),
        "ladder_prizes.py": "prize = lambda: 100",
        "ladders-1.dist-info/METADATA": "Name: ladders\nVersion: 1",
        "ladders-1.dist-info/entry_points.txt": "[ludogen.games]\nladder = ladders.game:Ladder",
    }
    files["ladders-1.dist-info/RECORD"] = "\n".join(f"{name},," for name in files)
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    environment = os.environ | {"PYTHONUSERBASE": str(tmp_path), "PYTHONPATH": str(site)}

    def said(*words):
        done = subprocess.run([*LUDOGEN, *words], env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr

    direct = "--direct", "--no-report", "--more", "1"
    assert "scores 100 " in said("solve", "ladder", "--seats", "1")
    assert list(Path(os.environ["LUDOGEN_CACHE"]).glob("simple-game-*"))
    assert "after 1 generation" in said("evolve", "ladder", "--run", "a", *direct, *QUICK_FLAGS)
    assert "after 2 generations" in said("evolve", "--run", "a", *direct)
    assert "after 2 generations" in said("evolve", "--branch", "a@1", *direct)
    (site / "ladder_prizes.py").write_text("prize = lambda: 9000")
    assert "scores 9,000 " in said("solve", "ladder", "--seats", "1")
    assert "ladder_prizes.py, which the problem uses" in said("evolve", "--run", "a", *direct)


@pytest.mark.slow
def test_kernels_are_compiled_again_when_the_dominoes_are_edited():
    junk = shutil.ignore_patterns(".*", "tests", "docs", "runs", "build")
    shutil.copytree(ROOT, "ludogen", ignore=junk)
    code = """
import numpy as np
from ludogen.games.kingdomino import BoardProblem
problem, order = BoardProblem(), np.arange(48)[::-1]
print(problem.score(order[None], 0, 1).mean[0], problem.exact(order))
"""

    def compiled_and_plain_score():
        return [*map(float, subprocess.check_output([sys.executable, "-c", code]).split())]

    before, _ = compiled_and_plain_score()
    dominoes = Path("ludogen/data/dominoes.csv")
    dominoes.write_text(dominoes.read_text().replace("mine,3", "mine,1"))
    compiled, plain = compiled_and_plain_score()
    assert compiled == plain != before
