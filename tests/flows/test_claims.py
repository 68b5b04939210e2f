"""No output claims more than its figures bear out."""

from pathlib import Path

import numpy as np
import pytest
from support import quick

import ludogen
from ludogen.queries.runner import connect
from ludogen.report.diagnosis import diagnose
from ludogen.store.run import Run

SHORT = {"target": 1000}


@pytest.mark.parametrize(
    ("rules", "seats", "cause"),
    [({}, 2, None), ({"three_farkle_penalty": 500}, 2, "penalty"), ({}, 3, "two players")],
)
@pytest.mark.slow
def test_farkle_is_called_perfect_only_where_it_is(rules, seats, cause, cli):
    rules |= SHORT
    results = [
        ludogen.match("farkle", *["perfect"] * seats, games=2, rules=rules),
        ludogen.playtest("farkle", player="perfect", seats=seats, games=2, rules=rules),
    ]
    if seats == 2:
        results.append(ludogen.tournament("farkle", "perfect", "naive", games=2, rules=rules))
        flags = [word for key, value in rules.items() for word in ("--rule", f"{key}={value}")]
        for command in (["solve"], ["solve", "--game"], ["advise", "115234"]):
            assert cli("farkle", *command, *flags, "--json").json["exact"] == (not cause)
    for result in results:
        caveats = [note for note in result.notes if "not perfect" in note]
        assert [cause in note for note in caveats] == [True] * bool(cause)


class Dice(ludogen.SimpleGame):
    """Each seat rolls once. With no edge, it is fair."""

    name, seats = "dice", range(2, 9)

    class Rules(ludogen.Settings):
        sides: int = 1000
        edge: int = 0

    def start(self, seats, luck):
        return (0,) * seats

    def to_move(self, state):
        return None if state[0] else 0

    def legal_moves(self, state):
        return ["roll"]

    def apply(self, state, move, luck):
        first, *rest = (luck.roll(self.rules.sides) for _ in state)
        return first + self.rules.edge, *rest

    def scores(self, state):
        return state


def edges_in(playtest):
    return [note for note in playtest.notes if "more than its share" in note]


@pytest.mark.slow
def test_a_playtest_allows_for_how_many_seats_and_variants_it_tests():
    fair = ludogen.playtest(
        Dice, games=200, grid={"seats": [4, 5, 6, 7, 8]}, player="random", seed=11
    )
    seats = [(low, each["seats"]) for each in fair.variants for low, _ in each["seat_interval"]]
    assert any(low > 1 / count for low, count in seats), "some interval misses, by chance"
    assert edges_in(fair) == []
    unfair = ludogen.playtest(Dice, games=200, grid={"edge": [0, 300]}, player="random")
    assert edges_in(unfair) == ["edge=300: Seat 1 wins more than its share."]
    marked = {title for title, cell in unfair.changes().rows() if cell.endswith("*")}
    assert marked == {"seat 1 wins", "seat 2 wins", "seat 1 scores", "winning margin"}


class Line(ludogen.Problem):
    name, genes = "line", ludogen.Reals(["x"], 0, 1)

    def score(self, genomes, seed, trials):
        return self.exact(genomes.T), np.zeros(len(genomes))

    def exact(self, genome):
        return 100 * genome[0]

    def optimum(self):
        return 100


def ending_at(last):
    class Scripted(ludogen.Workflow):
        def breed(self, parents, context):
            place = last if context.generation == 19 else 0.9995
            return ludogen.tasks.with_genomes(
                parents[[0] * 40].select("island"), np.full((40, 1), place)
            )

    return Scripted


@pytest.mark.parametrize(
    ("last", "words"), [(0.9983, "champion is 0.17 points short"), (0.997, "Levelled off")]
)
@pytest.mark.slow
def test_the_diagnosis_speaks_of_the_champion_that_is_shown(last, words):
    run = Run(quick(Line, workflow=ending_at(last), generations=20).run)
    with connect([run]) as connection:
        assert words in " ".join(diagnose(connection, run)[0][:2])


def test_a_run_that_ends_below_its_start_says_so_in_the_terminal(cli):
    workflow = """
import ludogen
class Backwards(ludogen.Workflow):
    def champion(self, players, context):
        return players.sort("rank", descending=context.generation > 0).head(1)
"""
    Path("back.py").write_text(workflow)
    flags = "--workflow", "back.py:Backwards", "--generations", 2, "--set", "trials=50"
    said = cli("evolve", *flags, "--direct", "--no-report").out
    assert "below that of generation 0" in said.splitlines()[0]
    assert "Worse than it began." in said


@pytest.mark.slow
def test_of_several_sweeps_of_one_problem_only_one_variant_is_the_best():
    for name, size in (("small", 2), ("large", 200)):
        settings = {"population": size, "contenders": 0, "trials": 1}
        ludogen.sweep(Line, name=name, seeds="1-8", generations=1, settings=settings)
    verdicts = ludogen.query("compare-runs").select("mean", "verdict").unique().sort("mean")
    assert verdicts["verdict"].to_list() == ["worse", "best"]
