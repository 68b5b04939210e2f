"""What a user's problem is given, and what it may return."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from support import QUICK_FLAGS, Coins, assert_same_tables, quick

import ludogen
from ludogen import ProblemError
from ludogen.store.run import Run


class Square(ludogen.Problem):
    name, genes = "square", ludogen.Choices(["n"], 90)

    def score(self, genomes, seed, trials):
        return genomes[:, 0] ** 2, np.zeros(len(genomes))

    def exact(self, genome):
        return genome[0] ** 2

    def describe(self, genome):
        return [genome[0] * 100]

    def strategy(self, genome):
        return pl.DataFrame({"below": genome - 100})


def test_arithmetic_on_genomes_does_not_wrap():
    champion = quick(Square, generations=8, settings={"population": 200}, run="a").champion
    assert (champion.holdout, champion.exact, champion.description) == (7921, 7921, ("8900",))
    assert ludogen.export("a").item() == -11
    assert Run("a").genome(champion.player_id).dtype == np.uint8, "stored compactly"


def test_a_problem_may_ask_for_bytes_and_check_then_finds_the_wrap():
    compact = type("Compact", (Square,), {"compact_genomes": True})
    with np.errstate(over="ignore"):
        failed = {finding.name for finding in ludogen.check(compact) if not finding.ok}
    assert "compact genomes" in failed
    assert all(finding.ok for finding in ludogen.check(type("Heir", (compact,), {})))


def test_opponents_operators_and_nodes_get_wide_genomes_even_after_a_pause():
    seen = set()

    class Halfway(ludogen.Choices):
        def cross(self, a, b, from_b):
            seen.add(a.dtype)
            return (a + b) // 2

    class Duel(ludogen.Contest):
        name, genes = "duel", Halfway(["n"], 256)

        def score(self, genomes, seed, trials, opponents):
            seen.update(each.dtype for each in (genomes, opponents) if each is not None)
            return genomes[:, 0], np.zeros(len(genomes))

    class Looks(ludogen.Workflow):
        def pair(self, parents, context):
            seen.add(parents["genes"].to_numpy().dtype)
            return super().pair(parents, context)

    for problem, workflow in ((Duel, None), (Square, Looks)):
        for _ in range(2):
            quick(problem, workflow=workflow, more=2, run=problem.name)
    assert seen == {np.dtype(np.int64)}


def returning(**results):
    methods = {name: lambda *_, result=result: result for name, result in results.items()}
    return type("Odd", (Coins,), methods)


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (returning(strategy=pl.DataFrame({"run": [1]})), "strategy.. returned the column 'run'"),
        (returning(strategy=pl.DataFrame({"Generation": [1]})), "'Generation', a name that is"),
        (returning(strategy=pl.DataFrame({"a": [1], "A": [2]})), "'A', a name that is taken"),
        (returning(strategy=pl.DataFrame({"a": [object()]})), "Python objects"),
        (returning(baselines={"unknown": np.nan}), "baselines.. .* for 'unknown'. It returned nan"),
        (returning(baselines=[1]), "baselines.. must return a dict"),
        (returning(optimum=np.inf), "optimum.. must return a finite number"),
        (returning(optimum="high"), "optimum.. must return a finite number"),
    ],
)
def test_what_cannot_be_stored_is_refused_before_there_is_a_run(problem, cause):
    with pytest.raises(ProblemError, match=cause):
        quick(problem, run="a")
    assert not Run("a").exists()
    assert not all(finding.ok for finding in ludogen.check(problem))


def scoring(change):
    return type("Odd", (Coins,), {"score": lambda *a: change(*Coins.score(*a))})


def breeding(cross):
    genes = type("Own", (ludogen.Choices,), {"cross": lambda _, a, *__: cross(a)})
    return type("Odd", (Coins,), {"genes": genes(Coins.genes.labels, 2)})


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (returning(exact=np.nan), "exact.. must return a finite number"),
        (returning(exact=np.ones(2)), "exact.. must return a finite number"),
        (scoring(lambda mean, se: (mean, -se)), "standard error is 0 or more"),
        (scoring(lambda mean, se: (mean * 1j, se)), "complex numbers"),
        (breeding(lambda a: a + 1), "Own's cross.. returned an illegal genome: 2 is"),
        (breeding(lambda a: a[1:]), "Own's cross.. must return"),
    ],
)
def test_a_wrong_result_is_named_by_a_run_and_by_check(problem, cause):
    with pytest.raises(ProblemError, match=cause):
        quick(problem, generations=2)
    assert not all(finding.ok for finding in ludogen.check(problem))


@pytest.mark.parametrize("wrong", [{"unit": 3}, {"exact_every": 0}, {"rules": {"target": 5}}])
def test_a_wrong_attribute_is_named(wrong):
    with pytest.raises(ProblemError, match=f"`{next(iter(wrong))}` must be"):
        quick(type("Odd", (Coins,), wrong))


@pytest.mark.parametrize("columns", [{"Run": [1]}, {"a": [object()]}, {"a": [1], "A": [1]}])
def test_a_label_column_that_would_break_sql_is_refused(columns):
    with pytest.raises(ProblemError):
        ludogen.Reals(["x"], 0, 1, columns=columns)


@pytest.mark.parametrize("method", ["score", "optimum", "exact"])
def test_sys_exit_is_a_failure_that_shows_its_line(method, cli):
    body = f"class Quits(Coins):\n    def {method}(self, *_):\n        sys.exit()"
    Path("quits.py").write_text(f"import sys\nfrom support import Coins\n{body}")
    said = cli("evolve", "quits.py:Quits", "--direct", "--run", "a", *QUICK_FLAGS).refusal
    assert "line 5" in said and "sys.exit() was called" in said
    assert method == "optimum" or Run("a").status() == "failed"
    checked = cli("check", "quits.py:Quits")
    assert checked.code == 1 and "sys.exit()" in checked.out


class Capped(ludogen.Problem):
    name, genes, cap = "capped", ludogen.Reals(["x"], -3, 3), 2

    def score(self, genomes, seed, trials):
        allowed = genomes[:, 0] <= self.cap
        return np.where(allowed, genomes[:, 0], -np.inf), np.where(allowed, 0, np.nan)


@pytest.mark.parametrize("selection", ["top", "tournament", "roulette", "rank"])
@pytest.mark.slow
def test_a_forbidden_player_ranks_last_and_spoils_no_statistic(selection):
    settings = {"selection": selection, "contenders": "100%"}
    outcome = quick(Capped, generations=10, settings=settings, report=selection == "top")
    assert 1.95 < outcome.champion.genes[0] <= 2
    forbidden = "SELECT count(*) > 0, count_if(selected) FROM players WHERE isinf(fitness)"
    assert ludogen.sql(forbidden).row(0) == (True, 0)
    statistics = ludogen.sql("SELECT best, mean, top_mean, spread FROM generations")
    assert np.isfinite(statistics.to_numpy()).all()
    assert ludogen.query("operator-yield")["advantage"].is_finite().all()
    assert all(finding.ok for finding in ludogen.check(Capped))


@pytest.mark.slow
def test_islands_may_be_wholly_forbidden_but_a_generation_may_not():
    rare, settings = type("Rare", (Capped,), {"cap": -2.7}), {"islands": 10, "restart_after": 1}
    quick(rare, generations=4, run="whole", settings=settings, report=True)
    for _ in range(4):
        quick(rare, more=1, run="paused", settings=settings)
    assert_same_tables("whole", "paused")
    with pytest.raises(ProblemError, match="Every player of generation 0 is forbidden"):
        quick(type("Never", (Capped,), {"cap": -4}))


@pytest.mark.slow
def test_a_column_that_changes_its_kind_does_not_stop_the_run(monkeypatch):
    monkeypatch.setattr("ludogen.store.compaction.WORTH_MERGING", 2)
    for value in (1, {"a": 1}, [1]):
        outcome = quick(returning(strategy=pl.DataFrame({"move": [value]})), more=2, run="a")
    assert outcome.generations == 6
    assert ludogen.sql("SELECT count(*) FROM generations").item() == 6


def test_a_stock_nodes_table_that_is_changed_in_place_is_still_checked():
    class Meddling(ludogen.Workflow):
        def breed(self, parents, context):
            copies = ludogen.tasks.join_parent(super().pair(parents, context), parents)
            flipped = ludogen.tasks.column("genes", 1 - ludogen.tasks.genomes_of(copies))
            copies.replace_column(copies.get_column_index("genes"), flipped)
            return ludogen.tasks.concatenate(copies)

    quick(Coins, workflow=Meddling, generations=2, settings={"elites": 0})
    assert ludogen.sql("SELECT min(mutated_genes) FROM players WHERE generation = 1").item() == 20
