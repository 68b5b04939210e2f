"""Training a net to discard, by supervised learning.

This rebuilds the student project in docs/cribbage.md, with each of its choices as a setting.
"""

from typing import Literal

import numpy as np
from pydantic import Field, field_validator

from ...common.text import as_name
from ...evolution.streams import stream
from ..fast_paths import FastPath
from ..learning.nets import Kind, Net, Transfer, shapes
from ..learning.trainer import (
    Checkpoint,
    Experience,
    HalfLife,
    Layers,
    Rate,
    Rounds,
    Trainer,
    TrainingSettings,
)
from .cards import DECK_SIZE
from .deals import is_held_out, random_deals
from .game import Cribbage
from .grading import optimal_mean_hand
from .kernels.tables import (
    KEPT_PLACES,
    N_CUTS,
    SPLITS,
    THROWN_PLACES,
    hand_sums,
    hand_tables,
    score_splits,
)
from .net_player import NetPlayer, one_hot, output_count, output_places

DISCARD_TRAINING = FastPath("Training a cribbage discard net", frozenset({"target"}))

_GIGABYTE = 2**30
MAX_BYTES = 2 * _GIGABYTE
# Rough sizes in bytes, for refusing settings that would not fit in memory.
_BYTES_PER_ROW = 120  # of inputs and targets
_BYTES_PER_ACTIVATION = 12
_BYTES_PER_JACOBIAN_ENTRY = 28
_BYTES_PER_HESSIAN_ENTRY = 48

# A target is (points - _TYPICAL_HAND) / _HAND_SPREAD, which is near 0 and about 1 in size.
_TYPICAL_HAND, _HAND_SPREAD = 5, 4
_SPARE_DEALS = 20
"""Drawn on top of twice the number wanted, so that enough are left without the held-out ones."""
_RADIAL_KINDS = ("radial-basis", "probabilistic")
_INITIAL_SHARPNESS = 0.5
"""How fast a radial unit falls off from its centre, before training."""
_ALIASES = {"lm": "levenberg-marquardt", "sigmoid": "logistic", "original": "suit-order"}


class DiscardSettings(TrainingSettings, frozen=True):
    """The defaults made the shipped `net`."""

    encoding: Literal["suit-order", "rank-order", "keep"] = "keep"
    """Six outputs, for the cards suit by suit or in rank order, or else a score for each keep."""
    kind: Kind = "feed-forward"
    """Also `cascade-forward`, `radial-basis` and `probabilistic`. The last two have one layer of
    units that start on examples, and are then trained like the rest."""
    layers: Layers = (128, 64)
    transfer: Transfer = "relu"
    """Or `logistic` or `linear`."""
    trainer: Literal["levenberg-marquardt", "bfgs", "rprop", "adam"] = "adam"
    """The first two are SciPy's, and the others Optax's."""
    signal: Literal["imitate", "sampled", "exact"] = "exact"
    """What it learns: the luckier of its own and a random choice, one cut's score, or the mean."""
    rounds: Rounds = 20
    iterations: int = Field(default=2000, ge=1, le=1_000_000)
    deals: int = Field(default=50_000, ge=10, le=10_000_000)
    """Fresh deals in each round, on which it takes `iterations` steps."""
    batch: int = Field(default=32, ge=1, le=100_000)
    """Deals in each of Adam's steps."""
    rate: Rate = 0.01
    half_life: HalfLife = 3
    """The rounds in which Adam's `rate` halves."""
    exam_deals: int = Field(default=20_000, ge=10, le=1_000_000)

    @field_validator("encoding", "kind", "transfer", "trainer", mode="before")
    @classmethod
    def _as_named(cls, value: object) -> str:
        name = as_name(str(value).replace("–", "-"))
        return _ALIASES.get(name, name)

    def sizes(self) -> list[int]:
        """The width of each layer, from the inputs to the outputs."""
        return [DECK_SIZE, *self.layers, output_count(self.encoding)]

    def _rows_per_deal(self) -> int:
        return len(SPLITS) if self.encoding == "keep" else 1

    def _bytes_needed(self, weights: int, targets: int) -> int:
        """An estimate of the memory that one round takes."""
        example = _BYTES_PER_ROW * self._rows_per_deal()
        activations = _BYTES_PER_ACTIVATION * self._rows_per_deal() * sum(self.sizes())
        by_trainer = {
            "levenberg-marquardt": _BYTES_PER_JACOBIAN_ENTRY * targets * weights,
            "bfgs": _BYTES_PER_HESSIAN_ENTRY * weights**2 + self.deals * activations,
            "rprop": self.deals * activations,
            "adam": self.iterations * self.batch * example + self.batch * activations,
        }
        return self.deals * example + by_trainer[self.trainer]

    def _check(self) -> None:
        if self.kind in _RADIAL_KINDS and len(self.layers) > 1:
            raise ValueError(f"a {self.kind} net has one hidden layer, so give layers one number")
        weights = sum((inputs + 1) * units for inputs, units in shapes(self.kind, self.sizes()))
        targets = self.deals * self._rows_per_deal() * output_count(self.encoding)
        needed = self._bytes_needed(weights, targets)
        if needed > MAX_BYTES:
            raise ValueError(
                f"{self.trainer} would need about {needed / _GIGABYTE:,.1f} GB for {weights:,} "
                f"weights and {self.deals:,} deals, and the limit is {MAX_BYTES // _GIGABYTE} GB. "
                "Use smaller layers, or fewer deals or iterations"
            )
        if self.trainer == "levenberg-marquardt" and targets < weights:
            raise ValueError(
                f"levenberg-marquardt needs as many targets as weights, and {self.deals:,} deals "
                f"give {targets:,} for {weights:,}. Use more deals or smaller layers"
            )


class DiscardTrainer(Trainer):
    name, unit, settings_type = "cribbage-nets", "points a hand", DiscardSettings

    def __init__(self, game: Cribbage, settings: DiscardSettings) -> None:
        DISCARD_TRAINING.require(game.rules)
        self.game, self.settings = game, settings

    def optimum(self) -> float:
        return optimal_mean_hand().all_deals

    def begin(self, rng: np.random.Generator) -> Net:
        settings = self.settings
        design = {"kind": settings.kind, "transfer": settings.transfer}
        net = Net.untrained(f"cribbage-{settings.encoding}", settings.sizes(), rng, **design)
        if settings.kind not in _RADIAL_KINDS:
            return net
        # Radial units start on examples, and a probabilistic net's units vote for their targets.
        units, (_, _, output_weights, output_bias) = settings.layers[0], net.weights
        inputs, targets, _ = self._examples(None, rng, units)
        rows = np.arange(units), rng.integers(inputs.shape[1], size=units)  # one row of each deal
        if settings.kind == "probabilistic":
            output_weights = targets[rows]
        centres, sharpness = inputs[rows].T, np.full(units, _INITIAL_SHARPNESS)
        return net.with_weights([centres, sharpness, output_weights, output_bias])

    def collect(self, net: Net, seed: int, number: int) -> Experience:
        return self._examples(net, stream(seed, number, "practice"), self.settings.deals)

    def _examples(self, net: Net | None, rng: np.random.Generator, count: int) -> Experience:
        """Inputs, targets, and which targets are known, each as [deal, row, input or output].

        With the encoding `keep`, a deal has a row for each split. Otherwise it has one row.
        """
        settings = self.settings
        deals, cuts = random_deals(rng, 2 * count + _SPARE_DEALS)
        allowed = np.flatnonzero(~is_held_out(deals))[:count]
        deals, cuts = deals[allowed], cuts[allowed]
        if settings.signal == "exact":
            points = hand_sums(hand_tables(), deals) / N_CUTS  # [deal, split]
        else:
            points = score_splits(hand_tables(), deals, cuts)[1].astype(float)

        if settings.signal == "imitate":
            # The target is whichever scored more with this cut: the net's split or a random one.
            each_deal, guess = np.arange(count), rng.integers(len(SPLITS), size=count)
            own = guess if net is None else NetPlayer(net).splits(deals, is_dealer=False)
            best = np.where(points[each_deal, guess] > points[each_deal, own], guess, own)
            targets, known = np.arange(len(SPLITS)) == best[:, None], np.zeros(points.shape, bool)
            known[each_deal, own] = known[each_deal, guess] = True
        else:
            best = points.argmax(axis=1)
            targets, known = (points - _TYPICAL_HAND) / _HAND_SPREAD, np.ones(points.shape, bool)

        if settings.encoding == "keep":
            inputs = one_hot(deals[:, KEPT_PLACES], "keep")
            return inputs, targets[..., None].astype(np.float32), known[..., None]
        inputs = one_hot(deals, settings.encoding)[:, None]
        places = output_places(deals, settings.encoding)
        is_kept = (places[..., None] != THROWN_PLACES[best, None]).all(axis=-1)[:, None]
        return inputs, is_kept.astype(np.float32), np.ones_like(is_kept)

    def learn(
        self, checkpoint: Checkpoint, experience: Experience, rng: np.random.Generator, number: int
    ) -> tuple[Checkpoint, float]:
        from ..learning.fitting import Examples, descend, solve

        settings = self.settings
        if settings.trainer == "adam":
            picks = rng.integers(settings.deals, size=(settings.iterations, settings.batch))
            batches = Examples(*(column[picks] for column in experience))
            return descend(checkpoint, batches, settings.rate_in(number))
        if settings.trainer == "rprop":
            # Its step sizes suit only the deals that they adapted to, so each round starts afresh.
            one_batch = Examples(*(column[None] for column in experience))
            return descend(
                Checkpoint(checkpoint.net),
                one_batch,
                rate=0.0,
                trainer="rprop",
                repeats=settings.iterations,
            )
        return solve(checkpoint, Examples(*experience), settings.trainer, settings.iterations)

    def evaluate(self, net: Net, seed: int) -> tuple[float, float]:
        """The mean hand of the net, and of a random discard, on fresh deals.

        Each is the optimum less the points lost against the best keep of the same deal. That takes
        out the luck of the deal, as a control variate does.
        """
        deals, _ = random_deals(stream(seed, 0, "exam"), self.settings.exam_deals)
        values = hand_sums(hand_tables(), deals) / N_CUTS
        lost = values.max(axis=1, keepdims=True) - values  # [deal, split]
        lost_by_net = lost[np.arange(len(deals)), NetPlayer(net).splits(deals, is_dealer=False)]
        return self.optimum() - float(lost_by_net.mean()), self.optimum() - float(lost.mean())
