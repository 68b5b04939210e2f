"""The arithmetic of CMA-ES, with the parameters of Hansen's tutorial (arXiv:1604.00772).

The distribution has no bounds. `into_cube` maps each of its points into the unit cube, so samples
are never clipped or drawn again, which would bias the update and blow up its step size.
"""

from dataclasses import dataclass
from functools import cached_property
from math import exp, log, sqrt
from typing import NamedTuple, Self

import numpy as np

MAX_FULL_COVARIANCE = 100
"""With more axes, only each one's own variance is learnt (separable CMA-ES)."""
BEND = 0.05
"""`into_cube` leaves a point as it is, unless it comes this near to a face."""
MAX_DEVIATION = 1 / 3
"""Along any axis. Wider samples would wrap round the cube, and tell nothing of the mean."""
MAX_CONDITION = 1e14
"""The covariance's largest eigenvalue over its smallest. Beyond this, rounding takes over."""


def into_cube(points: np.ndarray) -> np.ndarray:
    """Hansen's boundary transformation: linear inside, quadratic at each face, and mirrored beyond.

    An optimum on a face so becomes a smooth one, which CMA-ES approaches like any other.
    """
    folded, _ = _folded(points)
    low, high = (folded + BEND) ** 2 / (4 * BEND), 1 - (1 + BEND - folded) ** 2 / (4 * BEND)
    return np.select([folded < BEND, folded > 1 - BEND], [low, high], folded)


def out_of_cube(inside: np.ndarray, near: np.ndarray) -> np.ndarray:
    """The points that `into_cube` takes to these, on the same side of each mirror as `near`."""
    inside = inside.clip(0, 1)
    low, high = 2 * np.sqrt(BEND * inside) - BEND, 1 + BEND - 2 * np.sqrt(BEND * (1 - inside))
    wanted = np.select([inside < BEND, inside > 1 - BEND], [low, high], inside)
    folded, direction = _folded(near)
    return near + direction * (wanted - folded)


def _folded(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points mirrored to lie within BEND of the cube, and -1 where that reverses an axis."""
    width = 1 + 2 * BEND
    turns, rest = np.divmod(points + BEND, width)
    is_reversed = turns % 2 == 1
    return np.where(is_reversed, width - rest, rest) - BEND, np.where(is_reversed, -1, 1)


class _Rates(NamedTuple):
    """The constants of the update. In the tutorial: w, μ_eff, c_σ, d_σ, c_c, c_1 and c_μ."""

    weights: np.ndarray
    """By rank. The better half's add up to 1, and the rest are negative (active CMA-ES) or 0."""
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
        variances = self.covariance if self.covariance.ndim == 1 else np.diag(self.covariance)
        deviations = np.minimum(self.step * np.sqrt(variances), MAX_DEVIATION)
        step = float(deviations.max())
        factors = deviations / step / np.sqrt(variances)
        covariance = self.covariance * self._outer_sum(factors[None], np.ones(1))
        path = self.covariance_path * factors
        return type(self)(self.mean, step, covariance, self.step_path, path, self.updates)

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
