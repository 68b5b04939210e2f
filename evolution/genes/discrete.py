"""Genes whose values have no size: choices, and orderings."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ...common.errors import ProblemError
from .base import Columns, Genes, traits_table

_MAX_ALLELES = 65_536


class _Discrete(Genes):
    """Genes whose alleles are the whole numbers from 0 up to each gene's count."""

    def __init__(
        self, labels: Sequence[str], counts: ArrayLike, columns: Columns | None = None
    ) -> None:
        super().__init__(labels, columns)
        self.counts = self._per_gene("counts", counts)
        whole = np.issubdtype(self.counts.dtype, np.integer)
        if not whole or self.counts.min() < 1 or self.counts.max() > _MAX_ALLELES:
            raise ProblemError(f"Each gene needs a whole number of choices, 1 to {_MAX_ALLELES:,}.")
        self.counts = self.counts.astype(np.int64)
        self.wide_dtype = np.int64
        self.stored_dtype = self.dtype = np.uint8 if self.counts.max() <= 256 else np.uint16
        self._starts = np.cumsum(self.counts) - self.counts
        self._gene_of = np.repeat(np.arange(len(self)), self.counts)

    @abstractmethod
    def _allele_name(self, gene: int, allele: int) -> str: ...

    def allowed_values(self, gene: int) -> str:
        return f"a whole number from 0 to {self.counts[gene] - 1}"

    def is_legal(self, genomes: np.ndarray) -> np.ndarray:
        within = (genomes >= 0) & (genomes < self.counts)
        return within & (genomes % 1 == 0) if genomes.dtype.kind == "f" else within

    def summarise(self, genomes: np.ndarray) -> tuple[pl.DataFrame, float]:
        carriers = np.bincount((genomes + self._starts).ravel(), minlength=len(self._gene_of))
        present = np.flatnonzero(carriers)
        gene, share = self._gene_of[present], carriers[present] / len(genomes)
        traits = traits_table(gene=gene + 1, allele=present - self._starts[gene], share=share)
        # Genes at which two players differ, against the same for two random players.
        at_random = np.sum(1 - 1 / self.counts)
        return traits, float((len(self) - np.sum(share**2)) / at_random) if at_random else 0.0

    def allele_table(self) -> pl.DataFrame:
        rows = [
            (gene + 1, allele, self._allele_name(gene, allele))
            for gene, count in enumerate(self.counts)
            for allele in range(count)
        ]
        return pl.DataFrame(rows, super().allele_table().schema, orient="row")


class Choices(_Discrete):
    """Each gene is one of `counts[gene]` choices, which `names[gene]` may put in words."""

    _stock = True

    def __init__(
        self,
        labels: Sequence[str],
        counts: ArrayLike,
        *,
        names: Sequence[Sequence[str]] | None = None,
        columns: Columns | None = None,
    ) -> None:
        super().__init__(labels, counts, columns)
        if names is not None and [len(each) for each in names] != self.counts.tolist():
            raise ProblemError("`names` needs a list for each gene, with a name for each choice.")
        self._names = names

    def sample(self, rng: np.random.Generator, players: int) -> np.ndarray:
        return rng.integers(self.counts, size=(players, len(self))).astype(self.dtype)

    def cross(self, a: np.ndarray, b: np.ndarray, from_b: np.ndarray) -> np.ndarray:
        children = a ^ b  # `where` would branch on every coin toss, and take ten times as long
        children *= from_b.view(np.uint8)
        children ^= a
        return children

    def mutate(
        self, rng: np.random.Generator, genomes: np.ndarray, labelled: np.ndarray, step: float
    ) -> np.ndarray:
        mutants, cells = genomes.copy(), np.flatnonzero(labelled)
        mutants.ravel()[cells] = rng.integers(self.counts[cells % len(self)])
        return mutants

    def _allele_name(self, gene: int, allele: int) -> str:
        return str(self._names[gene][allele] if self._names else allele)


class Ordering(_Discrete):
    """A genome puts `items` in order: it holds each of 0 to len(items) - 1 once."""

    _stock = _moves_genes = True

    def __init__(self, items: Sequence[str]) -> None:
        super().__init__([f"place {place + 1}" for place in range(len(items))], len(items))
        self.items = tuple(map(str, items))

    def sample(self, rng: np.random.Generator, players: int) -> np.ndarray:
        in_order = np.tile(np.arange(len(self), dtype=self.dtype), (players, 1))
        return rng.permuted(in_order, axis=1)

    def cross(self, a: np.ndarray, b: np.ndarray, from_b: np.ndarray) -> np.ndarray:
        """Order crossover: the labelled places keep `a`'s items, in the order that `b` has them."""
        moving = np.zeros(a.shape, bool)
        np.put_along_axis(moving, a, from_b, axis=1)
        children = a.copy()
        children[from_b] = b[np.take_along_axis(moving, b, axis=1)]
        return children

    def mutate(
        self, rng: np.random.Generator, genomes: np.ndarray, labelled: np.ndarray, step: float
    ) -> np.ndarray:
        """Each labelled place swaps with another, at most `step` of the length (rounded up) away.

        A `step` of 0 lets it swap with any place.
        """
        mutants = genomes.copy()
        players, places = np.nonzero(labelled)
        others = rng.integers(len(self), size=len(places))
        if step:  # near swaps are the likeliest, as small steps are among reals
            distances = np.ceil(max(step * len(self), 1) ** rng.random(len(places))).astype(int)
            others = self._within(places + distances * rng.choice([-1, 1], len(places)))
        for player, place, other in zip(players, places, others, strict=True):
            order = mutants[player]
            order[place], order[other] = order[other], order[place]
        return mutants

    def _within(self, places: np.ndarray) -> np.ndarray:
        """Places beyond either end, reflected back from it."""
        last = len(self) - 1
        return last - np.abs(last - places % max(2 * last, 1))

    def _allele_name(self, gene: int, allele: int) -> str:
        return self.items[allele]

    def allowed_values(self, gene: int) -> str:
        return f"one of 0 to {len(self) - 1}, in a genome that holds each of them once"

    def is_legal(self, genomes: np.ndarray) -> np.ndarray:
        return np.argsort(np.argsort(genomes, axis=1), axis=1) == genomes
