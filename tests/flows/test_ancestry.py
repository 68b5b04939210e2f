"""The stored record of where genes came from is true, whatever made the children."""

import tempfile

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import quick

import ludogen
from ludogen import tasks
from ludogen.engine.tables import matrix
from ludogen.store.run import Run

LABELS = list("abcdefg")


class Averaged(ludogen.Reals):
    """Ignores its labels, and works in place."""

    def cross(self, a, b, from_b):
        a[:, :3] = (a[:, :3] + b[:, :3]) / 2
        a[:, 3] = b[:, 3]
        return a

    def mutate(self, rng, genomes, labelled, step):
        genomes[:, -1] = rng.random(len(genomes))
        return genomes


GENES = {
    "reals": ludogen.Reals(LABELS, 0, 1),
    "choices": ludogen.Choices(LABELS, 3),
    "ordering": ludogen.Ordering(LABELS),
    "own": Averaged(LABELS, 0, 1),
    "integers": ludogen.Integers(LABELS, -2, 2),
    "mixed": ludogen.Mixed(ludogen.Choices(LABELS[:3], 4), ludogen.Integers(LABELS[3:], 0, 3)),
}


@ludogen.node
def reverse_other_parent(parentage, parents):
    return tasks.with_genomes(parentage, tasks.parent_genomes(parentage, parents)[1][:, ::-1])


@ludogen.node
def swap_ends(children):
    return tasks.with_genomes(children, tasks.genomes_of(children)[:, [6, 1, 2, 3, 4, 5, 0]])


class OwnSteps(ludogen.Workflow):
    def crossover(self, parentage, parents, context):
        return reverse_other_parent(parentage, parents)

    def mutate(self, children, context):
        return swap_ends(children.reverse())


class OwnWiring(ludogen.Workflow):
    def breed(self, parents, context):
        children = swap_ends(reverse_other_parent(self.pair(parents, context), parents))
        return tasks.concatenate(
            tasks.copy_elites(parents, context), self.mutate(children, context)
        )


class NoNodes(ludogen.Workflow):
    def breed(self, parents, context):
        children = super().breed(parents, context)
        return children.with_columns(pl.col("genes").shuffle(seed=context.generation))


def problem_of(genes):
    def score(self, genomes, seed, trials):
        return genomes @ np.arange(7.0), np.zeros(len(genomes))

    return type(
        "Weighted", (ludogen.Problem,), {"name": "weighted", "genes": genes, "score": score}
    )


def bred(genes, workflow, recipe, seed=0, generations=3, runs=None):
    recipe = {"population": 12, "contenders": 0, "top": 4} | recipe
    options = {"workflow": workflow, "seed": seed, "generations": generations, "runs": runs}
    return quick(problem_of(GENES[genes]), settings=recipe, threads=1, run="a", **options)


@pytest.mark.parametrize("genes", GENES)
@pytest.mark.parametrize(
    "operator", ["uniform", "one-point", "two-point", OwnSteps, OwnWiring, NoNodes]
)
@settings(max_examples=3)
@given(
    seed=st.integers(0, 2**32),
    mutate_all=st.booleans(),
    mutation_rate=st.floats(0, 0.6),
    mutation_step=st.floats(0, 1),
)
@pytest.mark.slow
def test_a_gene_that_is_marked_as_inherited_equals_that_parents(genes, operator, seed, **recipe):
    crossover, workflow = (operator, None) if isinstance(operator, str) else ("uniform", operator)
    with tempfile.TemporaryDirectory() as runs:
        bred(genes, workflow, recipe | {"crossover": crossover}, seed, runs=runs)
        rows = (
            Run("a", runs).history("players").join(Run("a", runs).history("genomes"), "player_id")
        )
    genome_of = dict(zip(rows["player_id"], matrix(rows), strict=True))
    children = rows.drop_nulls("parent_a")
    own, sources = matrix(children), matrix(children, "sources")
    assert (sources < 2).any() and sources.max() <= 2
    for source, parent in enumerate(["parent_a", "parent_b"]):
        held = np.array([genome_of[player] for player in children[parent]])
        assert np.array_equal(own[sources == source], held[sources == source])


@pytest.mark.parametrize(
    ("genes", "workflow", "mutation_rate", "origins"),
    [
        ("ordering", None, 0, {"founder", "crossover"}),
        ("ordering", None, 0.1, {"founder", "crossover", "mutation"}),
        ("own", None, 0, {"founder", "crossover", "mutation"}),
        ("reals", OwnSteps, 0, {"founder", "crossover", "mutation"}),
        ("reals", OwnWiring, 0, {"founder", "crossover", "mutation"}),
    ],
)
@pytest.mark.slow
def test_gene_origin_names_the_player_and_the_operator(genes, workflow, mutation_rate, origins):
    bred(genes, workflow, {"mutation_rate": mutation_rate, "population": 30, "top": 20})
    genome_of = dict(ludogen.sql("SELECT player_id, genes FROM genomes").rows())
    found = pl.concat(ludogen.query("gene-origin", player=2_000_000 + n) for n in (0, 7, 14, 21))
    assert set(found["origin"]) == origins
    for gene, value, player in found.select("gene", "value", "player_id").rows():
        assert genome_of[player][gene - 1] == value
    uncounted = """FROM players JOIN genomes USING (run, generation, player_id)
        LEFT JOIN recombinations AS made USING (run, generation, player_id)
        WHERE generation > 0
        AND len(list_filter(sources, lambda s: s = 2))
            <> mutated_genes + coalesce(len(made.genes), 0)"""
    assert ludogen.sql(uncounted).is_empty()


def test_a_users_mutation_is_counted_and_not_drawn_again_by_the_stock_one():
    class Both(ludogen.Workflow):
        def mutate(self, children, context):
            genomes = tasks.genomes_of(children)
            genomes[:, 0] = context.generation / 10
            return super().mutate(ludogen.node(tasks.with_genomes)(children, genomes), context)

    bred("reals", Both, {"mutation_rate": 0})
    children = """SELECT DISTINCT genes[1] * 10 = generation, sources[1], mutated_genes
        FROM players JOIN genomes USING (run, generation, player_id)
        WHERE origin NOT IN ('founder', 'elite')"""
    assert ludogen.sql(children).rows() == [(True, 2, 1)]
