"""The arithmetic of CMA-ES, with the parameters of Hansen's tutorial (arXiv:1604.00772).

The search is in the unit cube, but the distribution has no bounds. A sample outside is scored at
the nearest point inside, and is ranked lower for how far out it lies (Hansen and others, 2009).
The update sees the sample as it was drawn: a clipped one would bias it, and blow up its step size.
"""

from dataclasses import dataclass
from functools import cached_property
from math import exp, log, sqrt
from typing import NamedTuple, Self

import numpy as np

MAX_FULL_COVARIANCE = 100
"""With more axes, only each one's own variance is learnt (separable CMA-ES)."""
PENALTY = 1.5
"""The populations' worth of places lost by a sample that is one deviation out along every axis.
With less, the mean drifts off past a face. With more, it is slow to reach a corner."""
MAX_DEVIATION = 1 / 3
"""The largest standard deviation on any axis. Wider samples would mostly lie outside the cube."""
MAX_CONDITION = 1e14
"""The covariance's largest eigenvalue over its smallest. Beyond this, rounding takes over."""


class _Rates(NamedTuple):
    """The constants of the update. In the tutorial: w, μ_eff, c_σ, d_σ, c_c, c_1 and c_μ."""

    weights: np.ndarray
    """The weights by rank. The better half's add up to 1, and the rest are negative or 0."""
    parents: float
    step_path: float
    damping: float
    covariance_path: float
    rank_one: float
    rank_mu: float


def _rates(axes: int, samples: int) -> _Rates:
    raw = log((samples + 1) / 2) - np.log(np.arange(1, samples + 1))
    good, bad = raw[raw > 0], raw[raw < 0]
    parents, worst = (each.sum() ** 2 / np.square(each).sum() for each in (good, bad))
    is_separable = axes > MAX_FULL_COVARIANCE
    haste = (axes + 2) / 3 if is_separable else 1  # Ros and Hansen: a diagonal is learnt sooner
    rank_one = haste * 2 / ((axes + 1.3) ** 2 + parents)
    rank_mu = haste * 2 * (parents - 2 + 1 / parents) / ((axes + 2) ** 2 + parents)
    rank_mu = min(rank_mu, 1 - rank_one - 1e-8)
    penalty = min(
        1 + rank_one / rank_mu,
        1 + 2 * worst / (parents + 2),
        (1 - rank_one - rank_mu) / (axes * rank_mu),
    )
    step_path = (parents + 2) / (axes + parents + 5)
    return _Rates(
        weights=raw
        * np.where(raw > 0, 1 / good.sum(), 0 if is_separable else -penalty / bad.sum()),
        parents=parents,
        step_path=step_path,
        damping=1 + 2 * max(0, sqrt((parents - 1) / (axes + 1)) - 1) + step_path,
        covariance_path=(4 + parents / axes) / (axes + 4 + 2 * parents / axes),
        rank_one=rank_one,
        rank_mu=rank_mu,
    )


@dataclass(frozen=True)
class Normal:
    """The search distribution, with the evolution paths that adapt it."""

    mean: np.ndarray
    step: float
    covariance: np.ndarray
    """A matrix, or if the distribution is separable its diagonal."""
    step_path: np.ndarray
    covariance_path: np.ndarray
    updates: int = 0

    @classmethod
    def around(cls, mean: np.ndarray, step: float) -> Self:
        axes = len(mean)
        covariance = np.ones(axes) if axes > MAX_FULL_COVARIANCE else np.eye(axes)
        return cls(mean, step, covariance, np.zeros(axes), np.zeros(axes))

    def sample(self, rng: np.random.Generator, count: int) -> np.ndarray:
        noise = rng.standard_normal((count, len(self.mean)))
        return self.mean + self.step * self._times_covariance(noise, power=0.5)

    def best_first(self, points: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        """The samples in order of rank, where those outside the cube have lost some places."""
        outside = np.square(points - points.clip(0, 1)) / (self.step**2 * self._variances)
        places = ranks.argsort().argsort() + PENALTY * len(points) * outside.mean(axis=1)
        return points[places.argsort(kind="stable")]

    def updated(self, points: np.ndarray) -> Self:
        """The next distribution, from samples of this one, best first."""
        axes, rates = len(self.mean), _rates(len(self.mean), len(points))
        moves = (points - self.mean) / self.step
        whitened = self._times_covariance(moves, power=-0.5)
        pull = rates.weights.clip(min=0)

        def extended(path: np.ndarray, rate: float, move: np.ndarray) -> np.ndarray:
            return (1 - rate) * path + sqrt(rate * (2 - rate) * rates.parents) * move

        step_path = extended(self.step_path, rates.step_path, pull @ whitened)
        expected_length = sqrt(axes) * (1 - 1 / (4 * axes) + 1 / (21 * axes**2))
        length = float(np.linalg.norm(step_path)) / expected_length
        step = self.step * exp(min(rates.step_path / rates.damping * (length - 1), 1))

        # While the step is growing fast, the covariance would grow for the same reason.
        warm_up = sqrt(1 - (1 - rates.step_path) ** (2 * (self.updates + 1)))
        is_steady = length / warm_up < 1.4 + 2 / (axes + 1)
        path = extended(self.covariance_path, rates.covariance_path, is_steady * pull @ moves)
        stalled = (not is_steady) * rates.covariance_path * (2 - rates.covariance_path)
        kept = 1 + rates.rank_one * (stalled - 1) - rates.rank_mu * rates.weights.sum()
        # A bad sample far out must not take away more variance than there is.
        lengths = np.square(whitened).sum(axis=1) + np.finfo(float).eps
        weights = rates.weights * np.where(rates.weights < 0, axes / lengths, 1)
        covariance = (
            kept * self.covariance
            + self._outer_sum(path[None], np.array([rates.rank_one]))
            + self._outer_sum(moves, rates.rank_mu * weights)
        )
        mean = self.mean + self.step * pull @ moves
        return type(self)(mean, step, covariance, step_path, path, self.updates + 1).narrowed()

    def narrowed(self) -> Self:
        """With no deviation above MAX_DEVIATION, and the covariance's scale moved into the step."""
        variances = self._variances
        deviations = np.minimum(self.step * np.sqrt(variances), MAX_DEVIATION)
        step = float(deviations.max())
        factors = deviations / step / np.sqrt(variances)
        covariance = self.covariance * self._outer_sum(factors[None], np.ones(1))
        path = self.covariance_path * factors
        return type(self)(self.mean, step, covariance, self.step_path, path, self.updates)

    @property
    def _variances(self) -> np.ndarray:
        return self.covariance if self.covariance.ndim == 1 else np.diag(self.covariance)

    def _outer_sum(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The weighted sum of each row's outer product, in the covariance's shape."""
        return weights @ np.square(rows) if self.covariance.ndim == 1 else rows.T * weights @ rows

    def _times_covariance(self, rows: np.ndarray, power: float) -> np.ndarray:
        values, vectors = self._eigen
        scales = values.clip(min=values.max() / MAX_CONDITION) ** power
        return rows * scales if vectors is None else rows @ (vectors * scales @ vectors.T)

    @cached_property
    def _eigen(self) -> tuple[np.ndarray, np.ndarray | None]:
        if self.covariance.ndim == 1:
            return self.covariance, None
        return np.linalg.eigh(self.covariance)
