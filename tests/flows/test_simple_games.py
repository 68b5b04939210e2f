"""A game from its rules alone, through the commands."""

import io
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from small_games import ShutTheBox
from support import PIG, WHIST

import ludogen
from ludogen.games import own_games

SMALL = {"population": 20, "trials": 100, "contender_trials": 200, "holdout_trials": 200}


def evolve(game=PIG, **options):
    return ludogen.evolve(game, **{"settings": SMALL, "report": False} | options)


@pytest.mark.slow
def test_a_champion_is_graded_stored_and_seated(cli):
    outcome = evolve(rule={"target": 30}, generations=8, run="bred")
    assert 0.47 < outcome.champion.exact <= outcome.optimum == 0.5
    graded = cli("solve", PIG, "--player", "run:bred", "--json").json
    assert graded["player_value"] == pytest.approx(outcome.champion.exact)
    ludogen.export("bred", out="genes.csv")
    exported = ludogen.solve(PIG, player="genes.csv", rules={"target": 30})
    assert exported.player_value == pytest.approx(outcome.champion.exact)
    assert cli("match", PIG, "run:bred", "random", "--run", "m", "--json").json["win_rate"][0] > 0.7
    assert ludogen.sql("SELECT max(score) FROM games", run="m").item() in range(30, 36)
    assert "does not play whist" in cli("match", WHIST, "run:bred", "random").refusal
    assert "does not play farkle" in cli("match", "farkle", "run:bred", "random").refusal

    evolve(rule={"target": 30}, generations=5, run="halves")
    assert "Name it again" in cli("evolve", "--run", "halves", "--direct").refusal
    evolve(run="halves", more=3)
    query = "SELECT fitness, genes FROM players JOIN genomes USING (player_id) ORDER BY player_id"
    assert ludogen.sql(query, run="bred").equals(ludogen.sql(query, run="halves"))


@pytest.mark.slow
def test_a_game_for_one_is_bred_for_its_score():
    outcome = evolve(ShutTheBox, generations=3, settings=SMALL | {"trials": 2000})
    assert 0.065 < outcome.champion.exact <= outcome.optimum == pytest.approx(0.071431622)


def test_a_tournament_resumes_only_with_the_same_file(cli):
    Path("game.py").write_text(text := Path(PIG.rpartition(":")[0]).read_text())
    words = ["tournament", "game.py:Pig", "--run", "league", "--direct", "--json"]
    first = cli(*words, "random", "greedy", "--games", 40, "--rule", "target=20").json
    assert first["ratings"][0]["player"] == "greedy"
    assert cli(*words).json == first
    assert "Name it again" in cli("tournament", "--run", "league", "--direct").refusal
    Path("game.py").write_text(text.replace("roll()", "roll(8)"))
    assert "The game has changed" in cli(*words).refusal


@pytest.mark.parametrize(
    ("game", "ending"),
    [
        ([PIG, "--rule", "target=10"], " wins."),
        ([WHIST], " wins."),
        ([f"{Path(__file__).parents[1]}/small_games.py:ShutTheBox"], "Player scores 0."),
    ],
)
@pytest.mark.slow
def test_the_terminal_plays_it_with_hints_and_a_review(game, ending, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nnonsense\n" + "1\n" * 50))
    out = cli("play", *game, "--seed", 1).out
    for words in ("Best first", "not one of the legal moves", ending, "Review"):
        assert words in out


@pytest.mark.slow
def test_an_installed_game_is_known_by_its_name(monkeypatch, cli):
    entry = EntryPoint("shut-the-box", "small_games:ShutTheBox", own_games.ENTRY_POINTS)
    monkeypatch.setitem(own_games.installed_games(), entry.name, entry)
    assert cli("solve", "Shut the Box", "--json").json["value"] == pytest.approx(0.071431622)
    evolve("shut-the-box", generations=1, run="box")
    assert ludogen.evolve(run="box", more=1, report=False).generations == 2


def test_a_problem_beside_a_game_makes_players_for_it(cli):
    Path("game.py").write_text(
        Path(PIG.rpartition(":")[0]).read_text()
        + """
class Holder(ludogen.Player):
    def __init__(self, goal):
        self.goal = goal
    def move(self, view, rng):
        return "hold" if view.state[3] >= self.goal else "roll"

class Goal(ludogen.Problem):
    name, genes = "goal", ludogen.Reals(["hold at"], 1, 40)
    def score(self, genomes, seed, trials):
        return -abs(genomes[:, 0] - 20), 0 * genomes[:, 0]
    def player(self, genome):
        return Holder(genome[0])
"""
    )
    evolve("game.py:Goal", generations=2, run="goal")
    assert ludogen.match("game.py:Pig", "run:goal", "random", games=50).win_rate[0] > 0.7
    assert "put that problem in the game's file" in cli("match", PIG, "run:goal", "random").refusal
