"""An estimation of distribution algorithm, for choices: it learns a chance for each allele.

Genes are drawn independently, each by the softmax of its alleles' logits. All genes' logits lie end
to end in one array.
"""

import numpy as np
import polars as pl

from ... import Choices, Context, InputError, Integers, Reals, node, tasks
from .distribution import DistributionWorkflow, as_generation, samples_among

MAX_VALUES = 256
"""The most values of an integer gene, which are learnt as unrelated choices."""
PRIOR_CARRIERS = 10
"""Imagined carriers of average fitness, so that a rare allele is not judged on one lucky player."""
WARM_LOGIT = 3.0
"""The lead of the alleles that `--start-from` brings."""


class _Alleles:
    """Where each gene's alleles lie in the array of logits."""

    def __init__(self, context: Context) -> None:
        genes = context.genes
        assert isinstance(genes, Choices | Integers)
        self.lowest = genes.low if isinstance(genes, Integers) else 0
        self.counts = genes.high - genes.low + 1 if isinstance(genes, Integers) else genes.counts
        self.starts = np.cumsum(self.counts) - self.counts
        self.gene = np.repeat(np.arange(len(genes)), self.counts)

    def places(self, genomes: np.ndarray) -> np.ndarray:
        return genomes + (self.starts - self.lowest)

    def genomes(self, places: np.ndarray) -> np.ndarray:
        return places - (self.starts - self.lowest)

    def likeliest(self, logits: np.ndarray) -> np.ndarray:
        """For each gene, the place of its highest logit, or of the first that ties."""
        return np.lexsort([-logits, self.gene])[self.starts]

    def normalised(self, weights: np.ndarray) -> np.ndarray:
        return weights / np.add.reduceat(weights, self.starts)[self.gene]


def _draw(
    rng: np.random.Generator, chances: np.ndarray, alleles: _Alleles, players: int
) -> np.ndarray:
    """[player, gene]: the places of alleles, drawn by their chances."""
    # Each gene's chances add up to 1, so gene g has the span from g to g + 1 of their running sum.
    ends, usual = np.cumsum(chances), alleles.likeliest(chances)
    draws = np.arange(len(usual)) + rng.random((players, len(usual)))
    places = np.tile(usual, (players, 1))
    # Most draws soon fall on the likeliest allele, and searching for those would be slow.
    others = np.flatnonzero((draws < ends[usual] - chances[usual]) | (draws >= ends[usual]))
    places.ravel()[others] = np.searchsorted(ends, draws.ravel()[others], side="right")
    return places.clip(alleles.starts, alleles.starts + alleles.counts - 1)  # against rounding


def _chances(alleles: _Alleles, context: Context) -> np.ndarray:
    logits = context.state["logits"].astype(float)
    return alleles.normalised(np.exp(logits - logits[alleles.likeliest(logits)][alleles.gene]))


def distribution_table(context: Context) -> pl.DataFrame:
    """The chance of each allele of each gene."""
    alleles = _Alleles(context)
    values = np.arange(len(alleles.gene)) - (alleles.starts - alleles.lowest)[alleles.gene]
    labels = np.array(context.genes.labels)[alleles.gene]
    return pl.DataFrame({"gene": labels, "allele": values, "chance": _chances(alleles, context)})


@node("Allele Sampler", settings=["population"], shows=distribution_table)
def sample_alleles(context: Context) -> pl.DataFrame:
    """Each gene's likeliest allele, and a sample from the distribution for each other place."""
    alleles = _Alleles(context)
    best, chances = alleles.likeliest(context.state["logits"]), _chances(alleles, context)
    samples = _draw(context.stream("eda"), chances, alleles, context.recipe.population - 1)
    return as_generation(alleles.genomes(best), alleles.genomes(samples))


def _z_scores(fitness: np.ndarray) -> np.ndarray:
    """A forbidden player counts as a standard deviation below the worst of the others."""
    allowed = fitness[np.isfinite(fitness)]
    if len(allowed):
        fitness = np.maximum(fitness, allowed.min() - (allowed.std() or 1))
    if not len(allowed) or not np.ptp(fitness):
        return np.zeros(len(fitness))
    return (fitness - fitness.mean()) / fitness.std()


@node("Allele Update", settings=["learning_rate", "min_odds"], shows=distribution_table)
def update_alleles(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Move each allele's logit by its carriers' mean z-score. The players pass through."""
    samples, alleles, recipe = samples_among(players), _Alleles(context), context.recipe
    places = alleles.places(tasks.genomes_of(samples)).ravel()
    scores = np.repeat(_z_scores(samples["fitness"].to_numpy()), len(alleles.starts))
    carriers = np.bincount(places, minlength=len(alleles.gene))
    step = np.bincount(places, scores, len(alleles.gene)) / (carriers + PRIOR_CARRIERS)
    logits = context.state["logits"] + recipe.learning_rate * step
    logits -= np.maximum.reduceat(logits, alleles.starts)[alleles.gene]
    # An allele that was poor beside the early players' other genes can then still come back.
    context.state["logits"] = np.maximum(logits, np.log(recipe.min_odds)).astype(np.float32)
    return players.clone()


class EdaWorkflow(DistributionWorkflow):
    """The search of the recipe `eda`. Its best guess has each gene's likeliest allele."""

    compact_genomes = True

    def validate(self, context: Context) -> None:
        super().validate(context)
        genes = context.genes
        is_narrow = isinstance(genes, Integers) and np.all(genes.high - genes.low < MAX_VALUES)
        if not (isinstance(genes, Choices) or is_narrow):
            other = "cma, or refined" if isinstance(genes, Reals) else "refined"
            cause = (
                f"eda searches Choices, or Integers of up to {MAX_VALUES} values, and the genes of "
                f"{context.problem.name} are {type(genes).__name__}."
            )
            raise InputError(f"{cause} Use --recipe {other}.", on_page=f"{cause} Choose {other}.")

    def start(self, context: Context) -> None:
        alleles = _Alleles(context)
        logits = np.zeros(len(alleles.gene), np.float32)
        if context.warm_start is not None:
            logits[alleles.places(context.warm_start[0])] = WARM_LOGIT
        context.state["logits"] = logits

    def sample(self, context: Context) -> pl.DataFrame:
        return sample_alleles(context)

    def record(self, players: pl.DataFrame, context: Context) -> pl.DataFrame:
        return update_alleles(players, context)
