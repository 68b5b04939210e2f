"""Budgets of trials and of time, slow problems, and stopping at a target."""

import shlex
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Coins, alive, assert_same_tables, launch, quick, wait_until

import ludogen
from ludogen.evolution.streams import trial_seed
from ludogen.flows.evolve import time_budget
from ludogen.flows.evolve.recipes import new_recipe
from ludogen.games.catalog import load_problem
from ludogen.scoring import scorer
from ludogen.scoring.cost import ScoreCost, measure_cost
from ludogen.store.run import Run

SLOW = """
import functools, os, pathlib, random, time
import numpy as np
import ludogen

@functools.cache
def peak():
    return 0.3

class Slow(ludogen.Problem):
    name = "slow"
    genes = ludogen.Reals(["a", "b"], 0, 1)

    def score(self, genomes, seed, trials):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        until = time.thread_time() + 0.001 * trials * len(genomes)
        while time.thread_time() < until:
            sum(range(1000))
        luck = random.Random(seed).gauss(0, 1) / trials
        return luck - np.square(genomes - peak()).sum(axis=1), np.full(len(genomes), 1 / trials)
"""


@pytest.fixture
def slow():
    """A problem in plain Python that takes a millisecond for each trial."""
    Path("slow.py").write_text(SLOW)
    return "slow.py:Slow"


def spent(run):
    return ludogen.sql("SELECT sum(trials) FROM players", run=run).item()


def repeated(printed):
    return shlex.split(printed.partition("To repeat this run:")[2])[1:]


@given(
    recipe=st.sampled_from(["knime", "refined", "cma", "eda"]),
    problem=st.sampled_from(["farkle-turn", "farkle-table", "kingdomino-board", "cribbage-game"]),
    power=st.floats(4.5, 12),
    fixed=st.sampled_from([{}, {"generations": 7}, {"population": 120}]),
)
def test_any_budget_is_nearly_spent_and_never_passed(recipe, problem, power, fixed):
    budget = int(10**power)
    fitted = new_recipe(recipe, load_problem(problem), {"budget": budget} | fixed)
    assert all(getattr(fitted, name) == value for name, value in fixed.items())
    assert fitted.total_trials(fitted.generations) <= budget
    if fitted.trials > 1:
        assert fitted.total_trials(fitted.generations) > 0.95 * budget


@pytest.mark.parametrize(
    ("recipe", "problem"), [("knime", Coins), ("refined", Coins), ("eda", Coins), ("cma", None)]
)
@pytest.mark.slow
def test_a_budget_goes_from_few_trials_to_more(recipe, problem):
    settings = {"budget": "300,000", "population": 30}
    ludogen.evolve(problem, recipe=recipe, settings=settings, generations=6, run="a", report=False)
    trials = ludogen.sql("SELECT trials FROM generations ORDER BY generation")["trials"]
    assert 297_000 < spent("a") <= 300_000
    assert trials.is_sorted() and trials[-1] > 2.5 * trials[0]


@pytest.mark.slow
def test_a_run_with_a_budget_resumes_and_a_larger_budget_extends_it():
    def evolve(run, budget, **options):
        settings = {"budget": budget}
        return ludogen.evolve(Coins, run=run, settings=settings, report=False, **options)

    whole = evolve("whole", 20_000, recipe="refined")
    assert evolve("cut", 20_000, time_limit=0.001).generations == 1
    evolve("cut", 20_000, recipe="refined")
    assert_same_tables("whole", "cut")
    longer = evolve("cut", 40_000)
    assert longer.generations > whole.generations and 36_000 < spent("cut") <= 40_000
    assert ludogen.evolve(Coins, run="cut", more=2, report=False).sizes["budget"] == spent("cut")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--set budget=10", "too small"),
        ("--set budget=1e6 --set trials=20000 --generations 50", "too small"),
        ("--set budget=1e6 --set fitness=exact", "plays no trials"),
        ("--set budget=1e6 --budget 1m", "not both"),
        ("--budget 3e7", "--set budget=3e7"),
        ("--budget soon", "not a length of time"),
    ],
)
def test_a_budget_that_cannot_hold_is_refused(cli, flags, words):
    assert words in cli("evolve", *flags.split()).refusal


@pytest.mark.parametrize("true", [ScoreCost(0, 0, 0, 1e-3), ScoreCost(1e-4, 2e-5, 1e-7, 4e-9)])
def test_a_few_short_calls_predict_a_long_one(true):
    taken = []

    def time_call(players, trials):
        taken.append(true.seconds(players, trials))
        return taken[-1]

    found = measure_cost(time_call, 200, 20_000)
    assert found.seconds(400, 100_000) == pytest.approx(true.seconds(400, 100_000))
    assert sum(taken) < 1


@pytest.mark.slow
def test_a_budget_of_time_is_stored_and_its_printed_flags_repeat_the_run(cli):
    flags = ["--direct", "--no-report"]
    first = cli("evolve", "--budget", "1.5s", "--rule", "min_bank=300", "--run", "a", *flags)
    assert "Estimate: about" in first.err
    assert cli(*repeated(first.out), "--run", "b", *flags).code == 0
    assert_same_tables("a", "b")
    stored = "SELECT (recipe_settings ->> 'budget')::BIGINT FROM runs"
    assert ludogen.sql(stored, run="a").item() == spent("a")
    length = Run("a").length()
    assert (
        cli("evolve", "--budget", "1.5s", "--run", "a", "--json", *flags).json["generations"]
        == length
    )
    quick(run="unfitted", generations=1)
    assert "has its own" in cli("evolve", "--budget", "1m", "--run", "unfitted").refusal


def test_a_problem_with_no_luck_spends_its_time_on_generations():
    class Sum(Coins):
        def score(self, genomes, seed, trials):
            return genomes @ 1.5 ** np.arange(20), np.zeros(len(genomes))

    assert ludogen.evolve(Sum, budget=0.5, report=False).sizes["trials"] == 1


@pytest.mark.slow
def test_a_slow_problem_with_no_sizes_is_fitted_to_the_default_budget(cli, slow, monkeypatch):
    monkeypatch.setattr(time_budget, "DEFAULT_SECONDS", 2)
    reply = cli("evolve", slow, "--direct", "--no-report", "--run", "a")
    assert reply.code == 0 and "days. So it is fitted to the default budget" in reply.err
    assert Run("a").status() == "finished" and spent("a") < 10_000


@pytest.mark.slow
def test_a_time_limit_holds_in_the_middle_of_a_generation(cli, slow, monkeypatch):
    monkeypatch.setattr(scorer, "GRACE_SECONDS", 0.1)
    sizes = ["--set", "trials=2000", "--threads", 1]
    reply = cli("evolve", slow, *sizes, "--time-limit", "3s", "--direct", "--run", "a")
    assert "Estimate: about" in reply.err and "generation 0 is" in reply.err
    assert "before the first generation" in reply.refusal
    assert Run("a").status() == "out of time"


@pytest.mark.slow
def test_a_run_that_is_cut_in_mid_generation_keeps_the_rest_and_resumes(monkeypatch):
    class Stalling(Coins):
        stalls = True

        def score(self, genomes, seed, trials):
            while self.stalls and seed == trial_seed(0, 2, "fitness"):
                time.sleep(0.01)
            return super().score(genomes, seed, trials)

    monkeypatch.setattr(scorer, "GRACE_SECONDS", 0.1)
    quick(Stalling, run="cut", generations=2)
    outcome = quick(Stalling, run="cut", generations=4, time_limit=1)
    Stalling.stalls = False
    assert (outcome.status, outcome.generations) == ("out of time", 2)
    quick(Stalling, run="cut", more=1)
    quick(Stalling, run="whole", generations=3)
    assert_same_tables("cut", "whole")


@pytest.mark.slow
def test_check_scales_to_a_slow_problem():
    class Sleepy(Coins):
        played = 0

        def score(self, genomes, seed, trials):
            Sleepy.played += len(genomes) * trials
            time.sleep(0.001 * len(genomes) * trials)
            return super().score(genomes, seed, trials)

    assert all(finding.ok for finding in ludogen.check(Sleepy))
    assert Sleepy.played < 6000, "at full size it plays over 40,000"


@pytest.mark.slow
def test_plain_python_runs_in_processes_with_the_same_result_and_they_end_with_it(slow):
    sizes = {"population": 8, "trials": 50, "contenders": 0, "holdout_trials": 5}
    flags = ["--no-report", *(f"--set={key}={value}" for key, value in sizes.items())]
    with launch(
        "evolve", slow, *flags, "--run=a", "--threads=2", "--generations=999", "--direct"
    ) as process:
        wait_until(lambda: Run("a").length() >= 3 and len(list(Path().glob("*.pid"))) > 1)
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert len(list(Path().glob("*.pid"))) == 2
    wait_until(lambda: not any(map(alive, children)), 20)
    quick(slow, settings=sizes, run="b", generations=Run("a").length(), threads=1)
    assert_same_tables("a", "b")


@pytest.mark.slow
def test_a_problem_that_cannot_move_to_processes_says_so_and_runs(slow, monkeypatch):
    monkeypatch.setattr(scorer, "WORTH_PROCESSES_SECONDS", 0)
    lock = "\n    def __init__(self):\n        self.lock = __import__('threading').Lock()\n"
    Path("slow.py").write_text(SLOW + lock)
    sizes = {"population": 8, "trials": 50, "contenders": 0, "holdout_trials": 5}
    with pytest.warns(match="runs on one core"):
        assert quick(slow, settings=sizes, generations=1, threads=2).status == "finished"


def test_a_run_stops_at_its_target_and_goes_on_only_if_that_is_raised():
    reached = quick(run="a", settings={"target": 470})
    values = ludogen.sql("SELECT exact FROM generations ORDER BY generation")["exact"]
    assert reached.status == "reached its target"
    assert len(values) > 1 and values[-1] >= 470 > values[:-1].max()
    assert ludogen.evolve(run="a", more=2, report=False).generations == len(values)
    lifted = ludogen.evolve(run="a", more=2, settings={"target": "none"}, report=False)
    assert (lifted.status, lifted.generations) == ("finished", len(values) + 2)
