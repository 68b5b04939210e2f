"""One turn of Farkle as something to evolve: two genomes, both scored by their mean points."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ...evolution.genes import Choices, Reals
from ...evolution.problem import SummedProblem
from . import fast_paths
from .card import card_of
from .dice import ALL_DICE, DICE_COUNTS, count_dice, show_dice
from .grading import mistakes
from .imitation import Imitation
from .kernels.move_table import DICE_AXIS, MoveTable, decode_moves, move_table_of
from .kernels.turn_simulation import (
    LANES,
    in_lanes,
    linear_player_moves,
    pack_tables,
    play_linear_players,
    play_tables,
)
from .rules import RulesLike, load_rules
from .strategy import Strategy, greedy_strategy
from .strategy_file import read_strategy
from .turn_solver import bankable_totals, first_banks, solution_of, turn_value

MAX_NERVE = 1.25
"""The top of a nerve gene's range. It is wide enough, as any nerve above 1 never banks."""
SHOWN_ROLLS = 20
RULE_OF_THUMB = 300
"""The turn total, in points, from which one of the baselines banks."""


class _OneTurn(SummedProblem):
    """Scored by simulated turns, and graded by the exact expected value of a turn."""

    unit = "points a turn"

    def __init__(self, rules: RulesLike = "standard") -> None:
        self.rules = load_rules(rules)
        fast_paths.TURN_SIMULATOR.require(self.rules)
        self.move_table = move_table_of(self.rules)

    def __reduce__(self) -> tuple[Any, ...]:
        # Only the rules travel to a worker, which builds the move table once.
        return type(self), (self.rules,)

    @abstractmethod
    def player(self, genome: np.ndarray) -> Strategy:
        """The strategy that a genome stands for."""

    @abstractmethod
    def _play(self, genomes: np.ndarray, seed: np.uint64, turns: range) -> np.ndarray:
        """[2, lane]: the sums of steps banked, and of their squares. Spare lanes come last."""

    def summed_results(self, genomes: np.ndarray, seed: int, trials: range) -> np.ndarray:
        blocks = np.array_split(self.genes.check(genomes), max(-(-len(genomes) // LANES), 1))
        sums, squares = np.hstack(
            [self._play(block, np.uint64(seed), trials)[:, : len(block)] for block in blocks]
        )
        step = self.move_table.step
        return np.array([sums * step, squares * step**2])

    def exact(self, genome: np.ndarray) -> float:
        return turn_value(self.player(genome))

    def optimum(self) -> float:
        return solution_of(self.move_table).turn_value

    def baselines(self) -> Mapping[str, float]:
        enough = self.move_table.steps(RULE_OF_THUMB)
        totals, dice_left = np.indices((enough + 1, DICE_AXIS))
        when_to_bank = {
            "bank at once": np.ones(totals.shape, bool),
            f"bank from {RULE_OF_THUMB}": (totals >= enough) & (dice_left < ALL_DICE),
        }
        return {
            name: turn_value(greedy_strategy(self.move_table, banks))
            for name, banks in when_to_bank.items()
        }

    def strategy(self, genome: np.ndarray) -> pl.DataFrame:
        return self.player(genome).table()

    def genome_from_strategy(self, strategy: pl.DataFrame) -> np.ndarray:
        imitation = Imitation(read_strategy(strategy, self.move_table, "the table"))
        genome = self._imitating(imitation)
        imitation.warn_unless_alike(self.player(genome), self.name)
        return genome

    @abstractmethod
    def _imitating(self, imitation: Imitation) -> np.ndarray: ...

    def card(self, genome: np.ndarray) -> Mapping[str, pl.DataFrame]:
        card = card_of(self.player(genome))
        return card.tables if card.is_faithful else self._own_moves(genome)

    def _own_moves(self, genome: np.ndarray) -> Mapping[str, pl.DataFrame]:
        """Part of the strategy itself, for a player that no card describes."""
        commonest = np.argsort(-self.move_table.arrays.chance, kind="stable")[:SHOWN_ROLLS]
        rolls = [show_dice(self.move_table.rolls[roll]) for roll in commonest]
        words = (
            "No simple card plays as it does. These are its own moves on the likeliest rolls, "
            "and exporting it gives the rest."
        )
        return {words: self.strategy(genome).filter(pl.col("dice").is_in(rolls))}

    def mistakes(self, genome: np.ndarray) -> pl.DataFrame:
        return mistakes(self.player(genome))


class TableProblem(_OneTurn):
    """A behaviour table: a keep, and roll or bank, for each scoring roll. Blind to the total."""

    name = "farkle-table"
    compact_genomes = True

    def __init__(self, rules: RulesLike = "standard") -> None:
        super().__init__(rules)
        move_table = self.move_table
        dice = [show_dice(roll) for roll in move_table.rolls]
        # A gene's value is a move code, and each keep has two: to roll on, and to bank.
        names = [
            [str(move_table.move(roll, code)) for code in range(2 * len(keeps))]
            for roll, keeps in enumerate(move_table.keeps)
        ]
        self.genes = Choices(
            [f"rolled {roll}" for roll in dice],
            [len(moves) for moves in names],
            names=names,
            columns={
                "dice": dice,
                "dice_rolled": [len(roll) for roll in move_table.rolls],
                "chance": move_table.arrays.chance.tolist(),
            },
        )

    def player(self, genome: np.ndarray) -> Strategy:
        return Strategy(self.move_table, self.genes.check([genome]))

    def _imitating(self, imitation: Imitation) -> np.ndarray:
        return imitation.usual_moves()

    def _play(self, genomes: np.ndarray, seed: np.uint64, turns: range) -> np.ndarray:
        arrays, min_bank = self.move_table.arrays, self.move_table.min_bank
        return play_tables(
            arrays, min_bank, pack_tables(arrays, genomes), seed, turns.start, turns.stop
        )

    def describe(self, genome: np.ndarray) -> list[str]:
        arrays = self.move_table.arrays
        keeps, banks = decode_moves(self.player(genome).codes[-1])
        dice_left = arrays.dice_left[np.arange(len(keeps)), keeps]
        lines = ["It cannot see the turn total. Whatever is at stake:"]
        for place, count in self.move_table.dice_counts.items():
            if np.any(rolls := dice_left == place):
                share = np.average(banks[rolls], weights=arrays.chance[rolls])
                lines.append(f"With {count_dice(count)} left, it banks on {share:.0%} of rolls.")
        return lines


class TurnProblem(_OneTurn):
    """Twelve numbers: rolling n dice at turn total t is worth hope[n] + nerve[n] × t.

    The player makes the keep, and takes the bank or the roll, that it thinks is worth most.
    Hope is the points it expects to add, and nerve is the share of its total that it expects
    to hold on to.
    """

    name = "farkle-turn"

    def __init__(self, rules: RulesLike = "standard") -> None:
        super().__init__(rules)
        # The ranges are wide, and follow from the rules alone.
        highest = {"hope": self.move_table.largest_gain, "nerve": MAX_NERVE}
        genes = [(trait, count) for trait in highest for count in DICE_COUNTS]
        self.genes = Reals(
            [f"{trait} with {count_dice(count)}" for trait, count in genes],
            low=0,
            high=[highest[trait] for trait, _ in genes],
            columns={
                "trait": [trait for trait, _ in genes],
                "dice_left": [count for _, count in genes],
            },
        )

    def _hope_and_nerve(self, genomes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The two halves of one genome or of many, as the kernels take them: hope is in steps."""
        hope, nerve = genomes[..., :ALL_DICE] / self.move_table.step, genomes[..., ALL_DICE:]
        by_dice = self.move_table.by_dice
        return by_dice(hope).astype(np.float32, "C"), by_dice(nerve).astype(np.float32, "C")

    def player(self, genome: np.ndarray) -> Strategy:
        move_table = self.move_table
        hope, nerve = self._hope_and_nerve(self.genes.check([genome])[0])
        moves = linear_player_moves(move_table.arrays, hope, nerve, move_table.horizon)
        return Strategy(move_table, moves)

    def _imitating(self, imitation: Imitation) -> np.ndarray:
        def moves_of(genome: np.ndarray) -> np.ndarray:
            hope, nerve = self._hope_and_nerve(genome)
            return linear_player_moves(self.move_table.arrays, hope, nerve, imitation.totals)

        # A player who hopes for a step from each die, and is surer of its total with more of them.
        dice = np.array(DICE_COUNTS)
        start = np.concatenate([dice * self.move_table.step, dice / (ALL_DICE + 1)])
        assert isinstance(self.genes, Reals)
        return imitation.nearest_reals(self.genes, start, moves_of)

    def _play(self, genomes: np.ndarray, seed: np.uint64, turns: range) -> np.ndarray:
        hope, nerve = (in_lanes(half, np.float32) for half in self._hope_and_nerve(genomes))
        return play_linear_players(
            self.move_table.arrays, hope, nerve, seed, turns.start, turns.stop
        )

    def describe(self, genome: np.ndarray) -> list[str]:
        totals = bankable_totals(self.move_table)
        banks = [
            totals >= hope + nerve * totals.astype(np.float32)
            for hope, nerve in zip(*self._hope_and_nerve(genome), strict=True)
        ]
        return banking_rule(first_banks(self.move_table, banks), self.move_table)


def banking_rule(bank_from: Mapping[int, int | None], move_table: MoveTable) -> list[str]:
    """A sentence for each number of dice left, from the total at which to bank with them."""

    def advice(count: int, total: int | None) -> str:
        if total is None:
            return "always roll"
        always = (
            move_table.steps(total)
            <= move_table.least_total[count % move_table.rules.dice or ALL_DICE]
        )
        return "always bank" if always else f"bank from {total:,} points"

    return [
        f"With {count_dice(count)} left, {advice(count, total)}."
        for count, total in bank_from.items()
    ]
