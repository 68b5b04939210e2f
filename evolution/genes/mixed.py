"""Genes of several types in one genome."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import polars as pl

from ...common.errors import ProblemError, quoted
from .base import Genes


class Mixed(Genes):
    """The genes of each part, one part after another, as rows of floats.

    Each part samples, crosses and mutates its own genes, so a choice stays a whole number.
    """

    _stock = _moves_genes = True

    def __init__(self, *parts: Genes) -> None:
        for part in parts:
            if not isinstance(part, Genes):
                raise ProblemError(
                    "Mixed takes gene types, as in Mixed(Reals(…), Choices(…)), not "
                    f"{quoted(part)}."
                )
        super().__init__(_distinct_labels(parts))
        self.parts = tuple(part.widened() for part in parts)
        self._starts = np.cumsum([0, *map(len, parts)])[:-1]

    def split(self, genomes: np.ndarray) -> list[np.ndarray]:
        """One genome or many, as an array for each part. Whole numbers come as int64."""
        return [
            columns.astype(part.dtype)
            for part, columns in zip(self.parts, self._columns_of(genomes), strict=True)
        ]

    def _columns_of(self, array: np.ndarray) -> list[np.ndarray]:
        return np.split(array, self._starts[1:], axis=-1)

    def sample(self, rng: np.random.Generator, players: int) -> np.ndarray:
        return _joined(part.operate("sample", players, rng, players) for part in self.parts)

    def cross(self, a: np.ndarray, b: np.ndarray, from_b: np.ndarray) -> np.ndarray:
        by_part = zip(
            self.parts, self.split(a), self.split(b), self._columns_of(from_b), strict=True
        )
        return _joined(part.operate("cross", len(a), *arguments) for part, *arguments in by_part)

    def mutate(
        self, rng: np.random.Generator, genomes: np.ndarray, labelled: np.ndarray, step: float
    ) -> np.ndarray:
        by_part = zip(self.parts, self.split(genomes), self._columns_of(labelled), strict=True)
        return _joined(
            part.operate("mutate", len(genomes), rng, own, labels, step)
            for part, own, labels in by_part
        )

    def is_stock(self) -> bool:
        return super().is_stock() and all(part.is_stock() for part in self.parts)

    def is_legal(self, genomes: np.ndarray) -> np.ndarray:
        by_part = zip(self.parts, self._columns_of(genomes), strict=True)
        return np.hstack([part.is_legal(columns) for part, columns in by_part])

    def allowed_values(self, gene: int) -> str:
        place = np.searchsorted(self._starts, gene, side="right") - 1
        return self.parts[place].allowed_values(gene - self._starts[place])

    def summarise(self, genomes: np.ndarray) -> tuple[pl.DataFrame, float]:
        by_part = zip(self.parts, self.split(genomes), strict=True)
        traits, diversities = zip(*(part.summarise(own) for part, own in by_part), strict=True)
        diversity = np.average(diversities, weights=[len(part) for part in self.parts])
        return self._stacked(traits), float(diversity)

    def gene_table(self) -> pl.DataFrame:
        stacked = self._stacked(part.gene_table() for part in self.parts)
        return stacked.with_columns(label=pl.Series(self.labels))

    def allele_table(self) -> pl.DataFrame:
        return self._stacked(part.allele_table() for part in self.parts)

    def _stacked(self, tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
        """A table for each part as one, with the genes numbered through the whole genome."""
        renumbered = [
            table.with_columns(pl.col("gene") + int(start))
            for table, start in zip(tables, self._starts, strict=True)
        ]
        return pl.concat(renumbered, how="diagonal_relaxed")


def _joined(by_part: Iterable[np.ndarray]) -> np.ndarray:
    return np.hstack(list(by_part), dtype=np.float64)


def _distinct_labels(parts: tuple[Genes, ...]) -> list[str]:
    """A label that several parts have, as any two orderings do, gets its part's number."""
    owners = Counter(label for part in parts for label in set(part.labels))
    return [
        f"{label} of part {number}" if owners[label] > 1 else label
        for number, part in enumerate(parts, 1)
        for label in part.labels
    ]
