"""The Problem interface: all that evolution sees of a game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ..common.settings import default_rules
from .genes import Genes


class Scores(NamedTuple):
    """A mean and its standard error for each genome. Higher is better."""

    mean: np.ndarray
    se: np.ndarray

    @classmethod
    def from_sums(cls, sums: np.ndarray, squares: np.ndarray, trials: int) -> "Scores":
        """Scores from each genome's sum of results, and its sum of squared results."""
        mean = sums / trials
        variance = np.maximum(squares / trials - mean**2, 0)
        return cls(mean, np.sqrt(variance / max(trials - 1, 1)))


class Problem(ABC):
    """Something to breed players for. Only `name`, `genes` and `score` are required.

    `score` alone decides who breeds and who is champion. The other methods grade and explain.
    """

    name: str
    genes: Genes
    version: int = 1
    """Raise it when `score` or the meaning of a gene changes: old runs then refuse to resume."""
    unit: str = "points"
    """What a score counts, as in "498.9 points a turn"."""
    exact_every: int = 1
    """Where `exact` is slow, grade only every so many generations, and the last."""
    compact_genomes: ClassVar[bool] = False
    """Whole-number genomes come as int64. True asks for them as stored, in one or two bytes, where
    arithmetic wraps. This is not inherited: each class says it for itself."""
    rules: Any = None
    """A class `Rules(ludogen.Settings)` inside the problem's gives it rules that users can set."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "Rules" in vars(cls):
            cls.rules = default_rules(cls) or cls.rules

    @abstractmethod
    def score(self, genomes: np.ndarray, seed: int, trials: int) -> tuple[np.ndarray, np.ndarray]:
        """Each genome's mean result over `trials`, and the standard error of that mean.

        It must be pure, and every genome must meet the same luck: a genome's score depends on
        itself, `seed` and `trials`, never on the others in its batch. Threads call it at once.
        A mean of -inf forbids a genome, which then ranks last.
        """

    def player_columns(
        self, genomes: np.ndarray, seed: int, trials: int
    ) -> Mapping[str, ArrayLike]:
        """More columns for the `players` table, by name, each with a value for each genome.

        It is called as `score` is when fitness is measured, with the same seed and trials.
        """
        return {}

    def exact(self, genome: np.ndarray) -> float | None:
        """The mean that `score` would reach with endless trials, where that can be computed."""
        return None

    def optimum(self) -> float | None:
        """The exact value of the best possible strategy, whether or not a genome can hold it."""
        return None

    def baselines(self) -> Mapping[str, float]:
        """The values of simple strategies, by name."""
        return {}

    def describe(self, genome: np.ndarray) -> list[str]:
        """A few sentences on how this player plays."""
        return []

    def strategy(self, genome: np.ndarray) -> pl.DataFrame | None:
        """The player's whole strategy in the game's words, for `export` and `strategies`."""
        return None

    def genome_from_strategy(self, strategy: pl.DataFrame) -> np.ndarray | None:
        """For `--start-from FILE`: the genome nearest to a table such as `strategy` gives.

        Unless the file is Parquet, its cells are text.
        """
        return None

    def card(self, genome: np.ndarray) -> Mapping[str, pl.DataFrame]:
        """For the report: small tables to play from, each under a sentence on how to use it."""
        return {}

    def mistakes(self, genome: np.ndarray) -> pl.DataFrame | None:
        """For the report: where the player falls short of the optimum, costliest first."""
        return None


class Contest(Problem):
    """A problem that is scored by play. The loop picks the opponents: some of the same
    generation, and a pool of past champions.
    """

    @abstractmethod
    def score(
        self, genomes: np.ndarray, seed: int, trials: int, opponents: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """As `Problem.score`, against the genomes in `opponents`. Held-out trials give None,
        which asks for fixed opponents of the problem's own, so that generations compare.
        """


class SummedProblem(Problem):
    """A built-in problem that can play any span of its trials, so that workers can share them.

    Its results are whole numbers, whose sums are exact however they are split.
    """

    @abstractmethod
    def summed_results(self, genomes: np.ndarray, seed: int, trials: range) -> np.ndarray:
        """[2, genome]: the sums of the results of these trials, and of their squares."""

    def score(self, genomes: np.ndarray, seed: int, trials: int) -> Scores:
        sums, squares = self.summed_results(genomes, seed, range(trials))
        return Scores.from_sums(sums, squares, trials)
