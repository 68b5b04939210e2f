"""How good the champions are, at full length. Run with `pytest -m quality -s -n 0`."""

import sqlite3
from collections import Counter
from contextlib import closing
from statistics import median

import pytest
from support import QUICK_FLAGS, launch

import ludogen

pytestmark = [pytest.mark.quality, pytest.mark.timeout(3600)]


def champions(problem, **options):
    outcomes = [ludogen.evolve(problem, seed=seed, **options) for seed in range(1, 6)]
    values = sorted(outcome.champion.value for outcome in outcomes)
    print(problem, options, [round(value, 3) for value in values])
    return values


def test_the_default_job_all_but_solves_the_turn():
    values = champions("farkle-turn")
    assert median(values) >= 0.999 * 498.910331744
    assert min(values) >= 0.997 * 498.910331744


@pytest.mark.parametrize(("fitness", "least"), [("simulated", 480), ("exact", 491)])
def test_refined_nears_the_best_table(fitness, least):
    assert median(champions("farkle-table", settings={"fitness": fitness})) >= least
    budget = "SELECT max(generation) + 1, sum(trials) / count(*) FROM players"
    generations, trials = ludogen.sql(budget).row(0)
    assert generations <= 600
    assert trials <= 20_000


def test_the_knime_recipe_levels_off_far_below():
    assert 300 < median(champions("farkle-table", recipe="knime")) < 380


@pytest.mark.parametrize("flags", [[], ["--generations", 2000, *QUICK_FLAGS]])
def test_prefect_keeps_every_task_record_and_is_not_flooded(flags, tmp_path):
    with launch("evolve", "--run", "a", *flags) as process:
        _, said = process.communicate()
    assert process.returncode == 0, said
    with closing(sqlite3.connect(tmp_path / "prefect/prefect.db")) as database:
        tasks = database.execute("SELECT name, state_type, task_inputs FROM task_run").fetchall()
    shown = Counter(int(name.split()[-1]) for name, _, _ in tasks)
    print(f"{len(tasks)} task records from {len(shown)} generations")
    assert {state for _, state, _ in tasks} == {"COMPLETED"}
    assert set(range(60)) <= set(shown)
    assert {count for generation, count in shown.items() if generation} == {shown[1]}
    alone = [name for name, _, inputs in tasks if "task_run" not in inputs]
    assert [name for name in alone if int(name.split()[-1]) < 60] == [
        "Random Players · generation 0"
    ]
    assert len(tasks) < 2000
    assert (tmp_path / "prefect/ludogen-server.log").read_text() == ""
