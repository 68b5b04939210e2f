"""Kingdomino as something to evolve: one kingdom, or a player of the draft."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ...common.numbers import read_whole
from ...common.settings import rules_from
from ...evolution.genes import Ordering, Reals
from ...evolution.problem import Problem, Scores
from ..cache import cached
from ..contest import MarginContest
from .board import Board, extent, grid_of
from .files import COLUMNS
from .game import Kingdomino
from .kernels.building import BUILDING, build_kingdoms
from .kernels.choosing import CHOOSING
from .kernels.features import WEIGHTED_FEATURES
from .kernels.kingdom import decode_board
from .kernels.rules import kernel_rules
from .pieces import DOMINOES, domino
from .players import GREEDY, Compiled, heuristic_player
from .rules import Rules, RulesLike
from .solver import SOLVER, SOLVER_VERSION, solve

MAX_WEIGHT = 12
"""The most points, either way, that one unit of a feature can be worth."""


class BoardProblem(Problem):
    """Build the best kingdom. A genome is an order of the 48 dominoes.

    Each in turn is placed by rules of thumb, or passed over if it fits nowhere. There is no luck,
    so fitness is the score itself.
    """

    name = "kingdomino-board"
    genes = Ordering(list(map(str, DOMINOES)))

    def __init__(self, rules: RulesLike = "standard") -> None:
        self.rules = self._rules = rules_from(Rules, rules, "kingdomino")
        self._kernel_rules = kernel_rules(self._rules, BUILDING)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rules,)

    def score(self, genomes: np.ndarray, seed: int, trials: int) -> Scores:
        scores, _ = build_kingdoms(self.genes.check(genomes).copy(), self._kernel_rules)
        return Scores(scores, np.zeros(len(genomes)))

    def board(self, genome: np.ndarray) -> Board:
        """The kingdom that this genome builds."""
        orders = self.genes.check([genome])
        _, placements = build_kingdoms(orders, self._kernel_rules)
        return decode_board(self._rules.size, np.column_stack([orders[0], placements[0]]))

    def exact(self, genome: np.ndarray) -> float:
        return self.board(genome).score(harmony=self._rules.harmony, middle=self._rules.middle)

    def optimum(self) -> float | None:
        """The solver's best score, or None if it ran out of time before proving it."""
        rules = self._rules
        SOLVER.require(rules)

        def solved() -> dict[str, np.ndarray]:
            best = solve(rules.size, harmony=rules.harmony, middle=rules.middle)
            return {"range": np.array([best.score, best.bound])}

        score, bound = cached(
            "kingdomino",
            solved,
            version=SOLVER_VERSION,
            inputs=f"{rules.model_dump_json()} {DOMINOES}",
            is_final=lambda tables: tables["range"][0] == tables["range"][1],
        )["range"]
        return float(score) if score == bound else None

    def describe(self, genome: np.ndarray) -> list[str]:
        return str(self.board(genome)).splitlines()

    def strategy(self, genome: np.ndarray) -> pl.DataFrame:
        placements = [move.placement for move in self.board(genome).moves]
        return pl.DataFrame(placements, COLUMNS, orient="row")

    def genome_from_strategy(self, strategy: pl.DataFrame) -> np.ndarray | None:
        """The listed dominoes first. A genome holds no places: rules of thumb choose them."""
        if COLUMNS[0] not in strategy.columns:
            return None
        cells = strategy[COLUMNS[0]].cast(pl.String).drop_nulls()
        listed = [domino(read_whole(cell)) for cell in cells if cell]
        return np.array([DOMINOES.index(piece) for piece in dict.fromkeys([*listed, *DOMINOES])])

    def card(self, genome: np.ndarray) -> Mapping[str, pl.DataFrame]:
        squares = self.board(genome).squares
        rows, columns = extent(squares)
        grid = [
            [str(row), *cells]
            for row, cells in zip(rows, grid_of(squares, rows, columns), strict=True)
        ]
        kingdom = pl.DataFrame(grid, ["row", *map(str, columns)], orient="row")
        return {
            "The kingdom. A letter is a terrain, and a digit its crowns.": kingdom,
            "Its build order.": self.strategy(genome),
        }


class DraftProblem(MarginContest):
    """Play the draft. A genome says what each feature of a kingdom is worth, in points.

    The player makes the placement that it rates highest. It then picks the domino that it would
    rate highest once placed.
    """

    name = "kingdomino-draft"
    genes = Reals(WEIGHTED_FEATURES, -MAX_WEIGHT, MAX_WEIGHT)

    def __init__(self, rules: RulesLike = "standard") -> None:
        self.game = Kingdomino(rules)
        CHOOSING.require(self.game.rules)
        self.rules, self.seats = self.game.rules, self.game.seats[-1]

    def player(self, genome: np.ndarray) -> Compiled:
        return heuristic_player(self.genes.check([genome])[0])

    def _fixed_opponent(self) -> Compiled:
        return GREEDY

    def describe(self, genome: np.ndarray) -> list[str]:
        return ["Its value is its mean lead over the best of a table of `greedy` players."]
