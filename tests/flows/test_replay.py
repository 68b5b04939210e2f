"""A node's rebuilt tables are those that passed through it."""

import shutil
from contextlib import contextmanager

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import ROOT, Coins, Duel, quick

import ludogen
from ludogen.engine.watcher import Watcher, watching
from ludogen.flows.evolve.replay import replay
from ludogen.games.catalog import load_problem
from ludogen.store import compaction
from ludogen.store.run import Run
from ludogen.store.run_problem import builtin_problem

CUSTOM = f"{ROOT}/examples/custom_workflow.py:Custom"
ISLANDS = {"islands": 4, "restart_after": 1, "migrate_every": 3}


class Recorder(Watcher):
    def __init__(self):
        self.seen = []

    @contextmanager
    def tracing(self, label):
        with super().tracing(label) as trace:
            self.seen.append({})
            trace.observer = self.seen[-1].__setitem__
            yield trace


class NoNodes(ludogen.Workflow):
    def mutate(self, children, context):
        return ludogen.tasks.with_genomes(children, ludogen.tasks.genomes_of(children)[:, ::-1])


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """So that most generations lie inside merged parts, which store no loop state for them."""
    monkeypatch.setattr(compaction, "BLOCK", 4)
    monkeypatch.setattr(compaction, "CLOSING_GRACE_SECONDS", 0)


@pytest.mark.parametrize(
    ("problem", "options", "some_node"),
    [
        ("farkle-table", {"recipe": "knime"}, "Rule-based Row Splitter"),
        ("farkle-turn", {}, "Fitness (contenders)"),
        (Coins, {"settings": ISLANDS}, "Random Players (restart)"),
        (Coins, {"settings": ISLANDS | {"keep_genomes": "parents"}}, "Migration"),
        (Duel, {"settings": {"pool": 2, "pool_every": 2}}, "Concatenate (pool)"),
        ("farkle-turn", {"recipe": "cma"}, "CMA-ES Update"),
        (Coins, {"recipe": "eda"}, "Allele Sampler"),
        ("farkle-turn", {"workflow": CUSTOM}, "Creep Mutation"),
        (Coins, {"workflow": NoNodes}, "NoNodes.mutate"),
    ],
)
@pytest.mark.slow
def test_rebuilt_tables_equal_those_that_passed_through(problem, options, some_node):
    with watching(recorder := Recorder()):
        quick(problem, run="a", generations=6, **options)
        quick(problem, run="a", generations=10, **options)
    run = Run("a")
    assert run.part(6).last > 6 and any(some_node in nodes for nodes in recorder.seen)
    for generation, seen in enumerate(recorder.seen):
        rebuilt = replay(run, generation, load_problem(problem), options.get("workflow"))
        assert [node for node in rebuilt.tables if node != "Loop Start"] == list(seen)
        assert_frame_equal(rebuilt.nodes.drop("seconds"), run.nodes(generation).drop("seconds"))
        for node, real in seen.items():
            again = rebuilt.tables[node]
            assert list(again.inputs) == list(real.inputs)
            outputs = [] if node == "Parquet Writer" else again.outputs
            pairs = zip(
                [*again.inputs.values(), *outputs],
                [*real.inputs.values(), *real.outputs],
                strict=True,
            )
            for pair in pairs:
                assert_frame_equal(*pair, check_exact=True)


def test_the_breeding_alone_plays_no_trials():
    class Unplayable(Coins):
        def score(self, genomes, seed, trials):
            raise AssertionError

    quick(Coins, run="a", recipe="knime", generations=2, settings={"population": 400})
    tables = replay(Run("a"), 1, Unplayable(), breeding_only=True).tables
    assert [len(table) for table in tables["Rule-based Row Splitter"].outputs] == [370, 30]
    assert list(tables)[-1] == "RowID"


def test_changed_code_is_never_passed_off_as_the_run():
    class Other(Coins):
        def score(self, genomes, seed, trials):
            return super().score(genomes, seed + 1, trials)

    quick(Coins, run="a", generations=2)
    with pytest.raises(ludogen.InputError, match="other scores"):
        replay(Run("a"), 1, Other())
    with pytest.raises(ludogen.InputError, match=r"other (genes|parents)"):
        replay(Run("a"), 1, Coins(), NoNodes, breeding_only=True)


@pytest.mark.parametrize("recipe", ["refined", "cma"])
def test_a_first_generation_that_started_from_a_file(tmp_path, recipe):
    ludogen.export(quick(generations=1).run, out=(file := tmp_path / "start.csv"), genes=True)
    run = Run(quick(recipe=recipe, start_from=file, generations=1).run)
    if recipe == "cma":
        with pytest.raises(ludogen.InputError, match=r"starts from start\.csv"):
            replay(run, 0, builtin_problem(run))
    files = [file] if recipe == "cma" else []
    assert replay(run, 0, builtin_problem(run), files=files).kept_genomes == 40


def test_nodes_are_stored_with_their_times():
    quick(Coins, generations=2)
    nodes = ludogen.sql("FROM nodes WHERE generation = 1 ORDER BY step")
    assert nodes["seconds"].min() > 0 and nodes["node"][-1] == "Parquet Writer"
    assert nodes.filter(pl.col("node") == "Fitness")["inputs"][0][0] == {
        "node": "RowID",
        "rows": 40,
    }


def test_a_released_run_is_rebuilt_too(runs):
    shutil.copytree(ROOT / "tests/fixtures/format-1/bred", runs / "bred")
    run = Run("bred")
    assert run.nodes(7)["generation"].unique().to_list() == [20]
    assert replay(run, 7, builtin_problem(run)).nodes["generation"].unique().to_list() == [7]
