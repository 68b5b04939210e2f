"""What every gene type has: labels, a check, and the three operators."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ...common.errors import InputError, ProblemError
from ..columns import check_columns

Columns = Mapping[str, Sequence[Any]]

TRAITS = {
    "gene": pl.Int32,
    "allele": pl.Int32,
    "share": pl.Float32,
    "mean": pl.Float64,
    "spread": pl.Float64,
}


class Genes(ABC):
    """Labelled genes. `columns` adds label columns, one value a gene, to the `genes` view."""

    stored_dtype: type[np.number] = np.float64
    """The smallest that holds every value."""
    wide_dtype: type[np.number] = np.float64
    """What users' code is given, so that its arithmetic does not wrap."""
    dtype: type[np.number] = np.float64
    """The type that this object works in, which is one of those two."""
    _stock = False
    """Declared by each of Ludogen's own types, whose operators need no checking."""
    _moves_genes = False
    """Whether its operators may change a gene in other ways than its label says."""

    def __init__(self, labels: Sequence[str], columns: Columns | None = None) -> None:
        self.labels = tuple(map(str, labels))
        self._columns = dict(columns or {})
        if not self.labels:
            raise ProblemError("A problem needs at least one gene, but `labels` is empty.")
        for name, values in self._columns.items():
            if len(values) != len(self):
                raise ProblemError(f"The label column {name!r} needs {len(self)} values.")
        try:
            table = pl.DataFrame(self._columns)
        except (TypeError, pl.exceptions.PolarsError):
            raise ProblemError("Each label column needs a name, and values of one kind.") from None
        check_columns(table, "`columns`", taken=("gene", "label"))

    def __len__(self) -> int:
        return len(self.labels)

    def check(self, genomes: ArrayLike) -> np.ndarray:
        """The genomes as an array of this type's own, or an error if one is not legal."""
        array = np.asarray(genomes)
        if array.ndim != 2 or array.shape[1] != len(self):
            raise InputError(f"Expected rows of {len(self)} genes, not the shape {array.shape}.")
        if not np.all(legal := self.is_legal(array)):
            player, gene = np.argwhere(~legal)[0]
            raise InputError(
                f"{array[player, gene]:.10g} is not a value for {self.labels[gene]!r}, which "
                f"takes {self.allowed_values(gene)}."
            )
        return array.astype(self.dtype, copy=False)

    @abstractmethod
    def is_legal(self, genomes: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def allowed_values(self, gene: int) -> str:
        """The gene's legal values, in words."""

    @abstractmethod
    def sample(self, rng: np.random.Generator, players: int) -> np.ndarray:
        """Genomes drawn evenly from all legal ones."""

    def cross(self, a: np.ndarray, b: np.ndarray, from_b: np.ndarray) -> np.ndarray:
        """Children that take the genes labelled `from_b` from `b`, and the rest from `a`."""
        return np.where(from_b, b, a)

    @abstractmethod
    def mutate(
        self, rng: np.random.Generator, genomes: np.ndarray, labelled: np.ndarray, step: float
    ) -> np.ndarray:
        """A copy with the labelled genes mutated. A `step` of 0 asks for a fresh draw."""

    @abstractmethod
    def summarise(self, genomes: np.ndarray) -> tuple[pl.DataFrame, float]:
        """The traits table, and diversity from 0 (all alike) to about 1 (random)."""

    def is_stock(self) -> bool:
        """False for a user's subclass."""
        return vars(type(self)).get("_stock", False)

    def follows_labels(self) -> bool:
        """Whether the labels alone say where each gene came from, so that none need be compared."""
        return self.is_stock() and not self._moves_genes

    def widened(self) -> Self:
        """These genes, with genomes on which arithmetic is safe."""
        genes = copy.copy(self)
        genes.dtype = self.wide_dtype
        return genes

    def operate(self, method: str, rows: int, *arguments: Any) -> np.ndarray:
        """The genomes from `sample`, `cross` or `mutate`, checked if the type is a user's own."""
        if self.is_stock():
            return getattr(self, method)(*arguments)
        # On copies, because it may work in place, and the originals show where genes came from.
        copies = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
        genomes, maker = (
            np.asarray(getattr(self, method)(*copies)),
            f"{type(self).__name__}'s {method}()",
        )
        if genomes.shape != (rows, len(self)) or genomes.dtype.kind not in "biuf":
            raise ProblemError(f"{maker} must return {rows} rows of {len(self)} numbers.")
        try:
            return self._accept(genomes)
        except InputError as error:
            raise ProblemError(f"{maker} returned an illegal genome: {error}") from None

    def _accept(self, genomes: np.ndarray) -> np.ndarray:
        return self.check(genomes)

    def gene_table(self) -> pl.DataFrame:
        # Genes count from 1, as DuckDB's lists do, so that `genes[gene]` works in SQL.
        numbers = np.arange(1, len(self) + 1, dtype=np.int32)
        return pl.DataFrame({"gene": numbers, "label": self.labels, **self._columns})

    def allele_table(self) -> pl.DataFrame:
        return pl.DataFrame(schema={"gene": pl.Int32, "allele": pl.Int32, "label": pl.String})

    def _per_gene(self, name: str, values: ArrayLike) -> np.ndarray:
        array = np.asarray(values)
        if array.shape not in ((), (len(self),)):
            raise ProblemError(f"`{name}` needs one value, or one for each of {len(self)} genes.")
        return np.broadcast_to(array, len(self)).copy()


def traits_table(**columns: np.ndarray) -> pl.DataFrame:
    """Rows of `traits`, with nulls in the columns that are not given."""
    rows = len(columns["gene"])
    return pl.DataFrame(
        [
            pl.Series(name, columns[name]).cast(kind)
            if name in columns
            else pl.Series(name, dtype=kind).extend_constant(None, rows)
            for name, kind in TRAITS.items()
        ]
    )
