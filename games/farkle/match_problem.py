"""Farkle as a whole game to evolve for, by playing other evolved players."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from ...evolution.genes import Reals
from ..contest import GameContest
from . import fast_paths
from .dice import DICE_COUNTS, Dice, count_dice
from .game import Farkle
from .game_solver import why_not_exact
from .kernels.heuristic import for_dice
from .kernels.heuristic_matches import play_generation
from .kernels.move_table import move_table_of
from .players import HeuristicPlayer, Perfect
from .positions import position
from .problems import MAX_NERVE
from .rules import RulesLike, load_rules
from .scoring import keeps_of
from .turn_solver import solve_turn
from .win_rate import exact_win_rate, win_rate_against_perfect

MAX_TEMPER = 2.0
DESCRIBED_SCORES = ((0, 0), (6, 3), (3, 6), (5, 9), (9, 9))
"""Where a player is described: its own score and its opponent's, in tenths of the target."""
DESCRIBED_TOTALS = 200
"""In steps. A player that has not banked by this total is said never to bank."""

# The range of each gene that turns the two scores into boldness, in the order in which
# `kernels/heuristic.py` reads them. Distances are in thousands of points.
_BOLDNESS_GENES = {
    "handicap for passing the dice": (-1.0, 1.0),
    "length of the home straight": (0.1, 8.0),
    "reach of its own finish": (0.05, 4.0),
    "reach of the opponent's finish": (0.05, 4.0),
    "boldness when behind": (-1.0, 4.0),
    "boldness when far behind": (-3.0, 3.0),
    "caution when ahead": (-1.0, 4.0),
    "caution when far ahead": (-3.0, 3.0),
    "boldness near its own finish": (-4.0, 4.0),
    "boldness when both are near": (-4.0, 4.0),
    "boldness near the opponent's finish": (-4.0, 4.0),
}


class MatchProblem(GameContest):
    """As in `farkle-turn`, rolling n dice at total t is worth hope[n] + nerve[n] × t.

    But hope is multiplied by about exp(temper[n] × boldness). Boldness follows from how far the
    player trails, as a share of the way that both have left, and from who is near the finish.
    """

    name = "farkle-match"
    exact_every = 50

    def __init__(self, rules: RulesLike = "standard") -> None:
        self.rules = self._rules = load_rules(rules)
        fast_paths.require_fair_dice(self._rules, self.name)
        self.game = Farkle(self._rules)
        by_dice = {
            "hope": (0.0, move_table_of(self._rules).largest_gain),
            "nerve": (0.0, MAX_NERVE),
            "temper": (0.0, MAX_TEMPER),
        }
        bounds = {
            f"{trait} with {count_dice(count)}": span
            for trait, span in by_dice.items()
            for count in DICE_COUNTS
        } | _BOLDNESS_GENES
        self.genes = Reals(list(bounds), *np.transpose(list(bounds.values())))

    def player(self, genome: np.ndarray) -> HeuristicPlayer:
        return HeuristicPlayer(self.genes.check([genome])[0])

    def _fixed_opponent(self) -> Perfect:
        return Perfect(self._rules)

    def _play(
        self,
        genomes: np.ndarray,
        opponents: np.ndarray | None,
        lineups: np.ndarray,
        seeds: np.ndarray,
    ) -> np.ndarray:
        if opponents is None or fast_paths.HEURISTIC_MATCHES.unsupported(self._rules):
            return super()._play(genomes, opponents, lineups, seeds)
        move_table = move_table_of(self._rules)
        return play_generation(
            move_table,
            genomes=for_dice(self.genes.check(genomes), move_table),
            opponents=for_dice(self.genes.check(opponents), move_table),
            lineups=lineups,
            seeds=seeds,
        )

    def _win_rate(self, player: HeuristicPlayer) -> float:
        return exact_win_rate(player, self._fixed_opponent(), self._rules)

    def exact(self, genome: np.ndarray) -> float | None:
        return None if why_not_exact(self._rules) else self._win_rate(self.player(genome))

    def optimum(self) -> float | None:
        self._fixed_opponent()  # refuses rules that it could not grade, before the run starts
        return None if why_not_exact(self._rules) else 0.5

    def baselines(self) -> Mapping[str, float]:
        if why_not_exact(self._rules):
            return {}
        max_turn = solve_turn(self._rules).strategy
        return {"max-turn": win_rate_against_perfect(max_turn, self._rules)}

    def describe(self, genome: np.ndarray) -> list[str]:
        rival = "the solver's" if why_not_exact(self._rules) else "perfect"
        lines = [f"Its value is its share of wins against {rival} play, seats averaged."]
        for standing, *totals in self._banking_table(genome).iter_rows():
            lines.append(
                f"At {standing}, with 1 to {len(totals)} dice left, "
                f"it banks from {', '.join(totals)}."
            )
        return lines

    def card(self, genome: np.ndarray) -> Mapping[str, pl.DataFrame]:
        words = "After keeping a lone scoring die, it banks from this turn total, by dice left."
        return {words: self._banking_table(genome)}

    def _banking_table(self, genome: np.ndarray) -> pl.DataFrame:
        """A row for each of a few scores: the total from which the player banks, by dice left."""
        move_table, player = move_table_of(self._rules), self.player(genome)
        step, counts = move_table.step, range(1, self._rules.dice)
        # By dice left, a roll whose only keep is one die, so that the only choice is when to bank.
        rolls = {
            len(roll) - 1: roll
            for roll, keeps in zip(move_table.rolls, move_table.keeps, strict=True)
            if len(roll) > 1 and len(keeps) == 1 and len(keeps[0]) == 1
        }
        rows = []
        for tenths in DESCRIBED_SCORES:
            own, other = (self._rules.target * tenth // 10 // step * step for tenth in tenths)
            totals = [
                self._first_bank(player, rolls[count], own, other) if count in rolls else "–"
                for count in counts
            ]
            rows.append([f"{own:,} to {other:,}", *totals])
        return pl.DataFrame(rows, ["scores", *map(count_dice, counts)], orient="row")

    def _first_bank(self, player: HeuristicPlayer, roll: Dice, score: int, opponent: int) -> str:
        """The least total, as text, that the player banks when it is asked about this roll."""
        rules, rng = self._rules, np.random.default_rng(0)
        step, gain = move_table_of(rules).step, max(keeps_of(roll, rules).values())
        for before in range(step, DESCRIBED_TOTALS * step, step):
            view = position(rules, score, opponent, dice=roll, total=before)
            if player.move(view, rng).action == "bank":
                return f"{before + gain:,}"
        return "never"
