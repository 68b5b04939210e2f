"""A user's nodes, and the tables that they pass on."""

import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import (
    QUICK_FLAGS,
    ROOT,
    Coins,
    assert_same_tables,
    kill_now_and_then,
    launch,
    quick,
    task_edges,
)

import ludogen
from ludogen import ProblemError, tasks
from ludogen.engine.checked_steps import CHECKS
from ludogen.queries.saved_questions import questions
from ludogen.store.run import Run

EXAMPLE = ROOT / "examples/custom_workflow.py"


def edges(run):
    nodes = Run(run).nodes(Run(run).generation()).select("node", "inputs").rows()
    return {(edge["node"], node): edge["rows"] for node, inputs in nodes for edge in inputs}


def replacing(step, change):
    """A workflow whose node, Mine, changes what the stock step returns."""

    def method(self, *arguments):
        return ludogen.node("Mine")(change)(getattr(ludogen.Workflow, step)(self, *arguments))

    return type("Custom", (ludogen.Workflow,), {step: method})


@pytest.mark.slow
def test_the_example_is_short_and_its_nodes_take_the_stock_ones_places(cli):
    assert len(EXAMPLE.read_text().splitlines()) < 50
    words = "evolve", "--workflow", f"{EXAMPLE}:Custom", "--run", "a", "--direct", *QUICK_FLAGS
    assert f"--workflow {EXAMPLE}:Custom --more" in cli(*words, "--generations", 3).out
    assert (
        edges("a").items()
        >= {
            ("Fitness (contenders)", "Outsider Selector"): 40,
            ("Outsider Selector", "Scorer"): 8,
            ("Loop Start", "Cross Joiner (parents)"): 8,
            ("Creep Mutation", "Concatenate"): 39,
        }.items()
    )
    assert edges("a")["Crossover", "Creep Mutation"] + edges("a")["Joiner", "Creep Mutation"] == 39
    assert "Outsider" in (Run("a").folder / "report.html").read_text()
    counts = "SELECT count(oddness), count_if(selected), max(mutated_genes) FROM players"
    assert ludogen.sql(counts).row(0) == (24, 24, 1)
    assert ludogen.sql("SELECT workflow FROM runs").item() == "Custom"


WITH_PARAMETERS_THAT_PREFECT_RESERVES = """
@ludogen.node
def mark(players, wait_for, return_state):
    return players.with_columns(mark=wait_for + return_state)
class Marking(Custom):
    def record(self, players, context):
        return mark(players, wait_for=1, return_state=2)
"""


@pytest.mark.slow
def test_ones_own_nodes_run_through_prefect_are_killed_and_resume(cli):
    Path("mine.py").write_text(EXAMPLE.read_text() + WITH_PARAMETERS_THAT_PREFECT_RESERVES)
    words = ["evolve", "--workflow", "mine.py:Marking", "--generations", 30, "--no-report"]
    words += QUICK_FLAGS
    kill_now_and_then([*words, "--run", "killed"], Run("killed"), 30, kills=1)
    with launch(*words, "--run", "killed") as process:
        assert process.wait() == 0, process.stderr.read()
    assert cli(*words, "--run", "whole", "--direct").code == 0
    assert_same_tables("whole", "killed")
    assert ludogen.sql("SELECT DISTINCT mark FROM players").item() == 3
    assert task_edges() >= {
        ("Outsider Selector · generation 29", "mark · generation 29"),
        ("Crossover · generation 29", "Creep Mutation · generation 29"),
        ("Creep Mutation · generation 29", "Concatenate · generation 29"),
    }


@pytest.mark.parametrize("step", CHECKS)
@pytest.mark.slow
def test_a_node_that_changes_nothing_changes_nothing(step):
    options = {"generations": 3, "settings": {"islands": 2, "restart_after": 1}}
    quick(Coins, run="stock", **options)
    quick(Coins, run="own", workflow=replacing(step, lambda table: table), **options)
    assert_same_tables("stock", "own")


@pytest.mark.parametrize(
    ("step", "change", "cause"),
    [
        ("initialise", lambda t: t.head(7), "7 rows, but the initialise step needs 40"),
        ("initialise", lambda t: t.with_columns(genes=1), "not 20 numbers a row"),
        ("evaluate", lambda t: t.drop("fitness"), "without the column fitness"),
        ("evaluate", lambda t: t.drop("origin"), "without the column origin"),
        ("evaluate", lambda t: t.with_columns(fitness=np.nan), "player 0 the fitness nan"),
        ("evaluate", lambda t: t.with_columns(fitness=pl.lit("a")), "not as numbers"),
        (
            "evaluate",
            lambda t: t.with_columns(pl.col("genes").reverse()),
            "changed the column genes",
        ),
        ("evaluate", lambda t: t[[0, *range(39)]], "a player twice"),
        ("evaluate", lambda t: t.with_columns(rank=1), "'rank', a name that is taken"),
        ("select", lambda t: t.clear(), "0 parents"),
        ("select", lambda t: t.drop("player_id"), "without the column"),
        ("select", lambda t: t.with_columns(pl.col("player_id") + 99), "not of this generation"),
        ("select", lambda t: t.with_columns(selected=True), "only the rows of the parents"),
        ("record", lambda t: t.with_columns(Run=1), "'Run', a name that is taken"),
        ("record", lambda t: t.with_columns(offspring=1), "'offspring', a name that is taken"),
        ("record", lambda t: t.with_columns(both=[1, 2]), "holds a number, text"),
        ("record", lambda t: t.with_columns(pl.lit(1).alias("a';")), "Name it with"),
        ("pair", lambda t: t.head(3), "3 rows, but the pair step needs 39"),
        ("pair", lambda t: t.with_columns(parent_b=77), "77 as parent_b"),
        ("pair", lambda t: t.with_columns(island=4), "an island outside 0 to 0"),
        ("split", lambda parts: (parts[0], parts[0]), "the split step needs 39"),
        ("crossover", lambda t: t.drop("genes"), "without the column genes"),
        ("mutate", lambda t: t.drop("parent_b"), "without the column parent_b"),
        ("mutate", lambda t: t.slice(1), "38 rows, but the mutate step needs 39"),
        ("mutate", lambda t: t.with_columns(sources=0), "changed the column sources"),
        (
            "mutate",
            lambda t: tasks.with_genomes(t, tasks.genomes_of(t) - 1),
            "illegal genome: -1 is not a value for 'coin",
        ),
        ("breed", lambda t: t.with_columns(player_id=1), "which they get only later"),
    ],
)
def test_a_wrong_table_names_the_node(step, change, cause):
    with pytest.raises(
        ProblemError, match=f'In Custom.{step}, the node "Mine".*{re.escape(cause)}'
    ):
        quick(Coins, workflow=replacing(step, change), generations=2, run="a")
    assert Run("a").status() == "failed"


def test_a_stock_node_names_the_one_that_fed_it_and_a_step_names_itself():
    class Unlabelled(ludogen.Workflow):
        def crossover(self, parentage, parents, context):
            unlabelled = ludogen.node("Mine")(pl.DataFrame.clone)(parentage)
            return tasks.cross_genes(unlabelled, parents, context)

    with pytest.raises(ProblemError, match=r'"Mine" .* from_b, which the node "Crossover" needs'):
        quick(Coins, workflow=Unlabelled, generations=2)
    with pytest.raises(ProblemError, match=r"Custom\.select returned nothing"):
        quick(Coins, workflow=replacing("select", lambda _: None), generations=2)


@pytest.mark.slow
def test_a_node_may_be_a_method_an_attribute_or_used_twice_and_a_step_needs_none():
    class Mixed(ludogen.Workflow):
        select = tasks.select_by_rank

        @ludogen.node("Pairs")
        def pair(self, parents, context):
            ids = context.stream("pairs").choice(parents["player_id"], (2, context.places))
            return pl.DataFrame({"parent_a": ids[0], "parent_b": ids[1], "note": "by lot"})

        def mutate(self, children, context):
            return super().mutate(super().mutate(children, context), context)

        def record(self, players, context):
            return players.with_columns(heads=pl.col("genes").arr.sum())

    quick(Coins, workflow=Mixed, generations=2, run="a", report=True)
    assert edges("a").keys() >= {
        ("Pairs", "Rule-based Row Splitter"),
        ("Mutation #2", "Concatenate"),
        ("Rank Selector", "Mixed.record"),
        ("Mixed.record", "Scorer"),
    }
    added = """SELECT count(note), bool_and(heads = list_sum(genes))
        FROM players JOIN genomes USING (run, player_id)"""
    assert ludogen.sql(added).row(0) == (39, True)


@pytest.mark.slow
def test_a_fitness_of_ones_own_needs_no_trials():
    class Tails(ludogen.Workflow):
        def evaluate(self, players, opponents, context):
            return players.with_columns(fitness=-tasks.genomes_of(players).sum(axis=1)).reverse()

    outcome = quick(Coins, workflow=Tails, generations=11, report=True)
    assert sum(outcome.champion.genes) < sum(outcome.first_champion.genes) < 10
    assert ludogen.sql("SELECT sum(trials), count(noise) FROM generations").row(0) == (0, 0)


def test_a_parent_that_is_chosen_twice_breeds_twice_as_often_even_after_a_pause():
    twice = replacing("select", lambda parents: parents[[0, 0, 0, 1]])
    quick(Coins, workflow=twice, generations=4, run="whole")
    for _ in range(2):
        quick(Coins, workflow=twice, more=2, run="paused")
    assert_same_tables("whole", "paused")
    assert edges("whole")["Cross Joiner (parents)", "Cross Joiner (offspring)"] == 16
    times = ludogen.sql("SELECT DISTINCT times_selected FROM players WHERE selected ORDER BY 1")
    assert times.to_series().to_list() == [1, 3]


def test_ones_own_rows_mix_with_stock_ones_and_the_diagram_shows_how():
    class Mixing(ludogen.Workflow):
        def breed(self, parents, context):
            bred, newcomers = super().breed(parents, context), tasks.random_players(context)
            copies = parents.select("genes", "origin", parent_a="player_id").head(2)
            few = ludogen.node("Few")(pl.DataFrame.head)(newcomers, 3)
            return tasks.concatenate(bred.head(35), few, copies)

    quick(Coins, workflow=Mixing, generations=2, run="a")
    assert (
        edges("a").items()
        >= {("Concatenate", "Mixing.breed"): 40, ("Few", "Concatenate #2"): 3}.items()
    )
    assert ("Few", "Mixing.breed") not in edges("a")
    origins = ludogen.sql(
        "SELECT origin FROM players WHERE player_id >= 1000035 ORDER BY player_id"
    )
    assert origins["origin"].to_list() == ["founder"] * 3 + ["clone"] * 2


def test_a_node_may_repair_anothers_genomes_and_take_no_rows():
    @ludogen.node()
    def overshoot(children):
        return tasks.with_genomes(children, [row + 1 for row in tasks.genomes_of(children)])

    @ludogen.node
    def clip(children):
        return tasks.with_genomes(children, tasks.genomes_of(children).clip(0, 1))

    def workflow(after):
        return type("Own", (ludogen.Workflow,), {"mutate": lambda _, c, x: after(overshoot(c), x)})

    repaired = workflow(lambda children, _: clip(children))
    assert sum(quick(Coins, workflow=repaired, generations=2).champion.genes) == 20
    quick(
        Coins,
        workflow=repaired,
        generations=2,
        settings={"split_rule": "true", "mutate_all": False},
    )
    with pytest.raises(ProblemError, match='"overshoot" returned an illegal genome'):
        quick(Coins, workflow=workflow(tasks.label_mutations), generations=2)


def test_a_selector_may_use_a_fitness_of_its_own_and_other_tables_are_left_alone():
    class Sharing(ludogen.Workflow):
        def select(self, players, context):
            best = ludogen.node("Best")(lambda table: table.select("genes").head(1))(players)
            assert best.columns == ["genes"]
            return tasks.select_top(players.with_columns(rank=41 - pl.col("rank")), context)

    quick(Coins, workflow=Sharing, generations=1)
    assert ludogen.sql("SELECT min(rank) FROM players WHERE selected").item() == 31


@pytest.mark.slow
def test_a_problems_columns_may_come_change_and_go():
    def adding(columns):
        return type("Adds", (Coins,), {"player_columns": lambda _, genomes, *__: columns(genomes)})

    heads = adding(lambda genomes: {"heads": genomes.sum(axis=1)})
    quick(Coins, generations=1, run="other")
    for problem in (Coins, heads, adding(lambda genomes: {"heads": genomes[:, 0] / 2}), Coins):
        quick(problem, more=6, run="a")
        counted = ludogen.sql("SELECT count(COLUMNS('heads|rank')) FROM players", run="a").row(0)
    assert len(Run("a").parts()) == 2, "merged"
    assert counted == (24 * 40, 12 * 40)
    assert ludogen.sql("SELECT count(heads) FROM players WHERE run = 'other'").item() == 0
    for columns, cause in (
        (lambda _: {"a": [1]}, "each of 12"),
        (lambda g: {"rank": g[:, 0]}, "taken"),
    ):
        (failed,) = [finding for finding in ludogen.check(adding(columns)) if not finding.ok]
        assert cause in failed.detail


@pytest.mark.slow
def test_no_added_column_changes_the_answer_to_a_saved_question():
    asked = {name: each.text for name, each in questions().items() if each.kind == "evolution"}
    quick(Coins, generations=3, run="plain")
    words = set(re.findall(r"\b[a-z_]+\b", re.sub("--.*", "", " ".join(asked.values()))))
    words = sorted(words - {*ludogen.sql("FROM players").columns, "genes", "sources"})
    assert {"generations_back", "other", "mean", "value"} < set(words)
    for run, some in (("a", words[::2]), ("b", words[1::2])):
        clutter = replacing(
            "record", lambda t, some=some: t.with_columns(**dict.fromkeys(some, -1))
        )
        quick(Coins, generations=3, run=run, workflow=clutter)
        for name in asked:
            answers = [
                ludogen.query(name, run=each).drop("run", "seconds", strict=False)
                for each in ("plain", run)
            ]
            assert_frame_equal(*answers)
