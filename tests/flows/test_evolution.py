import numpy as np
import pytest
from support import Coins, assert_same_tables, quick

import ludogen
from ludogen import InputError, ProblemError
from ludogen.games import farkle


@pytest.fixture
def knime():
    ludogen.evolve("farkle-table", recipe="knime", generations=3, settings={"trials": 300})


def test_the_knime_recipe_splits_360_10_30(knime):
    counts = ludogen.sql(
        "SELECT generation, origin, count(*) FROM players GROUP BY ALL ORDER BY ALL"
    )
    later = [("clone", 10), ("crossover", 360), ("mutation", 30)]
    assert counts.rows() == [(0, "founder", 400), *((g, *row) for g in (1, 2) for row in later)]
    parents = ludogen.sql("""
        SELECT count(DISTINCT p.player_id), bool_and(p.selected), max(p.rank)
        FROM players c JOIN players p ON p.player_id IN (c.parent_a, c.parent_b)
        WHERE c.generation = 2 AND p.generation = 1""")
    assert parents.row(0) == (10, True, 10)


def test_every_gene_comes_from_the_parent_on_its_label(knime):
    by_origin = ludogen.sql("""
        WITH genes AS (
            SELECT origin, unnest(c.genes) AS own, unnest(c.sources) AS source,
                   unnest(a.genes) AS a, unnest(b.genes) AS b
            FROM players JOIN genomes c USING (player_id)
            JOIN genomes a ON a.player_id = parent_a JOIN genomes b ON b.player_id = parent_b)
        SELECT origin, bool_and(own = [a, b, own][source + 1]), avg((source = 1)::INT),
               avg((source = 2)::INT), bool_and(own IN (a, b))
        FROM genes GROUP BY origin""")
    rows = {origin: rest for origin, *rest in by_origin.rows()}
    assert rows["crossover"] == [True, pytest.approx(0.5, abs=0.005), 0, True]
    assert rows["clone"][2:] == [0, True]
    assert rows["mutation"] == [True, 0, pytest.approx(0.1, abs=0.005), False]


def test_generations_summarise_their_players():
    outcome = quick(generations=5)
    rows = ludogen.sql("""
        SELECT best - max(fitness), mean - avg(fitness), top_mean - avg(fitness) FILTER (selected),
               champion_id - first(player_id ORDER BY fitness DESC, player_id)
        FROM generations JOIN players USING (generation)
        GROUP BY best, mean, top_mean, champion_id""")
    assert rows.to_numpy() == pytest.approx(np.zeros((5, 4)))
    assert outcome.champion.exact == farkle.TurnProblem().exact(np.array(outcome.champion.genes))
    assert outcome.champion.exact > outcome.first_champion.exact


def test_elites_are_copies_that_play_again_on_fresh_dice():
    quick(generations=2, settings={"elites": 3, "contenders": 5})
    rows = ludogen.sql("""
        SELECT p.rank, a.genes = b.genes, c.fitness = p.fitness
        FROM players c JOIN players p ON p.player_id = c.parent_a
        JOIN genomes a ON a.player_id = c.player_id JOIN genomes b ON b.player_id = p.player_id
        WHERE c.origin = 'elite' ORDER BY 1""")
    assert rows.rows() == [(rank, True, False) for rank in (1, 2, 3)]
    trials = ludogen.sql("SELECT trials, count(*) FROM players GROUP BY 1 ORDER BY 1")
    assert trials.rows() == [(200, 70), (400, 10)]


@pytest.mark.parametrize(
    "settings",
    [
        {"selection": "tournament"},
        {"split_rule": "true", "mutate_all": False},
        {"selection": "roulette", "crossover": "one-point"},
        {"selection": "rank", "crossover": "two-point"},
        {"split_rule": "false"},
        {"top": 3, "offspring": 2},
        {"contenders": "100%", "elites": 0},
    ],
    ids=str,
)
@pytest.mark.slow
def test_every_shape_of_recipe_keeps_the_population_and_improves(settings):
    outcome = quick(Coins, generations=12, settings=settings)
    sizes = ludogen.sql(
        "SELECT DISTINCT count(DISTINCT player_id) FROM players GROUP BY generation"
    )
    assert sizes.item() == 40
    assert sum(outcome.champion.genes) > sum(outcome.first_champion.genes)


@pytest.mark.parametrize("problem", ["farkle-turn", "farkle-table"])
@pytest.mark.slow
def test_threads_and_pauses_change_nothing(problem):
    quick(problem, run="one", generations=6, threads=1, seed=4)
    quick(problem, run="many", generations=2, threads=7, seed=4)
    ludogen.evolve(run="many", more=3, threads=2)
    ludogen.evolve(run="many", generations=6)
    assert_same_tables("one", "many")


def test_the_yardsticks_and_held_out_trials_never_steer_a_run():
    class Misgraded(Coins):
        def exact(self, genome):
            return -float(genome.sum())

        def optimum(self):
            return 0.0

    plain = quick(Coins, generations=8)
    graded = quick(Misgraded, generations=8, settings={"holdout_trials": 1})
    assert plain.champion.genes == graded.champion.genes


def test_exact_fitness_rolls_no_dice():
    outcome = quick("farkle-table", generations=3, settings={"fitness": "exact"})
    row = ludogen.sql("SELECT best, trials FROM generations WHERE generation = 2").row(0)
    assert row == (outcome.champion.exact, 0)
    with pytest.raises(InputError, match="no exact value"):
        quick(Coins, settings={"fitness": "exact"})


@pytest.mark.slow
def test_a_run_stops_when_gains_do_and_a_resumed_run_stops_with_it():
    patient = {"patience": 4, "min_gain": 0.3}
    whole = quick(Coins, run="whole", generations=200, settings=patient)
    assert whole.status == "levelled off"
    assert 8 <= whole.generations < 50
    quick(Coins, run="paused", generations=whole.generations - 2, settings=patient)
    ludogen.evolve(Coins, run="paused", generations=200)
    assert_same_tables("whole", "paused")
    longer = ludogen.evolve(Coins, run="paused", more=2, settings={"patience": 0})
    assert longer.generations == whole.generations + 2


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"rules": "basic"}, "the rule straight was 1000, not 0"),
        ({"recipe": "knime"}, "the recipe's offspring was 1, not 4"),
        ({"settings": {"trials": 7}}, "trials was 200, not 7"),
        ({"seed": 9}, "the seed was 0, not 9"),
        ({"problem": "farkle-table"}, "the problem was 'farkle-turn'"),
    ],
)
def test_resuming_with_a_change_is_refused_by_name(change, named):
    quick(run="a", generations=1)
    with pytest.raises(InputError, match=named):
        ludogen.evolve(run="a", more=1, **change)
    assert ludogen.sql("SELECT status, generations FROM runs").row(0) == ("finished", 1)


@pytest.mark.slow
def test_a_resumed_run_keeps_its_own_rules():
    quick(run="a", rules="zilch", generations=1)
    assert ludogen.evolve(run="a", more=1).optimum == pytest.approx(623.017488975)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.slow
def test_a_non_finite_fitness_loses_no_generation(bad):
    class Spoils(Coins):
        def score(self, genomes, seed, trials):
            mean, se = super().score(genomes, seed, trials)
            return np.where(genomes.sum(axis=1) >= 19, bad, mean), se

    with pytest.raises(ProblemError, match=r"player \d+ of generation \d+ .* finite"):
        quick(Spoils, run="a", generations=30)
    status, generations = ludogen.sql("SELECT status, generations FROM runs").row(0)
    assert status == "failed"
    assert generations > 0
    ludogen.evolve(Coins, run="a")
    quick(Coins, run="b", generations=30)
    assert_same_tables("a", "b")
