import shutil

import pytest
from support import ROOT, Coins, Duel, assert_same_tables, quick

import ludogen
from ludogen.flows.evolve.replay import replay
from ludogen.store import compaction, writer
from ludogen.store.run import Run


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(compaction, "BLOCK", 4)
    monkeypatch.setattr(compaction, "CLOSING_GRACE_SECONDS", 0)


def branch(problem, place, run, **options):
    return ludogen.evolve(problem, branch=place, run=run, report=False, **options)


def origins(run, generation):
    query = "SELECT DISTINCT origin FROM players WHERE generation = $g"
    return set(ludogen.sql(query, {"g": generation}, run=run)["origin"])


@pytest.mark.parametrize(
    ("problem", "options", "generation"),
    [
        (Coins, {}, 0),
        (Coins, {"settings": {"islands": 4, "restart_after": 1}}, 6),
        (Duel, {"settings": {"pool": 2, "pool_every": 2}}, 7),
        (Coins, {"recipe": "eda", "seed": 3}, 4),
    ],
)
@pytest.mark.slow
def test_a_branch_that_changes_nothing_is_the_same_run(problem, options, generation):
    quick(problem, run="a", generations=10, **options)
    branch(problem, f"a@{generation}", "b")
    assert_same_tables("a", "b")


@pytest.mark.slow
def test_a_change_holds_from_its_generation_and_the_branch_stands_alone(runs):
    quick(Coins, run="a", recipe="knime", generations=8)
    branch(Coins, " A @ 5", "b", settings={"split_rule": "offspring > 99"})
    branch(Coins, "b@7", "c", settings={"split_rule": "offspring < 99"}, seed=5, more=2)
    shutil.rmtree(runs / "a")
    assert "crossover" in origins("c", 4) and "crossover" not in origins("c", 5)
    assert "mutation" not in origins("c", 7) and Run("c").length() == 9
    assert Run("b").manifest.branch.changes == {"split_rule": "offspring > 99"}
    rows = ludogen.sql("SELECT recipe, branched_from, branched_at FROM runs ORDER BY run").rows()
    assert rows == [("knime", "a", 5), ("knime", "b", 7)]
    for generation in (4, 5, 7):
        assert replay(Run("c"), generation, Coins()).kept_genomes == 40
    assert branch(Coins, "a@5", "b", more=1).generations == 9


def test_a_branch_that_was_killed_while_copying_finishes_the_copy(monkeypatch):
    quick(Coins, run="a", generations=10)
    rewrite = writer.rewrite

    def dying(parts, folder, span, state):
        if span[0]:
            raise KeyboardInterrupt
        rewrite(parts, folder, span, state)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(writer, "rewrite", dying)
        branch(Coins, "a@9", "b")
    assert Run("b").length() == 4
    ludogen.evolve(Coins, run="b", report=False)
    assert_same_tables("a", "b")


def test_a_released_run_branches_in_its_own_format(runs):
    shutil.copytree(ROOT / "tests/fixtures/format-1/bred", runs / "bred")
    branch(None, "bred@19", "b")
    query = "SELECT * EXCLUDE run FROM genomes ORDER BY player_id"
    assert ludogen.sql(query, run="b").equals(ludogen.sql(query, run="bred"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["a@4"], "begins at 0 to 3"),
        (["a@two"], "--branch 'a@two'"),
        (["a"], "--more 20"),
        (["nobody@1"], "Unknown run"),
        (["a@1", "--set", "islands=2"], "islands was 1, not 2"),
        (["a@1", "--recipe", "cma"], "--branch a@0"),
        (["a@1", "--rule", "min_bank=300"], "the rule min_bank"),
        (["a@1", "--set", "top=30", "--set", "elites=20"], "only 6 parents"),
        (["a@1", "--run", "a"], "already started"),
        (["a@1", "--budget", "1m"], "has its own"),
    ],
)
@pytest.mark.slow
def test_a_branch_that_cannot_follow_on_is_refused(cli, runs, flags, cause):
    quick(run="a", generations=3)
    assert cause in cli("evolve", "--direct", "--branch", *flags).refusal
    assert [path.name for path in runs.iterdir()] == ["a"]
