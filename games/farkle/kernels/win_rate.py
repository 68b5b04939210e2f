"""The exact result of a two-player match between players that choose without chance.

The game is then a Markov chain, and this follows its probabilities forward from 0–0. Scores and
totals are in steps.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ....common.threads import thread_count
from ...compiling import as_int64, kernel, routine
from ..dice import ALL_DICE
from .choosing import Decision, choose
from .game_solver import BLOCK
from .move_table import DICE_AXIS, MoveArrays, MoveTable, decode_move
from .seating import PackedPlayer, PlayerKind, Seating, TurnCache, seating_of, turn_cache_for
from .solved_game import win_chances_of
from .turn_state import TurnState, kernel_rules_of
from .valued_turns import heuristic_turns, perfect_turns, state_at
from .win_chances import RollClasses, roll_classes_of, rolling_at_top

NEGLIGIBLE = 1e-13
"""A position that a game reaches less often than this is not followed."""


class DistinctRolls(NamedTuple):
    """One roll from each group that a player plays the same way, sorted by dice."""

    first: np.ndarray  # [dice]: where the groups with that many dice start
    roll: np.ndarray  # [group]
    chance: np.ndarray  # [group]: of the whole group


class Match(NamedTuple):
    """All that `_follow_turn` needs to know about the rules and its player."""

    arrays: MoveArrays
    seating: Seating
    cache: TurnCache
    rolls: DistinctRolls


class Turns(NamedTuple):
    """How a player's turn ends, for each of some pairs of scores."""

    banked: np.ndarray  # [pair, total]: the chance of banking it
    farkled: np.ndarray  # [pair]


class _Follower:
    """Finds one player's `Turns`, in the quickest way that suits its kind."""

    def __init__(self, move_table: MoveTable, player: PackedPlayer, totals: int) -> None:
        self.move_table, self._player, self._totals = move_table, player, totals
        if player.kind == PlayerKind.PERFECT:
            self._chances = win_chances_of(move_table.rules)
        elif player.kind == PlayerKind.HEURISTIC:
            self._classes = roll_classes_of(move_table, only_candidates=True)
        else:
            cache = turn_cache_for(move_table, [player])
            rolls = _distinct_rolls(move_table, cache.chances.classes, player)
            self._match = Match(move_table.arrays, seating_of(move_table, [player]), cache, rolls)

    def turns(self, own: np.ndarray, other: np.ndarray, cutoffs: np.ndarray) -> Turns:
        """Positions that a turn reaches less often than its cutoff are dropped."""
        if self._player.kind == PlayerKind.TABLE and other.max() < len(self._by_own_score.farkled):
            return Turns(*(each[own] for each in self._by_own_score))
        return self._followed(own, other, cutoffs)

    @cached_property
    def _by_own_score(self) -> Turns:
        """Until the final round, a table takes no notice of the other's score."""
        own = np.arange(self.move_table.steps(self.move_table.rules.target))
        return self._followed(own, np.zeros_like(own), np.full(len(own), NEGLIGIBLE))

    def _followed(self, own: np.ndarray, other: np.ndarray, cutoffs: np.ndarray) -> Turns:
        turns = Turns(np.zeros((len(own), self._totals)), np.zeros(len(own)))
        if self._player.kind == PlayerKind.PERFECT:
            perfect_turns(self._chances, own, other, cutoffs, *turns)
        elif self._player.kind == PlayerKind.HEURISTIC:
            rules, genes = kernel_rules_of(self.move_table), self._player.parameters
            heuristic_turns(self._classes, rules, genes, own, other, cutoffs, *turns)
        else:
            _chosen_turns(self._match, own, other, cutoffs, *turns)
        return turns


def first_player_win_rate(move_table: MoveTable, players: Sequence[PackedPlayer]) -> float:
    """The share of wins of the first of two players, when each starts half of the games."""
    rules = kernel_rules_of(move_table)
    goal = move_table.steps(rules.target)
    # Without a final round, no total matters beyond the one that wins.
    totals = goal + rules.opening + rules.min_bank + 2 + move_table.horizon * rules.final_round
    followers = [_Follower(move_table, player, totals) for player in players]
    # [player to move, its score, the other's]: the chance that a game arrives there.
    arrivals = np.zeros((2, goal, goal + totals))
    arrivals[:, 0, 0] = 0.5

    def follow_pairs(first: np.ndarray, second: np.ndarray, arrived: np.ndarray) -> None:
        cutoffs = NEGLIGIBLE / arrived
        turns = (
            followers[0].turns(first, second, cutoffs),
            followers[1].turns(second, first, cutoffs),
        )
        _pass_on(arrivals, first, second, turns)

    def catching_up(player: int, other: int) -> float:
        """The chance that the player has the last turn against this score, and wins."""
        own = np.flatnonzero(arrivals[player, :, other] >= NEGLIGIBLE)
        if not (rules.final_round and len(own)):
            return 0.0
        arrived = arrivals[player, own, other]
        banked, _ = followers[player].turns(own, np.full_like(own, other), NEGLIGIBLE / arrived)
        shares = (np.sign(own[:, None] + np.arange(totals) - other) + 1) / 2
        return float(arrived @ (banked * shares).sum(axis=1))

    with ThreadPoolExecutor(thread_count()) as pool:
        # Banking raises the sum of the scores, so all that leads to a pair is known in time.
        for score_sum in range(2 * goal - 1):
            first = np.arange(max(score_sum - goal + 1, 0), min(score_sum, goal - 1) + 1)
            second = score_sum - first
            arrived = arrivals[0, first, second] + arrivals[1, second, first]
            likely = np.flatnonzero(arrived >= NEGLIGIBLE)
            blocks = [likely[start : start + BLOCK] for start in range(0, len(likely), BLOCK)]
            list(
                pool.map(
                    follow_pairs, *([each[n] for n in blocks] for each in (first, second, arrived))
                )
            )
        # Where the other has reached the goal, the player to move has lost, or has one last turn.
        past_goal = range(goal, goal + totals)
        own, others = (sum(pool.map(partial(catching_up, n), past_goal)) for n in range(2))
    return float(arrivals[1, :, goal:].sum() + own - others)


def _distinct_rolls(
    move_table: MoveTable, classes: RollClasses, player: PackedPlayer
) -> DistinctRolls:
    # By scoring roll: a group's chance is all on one of its rolls, and the rest have 0.
    chances = np.zeros(len(move_table.rolls))
    if player.kind == PlayerKind.TABLE:  # it may have different moves for rolls of one class
        columns = np.vstack([move_table.kinds, player.moves])
        _, examples, group = np.unique(columns, axis=1, return_index=True, return_inverse=True)
        chances[examples] = np.bincount(group, move_table.arrays.chance)
    else:
        chances[classes.example] = classes.chance
    rolls = np.flatnonzero(chances)
    first = np.searchsorted(move_table.arrays.dice[rolls], np.arange(DICE_AXIS + 1))
    return DistinctRolls(first=first, roll=rolls, chance=chances[rolls])


@kernel
def _chosen_turns(
    match: Match,
    own: np.ndarray,
    other: np.ndarray,
    cutoffs: np.ndarray,
    banked: np.ndarray,
    farkled: np.ndarray,
) -> None:
    """Fill `banked` and `farkled` by asking the seating's one player for each move."""
    reach = np.zeros((banked.shape[1], DICE_AXIS))
    for pair in range(len(own)):
        state = state_at(match.seating.rules, own[pair], other[pair])
        farkled[pair] = _follow_turn(match, state, cutoffs[pair], reach, banked[pair])


@routine
def _follow_turn(
    match: Match, state: TurnState, cutoff: float, reach: np.ndarray, banked: np.ndarray
) -> float:
    """`reach[total, dice to roll]` is scratch, which starts and ends as zeros."""
    arrays, seating, cache, rolls = match
    top, farkled = 0, 0.0
    reach[0, ALL_DICE] = 1.0
    for total in range(len(reach)):
        for dice in range(1, ALL_DICE + 1):
            reached, reach[total, dice] = reach[total, dice], 0.0
            if reached < cutoff:
                continue
            if total == len(reach) - 1:  # it has won, unless it farkles on hot dice that must roll
                banks = rolling_at_top(cache.chances.classes, dice, 1.0, 0.0)
                banked[total], farkled = (
                    banked[total] + reached * banks,
                    farkled + reached * (1 - banks),
                )
                continue
            farkled += reached * cache.chances.classes.farkle_chance[dice]
            for group in range(rolls.first[dice], rolls.first[dice + 1]):
                roll, chance = rolls.roll[group], reached * rolls.chance[group]
                decision = Decision(roll, total, earlier_rolls=0, seed=np.uint64(0), first_draw=0)
                keep, is_bank = decode_move(choose(arrays, seating, cache, 0, state, decision))
                after = min(total + as_int64(arrays.gain[roll, keep]), len(reach) - 1)
                top = max(top, after)
                if is_bank:
                    banked[after] += chance
                else:
                    reach[after, arrays.dice_left[roll, keep]] += chance
        if total == top:
            break
    return farkled


@kernel
def _pass_on(
    arrivals: np.ndarray, first: np.ndarray, second: np.ndarray, turns: tuple[Turns, Turns]
) -> None:
    """Add to `arrivals` where the games at these pairs of scores go next."""
    for pair in range(len(first)):
        # Farkles pass the dice to and fro at these scores until someone banks, so the expected
        # number of turns here is the sum of a geometric series.
        someone_banks = max(1 - turns[0].farkled[pair] * turns[1].farkled[pair], NEGLIGIBLE)
        for player in range(2):
            own, other = (second[pair], first[pair]) if player else (first[pair], second[pair])
            passed = arrivals[1 - player, other, own] * turns[1 - player].farkled[pair]
            count = (arrivals[player, own, other] + passed) / someone_banks
            banked = turns[player].banked[pair]
            for total in range(1, len(banked)):
                arrivals[1 - player, other, own + total] += count * banked[total]
