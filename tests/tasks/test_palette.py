"""The palette's operators, against what the textbooks say of them, and their declarations."""

import numpy as np
import polars as pl
import pytest

import ludogen
from ludogen import tasks
from ludogen.engine.graphs.wiring import Wiring
from ludogen.evolution.recipe import load_recipe
from ludogen.flows.evolve.preview import Preview, first_generation
from ludogen.flows.evolve.workflow_files import graph_of
from ludogen.tasks.palette import Palette

ROWS = 20_000


def context_of(genes, **settings):
    class Flat(ludogen.Problem):
        name = "flat"

        def score(self, genomes, seed, trials):
            return genomes[:, 0].astype(float), np.zeros(len(genomes))

    Flat.genes = genes
    return ludogen.Context(Flat, settings=settings, generation=1)


def family(a, b, rows=ROWS):
    parents = pl.DataFrame({"player_id": [0, 1], "genes": np.array([a, b])})
    return pl.DataFrame({"parent_a": [0] * rows, "parent_b": 1, "island": 0}), parents


def test_blend_is_even_over_the_widened_interval_and_labels_limit_it():
    context, (parentage, parents) = context_of(ludogen.Reals("xy", -9, 9)), family([0.0, 5], [2, 6])
    genes = tasks.genomes_of(tasks.blend_genes(parentage, parents, context, alpha=0.25))[:, 0]
    assert np.quantile(genes, [0, 0.25, 0.5, 1]) == pytest.approx([-0.5, 0.25, 1, 2.5], abs=0.04)
    labelled = parentage.with_columns(from_b=np.tile([1, 0], (ROWS, 1)))
    children = tasks.blend_genes(labelled, parents, context)
    assert set(tasks.genomes_of(children)[:, 1]) == {5}
    assert children["sources"][0].to_list() == [tasks.Source.RECOMBINED, tasks.Source.PARENT_A]


def test_simulated_binary_crossover_has_its_spread_factor():
    context, (parentage, parents) = context_of(ludogen.Reals("x", -99, 99)), family([-1.0], [1.0])
    genes = tasks.genomes_of(tasks.cross_simulated_binary(parentage, parents, context, eta=2))
    shares = [(np.abs(genes) < spread).mean() for spread in (0.5, 1, 2)]
    assert shares == pytest.approx([0.5 * 0.5**3, 0.5, 1 - 0.5 / 2**3], abs=0.01)
    assert (genes > 0).mean() == pytest.approx(0.5, abs=0.01)


def test_gaussian_and_polynomial_steps():
    context = context_of(ludogen.Reals("x", -50, 50), mutation_rate=0.5)
    copies = tasks.join_parent(*family([0.0], [0.0]))
    steps = tasks.genomes_of(tasks.mutate_gaussian(copies, context, sigma=0.02))
    assert ((steps != 0).mean(), steps[steps != 0].std()) == pytest.approx((0.5, 2), rel=0.03)
    steps = tasks.genomes_of(tasks.mutate_polynomial(copies, context, eta=20))
    assert np.abs(steps[steps != 0]).mean() == pytest.approx(100 / 22, rel=0.03)


def test_a_small_step_still_moves_an_integer_and_stays_within_bounds():
    context = context_of(ludogen.Integers("xy", 0, 9), mutation_rate=1)
    mutants = tasks.mutate_gaussian(
        tasks.join_parent(*family([5, 9], [0, 0], 99)), context, sigma=0.001
    )
    assert [set(each) for each in tasks.genomes_of(mutants).T] == [{4, 6}, {8, 9}]


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (tasks.swap_items, {"1023", "0213", "0321"}),
        (tasks.insert_items, {"1023", "0213", "0231"}),
        (tasks.invert_items, {"1023", "0213", "0321"}),
        (tasks.scramble_items, {"1023", "0123", "0132", "0213", "0231", "0312", "0321"}),
    ],
)
def test_the_ordering_moves_from_the_second_place(move, expected):
    copies = tasks.join_parent(*family(range(4), range(4), 500))
    labelled = copies.with_columns(to_mutate=np.tile([0, 1, 0, 0], (500, 1)))
    orders = tasks.genomes_of(move(labelled, context_of(ludogen.Ordering("abcd"))))
    assert {"".join(map(str, order)) for order in orders} == expected


def test_inversion_reverses_what_lies_between():
    copies = tasks.join_parent(*family(range(4), range(4), 99))
    labelled = copies.with_columns(to_mutate=np.tile([0, 0, 0, 1], (99, 1)))
    orders = tasks.genomes_of(tasks.invert_items(labelled, context_of(ludogen.Ordering("abcd"))))
    assert {"".join(map(str, order)) for order in orders} == {"0132", "0321", "3210"}


def test_immigrants_replace_a_share_but_no_elite():
    copies = tasks.join_parent(*family([0.0], [0.0], 40))
    children = copies.with_columns(origin=pl.Series(["elite"] * 30 + ["clone"] * 10))
    after = tasks.add_immigrants(children, context_of(ludogen.Reals("x", 1, 2)), share=0.2)
    assert after["origin"].to_list() == ["elite"] * 30 + ["clone"] * 2 + ["immigrant"] * 8
    assert after["parent_a"].null_count() == 8 == (tasks.genomes_of(after) >= 1).sum()


def test_rows_are_filtered_sorted_sampled_and_split():
    context = context_of(ludogen.Reals("x", 0, 1), islands=2)
    table = pl.DataFrame({"Age": range(10), "island": [0, 1] * 5, "mood": ["Sad", "glad"] * 5})
    kept = tasks.filter_rows(table, rule="age > 3 AND mood = 'Sad'")
    assert kept["Age"].to_list() == [4, 6, 8]
    oldest = tasks.sort_rows(table, by="age", descending=True)
    assert tasks.sample_rows(oldest, context, rows=3, pick="first")["Age"].to_list() == [8, 6, 9]
    assert len(tasks.sample_rows(table, context, rows="40%")) == 4
    assert tasks.sample_rows(table, context, rows=20)["Age"].sort().to_list() == sorted(
        [*range(10)] * 2
    )
    share, rest = tasks.split_by_share(table, context, share=0.3)
    assert len(share) == 3 and sorted([*share["Age"], *rest["Age"]]) == list(range(10))


def test_a_node_refuses_genes_that_it_does_not_suit():
    with pytest.raises(ludogen.ProblemError, match='"Swap Mutation" suits Ordering'):
        tasks.swap_items(
            tasks.join_parent(*family([0], [0], 1)), context_of(ludogen.Reals("x", 0, 1))
        )


@pytest.mark.parametrize("name", Palette().nodes)
def test_a_node_gives_the_columns_that_it_declares(name):
    declared = Palette().nodes[name].declaration
    genes = (
        ludogen.Ordering("abc") if ludogen.Ordering in declared.suits else ludogen.Reals("xy", 0, 1)
    )
    problem, recipe = context_of(genes).problem, load_recipe("refined", "flat", {"population": 8})
    wire = {"players": "parents", "parentage": "crossover_labels"}.get(
        declared.kind_taken(declared.inputs[0]), "copies"
    )
    graph = graph_of("knime")
    graph.nodes["tried"] = type(graph.nodes["split"])(
        type=name, inputs=[wire, "parents"][: len(declared.inputs)]
    )
    wiring = Wiring(graph, Palette().nodes, problem)
    preview = Preview(wiring, first_generation(problem, recipe), problem, recipe)
    assert preview.errors == {} and declared.about
    for wire in (*wiring.outputs("tried"), "players", "parents"):
        assert set(preview.tables[wire].columns) == set(wiring.shapes[wire].columns)
