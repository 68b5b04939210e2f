"""Cribbage as something to evolve: three genomes for the discard, and one for the whole game."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ...common.settings import rules_from
from ...evolution.genes import Reals
from ...evolution.problem import Problem, Scores
from ..contest import MarginContest
from ..fast_paths import FastPath
from ..learning.nets import Net, shapes
from .cards import DECK_SIZE, RANKS
from .deals import random_deals
from .features import KEEP_FEATURES, THROW_FEATURES, keep_features
from .game import Cribbage
from .grading import mean_hand, optimal_mean_hand, random_mean_hand
from .kernels.choosing import KernelPlayer, PlayerKind
from .kernels.fitness import best_splits, sum_and_squares
from .kernels.play_features import PLAY_FEATURES
from .kernels.tables import RANK_SETS, hand_tables, score_splits
from .net_player import NetPlayer
from .players import GREEDY, PLAYER_KERNELS, CompiledPlayer, heuristic_player
from .rules import DEAL_SIZE, Rules, RulesLike

DISCARD_FITNESS = FastPath("The fitness of a cribbage discard", frozenset({"target"}))

_DEALS_PER_BATCH = 20_000
"""So that memory does not grow with the trials."""

# The lowest and the highest value of each kind of gene.
_KEEP_BOUNDS = (-1, 5)
_THROW_BOUNDS = (-4, 4)
_PLAY_BOUNDS = (-2, 2)
_TABLE_BOUNDS = (0, 1)
_NET_BOUNDS = (-4, 4)

_NET_HIDDEN_UNITS = 10


class _DiscardingProblem(Problem):
    """A trial deals six cards and a cut, and scores the hand that was kept.

    Fitness never sees an expected value. Every genome gets the same deals (common random numbers).
    """

    unit = "points a hand"
    exact_every = 20

    def __init__(self, rules: RulesLike = "standard") -> None:
        # The rules are not kept, because none that is supported has a bearing on a discard.
        DISCARD_FITNESS.require(rules_from(Rules, rules, "cribbage"))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    @abstractmethod
    def player(self, genome: np.ndarray) -> CompiledPlayer | NetPlayer:
        """A player that discards by these genes, and pegs as `greedy` does."""

    @abstractmethod
    def _choose(self, genome: np.ndarray, deals: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """[deal]: the split that this genome chooses. `kinds[deal, split]` is each keep's kind."""

    def score(self, genomes: np.ndarray, seed: int, trials: int) -> Scores:
        rng = np.random.default_rng(seed)
        totals = np.zeros((2, len(genomes)))  # [points or their squares, genome]
        genomes = self.genes.check(genomes)
        for first in range(0, trials, _DEALS_PER_BATCH):
            deals, cuts = random_deals(rng, min(_DEALS_PER_BATCH, trials - first))
            kinds, points = score_splits(hand_tables(), deals, cuts)
            for index, genome in enumerate(genomes):
                totals[:, index] += sum_and_squares(points, self._choose(genome, deals, kinds))
        return Scores.from_sums(totals[0], totals[1], trials)

    def exact(self, genome: np.ndarray) -> float:
        return mean_hand(self.player(genome)).all_deals

    def optimum(self) -> float:
        return optimal_mean_hand().all_deals

    def baselines(self) -> Mapping[str, float]:
        return {"random": random_mean_hand().all_deals}


class _KeepValuesProblem(_DiscardingProblem):
    """A genome gives a value to each kind of keep, and its player keeps the highest."""

    @abstractmethod
    def _values(self, genome: np.ndarray) -> np.ndarray:
        """[keep kind]"""

    def player(self, genome: np.ndarray) -> CompiledPlayer:
        values = self._values(self.genes.check([genome])[0])
        return CompiledPlayer(
            KernelPlayer(
                discarding=PlayerKind.HEURISTIC, pegging=PlayerKind.GREEDY, keep_values=values
            )
        )

    def _choose(self, genome: np.ndarray, deals: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        return best_splits(self._values(genome), kinds)


def _in_points(genome: np.ndarray) -> np.ndarray:
    """The weights of a keep, scaled so that a fifteen is worth its 2 points."""
    fifteen, smallest_divisor = genome[KEEP_FEATURES.index("fifteens")], 1e-9
    return 2 * genome / max(abs(fifteen), smallest_divisor)


class DiscardProblem(_KeepValuesProblem):
    """Ten weights. The player keeps the four cards whose weighted features add up to most."""

    name = "cribbage-discard"
    genes = Reals(KEEP_FEATURES, *_KEEP_BOUNDS)

    def _values(self, genome: np.ndarray) -> np.ndarray:
        return (keep_features() * genome).sum(axis=1)

    def describe(self, genome: np.ndarray) -> list[str]:
        weights = zip(KEEP_FEATURES, _in_points(genome), strict=True)
        rated = [f"{name} {weight:.2f};" for name, weight in weights]
        return ["With a fifteen as 2, it rates:", *rated]

    def card(self, genome: np.ndarray) -> Mapping[str, pl.DataFrame]:
        rows = {"for each of": KEEP_FEATURES, "add": _in_points(genome)}
        return {"Keep the four cards that add up to most.": pl.DataFrame(rows)}


class TableProblem(_KeepValuesProblem):
    """A value for each of the 1,820 sets of four ranks, and one more that a flush adds."""

    name = "cribbage-table"
    genes = Reals(
        [*("keep " + "".join(RANKS[rank] for rank in ranks) for ranks in RANK_SETS), "a flush"],
        *_TABLE_BOUNDS,
    )

    def _values(self, genome: np.ndarray) -> np.ndarray:
        by_rank_set, flush = genome[:-1], genome[-1]
        return (by_rank_set[:, None] + [0, flush]).ravel()


class NetProblem(_DiscardingProblem):
    """The weights of a net with 52 inputs, suit by suit, and an output for each card dealt.

    This is the genome of the student project that docs/cribbage.md rebuilds.
    """

    name = "cribbage-net"
    exact_every = 100
    _SHAPES = tuple(
        shape
        for inputs, units in shapes("feed-forward", (DECK_SIZE, _NET_HIDDEN_UNITS, DEAL_SIZE))
        for shape in ((inputs, units), (units,))
    )
    """Each layer's matrix and then its bias, as they lie in the genome."""
    genes = Reals(
        [
            f"layer {part // 2 + 1} {'bias' if part % 2 else 'weight'} {'-'.join(map(str, cell))}"
            for part, shape in enumerate(_SHAPES)
            for cell in np.ndindex(shape)
        ],
        *_NET_BOUNDS,
    )

    def player(self, genome: np.ndarray) -> NetPlayer:
        starts = np.cumsum([np.prod(shape) for shape in self._SHAPES[:-1]])
        parts = np.split(self.genes.check([genome])[0], starts)
        weights = [part.reshape(shape) for part, shape in zip(parts, self._SHAPES, strict=True)]
        return NetPlayer(Net("cribbage-suit-order", (), transfer="logistic").with_weights(weights))

    def _choose(self, genome: np.ndarray, deals: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        return self.player(genome).splits(deals, is_dealer=False)


def _game_genes() -> Reals:
    """The genes of a whole player, in the order in which `heuristic_player` reads them."""
    bounds = {
        **{f"keep: {name}": _KEEP_BOUNDS for name in KEEP_FEATURES},
        **{f"to their crib: {name}": _THROW_BOUNDS for name in THROW_FEATURES},
        **{f"to its own crib: {name}": _THROW_BOUNDS for name in THROW_FEATURES},
        **{f"play: {name}": _PLAY_BOUNDS for name in PLAY_FEATURES},
    }
    low, high = np.array(list(bounds.values())).T
    return Reals(list(bounds), low, high)


class GameProblem(MarginContest):
    """Weights for the keep, for the throw to either crib, and for each card in the play."""

    name = "cribbage-game"
    genes = _game_genes()

    def __init__(self, rules: RulesLike = "standard") -> None:
        self.game = Cribbage(rules)
        self.rules = self.game.rules
        PLAYER_KERNELS.require(self.rules)  # now, and not at the first move of a run

    def player(self, genome: np.ndarray) -> CompiledPlayer:
        return heuristic_player(self.genes.check([genome])[0])

    def _fixed_opponent(self) -> CompiledPlayer:
        return GREEDY

    def baselines(self) -> Mapping[str, float]:
        return {"greedy": 0.0}

    def describe(self, genome: np.ndarray) -> list[str]:
        return ["Its value is its mean lead over `greedy` at the end of a game."]
