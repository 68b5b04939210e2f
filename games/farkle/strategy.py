"""A one-turn strategy: a move for every scoring roll at every turn total."""

from functools import lru_cache

import numpy as np
import polars as pl

from ...common.errors import InputError
from .compiled_player import CompiledPlayer
from .dice import Dice, read_dice, show_dice
from .kernels.move_table import MoveTable, decode_moves, encode_moves
from .kernels.seating import PackedPlayer, PlayerKind
from .moves import Move


class Strategy(CompiledPlayer):
    """`moves[total, roll]` is the move's code when the turn stood at `total` steps before the roll.

    The last row holds for all higher totals. A bank that the rules forbid rolls on. `template` is
    the rules' `MoveTable`, which numbers the rolls and the moves.
    """

    thread_safe = True

    def __init__(self, template: MoveTable, moves: np.ndarray) -> None:
        self.move_table, arrays = template, template.arrays
        if len(moves) <= template.min_bank:  # the last row has to be one that may bank
            moves = _with_rows(moves, template.min_bank + 1)
        self.codes = np.array(moves, np.uint8, order="C")
        if template.min_bank or template.rules.must_roll_hot_dice:
            rolls, (keeps, _) = np.arange(len(template.rolls)), decode_moves(self.codes)
            after = np.arange(len(moves))[:, None] + arrays.gain[rolls, keeps]
            forbidden = after < arrays.bank_from[rolls, keeps]
            self.codes[forbidden] = encode_moves(keeps[forbidden], False)

    def look_up(self, roll: Dice, total: int) -> Move:
        """The move for a scoring roll, when the turn stood at `total` points before it."""
        if total < 0:
            raise InputError(f"No turn total can be {total:,}.")
        number = self.move_table.scoring_roll(read_dice(roll))
        row = min(total // self.move_table.step, len(self.codes) - 1)
        return self.move_table.move(number, int(self.codes[row, number]))

    def table(self) -> pl.DataFrame:
        """Rows of dice, from_total, keep and action; each holds until the next for its dice."""
        changes = np.ones(self.codes.shape, bool)
        changes[1:] = self.codes[1:] != self.codes[:-1]
        rolls, totals = np.nonzero(changes.T)
        keeps, banks = decode_moves(self.codes[totals, rolls])
        roll_texts, keep_texts = _texts(self.move_table)
        most_keeps = self.move_table.arrays.gain.shape[1]
        return pl.DataFrame(
            {
                "dice": roll_texts.gather(rolls),
                "from_total": totals * self.move_table.step,
                "keep": keep_texts.gather(rolls * most_keeps + keeps),
                "action": pl.Series(["roll", "bank"]).gather(banks.astype(np.uint8)),
            }
        )

    def pack(self, move_table: MoveTable) -> PackedPlayer:
        own = self.move_table
        if own is not move_table and (own.keeps, own.step) != (move_table.keeps, move_table.step):
            raise InputError("That strategy was made for rules under which other dice score.")
        return PackedPlayer(PlayerKind.TABLE, moves=self.codes)

    def moves_to_horizon(self) -> np.ndarray:
        """A copy of the moves with one row for every total that matters."""
        return _with_rows(self.codes, self.move_table.horizon)


def _with_rows(moves: np.ndarray, rows: int) -> np.ndarray:
    """A copy that is cut to this many rows, or extended by repeating the last."""
    return moves[np.minimum(np.arange(rows), len(moves) - 1)]


@lru_cache(maxsize=32)
def _texts(move_table: MoveTable) -> tuple[pl.Series, pl.Series]:
    """Each roll as text, and each keep as text, in a flattened [roll, keep]."""
    most_keeps = move_table.arrays.gain.shape[1]
    padded = [keeps + [()] * (most_keeps - len(keeps)) for keeps in move_table.keeps]
    keep_texts = [show_dice(keep) for keeps in padded for keep in keeps]
    return pl.Series(map(show_dice, move_table.rolls)), pl.Series(keep_texts)


def greedy_strategy(move_table: MoveTable, banks: np.ndarray) -> Strategy:
    """Keep the most points, with the fewest dice on a tie; bank where `banks[total, dice left]`.

    `total` is in steps and counts this keep. The last row of `banks` holds for higher totals.
    """
    arrays, rolls = move_table.arrays, np.arange(len(move_table.rolls))
    keeps = arrays.top_keep
    after = np.minimum(np.arange(len(banks))[:, None] + arrays.gain[rolls, keeps], len(banks) - 1)
    return Strategy(move_table, encode_moves(keeps, banks[after, arrays.dice_left[rolls, keeps]]))
