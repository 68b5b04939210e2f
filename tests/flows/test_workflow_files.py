"""Workflows as data: written out, edited, run, refused, stored and compared."""

import json
import tomllib
from pathlib import Path

import pytest
import tomlkit
from support import QUICK, QUICK_FLAGS, Coins, assert_same_tables, quick

import ludogen
from ludogen.engine.graphs.wiring import Wiring
from ludogen.evolution.recipe import load_recipe
from ludogen.flows.evolve.preview import Preview, first_generation
from ludogen.flows.evolve.replay import replay
from ludogen.flows.evolve.workflow_files import graph_of
from ludogen.store.run import Run
from ludogen.tasks.palette import Palette

OWN_NODES = """
import polars as pl

import ludogen
from ludogen import tasks


@ludogen.node("Flip")
def flip(children, context, gene: int = 1):
    genomes = tasks.genomes_of(children)
    genomes[:, gene - 1] ^= 1
    return tasks.with_genomes(children, genomes)


@ludogen.node("Mutation")
def idle(children):
    return children
"""


def edited(recipe="knime", file="mine.toml", **changes):
    """The recipe's file with some keys of some nodes changed. None deletes a node."""
    values = tomllib.loads(ludogen.write_workflow(recipe))
    for name, change in changes.items():
        if change is None:
            del values["nodes"][name]
        else:
            values["nodes"].setdefault(name, {}).update(change)
    Path(file).write_text(tomlkit.dumps(values))
    return file


def node(kind, *inputs, **settings):
    return {"type": kind, "inputs": list(inputs), **settings}


@pytest.mark.parametrize(
    ("recipe", "settings"), [("knime", {"population": 400}), ("refined", {"islands": 2, "top": 8})]
)
def test_a_recipe_its_file_and_its_python_breed_the_same_rows(recipe, settings, cli):
    assert cli("workflow", recipe, "--out", "w.toml").code == 0
    assert cli("workflow", "w.toml", "--out", "w.py").code == 0
    options = {"generations": 3, "settings": settings}
    quick(Coins, recipe=recipe, run="recipe", **options)
    for name, workflow in {"file": "w.toml", "python": "w.py:Exported"}.items():
        quick(Coins, workflow=workflow, run=name, **options)
        assert_same_tables("recipe", name)
    named = ludogen.sql("SELECT workflow, recipe FROM runs ORDER BY run").rows()
    assert named == [("w", recipe), ("Exported", recipe), (None, recipe)]


def test_a_run_holds_its_workflow_and_needs_no_file_again():
    file = edited("refined", mutation_labels={"mutation_rate": "30%"})
    quick(Coins, workflow=file, run="whole", generations=4)
    quick(Coins, workflow=file, run="parts", generations=2)
    Path(file).unlink()
    ludogen.evolve(Coins, run="parts", more=2, report=False)
    ludogen.evolve(Coins, branch="whole@2", run="branch", report=False)
    quick(Coins, workflow="run:whole", run="again", generations=4)
    for other in ("parts", "branch", "again"):
        assert_same_tables("whole", other)
    assert replay(Run("branch"), 3, Coins()).kept_genomes == 40
    assert "mutation_rate = 0.3" in ludogen.write_workflow("run:whole")

    moved = edited(
        "refined", "renamed.toml", mutation_labels={"mutation_rate": 0.3, "position": [5, 5]}
    )
    ludogen.evolve(Coins, workflow=moved, run="parts", more=1, report=False)
    with pytest.raises(ludogen.InputError, match="settings of the node mutation_labels"):
        ludogen.evolve(Coins, workflow=edited("refined"), run="parts", more=1)


def test_a_stock_runs_workflow_has_the_settings_that_it_changed():
    changes = {"selection": "tournament", "tournament_size": 9, "elites": 3, "mutation_rate": 0.2}
    quick(Coins, run="stock", generations=3, settings=changes)
    ludogen.write_workflow("run:stock", "stock.toml")
    quick(Coins, workflow="stock.toml", run="file", generations=3)
    assert_same_tables("stock", "file")


def test_a_files_run_gives_the_recipe_and_the_settings_that_it_really_used():
    changes = {"offspring": 2, "mutation_rate": 0.7}
    quick(
        Coins, workflow=edited("refined"), recipe="knime", run="a", generations=3, settings=changes
    )
    ludogen.write_workflow("run:a", "again.toml")
    quick(Coins, workflow="again.toml", run="b", generations=3)
    assert_same_tables("a", "b")


def test_a_setting_with_capitals_is_set_and_one_that_cannot_be_is_refused():
    def run(parameter, **settings):
        Path("own.py").write_text(
            f"import ludogen\n@ludogen.node('Own')\ndef own(children, {parameter}):\n"
            "    assert F == 0.5\n    return children\n"
        )
        file = edited(own=node("Own", "generation", **settings), children={"inputs": ["own"]})
        quick(Coins, workflow=file, allow=["own.py"], generations=2)

    run("F: float = 0.9", F="0.5")
    with pytest.raises(ludogen.InputError, match="has a parameter position"):
        run("position: int = 0")
    with pytest.raises(ludogen.InputError, match="limit has no type"):
        run("limit=None", limit="2")


def test_two_mutation_nodes_have_two_rates_and_python_agrees():
    file = edited(
        mutation_labels=None,
        halves=node("Row Splitter (share)", "copies", share="50%", pick="first"),
        mutation=node("Mutation", "halves.share", mutation_rate=0),
        **{"class": node("mutation", "halves.rest", mutation_rate=1)},
        generation={"inputs": ["crossover", "mutation", "class"]},
    )
    ludogen.write_workflow(file, "w.py")
    for name, workflow in {"file": file, "python": "w.py:Exported"}.items():
        quick(Coins, workflow=workflow, run=name, generations=2, settings={"population": 400})
    mutants = Run("file").read("players", 1).filter(origin="mutation")
    assert mutants["mutated_genes"].to_list() == [0] * 15 + [20] * 15
    assert_same_tables("file", "python")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"pairs": {"inputs": ["sample"]}}, "(sample) is in a cycle: sample → pairs → offspring"),
        (
            {"crossover": {"inputs": ["crossover_labels"]}},
            '"Crossover" (crossover) has an open input: parents',
        ),
        (
            {"crossover": {"inputs": ["split.matching", "parents"]}, "crossover_labels": None},
            "(crossover) needs the column from_b",
        ),
        (
            {"split": {"inputs": ["pairs"]}, "sample": None, "offspring": None},
            "(split) needs the column offspring",
        ),
        ({"selector": {"type": "Top Selector"}}, "Did you mean Top k Selector?"),
        (
            {"selector": {"type": "evil.py:Node"}},
            '"evil.py:Node" (selector) is neither a stock node',
        ),
        ({"selector": {"top": "many"}}, "(selector) has a bad setting. top = 'many'"),
        ({"selector": {"trials": 5}}, "(selector) has a bad setting. Unknown setting 'trials'"),
        ({"selector": {"top": 0}}, '"Top k Selector" returned 0 parents'),
        ({"mutation": {"mutation_rate": 0.5}}, "(mutation) has to_mutate in its input"),
        ({"mutation": {"type": "Gaussian Mutation"}}, "(mutation) suits Reals or Integers"),
        (
            {"copies": {"inputs": ["parents", "parents"]}},
            "(copies) takes parentage, but parents gives players",
        ),
        ({"copies": {"inputs": ["split", "parents"]}}, "Write split.matching or split.rest"),
        ({"copies": {"inputs": ["nothing", "parents"]}}, "(copies) has the input 'nothing'"),
        ({"pairs": {"inputs": ["players"]}}, "(pairs) breeds from Players"),
        (
            {"generation": {"inputs": ["crossover", "mutation", "sample"]}},
            "cannot join children and parentage",
        ),
        ({"sample": {"rows": 7}}, '"Children" (children) got 7 rows, but the population is 40'),
        ({"spare": node("Sorter", "pairs")}, "(spare) leads nowhere"),
        (
            {"sample": node("Row Filter", "offspring", rule="age > 1")},
            "(sample) needs the column age",
        ),
        ({"sample": node("Row Filter", "offspring", rule="rank_a = 'x'")}, "(sample) failed"),
        (
            {
                "few": node("Row Filter (elites)", "parents", elites=2),
                "more": node("Row Filter (elites)", "parents"),
                "generation": {"inputs": ["few", "more", "crossover", "mutation"]},
            },
            "(more) copies the elites, as few does",
        ),
        ({"split": {"bypassed": True}}, "(split) cannot be bypassed"),
        ({"children": None}, 'needs one node "Children"'),
        ({"split": {"inputs": 5}}, "the inputs of the node split"),
        ({f"n{n}": node("Sorter") for n in range(60)}, "at most 60 nodes"),
    ],
)
def test_a_fault_is_refused_by_name_before_anything_is_stored(changes, words, runs):
    Path("evil.py").write_text("open('loaded', 'w')")
    with pytest.raises(ludogen.InputError) as refusal:
        quick(Coins, workflow=edited(**changes), generations=2)
    assert words in str(refusal.value)
    assert not runs.exists() and not Path("loaded").exists()


def test_a_bypassed_node_passes_its_input_on_and_an_unused_setting_is_named():
    file = edited(
        "refined", mutation={"bypassed": True}, elites=None, generation={"inputs": ["mutation"]}
    )
    with pytest.warns(UserWarning, match="mutation_step has no effect, as no node of mine"):
        quick(Coins, workflow=file, run="a", generations=2, settings={"mutation_step": 0.1})
    players = Run("a").read("players", 1)
    assert players["mutated_genes"].sum() == 0 and "elite" not in players["origin"]


def test_a_users_node_runs_only_from_an_allowed_file(cli):
    Path("nodes.py").write_text(OWN_NODES)
    file = edited(
        flip=node("Flip", "generation", gene="3"),
        idle=node("Mutation (nodes.py)", "flip"),
        children={"inputs": ["idle"]},
    )
    with pytest.raises(ludogen.InputError, match=r'"Flip" \(flip\) is neither a stock node'):
        quick(Coins, workflow=file)
    quick(Coins, workflow=file, allow=["nodes.py"], run="a", generations=2)
    assert Run("a").read("genomes", 1)["sources"].arr.get(2).eq(2).all()
    assert cli("workflow", file, "--allow", "nodes.py", "--out", "w.py").code == 0
    quick(Coins, workflow="w.py:Exported", run="python", generations=2)
    assert_same_tables("a", "python")
    Path("nodes.py").write_text(OWN_NODES.replace("gene - 1", "gene"))
    with pytest.raises(ludogen.InputError, match="workflow's file has changed"):
        ludogen.evolve(Coins, run="a", allow="nodes.py", more=1)


def test_a_preview_shows_the_rows_that_a_run_then_breeds():
    quick(Coins, workflow=edited("refined"), run="a", generations=2)
    problem, recipe = Coins(), load_recipe("refined", "coins", QUICK)
    wiring = Wiring(graph_of("mine.toml"), Palette().nodes, problem)
    preview = Preview(wiring, first_generation(problem, recipe), problem, recipe)
    assert preview.errors == {}
    assert (
        preview.tables["children"]["genes"].to_list()
        == Run("a").read("genomes", 1)["genes"].to_list()
    )


def test_a_sweep_compares_files_classes_and_recipes_and_resumes_by_name(cli):
    edited(selector={"top": 5})
    ludogen.write_workflow("knime", "b.py")
    flags = [*QUICK_FLAGS, "--generations", 2, "--direct", "--json"]
    assert cli(
        "sweep", "--grid", "workflow=mine.toml,b.py:Exported,cma", "--name", "s", *flags
    ).json
    assert ludogen.sql("SELECT variant, workflow, recipe FROM runs ORDER BY ALL").rows() == [
        ("workflow=b.py:exported", "Exported", "knime"),
        ("workflow=cma", None, "cma"),
        ("workflow=mine.toml", "mine", "knime"),
    ]
    assert cli("sweep", "--grid", "workflow=mine.toml", "--name", "t", *flags).json
    Path("mine.toml").unlink()
    assert ludogen.sweep(name="t", generations=3)["generations"].to_list() == [3]


def test_no_plan_and_no_stored_sweep_loads_code(runs):
    Path("evil.py").write_text("open('loaded', 'w')")
    Path("plan.toml").write_text('[grid]\nworkflow = ["evil.py:Steps"]')
    with pytest.raises(ludogen.InputError, match="never loads code"):
        ludogen.sweep(plan="plan.toml")
    ludogen.sweep(name="s", generations=1, settings=QUICK)
    record = json.loads((runs / "s.sweep.json").read_text())
    record["options"]["grid"] = {"workflow": ["evil.py:Steps"]}
    del record["checksum"]
    (runs / "s.sweep.json").write_text(json.dumps(record))
    with pytest.raises(ludogen.InputError, match="Give the grid of sweep s again"):
        ludogen.sweep(name="s")
    assert not Path("loaded").exists()


def test_two_workflows_of_one_name_are_never_taken_for_one():
    Path("other").mkdir()
    files = edited(), edited(file="other/mine.toml", selector={"top": 5})
    with pytest.raises(ludogen.InputError, match=r"both called workflow=mine\.toml"):
        ludogen.sweep(grid={"workflow": files})
    for seed, file in enumerate(files):
        quick(Coins, workflow=file, seed=seed, generations=1)
    assert ludogen.query("compare-runs")["seeds"].to_list() == [1, 1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["workflow", "cma"], "no selection and breeding to wire"),
        (["workflow", "knime", "--out", "w.txt"], ".toml or .py"),
        (["workflow", "knime", "--out", "recipe.toml"], "exists, and may hold your work"),
        (["evolve", "--recipe", "mine.toml"], "Give it with --workflow"),
        (["evolve", "--workflow", "recipe.toml"], "is not a workflow"),
        (["evolve", "--workflow", "mine.toml", "--recipe", "cma"], "needs a genetic recipe"),
        (["evolve", "--workflow", "nonsense"], "FILE.toml, FILE.py:Name or run:NAME"),
    ],
)
def test_a_command_says_what_is_wrong(words, cause, cli):
    Path("recipe.toml").write_text("top = 5")
    edited()
    assert cause in cli(*words).refusal
