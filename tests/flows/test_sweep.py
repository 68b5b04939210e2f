import numpy as np
import pytest
from scipy import stats
from support import QUICK, QUICK_FLAGS, Coins, assert_same_tables, quick

import ludogen
from ludogen.flows.grid import Cell, read_seeds
from ludogen.store.run import Run

PLAN = """
problem = "farkle-table"
generations = 2
seeds = "1-2"

[grid]
elites = [0, 1]

[variants."As Is"]

[variants.seeing]
problem = "farkle-turn"
top = 5
"""


@pytest.mark.slow
def test_each_point_is_the_run_that_evolve_would_make():
    grid = {"top": [4, "25%"], "mutation_rate": [0.1]}
    table = ludogen.sweep(Coins, grid=grid, seeds=[1, 2], name="s", generations=3, settings=QUICK)
    assert (
        table["variant"].to_list() == [f"top={top}, mutation_rate=0.1" for top in grid["top"]] * 2
    )
    alone = quick(Coins, run="a", seed=2, generations=3, settings={"top": 4, "mutation_rate": 0.1})
    assert_same_tables("a", table["run"][2])
    assert table["value"][2] == alone.champion.value
    stored = ludogen.sql("SELECT run, variant, seed FROM runs WHERE sweep = 's' ORDER BY run")
    assert stored.equals(table.select("run", "variant", "seed").sort("run"))


@pytest.mark.slow
def test_the_same_command_resumes_and_a_grid_can_grow(cli):
    command = ["sweep", "--direct", "--json", "--seeds", "1", "--generations", 4, *QUICK_FLAGS]
    cut = cli(*command, "--grid", "top=4,8", "--time-limit", "0.01").json
    assert [row["status"] for row in cut] == ["out of time"] * 2
    first = cli(*command, "--grid", "top=4, 8").json
    written = Run(first[0]["run"]).parts()[0].file("players").stat().st_mtime_ns
    grown = cli(*command, "--grid", "TOP = 4;8;12").json
    assert [row["value"] for row in grown[:2]] == [row["value"] for row in first]
    assert Run(first[0]["run"]).parts()[0].file("players").stat().st_mtime_ns == written
    assert len(ludogen.list_runs()) == 3


@pytest.mark.slow
def test_a_plan_crosses_its_variants_with_its_grid(cli, tmp_path):
    (tmp_path / "plan.toml").write_text(PLAN)
    reply = cli("sweep", "--plan", "plan.toml", "--name", "p", "--direct", *QUICK_FLAGS)
    assert "seeing, elites=1" in reply.out
    counts = ludogen.sql("SELECT problem, count(*) FROM runs GROUP BY 1 ORDER BY 1")
    assert counts.rows() == [("farkle-table", 4), ("farkle-turn", 4)]
    changed = cli("sweep", "--plan", "plan.toml", "--name", "p", "--set", "trials=5")
    assert "trials was 200, not 5" in changed.refusal
    assert "plan of sweep p again" in cli("sweep", "--name", "p").refusal


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--grid", "top=4,9999"], "top (9999)"),
        (["--grid", "tops=4"], "Did you mean top"),
        (["--grid", "top="], "list of values"),
        (["--grid", "trials=10,000"], "not 10,000"),
        (["--grid", "problem=mine.py:Mine"], "never loads code"),
        (["--seeds", "1-99999999999"], "at most 1,000"),
        (["--seeds", "5-1"], "holds no seed"),
        (["--name", "a b"], "cannot name a sweep"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_run(flags, cause, cli, runs):
    assert cause in cli("sweep", *flags).refusal
    assert not runs.exists()


def test_seeds_and_names():
    assert read_seeds(" 1 – 3, 7 3") == read_seeds([1, 2, 3, 7]) == [1, 2, 3, 7]
    variants = ["top=25", "top=25%", "rate=0.1", "x" * 90, "x" * 91, "é"]
    names = {Run(Cell(variant, {}, 2**62).run_name("s" * 32)).name for variant in variants}
    assert len(names) == len(variants)


class Race(ludogen.Problem):
    """Its score is a rule, plus luck that the variants share and a little that they do not."""

    name, genes = "race", ludogen.Reals(["x"], 0, 1)

    class Rules(ludogen.Settings):
        head_start: float = 0
        laps: int = 3

    def score(self, genomes, seed, trials):
        own = np.random.default_rng([seed, int(100 * self.rules.head_start)]).normal(0, 0.1)
        value = self.rules.head_start + np.random.default_rng(seed).normal(0, 5) + own
        return np.full(len(genomes), value), np.ones(len(genomes))


@pytest.mark.parametrize("seeds", [3, 13])
@pytest.mark.slow
def test_rules_vary_and_variants_differ_by_paired_intervals(seeds):
    table = ludogen.sweep(
        Race,
        grid={"rule.head_start": [1, "2"]},
        rule={"laps": 5},
        seeds=range(seeds),
        name="s",
        generations=1,
        settings={"population": 2, "contenders": 0},
    )
    behind, ahead = table.partition_by("variant", maintain_order=True)
    assert Run(behind["run"][0]).manifest.rules == {"head_start": 1, "laps": 5}
    paired = stats.ttest_rel(behind["value"], ahead["value"]).confidence_interval()
    own = stats.ttest_1samp(behind["value"], 0).confidence_interval()
    row = behind.row(0, named=True)
    assert (row["low"], row["high"]) == pytest.approx(own, rel=2e-3)
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(paired, rel=2e-3)
    assert row["high"] > ahead["low"][0], "only the pairing shows the difference"
    assert (row["verdict"], ahead["verdict"][0]) == ("worse", "best")
    asked = ludogen.query("compare-runs", run="s").filter(run=row["run"])
    assert asked["difference"].item() == pytest.approx(row["difference"], rel=1e-12)


@pytest.mark.slow
def test_a_sweep_shows_its_comparison_and_draws_value_against_trials(cli, tmp_path):
    (tmp_path / "plan.toml").write_text("rule.min_bank = 300\n[grid]\nrule.target = [500, 600]")
    flags = ["--plan", "plan.toml", "--seeds", "1-2", "--generations", 2, *QUICK_FLAGS]
    reply = cli("sweep", *flags, "--name", "s", "--direct", "--out", "s.svg")
    assert "difference_low" in reply.out and "not clearly worse" in reply.out
    assert "against trials spent" in (tmp_path / "s.svg").read_text("utf-8")
    rules = "SELECT DISTINCT rule_settings ->> 'target', rule_settings ->> 'min_bank' FROM runs"
    assert sorted(ludogen.sql(rules).rows()) == [("500", "300"), ("600", "300")]
    assert cli("query", "compare-runs", "--out", "all.html").code == 0
    assert "Is the difference real?" in (tmp_path / "all.html").read_text("utf-8")


def test_a_problems_own_rules_are_checked_stored_and_kept():
    few = {"population": 2, "contenders": 0}
    assert Race().rules.laps == 3
    quick(Race, run="a", rule={"Laps": "1,000"}, generations=1, settings=few)
    assert quick(Race, run="a", more=1, settings=few).generations == 2
    with pytest.raises(ludogen.InputError, match="the rule laps was 1000, not 4"):
        quick(Race, run="a", rule={"laps": 4}, settings=few)
    with pytest.raises(ludogen.InputError, match="Did you mean laps"):
        quick(Race, rules={"lap": 4})
    with pytest.raises(ludogen.InputError, match="no rules to change"):
        quick(Coins, rule={"laps": 4})
