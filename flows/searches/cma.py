"""CMA-ES, for real genes: a normal distribution whose mean, step size and covariance are learnt.

It works in the unit cube, with an axis for each gene that is not pinned.
"""

import numpy as np
import polars as pl

from ... import Choices, Context, InputError, Reals, node, tasks
from ...evolution.normal import Normal
from .distribution import DistributionWorkflow, as_generation, samples_among

WARM_STEP_SHARE = 1 / 3
"""The share of `initial_step` that is used after a warm start."""
MIN_SPREAD = 1e-9
"""Samples that differ by less along every axis have converged."""
ROUNDING = 1e-9


def _reals(context: Context) -> tuple[Reals, np.ndarray]:
    """The genes, and which of them are free to move."""
    genes = context.genes
    assert isinstance(genes, Reals)
    return genes, genes.high > genes.low


def _to_cube(genomes: np.ndarray, context: Context) -> np.ndarray:
    genes, free = _reals(context)
    return (genomes - genes.low)[..., free] / (genes.high - genes.low)[free]


def _from_cube(points: np.ndarray, context: Context) -> np.ndarray:
    genes, free = _reals(context)
    genomes = np.tile(genes.low, (len(points), 1))
    genomes[:, free] += points * (genes.high - genes.low)[free]
    return genomes.clip(genes.low, genes.high)


def _save(normal: Normal, context: Context) -> None:
    """The keys are part of the stored format. A full covariance is kept as its upper triangle."""
    state, covariance = context.state, normal.covariance
    for key in [key for key in state if key.startswith("cma_")]:
        del state[key]
    state["cma"] = {"_sigma": normal.step, "_g": normal.updates}
    state.update(cma_mean=normal.mean, cma_p_sigma=normal.step_path, cma_pc=normal.covariance_path)
    if covariance.ndim == 1:
        state["cma_C"] = covariance
    else:
        state["cma_c_1d"] = covariance[np.triu_indices(len(covariance))]


def _load(context: Context) -> Normal:
    state = context.state
    if (covariance := state.get("cma_C")) is None:
        axes = len(state["cma_mean"])
        covariance, (rows, columns) = np.zeros((axes, axes)), np.triu_indices(axes)
        covariance[rows, columns] = covariance[columns, rows] = state["cma_c_1d"]
    return Normal(
        mean=state["cma_mean"],
        step=state["cma"]["_sigma"],
        covariance=covariance,
        step_path=state["cma_p_sigma"],
        covariance_path=state["cma_pc"],
        updates=state["cma"]["_g"],
    ).narrowed()


def _points(normal: Normal, context: Context) -> np.ndarray:
    """This generation's samples, before they are clipped to the cube."""
    return normal.sample(context.stream("cma"), context.recipe.population - 1)


def distribution_table(context: Context) -> pl.DataFrame:
    """Each gene's mean and standard deviation, in its own units, beside the shared step size."""
    normal, (genes, free) = _load(context), _reals(context)
    variances = normal.covariance if normal.covariance.ndim == 1 else np.diag(normal.covariance)
    deviations = np.zeros(len(genes))
    deviations[free] = normal.step * np.sqrt(variances) * (genes.high - genes.low)[free]
    (mean,) = _from_cube(normal.mean[None], context)
    return pl.DataFrame(
        {"gene": genes.labels, "mean": mean, "deviation": deviations, "step": float(normal.step)}
    )


@node("Normal Sampler", settings=["population", "initial_step"], shows=distribution_table)
def sample_normal(context: Context) -> pl.DataFrame:
    """The distribution's mean, and a sample from it for each other place."""
    normal = _load(context)
    mean, *samples = _from_cube(np.vstack([normal.mean, _points(normal, context)]), context)
    return as_generation(mean, np.array(samples))


@node("CMA-ES Update", shows=distribution_table)
def update_normal(players: pl.DataFrame, context: Context) -> pl.DataFrame:
    """Move the distribution towards the fitter samples. The players pass through."""
    samples, normal = samples_among(players).sort("player_id"), _load(context)
    points, scored = _points(normal, context), _to_cube(tasks.genomes_of(samples), context)
    # A subclass may have changed the genes since they were drawn.
    is_as_drawn = np.abs(points.clip(0, 1) - scored) <= ROUNDING
    points = np.where(is_as_drawn, points, scored)
    if np.ptp(scored, axis=0).max() > MIN_SPREAD:
        ranked = normal.best_first(points, samples["rank"].to_numpy())
        _save(normal.updated(ranked), context)
    return players.clone()


class CmaWorkflow(DistributionWorkflow):
    """CMA-ES, the search of the recipe `cma`. Its best guess is the distribution's mean."""

    def validate(self, context: Context) -> None:
        super().validate(context)
        if not isinstance(genes := context.genes, Reals):
            other = "eda, or refined" if isinstance(genes, Choices) else "refined"
            cause = (
                f"CMA-ES searches Reals, and the genes of {context.problem.name} are "
                f"{type(genes).__name__}."
            )
            raise InputError(f"{cause} Use --recipe {other}.", on_page=f"{cause} Choose {other}.")
        if not _reals(context)[1].any():
            raise InputError(f"Every gene of {context.problem.name} is pinned by equal bounds.")

    def start(self, context: Context) -> None:
        axes, step = int(_reals(context)[1].sum()), context.recipe.initial_step
        mean = np.full(axes, 0.5)
        if context.warm_start is not None:
            mean, step = _to_cube(context.warm_start[0], context), step * WARM_STEP_SHARE
        _save(Normal.around(mean, step), context)

    def sample(self, context: Context) -> pl.DataFrame:
        return sample_normal(context)

    def record(self, players: pl.DataFrame, context: Context) -> pl.DataFrame:
        return update_normal(players, context)
