import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ludogen import Choices, InputError, Integers, Mixed, Ordering, ProblemError, Reals
from ludogen.evolution.streams import random_labels, stream

KINDS = [
    Choices(list("abcde"), [1, 2, 3, 300, 7]),
    Reals(list("abcde"), [-1, 0, 5, 0, 0], [1, 1e-9, 6, 1e6, 1]),
    Ordering(list("abcde")),
    Integers(list("abcde"), [-3, 0, 7, -(10**15), 0], [3, 1, 7, 10**15, 300]),
    Reals(list("abcde"), [0, 0.1, 0, 0, 0], [1, 0.1, 1, 1, 1]),
    Mixed(Reals(["a"], 0, 1), Ordering(["x", "y"]), Choices(["b"], 3), Integers(["c"], -5, 5)),
]


@pytest.mark.parametrize("genes", KINDS)
@given(seed=st.integers(0, 2**32), share=st.floats(0, 1), step=st.floats(0, 1))
def test_children_are_legal_and_parents_untouched(genes, seed, share, step):
    rng = np.random.default_rng(seed)
    a, b = genes.sample(rng, 9), genes.sample(rng, 9)
    a.flags.writeable = b.flags.writeable = False
    labels = random_labels(rng, a.shape, share)
    for children in (genes.cross(a, b, labels), genes.mutate(rng, a, labels, step)):
        assert np.array_equal(genes.check(children), children)
        assert children.dtype == a.dtype
    assert np.array_equal(genes.cross(a, b, labels)[~labels], a[~labels])
    assert np.array_equal(genes.cross(a, a, labels), a)


def test_an_ordering_takes_the_order_of_labelled_items_from_the_other_parent():
    a, b = np.array([[0, 1, 2, 3, 4]]), np.array([[4, 3, 2, 1, 0]])
    labels = np.array([[True, False, True, True, False]])
    assert KINDS[2].cross(a, b, labels).tolist() == [[3, 1, 2, 0, 4]]


@pytest.mark.parametrize("place", [0, 1, 10, 18, 19])
def test_an_ordering_swaps_only_within_its_step_even_at_the_ends(place):
    genes, labels = Ordering(list(map(str, range(20)))), np.arange(20) == place
    in_order = np.tile(np.arange(20), (500, 1))
    mutants = genes.mutate(np.random.default_rng(0), in_order, np.tile(labels, (500, 1)), 0.2)
    assert np.abs(mutants[:, place] - place).max() == 4


@pytest.mark.parametrize("genes", KINDS)
def test_diversity_runs_from_all_alike_to_random(genes):
    genomes = genes.sample(np.random.default_rng(0), 4000)
    assert genes.summarise(genomes)[1] == pytest.approx(1, abs=0.02)
    assert genes.summarise(genomes[[0] * 10])[1] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("share", [0, 0.002, 0.1, 0.5, 1])
def test_labels_come_at_the_asked_share(share):
    labels = random_labels(stream(1, 2, "test"), (1000, 1001), share)
    assert labels.mean() == pytest.approx(share, abs=4 * np.sqrt(share * (1 - share) / 1e6))


def test_streams_differ_by_seed_generation_and_purpose():
    keys = [(0, 0, "a"), (1, 0, "a"), (0, 1, "a"), (0, 0, "b")]
    assert len({stream(*key).random() for key in keys * 2}) == 4


@pytest.mark.parametrize(
    "build",
    [
        lambda: Choices([], 2),
        lambda: Choices(["a"], 0),
        lambda: Choices(["a", "b"], [2, 2, 2]),
        lambda: Choices(["a"], 2, names=[["only one"]]),
        lambda: Reals(["a"], 2, 1),
        lambda: Integers(["a"], 0, 1.5),
        lambda: Integers(["a"], 0, 10**16),
        lambda: Mixed(),
        lambda: Mixed([Reals(["a"], 0, 1)]),
        lambda: Reals(["a"], 0, np.inf),
        lambda: Reals(["a"], 0, 1, columns={"gene": [1]}),
    ],
)
def test_impossible_genes_are_refused(build):
    with pytest.raises(ProblemError):
        build()


@pytest.mark.parametrize("genes", KINDS)
def test_illegal_genomes_are_refused(genes):
    for genomes in ([[0, 0, 0, 0, 900]], [[0, 1]]):
        with pytest.raises(InputError):
            genes.check(genomes)


def test_an_integer_always_moves_mostly_by_a_little_and_reaches_both_ends():
    genes, rng = Integers(["a"], -10, 10), np.random.default_rng(0)
    moved = genes.mutate(rng, np.zeros((5000, 1), int), np.ones((5000, 1), bool), 0.3).ravel()
    assert np.median(np.abs(moved)) == 1 and np.mean(moved == 0) < 0.01
    assert {-10, 10} <= set(moved) and {-10, 10} <= set(genes.sample(rng, 500).ravel())
    with pytest.raises(InputError, match="a whole number from -10 to 10"):
        genes.check([[0.5]])


def test_mixed_genes_split_into_their_parts_and_name_the_one_at_fault():
    genes = Mixed(Reals(["a"], 0, 1), Ordering(["x", "y"]), Ordering(["z"]))
    assert genes.labels == ("a", "place 1 of part 2", "place 2", "place 1 of part 3")
    real, order, _ = genes.split(np.array([0.5, 1, 0, 0]))
    assert (real.tolist(), order.tolist(), order.dtype) == ([0.5], [1, 0], np.int64)
    with pytest.raises(InputError, match="holds each of them once"):
        genes.check([[0.5, 1, 1, 0]])
