"""How a user's workflow is loaded, and what a run stores of its code and state."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from support import (
    QUICK,
    QUICK_FLAGS,
    ROOT,
    Coins,
    assert_same_tables,
    quick,
)

import ludogen
from ludogen import InputError, ProblemError, tasks

EXAMPLE = ROOT / "examples/custom_workflow.py"


class Sampling(ludogen.Workflow):
    """No parents: it learns each coin's chance of heads."""

    @ludogen.node("Sample")
    def breed(self, parents, context):
        shape = context.recipe.population, len(context.genes)
        heads = context.stream("sample").random(shape) < context.state["chances"]
        return pl.DataFrame({"genes": heads, "origin": "sample"})

    def record(self, players, context):
        state, parents = context.state, players.filter("selected")
        state["chances"] = (state.get("chances", 0.5) + tasks.genomes_of(parents).mean(axis=0)) / 2
        state["history"] = (
            *state.get("history", ()),
            {"best": np.float32(parents["fitness"].max())},
        )
        state["best"] = parents.select("player_id", "genes").head(1)
        return players


@pytest.mark.slow
def test_state_is_stored_with_each_generation_and_resumes_exactly():
    whole = quick(Coins, workflow=Sampling, generations=25, run="whole", report=True)
    assert sum(whole.champion.genes) == 20
    for more in (22, 3):
        quick(Coins, workflow=Sampling(), more=more, run="paused")
    assert_same_tables("whole", "paused")
    lengths = (
        "SELECT json_array_length(value) FROM states WHERE name = 'history' ORDER BY generation"
    )
    assert ludogen.sql(lengths, run="whole").to_series().to_list() == list(range(1, 26))
    with pytest.warns(UserWarning, match="have no parents"):
        assert set(ludogen.query("gene-origin")["origin"]) == {"sample"}
        assert ludogen.query("founder-share")["share"].to_list() == [1]


@pytest.mark.parametrize(
    "value",
    [object(), {1: 2}, [np.zeros(2)], np.array([None]), {"a"}, pl.DataFrame({"a": [object()]})],
    ids=lambda value: type(value).__name__,
)
def test_state_that_would_need_a_pickle_or_come_back_changed_is_refused(value):
    class Keeps(ludogen.Workflow):
        def record(self, players, context):
            context.state["odd"] = value
            return players

    with pytest.raises(ProblemError, match=r"context.state\['odd'\] cannot be stored"):
        quick(Coins, workflow=Keeps, generations=1)


@pytest.mark.parametrize("owner", ["object", "class"])
@pytest.mark.parametrize(
    ("make", "use"),
    [(list, lambda kept: kept.append(1)), (np.random.default_rng, lambda kept: kept.random())],
)
def test_state_on_the_workflow_itself_is_refused(owner, make, use):
    class Forgetful(ludogen.Workflow):
        def record(self, players, context):
            use(self.kept)
            return players

    workflow = Forgetful()
    (workflow if owner == "object" else Forgetful).kept = make()
    with pytest.raises(ProblemError, match=r"changed self\.kept"):
        quick(Coins, workflow=workflow, generations=1)


def test_an_object_resumes_only_with_the_same_arguments():
    class Tuned(ludogen.Workflow):
        def __init__(self, rate):
            self.rate = rate

    for _ in range(2):
        quick(Coins, workflow=Tuned(0.9), more=1, run="a")
    with pytest.raises(InputError, match="an argument has"):
        quick(Coins, workflow=Tuned(0.1), more=1, run="a")


def test_a_workflows_code_is_loaded_and_guarded_as_a_problems_is(cli):
    Path("mine.py").write_text(EXAMPLE.read_text())
    stock = "evolve", "--run", "a", "--more", 1, "--direct", "--no-report", *QUICK_FLAGS
    own = *stock, "--workflow", "mine.py:Custom"
    assert cli(*own).code == 0
    assert "Name it again: --workflow FILE.py:Custom" in cli(*stock).refusal
    Path("mine.py").write_text(EXAMPLE.read_text().replace("CREEP * (", "1 / 0 * ("))
    assert "workflow's file has changed" in cli(*own).refusal
    said = cli(*own, "--allow-changed-code").refusal
    assert "1 / 0 * (" in said and "runtime" not in said and "--workflow mine.py:Custom" in said
    Path("mine.py").write_text(EXAMPLE.read_text() + "    version = 2\n")
    assert "workflow's version was 1, not 2" in cli(*own, "--allow-changed-code").refusal
    quick(Coins, generations=1, run="b")
    with pytest.raises(InputError, match="the workflow was 'the stock one', not 'Sampling'"):
        quick(Coins, run="b", workflow=Sampling)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("def select(self, players): ...", "needs select(self, players, context)"),
        ("def initialize(self, context): ...", "the step is named initialise"),
        ("def __init__(self, size): ...", "no arguments"),
        ("pass\nMine = 3", "subclass of ludogen.Workflow"),
    ],
)
def test_a_bad_workflow_is_refused_before_anything_starts(body, cause, cli, runs):
    Path("mine.py").write_text(f"import ludogen\nclass Mine(ludogen.Workflow):\n  {body}")
    assert cause in cli("evolve", "--workflow", "mine.py:Mine").refusal
    assert "FILE.py:Name" in cli("evolve", "--workflow", "mine").refusal
    assert not runs.exists()


@pytest.mark.slow
def test_a_sweep_takes_a_workflow_but_never_from_a_setting(cli):
    options = {"grid": {"top": [4, 8]}, "generations": 2, "settings": QUICK}
    stock, own = (ludogen.sweep(Coins, workflow=each, **options) for each in (None, Sampling))
    assert not set(stock["run"]) & set(own["run"])
    quick(Coins, workflow=Sampling, generations=2, settings={"top": 8}, run="alone")
    assert_same_tables("alone", own["run"][1])
    assert "never loads code" in cli("sweep", "--set", "workflow=mine.py:Mine").refusal
