"""How good the champions are, at full length. Run with `pytest -m quality -s -n 0`."""

from statistics import median

import pytest

import ludogen

pytestmark = pytest.mark.quality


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
