"""Genes that are numbers between bounds: reals, and integers."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ...common.errors import ProblemError
from .base import Columns, Genes, traits_table

MAX_INTEGER = 10**15
"""Any up to this is exact in the floats that a `Mixed` genome holds."""
_SMALLEST_STEP = 0.01
"""A mutation's smallest step, as a share of its largest."""
_WIDTH_TO_SPREAD = np.sqrt(12)
"""A uniform distribution's width, in its own standard deviations."""


def _steps(rng: np.random.Generator, step: float, count: int) -> np.ndarray:
    """Mutations, as shares of a gene's range.

    Steps of every size, down to a small share of `step`, serve both the first rough search and
    the last fine tuning, with no schedule to set or to store.
    """
    size = step * _SMALLEST_STEP ** rng.random(count)
    return size * rng.standard_normal(count)


class _Numeric(Genes):
    """Each gene lies between its `low` and `high`. Equal bounds pin it."""

    def __init__(
        self,
        labels: Sequence[str],
        low: ArrayLike,
        high: ArrayLike,
        *,
        columns: Columns | None = None,
    ) -> None:
        super().__init__(labels, columns)
        self.low = self._per_gene("low", low).astype(float)
        self.high = self._per_gene("high", high).astype(float)
        self._span = self.high - self.low
        if not np.all(usable := np.isfinite(self._span) & (self._span >= 0)):
            raise ProblemError(
                f"The gene {self.labels[np.argmin(usable)]!r} needs finite bounds, with `low` "
                "below `high`, or equal to it to pin the gene."
            )

    def is_legal(self, genomes: np.ndarray) -> np.ndarray:
        return (genomes >= self.low) & (genomes <= self.high)

    def summarise(self, genomes: np.ndarray) -> tuple[pl.DataFrame, float]:
        free = self._span > 0
        # A pinned gene's figures are set, because summing equal numbers leaves rounding error.
        mean, spread = np.where(free, genomes.mean(axis=0), self.low), genomes.std(axis=0) * free
        traits = traits_table(gene=np.arange(len(self)) + 1, mean=mean, spread=spread)
        if not free.any():
            return traits, 0.0
        return traits, float(np.mean(spread[free] / self._width()[free]) * _WIDTH_TO_SPREAD)

    def _width(self) -> np.ndarray:
        """That of the uniform distribution whose spread is the same as random players'."""
        return self._span

    def gene_table(self) -> pl.DataFrame:
        bounds = {"low": self.low.astype(float), "high": self.high.astype(float)}
        return super().gene_table().with_columns(**bounds)


class Reals(_Numeric):
    """Each gene is a real number between its `low` and `high`. Equal bounds pin it."""

    _stock = True

    def sample(self, rng: np.random.Generator, players: int) -> np.ndarray:
        return rng.uniform(self.low, self.high, (players, len(self)))

    def mutate(
        self, rng: np.random.Generator, genomes: np.ndarray, labelled: np.ndarray, step: float
    ) -> np.ndarray:
        mutants, cells = genomes.copy(), np.flatnonzero(labelled & (self._span > 0))
        low, span = self.low[cells % len(self)], self._span[cells % len(self)]
        if step:
            moved = (mutants.ravel()[cells] - low) / span + _steps(rng, step, len(cells))
            position = np.abs((moved + 1) % 2 - 1)  # reflected at the bounds
        else:
            position = rng.random(len(cells))
        mutants.ravel()[cells] = np.minimum(low + span * position, self.high[cells % len(self)])
        return mutants

    def allowed_values(self, gene: int) -> str:
        if not self._span[gene]:
            return f"only {self.low[gene]:.10g}"
        return f"a number from {self.low[gene]:.10g} to {self.high[gene]:.10g}"

    def _accept(self, genomes: np.ndarray) -> np.ndarray:
        """A user's own operator may leave the bounds, as blend crossover does, but stays finite."""
        return genomes.astype(float) if np.isfinite(genomes).all() else self.check(genomes)


class Integers(_Numeric):
    """Each gene is a whole number from its `low` to its `high`, both included.

    Unlike choices, neighbouring values are taken to be alike, so mutation favours small steps.
    """

    _stock = True
    stored_dtype = wide_dtype = dtype = np.int64

    def __init__(
        self,
        labels: Sequence[str],
        low: ArrayLike,
        high: ArrayLike,
        *,
        columns: Columns | None = None,
    ) -> None:
        super().__init__(labels, low, high, columns=columns)
        bounds = np.array([self.low, self.high])
        if np.any(bounds % 1) or np.abs(bounds).max() > MAX_INTEGER:
            raise ProblemError(
                f"The bounds of Integers must be whole numbers within ±{MAX_INTEGER:,}."
            )
        self.low, self.high = bounds.astype(np.int64)

    def sample(self, rng: np.random.Generator, players: int) -> np.ndarray:
        return rng.integers(self.low, self.high, (players, len(self)), endpoint=True)

    def mutate(
        self, rng: np.random.Generator, genomes: np.ndarray, labelled: np.ndarray, step: float
    ) -> np.ndarray:
        mutants, cells = genomes.copy(), np.flatnonzero(labelled & (self._span > 0))
        low, high = self.low[cells % len(self)], self.high[cells % len(self)]
        if not step:
            mutants.ravel()[cells] = rng.integers(low, high, endpoint=True)
            return mutants
        span = high - low
        steps = _steps(rng, step, len(cells)) * span
        whole = np.copysign(np.ceil(np.abs(steps)), steps).astype(np.int64)  # so never 0
        moved = mutants.ravel()[cells] - low + whole
        mutants.ravel()[cells] = high - np.abs(span - moved % (2 * span))  # reflected at the bounds
        return mutants

    def is_legal(self, genomes: np.ndarray) -> np.ndarray:
        return super().is_legal(genomes) & (np.floor(genomes) == genomes)

    def allowed_values(self, gene: int) -> str:
        return f"a whole number from {self.low[gene]} to {self.high[gene]}"

    def _width(self) -> np.ndarray:
        return np.sqrt((self._span + 1) ** 2 - 1)
