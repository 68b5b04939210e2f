"""The recipes `cma` and `eda`."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, Coins, assert_same_tables, quick

import ludogen
from ludogen.store.run import Run

PEAK = np.array([0.3, 7.0, -2.0, 1.0])


class Hill(ludogen.Problem):
    """Its top is at PEAK, which is pinned in one gene and on a bound in another."""

    name = "hill"
    genes = ludogen.Reals(list("abcd"), [0, 7, -10, 0], [1, 7, 10, 1])

    def score(self, genomes, seed, trials):
        scores = -np.square(genomes - PEAK).sum(axis=1)
        return np.where(genomes[:, 2] > 5, -np.inf, scores), np.zeros(len(genomes))


class Digits(ludogen.Problem):
    name = "digits"
    genes = ludogen.Integers(list("abc"), [-4, 10, 0], [4, 19, 0])

    def score(self, genomes, seed, trials):
        scores = -np.abs(genomes - [-3, 17, 0]).sum(axis=1)
        return np.where(genomes[:, 0] == 4, -np.inf, scores), np.zeros(len(genomes))


SEARCHES = [("cma", Hill), ("eda", Coins)]


@pytest.mark.slow
def test_cma_finds_the_top_past_forbidden_players():
    outcome = quick(Hill, recipe="cma", generations=30)
    assert outcome.champion.genes == pytest.approx(PEAK, abs=0.01)
    assert ludogen.sql("FROM players WHERE isinf(fitness)").height
    assert ludogen.sql("SELECT max(spread) FROM traits WHERE gene = 2").item() == 0


@pytest.mark.parametrize(("problem", "best"), [(Coins, [1] * 20), (Digits, [-3, 17, 0])])
def test_eda_learns_the_best_choices(problem, best):
    quick(problem, recipe="eda", generations=15)
    guess = "SELECT genes FROM genomes JOIN players USING (player_id) WHERE origin = 'best guess'"
    assert ludogen.sql(f"{guess} ORDER BY player_id")["genes"][-1].to_list() == best


@pytest.mark.parametrize(("recipe", "problem"), SEARCHES)
@pytest.mark.slow
def test_a_search_resumes_exactly_and_has_one_best_guess_in_each_generation(recipe, problem):
    quick(problem, recipe=recipe, run="whole", generations=5)
    quick(problem, recipe=recipe, run="pieces", generations=2, threads=1)
    ludogen.evolve(problem, run="pieces", more=3, report=False)
    assert_same_tables("whole", "pieces")
    counts = """SELECT count(*), count(*) FILTER (origin = 'best guess'), count(parent_a)
        FROM players GROUP BY generation"""
    assert ludogen.sql(counts, run="whole").rows() == [(40, 1, 0)] * 5


@pytest.mark.parametrize(("recipe", "problem"), SEARCHES)
@pytest.mark.slow
def test_a_search_works_as_a_users_own_workflow(recipe, problem):
    for name in (f"{recipe}.py", "distribution.py"):
        text = (ROOT / "flows/searches" / name).read_text("utf-8")
        assert not any(f"{owner}._" in text for owner in ("context", "genes", "recipe"))
        own = text.replace("from ... ", "from ludogen ").replace("from ...", "from ludogen.")
        own = own.replace("from .", "from ")
        Path(f"my_{name}" if name == f"{recipe}.py" else name).write_text(own, "utf-8")
    workflow = f"my_{recipe}.py:{recipe.title()}Workflow"
    quick(problem, recipe=recipe, run="stock", generations=2)
    quick(problem, recipe=recipe, workflow=workflow, run="own", generations=2)
    assert_same_tables("stock", "own")


@pytest.mark.slow
def test_the_best_guess_is_champion_unless_clearly_beaten_and_its_genome_is_kept():
    settings = {"keep_genomes": "parents", "top": 1, "trial_growth": 1}
    quick(recipe="cma", run="a", generations=22, settings=settings)
    champions = ludogen.sql("""SELECT player_id, origin, rank FROM players
        SEMI JOIN generations ON player_id = champion_id""")
    guesses = champions.filter(origin="best guess")
    assert guesses["rank"].max() > 1 and set(champions.filter(origin="sample")["rank"]) <= {1}
    assert all(len(Run("a").genome(player)) == 12 for player in champions["player_id"])
    assert ludogen.sql("SELECT count(*) FROM genomes").item() < 22 * 40 / 2
    quick(Hill, recipe="cma", run="exact", generations=3)  # with no luck, the fittest wins
    assert ludogen.sql("SELECT bool_and(best = holdout) FROM generations", run="exact").item()


@pytest.mark.slow
def test_cma_goes_on_after_it_has_converged():
    class Line(ludogen.Problem):
        name, genes = "line", ludogen.Reals(["x"], 0, 1)

        def score(self, genomes, seed, trials):
            return -np.abs(genomes[:, 0] - 0.25), np.zeros(len(genomes))

    outcome = quick(Line, recipe="cma", generations=60, settings={"population": 100})
    assert outcome.champion.genes == pytest.approx([0.25], abs=1e-8)


def bowl(top, genes):
    class Bowl(ludogen.Problem):
        name = "bowl"

        def score(self, genomes, seed, trials):
            return -np.abs(genomes - top).mean(axis=1), np.zeros(len(genomes))

    return type("Bowl", (Bowl,), {"genes": genes([f"x{n}" for n in range(len(top))], 0, 9)})


TOPS = {"corner": [9, 0] * 5, "edge": [9, 0, 9, 0, 9, 2, 7, 3, 5, 8], "inside": [1, 8, 4, 6, 3] * 2}


@pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(1), marks=pytest.mark.slow),
        pytest.param(range(1, 10), marks=pytest.mark.quality),
    ],
)
@pytest.mark.parametrize("place", TOPS)
@pytest.mark.parametrize(
    ("recipe", "genes", "generations", "most_missed"),
    [
        ("cma", ludogen.Reals, 60, 0.01),
        ("eda", ludogen.Integers, 20, 0),
        ("refined", ludogen.Reals, 40, 0.15),
        ("knime", ludogen.Reals, 20, 0.45),
    ],
)
def test_every_search_ends_near_an_optimum_wherever_it_lies(
    recipe, genes, generations, most_missed, place, seeds
):
    settings = {"trials": 1, "contenders": 0, "holdout_trials": 2}
    for seed in seeds:
        options = {"generations": generations, "seed": seed, "settings": settings, "report": False}
        outcome = ludogen.evolve(bowl(TOPS[place], genes), recipe=recipe, **options)
        assert -outcome.champion.value <= most_missed, seed


@pytest.mark.slow
def test_cma_stays_in_a_corner_once_it_is_there():
    class Corner(ludogen.Problem):
        name, genes = "corner", ludogen.Reals(list("abcdefghij"), 0, 1)

        def score(self, genomes, seed, trials):
            return genomes.sum(axis=1), np.zeros(len(genomes))

    ludogen.evolve(Corner, recipe="cma", seed=1, report=False)
    assert ludogen.sql("SELECT min(holdout) FROM generations WHERE generation >= 50").item() > 9.99


@pytest.mark.slow
def test_cma_learns_from_the_genes_that_were_scored():
    class Halved(ludogen.CmaWorkflow):
        def sample(self, context):
            drawn = super().sample(context)
            genomes = ludogen.tasks.genomes_of(drawn)
            genomes[:, 0] = np.minimum(genomes[:, 0], 0.2)
            return ludogen.tasks.with_genomes(drawn, genomes)

    outcome = quick(Hill, recipe="cma", workflow=Halved, generations=30)
    assert outcome.champion.genes == pytest.approx([0.2, *PEAK[1:]], abs=0.01)


def test_many_genes_get_separable_cma():
    class Wide(Hill):
        genes = ludogen.Reals(list(map(str, range(300))), -1, 1)

        def score(self, genomes, seed, trials):
            return genomes.mean(axis=1), np.zeros(len(genomes))

    outcome = quick(Wide, recipe="cma", generations=10)
    assert outcome.champion.value > outcome.first_champion.value + 0.1
    assert ludogen.sql("SELECT max(octet_length(data)) FROM states").item() < 10_000


@pytest.mark.slow
def test_questions_the_report_and_export_work_and_say_that_there_are_no_parents(cli):
    outcome = quick(recipe="cma", run="a", generations=3, report=True)
    for question in ("ancestry", "descendants", "common-ancestor", "founder-share", "gene-origin"):
        reply = cli("query", question)
        assert reply.code == 0 and "have no parents" in reply.err
    assert len(cli("query", "trait-drift", "--json").json) == 3 * 12
    assert "no parents" not in cli("query", "trait-drift").err
    page = (outcome.folder / "report.html").read_text("utf-8")
    assert "have no parents" in page and "CMA-ES" in page
    assert "no parents" in cli("report", "--chart", "family").refusal
    assert ludogen.export("a", genes=True)["value"].to_list() == list(outcome.champion.genes)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["farkle-table", "--recipe", "cma"], "Use --recipe eda"),
        (["farkle-turn", "--recipe", "eda"], "Use --recipe cma"),
        (["kingdomino-board", "--recipe", "eda"], "Use --recipe refined"),
        (["--recipe", "cma", "--set", "islands=2"], "no islands"),
        (["--recipe", "cma", "--set", "population=4"], "6 or more"),
        (["--recipe", "cma", "--workflow", "custom_workflow.py:Custom"], "ludogen.CmaWorkflow"),
    ],
)
def test_a_search_that_does_not_fit_is_refused_with_one_that_does(cli, runs, arguments, words):
    shutil.copy(ROOT / "examples/custom_workflow.py", ".")
    assert words in cli("evolve", *arguments).refusal
    assert not runs.exists()


def test_a_setting_of_another_search_gets_a_warning():
    with pytest.warns(match="mutation_rate has no effect"):
        quick(Hill, recipe="cma", generations=1, settings={"mutation_rate": 0.5})


@pytest.mark.parametrize(("recipe", "problem"), SEARCHES)
def test_a_warm_start_is_the_first_best_guess(recipe, problem):
    champion = quick(problem, run="old", generations=2).champion
    quick(problem, recipe=recipe, run="new", generations=1, start_from="old")
    assert Run("new").genome(0) == pytest.approx(champion.genes)
