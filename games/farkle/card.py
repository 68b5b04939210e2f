"""A strategy reduced to what a person can follow at the table.

A card says to keep the most points and when to bank, then lists the few rolls on which to keep
less and roll on. It is a strategy itself, so its own value is exact too.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from . import fast_paths
from .dice import DICE_COUNTS, Dice
from .game_solver import why_not_exact, why_too_large
from .kernels.move_table import MoveTable, decode_moves, encode_moves
from .kernels.turn_values import visit_chances
from .rules import RulesLike, load_rules
from .strategy import Strategy, greedy_strategy
from .turn_solver import solve_turn, turn_value
from .win_rate import win_rate_against_perfect

MAX_EXCEPTIONS = 20
MIN_AGREEMENT, MAX_VALUE_ERROR = 0.95, 0.01
"""For a card to stand for its strategy: the share of moves, and of the turn's value."""
RARE = 0.0005
"""An exception that corrects fewer moves a turn than this is not worth remembering."""
TIE_BREAK = 1e-15
"""Added to every position's chance, so that those which a strategy never reaches settle ties."""
NEGLIGIBLE = 1e-9
"""If a roll comes up less often than this above an exception's limit, it needs no limit."""


class _Exception(NamedTuple):
    """On rolls of the same kind as `roll`, make this keep and roll on."""

    corrected: float  # the moves a turn that it brings into line with the full strategy
    roll: int
    keep: int
    below: int | None  # the total, in steps before the roll, below which it holds; None for any


@dataclass(frozen=True)
class Card:
    strategy: Strategy
    """How someone plays who follows the card."""
    tables: dict[str, pl.DataFrame]
    """Each table under the sentence that says how to use it."""
    is_faithful: bool
    """Whether it plays, and scores, nearly as the strategy that it was made from does."""


class BestCard(NamedTuple):
    tables: dict[str, pl.DataFrame]
    notes: list[str]
    turn_value: float
    optimum: float
    win_rate: float | None
    """Against `perfect`, seats averaged."""


def card_of(strategy: Strategy) -> Card:
    """The card that comes closest to a strategy's moves."""
    move_table, moves = strategy.move_table, strategy.moves_to_horizon()
    visits = visit_chances(move_table.arrays, moves)
    bank_from = _banking_thresholds(move_table, moves, visits)
    totals = np.arange(move_table.horizon)[:, None]
    banks = totals >= [move_table.horizon, *bank_from]  # the first column, for no dice, is unused
    card_moves = greedy_strategy(move_table, banks).moves_to_horizon()
    exceptions = _exceptions(move_table, moves, card_moves, visits)
    for each in exceptions:
        same_kind = move_table.kinds == move_table.kinds[each.roll]
        card_moves[: each.below, same_kind] = encode_moves(each.keep, False)
    card_strategy = Strategy(move_table, card_moves)

    agreement = visits[card_strategy.codes == moves].sum() / visits.sum()
    value, full_value = turn_value(card_strategy), turn_value(strategy)
    is_close = abs(value - full_value) <= MAX_VALUE_ERROR * full_value
    heading = (
        "Keep the most points, then bank if the turn has reached this total. "
        f"This card agrees with the full strategy on {agreement:.1%} of moves, and averages "
        f"{value:.1f} points a turn."
    )
    tables = {heading: _banking_table(move_table, bank_from)}
    if exceptions:
        heading = "But on these rolls, keep this and roll on."
        tables[heading] = _exceptions_table(move_table, exceptions)
    return Card(card_strategy, tables, is_close and agreement >= MIN_AGREEMENT)


def best_card(rules: RulesLike) -> BestCard:
    """The card of the best turn, graded over the whole game too."""
    rules = load_rules(rules)
    fast_paths.CARD.require(rules)
    best = solve_turn(rules)
    card, win_rate, notes = card_of(best.strategy), None, []
    value = turn_value(card.strategy)
    if rules.opening:
        notes.append(f"Your first bank needs {rules.opening:,}, so roll on until then.")
    notes += [
        "On your last turn of the final round, roll on until you are ahead."
        if rules.final_round
        else "Always take a bank that wins the game.",
        f"The card does not look at the scores. Near the target of {rules.target:,} they decide, "
        "so ask `ludogen farkle advise`.",
        f"It gives up {max(best.turn_value - value, 0):.2f} points a turn against the best, "
        f"{best.turn_value:.2f}.",
    ]
    if not why_too_large(rules):
        win_rate, caveat = win_rate_against_perfect(card.strategy, rules), why_not_exact(rules)
        notes.append(
            f"Against the solver's play, it wins about {win_rate:.0%} of two-player games. {caveat}"
            if caveat
            else f"Against perfect play, which also weighs both scores, it wins {win_rate:.1%} of "
            "two-player games, where 50% is the most possible."
        )
    return BestCard(
        tables=card.tables,
        notes=notes,
        turn_value=value,
        optimum=best.turn_value,
        win_rate=win_rate,
    )


def _banking_thresholds(move_table: MoveTable, moves: np.ndarray, visits: np.ndarray) -> list[int]:
    """For 1 to 6 dice left, the total in steps that best separates rolling from banking."""
    arrays, horizon = move_table.arrays, move_table.horizon
    (totals, rolls), (keeps, banks) = np.indices(moves.shape), decode_moves(moves)
    after = np.minimum(totals + arrays.gain[rolls, keeps], horizon - 1)
    dice_left = arrays.dice_left[rolls, keeps]
    votes = np.where(banks, -1, 1) * (visits + TIE_BREAK)
    thresholds = []
    for dice in DICE_COUNTS:
        for_rolling = np.bincount(after[dice_left == dice], votes[dice_left == dice], horizon)
        thresholds.append(int(np.argmax(np.cumsum([0, *for_rolling]))))
    return thresholds


def _exceptions(
    move_table: MoveTable, moves: np.ndarray, card_moves: np.ndarray, visits: np.ndarray
) -> list[_Exception]:
    """The exceptions that bring `card_moves` closest to `moves`: at most one to a kind of roll."""
    found = []
    for kind in np.unique(move_table.kinds):
        rolls = np.flatnonzero(move_table.kinds == kind)
        wanted, weight = moves[:, rolls], visits[:, rolls] + TIE_BREAK  # [total, roll]
        agrees_now, options = wanted == card_moves[:, rolls], []
        for keep in range(len(move_table.keeps[rolls[0]])):
            would_agree = wanted == encode_moves(keep, False)
            corrected = (weight * (would_agree.astype(float) - agrees_now)).sum(axis=1)  # [total]
            below = int(np.argmax(corrected.cumsum())) + 1
            options.append(
                _Exception(
                    corrected=float(corrected[:below].sum()),
                    roll=int(rolls[0]),
                    keep=keep,
                    below=None if weight[below:].sum() < NEGLIGIBLE else below,
                )
            )
        found.append(max(options, key=lambda each: each.corrected))
    found.sort(key=lambda each: -each.corrected)
    return [each for each in found[:MAX_EXCEPTIONS] if each.corrected > RARE]


def _banking_table(move_table: MoveTable, bank_from: list[int]) -> pl.DataFrame:
    totals = [
        _in_points(move_table, total, "never") if total > move_table.least_total[dice] else "always"
        for dice, total in zip(DICE_COUNTS, bank_from, strict=True)
        if dice in move_table.dice_counts
    ]
    all_dice = move_table.rules.dice
    dice_left = [*map(str, range(1, all_dice)), f"{all_dice} (hot dice)"]
    return pl.DataFrame({"dice left": dice_left, "bank from": totals})


def _exceptions_table(move_table: MoveTable, exceptions: list[_Exception]) -> pl.DataFrame:
    def dice_rolled(exception: _Exception) -> int:
        return len(move_table.rolls[exception.roll])

    rows = [
        (
            dice_rolled(each),
            _spaced(move_table.scoring_dice(each.roll)),
            _spaced(move_table.keeps[each.roll][each.keep]),
            _in_points(move_table, each.below, "any total"),
        )
        for each in sorted(exceptions, key=lambda each: (-dice_rolled(each), -each.corrected))
    ]
    limit = "if the turn, before this roll, was below"
    return pl.DataFrame(rows, ["dice rolled", "the scoring dice", "keep", limit], orient="row")


def _in_points(move_table: MoveTable, total: int | None, otherwise: str) -> str:
    """A total in steps as text in points, or `otherwise` if no turn reaches it."""
    if total is None or total >= move_table.horizon:
        return otherwise
    return f"{total * move_table.step:,}"


def _spaced(dice: Dice) -> str:
    return " ".join(map(str, dice))
