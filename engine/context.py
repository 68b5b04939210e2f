"""What every node may use, beside the tables that it is handed."""

import copy
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl

from ..common.errors import ProblemError
from ..evolution.genes import Genes
from ..evolution.problem import Problem, Scores
from ..evolution.problem_calls import USABLE, unusable
from ..evolution.recipe import DEFAULT_RECIPE, Recipe, load_recipe
from ..evolution.streams import check_seed, stream, trial_seed
from ..games.catalog import DEFAULT_PROBLEM, PROBLEMS, load_problem
from ..scoring.scorer import Scorer
from .added_columns import adds_columns, problem_columns
from .tables import matrix


# Not a dataclass, whose fields Prefect would search for results on every call.
class Context:
    """One generation of one run. The loop makes it; make your own to try a node by hand."""

    problem: Problem
    genes: Genes
    recipe: Recipe
    """The settings, as attributes. Trials that grow are given as they are in this generation."""
    seed: int
    generation: int
    state: dict[str, Any]
    """Whatever the workflow keeps from one generation to the next. It is stored with each."""
    warm_start: np.ndarray | None
    """In generation 0, the genomes that `--start-from` brings, if any."""

    def __init__(
        self,
        problem: str | Problem | type[Problem] = DEFAULT_PROBLEM,
        *,
        recipe: str | Path | Recipe = DEFAULT_RECIPE,
        settings: Mapping[str, Any] | None = None,
        seed: int = 0,
        generation: int = 0,
    ) -> None:
        self.problem = load_problem(problem)
        self.genes = self.problem.genes.widened()
        self.recipe = (
            recipe
            if isinstance(recipe, Recipe)
            else load_recipe(recipe, self.problem.name, settings, builtins=PROBLEMS)
        )
        self.recipe = self.recipe.in_generation(generation)
        self.seed, self.generation, self.state = check_seed(seed), generation, {}
        self.warm_start = None
        self._uses = Counter[tuple[int, str]]()
        # The loop fills these in.
        self.scorer = Scorer(self.problem, self.recipe)
        self.parents: pl.DataFrame | None = None
        self.step: str | None = None

    @property
    def places(self) -> int:
        """How many children to breed: the population, less the elites."""
        return self.recipe.population - self.recipe.count("elites")

    def with_settings(self, **settings: Any) -> Self:
        """This context with some of the recipe's settings changed, to hand to one node."""
        changed = copy.copy(self)
        changed.recipe = self.recipe.with_settings(**settings)
        return changed

    def stream(self, purpose: str) -> np.random.Generator:
        """Random numbers that depend only on the seed, the generation and `purpose`.

        Asking again with the same purpose starts the same numbers again.
        """
        return stream(self.seed, self.generation, purpose)

    def next_stream(self, purpose: str) -> np.random.Generator:
        """As `stream`, but fresh each time, for a node that may run twice in a generation."""
        self._uses[self.generation, purpose] += 1
        number = self._uses[self.generation, purpose]
        return self.stream(purpose if number == 1 else f"{purpose} #{number}")

    def score(
        self,
        players: pl.DataFrame,
        purpose: str,
        trials: int,
        opponents: pl.DataFrame | None = None,
    ) -> Scores:
        """Each row's mean and standard error over `trials`, on the run's threads or Dask workers.

        All rows meet the same luck, which follows from `purpose`.
        """
        if not isinstance(players, pl.DataFrame):
            raise ProblemError(
                'context.score needs a table, such as pl.DataFrame({"genes": array}).'
            )
        seed = trial_seed(self.seed, self.generation, purpose)
        rivals = None if opponents is None else self.genomes(opponents)
        return self._checked(
            players, lambda genomes: self.scorer.scores(genomes, seed, trials, rivals)
        )

    def exact_scores(self, players: pl.DataFrame) -> Scores:
        """Each row's exact value, with a standard error of 0."""
        return self._checked(players, self.scorer.exact_scores)

    def problem_columns(self, players: pl.DataFrame) -> list[pl.Series]:
        """The columns that the problem adds for each row, on the luck of its fitness."""
        if not adds_columns(self.problem):
            return []
        seed, genomes = trial_seed(self.seed, self.generation, "fitness"), self.genomes(players)
        shares = self.scorer.spread(problem_columns, genomes, seed, self.recipe.trials)
        return pl.concat(shares, how="diagonal_relaxed").get_columns()

    def genomes(self, players: pl.DataFrame) -> np.ndarray:
        """The genomes in the gene type's own dtype, which a table of the user's may not have."""
        genomes = matrix(players)
        return genomes if genomes.dtype == self.genes.dtype else self.genes.check(genomes)

    def _checked(self, players: pl.DataFrame, score: Callable[[np.ndarray], Scores]) -> Scores:
        """The players' scores, or an error that names the first whose score cannot be used."""
        if players.is_empty():
            return Scores(np.zeros(0), np.zeros(0))
        scores = score(self.genomes(players))
        if len(bad := unusable(scores)):
            row = int(bad[0])
            who = f"player {players['player_id'][row]}" if "player_id" in players else "a child"
            raise ProblemError(
                f"{self.problem.name} gave {who} of generation {self.generation} a fitness of "
                f"{scores.mean[row]} ± {scores.se[row]}. {USABLE}"
            )
        return scores
