from pathlib import Path

import numpy as np
import polars as pl
import pytest
from support import QUICK_FLAGS, ROOT, Coins, quick

import ludogen
from ludogen.store.run import Run

PIG = (ROOT / "examples/pig.py").read_text()
FLAGS = ["--direct", "--no-report", "--json", *QUICK_FLAGS]


@pytest.mark.slow
def test_pig_is_short_sound_and_finds_the_known_best_turn(cli):
    assert len(PIG.splitlines()) < 60
    problem = f"{ROOT}/examples/pig.py:Pig"
    assert cli("check", problem, "--json").json["ok"]
    outcome = ludogen.evolve(
        problem, generations=25, settings={"population": 60, "contenders": 6}, report=False
    )
    assert outcome.optimum == pytest.approx(8.14, abs=0.005)
    assert outcome.champion.exact == pytest.approx(outcome.optimum, abs=0.02)


@pytest.mark.parametrize(
    ("old", "new", "failure", "advice"),
    [
        ("default_rng(seed)", "default_rng()", "determinism", "default_rng(seed)"),
        ("default_rng(seed)", "default_rng(seed + len(genomes))", "chunk independence", "batch"),
        ("default_rng(seed)", "default_rng(1)", "fresh luck", "Use the seed"),
        ("from_sums(banked.sum(axis=0)", "from_sums(banked.sum()", "shapes", "two arrays"),
        ("squares, trials)", "squares * np.nan, trials)", "finite scores", "nan"),
        (
            "        alive =",
            "        genomes[:, 0] = 0\n        alive =",
            "genomes left alone",
            "copy",
        ),
        ("return worth[0]", "return worth[0] + 3", "exact values", "wrong"),
        ("first = next(", "first = 1 / 0 or next(", "descriptions", "pig.py"),
    ],
)
@pytest.mark.slow
def test_check_explains_each_fault(old, new, failure, advice, cli):
    Path("pig.py").write_text(PIG.replace(old, new))
    failed = [finding for finding in ludogen.check("pig.py:Pig") if not finding.ok]
    assert [finding.name for finding in failed] == [failure]
    assert advice in failed[0].detail
    assert cli("check", "pig.py:Pig").code == 1


def test_a_failure_shows_the_users_line_and_a_changed_file_needs_consent(cli):
    fragile = PIG.replace(
        "        alive =",
        "        assert not __import__('os').path.exists('stop')\n        alive =",
    )
    Path("pig.py").write_text(fragile)
    words = "evolve", "pig.py:Pig", "--run", "a", *FLAGS
    assert cli(*words, "--generations", 2).code == 0
    Path("stop").touch()
    said = cli(*words, "--more", 1).refusal
    assert "path.exists('stop')" in said and "tasks" not in said and "To carry on" in said
    Path("pig.py").write_text(PIG)
    assert "--allow-changed-code" in cli(*words).refusal
    assert cli(*words, "--allow-changed-code").json["generations"] == 3
    assert cli(*words, "--more", 1).json["generations"] == 4
    Path("pig.py").write_text(PIG.replace("LIMIT = 32", "LIMIT = 30"))
    assert "genes" in cli(*words, "--more", 1, "--allow-changed-code").refusal


def test_a_new_run_starts_from_anothers_champions():
    old = quick(Coins, generations=12, run="old").champion
    quick(Coins, generations=2, run="new", start_from="old", seed=5)
    settlers = ludogen.sql(
        "SELECT genes FROM genomes JOIN players USING (run, player_id) "
        "WHERE origin = 'settler' ORDER BY player_id"
    )
    assert len(settlers) == 12 and tuple(settlers["genes"][0]) == old.genes
    assert ludogen.query("founder-share", run="new")["share"].sum() == pytest.approx(1)
    assert quick(Coins, more=1, run="new").generations == 3
    with pytest.raises(ludogen.InputError, match="other genes"):
        quick("farkle-turn", run="other", start_from="old")


@pytest.mark.slow
def test_a_strategy_table_may_come_change_and_go_as_a_run_goes_on():
    def showing(column):
        class Shown(Coins):
            def strategy(self, genome):
                return pl.DataFrame({column: [int(genome.sum())]})

        return Shown

    counts = "SELECT count(heads), count(ones) FROM strategies"
    for problem in (Coins, showing("heads"), showing("ones")):
        champion = quick(problem, more=2, run="a").champion
    assert ludogen.sql(counts).row(0) == (2, 2)
    assert ludogen.export("a").to_dicts() == [{"ones": sum(champion.genes)}]
    quick(Coins, more=20, run="a")
    assert len(Run("a").parts()) == 2, "merged"
    assert ludogen.sql(counts).row(0) == (2, 2)
    assert "label" in ludogen.export("a").columns


def test_naming_the_recipe_again_does_not_begin_to_drop_genomes():
    Path("mine.toml").write_text('keep_genomes = "parents"')
    quick(Coins, recipe="mine.toml", settings={"keep_genomes": "all"}, generations=3, run="a")
    quick(Coins, recipe="mine.toml", more=3, run="a")
    assert len(ludogen.sql("FROM genomes")) == len(ludogen.sql("FROM players"))


def test_a_contest_is_given_none_for_its_held_out_trials():
    class Duel(Coins, ludogen.Contest):
        def score(self, genomes, seed, trials, opponents):
            against = 10 if opponents is None else opponents.sum(axis=1).mean()
            return genomes.sum(axis=1, dtype=float) - against, np.zeros(len(genomes))

    assert all(finding.ok for finding in ludogen.check(Duel))
    champion = quick(Duel, generations=2).champion
    assert champion.holdout == sum(champion.genes) - 10


@pytest.mark.parametrize(
    ("method", "returned", "cause"),
    [
        ("card", pl.DataFrame({"a": [1]}), "a dict such as"),
        ("strategy", [1], "Polars table"),
        ("describe", None, "list of lines"),
        ("score", None, "genomes, seed, trials"),
    ],
)
def test_a_method_of_the_wrong_shape_is_named(method, returned, cause):
    odd = type("Odd", (Coins,), {method: lambda self, genome: returned})
    # A card is needed only by the report, whose failure is a warning.
    expect = pytest.warns if method == "card" else pytest.raises
    with expect(UserWarning if method == "card" else ludogen.ProblemError, match=cause):
        quick(odd, generations=1, report=method == "card")
