"""Starting a run from a file."""

from pathlib import Path

import numpy as np
import pytest
from support import quick

import ludogen
from ludogen.store.run import Run


class Kit(ludogen.Problem):
    name = "kit"
    genes = ludogen.Mixed(
        ludogen.Reals(["nerve", "fixed"], [0, 2], [1, 2]),
        ludogen.Integers(["hold at"], -5, 30),
        ludogen.Choices(["opening"], 2, names=[["Slow", "Bold"]]),
    )

    def score(self, genomes, seed, trials):
        return genomes.sum(axis=1), np.zeros(len(genomes))


def first_genome(problem, text):
    Path("mine.csv").write_text(text, "utf-8")
    run = quick(problem, generations=1, start_from="mine.csv").run
    assert (
        ludogen.sql("SELECT origin FROM players WHERE player_id = 0", run=run).item() == "settler"
    )
    return Run(run).genome(0).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "label,value\nnerve,0.5\nfixed,2\nhold at,-3\nopening,1\n",
        "\ufeffMy try\r\nLabel;Value\r\nOpening; bold\r\nHold  At;-3\r\nnerve;0,5\r\nfixed;2\r\n",
        "label,value,choice\nnerve,0.5,\nfixed,2,\nhold at,-3,\nopening,,Bold\n",
    ],
)
def test_genes_may_be_written_by_hand(text):
    assert first_genome(Kit, text) == [0.5, 2, -3, 1]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("hold at,3,\nopening,0,Bold", "'bold' is choice 1"),
        ("hold at,3,\nopening,bald,", "Did you mean bold"),
        ("hold at,3.5,\nopening,0,", "a whole number from -5 to 30"),
        ("opening,0,", "'hold at' is missing"),
    ],
)
def test_a_fault_in_the_file_is_named(runs, rows, words):
    with pytest.raises(ludogen.InputError, match=words):
        first_genome(Kit, f"label,value,choice\nnerve,0.5,\nfixed,2,\n{rows}\n")
    assert not runs.exists()


@pytest.mark.parametrize("problem", [Kit, "farkle-table", "kingdomino-board"])
@pytest.mark.parametrize("genes", [False, True])
@pytest.mark.slow
def test_an_export_starts_a_player_that_plays_the_same(problem, genes):
    settings = {"population": 24, "islands": 1, "restart_after": 0, "trials": 10}
    quick(problem, run="old", generations=2, settings=settings)
    exported = ludogen.export("old", out="old.csv", genes=genes)
    quick(problem, run="new", generations=1, settings=settings, start_from=Path("old.csv"))
    assert ludogen.export("new", 0, genes=genes).equals(exported)
    assert Run("new").manifest.settlers == ["old.csv"]
    assert ludogen.evolve(problem, run="new", more=1, start_from="old.csv", report=False)


@pytest.mark.slow
def test_a_farkle_strategy_is_imitated_as_well_as_the_genes_allow():
    uniform = {"top": "25%", "contenders": "25%", "line_share": 0, "mutation_rate": "auto"}
    champion = quick(run="old", generations=8, settings=uniform).champion
    ludogen.export("old", out="old.csv")
    new = quick(run="new", generations=1, start_from="old.csv").run
    imitator = ludogen.games.farkle.TurnProblem().exact(Run(new).genome(0))
    assert imitator == pytest.approx(champion.exact, abs=0.1)
    with pytest.warns(match="No genome of farkle-table"):
        quick("farkle-table", generations=1, start_from="old.csv")


def test_a_table_that_the_problem_cannot_read_says_how_to_get_one_that_it_can():
    with pytest.raises(ludogen.InputError, match="export RUN --genes"):
        first_genome(Kit, "total,action\n20,hold\n")


@pytest.mark.slow
def test_mixed_genes_show_in_sql_and_the_report():
    outcome = quick(Kit, generations=12, report=True)
    assert outcome.champion.genes[1:] == (2, 30, 1)
    last = ludogen.query("trait-drift").filter(generation=11)
    assert last.filter(trait="fixed").select("mean", "spread").row(0) == (2, 0)
    assert last.filter(choice="Bold")["share"].item() > 0.5
    assert "opening: Bold" in (outcome.folder / "report.html").read_text("utf-8")
