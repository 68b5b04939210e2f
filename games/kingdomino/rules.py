"""Kingdomino's optional rules, and the numbers that follow from them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from ...common.errors import InputError, quoted
from ...common.settings import Settings

STANDARD_SIZE, DUEL_SIZE = 5, 7
SIZES = (STANDARD_SIZE, DUEL_SIZE)
HARMONY_BONUS, MIDDLE_BONUS = 5, 10
MIN_SEATS, MAX_SEATS = 2, 4


class Rules(Settings, frozen=True):
    """The optional rules. The defaults are the `standard` ones."""

    size: int = Field(
        default=STANDARD_SIZE,
        description="The rows and columns of a kingdom: 5, or 7 for Mighty Duel.",
    )
    harmony: bool = Field(default=False, description="Harmony: 5 points for a full kingdom.")
    middle: bool = Field(
        default=False, description="Middle Kingdom: 10 points for a castle in the centre."
    )

    def _check(self) -> None:
        check_size(self.size)


RulesLike = Rules | str | Path | Mapping[str, Any]


def check_size(size: int) -> None:
    if size not in SIZES:
        raise InputError(f"A kingdom's size is 5 or 7, not {quoted(size)}.")


def allowed_seats(size: int) -> range:
    """How many may play. Two players use up all the dominoes in Mighty Duel."""
    return range(MIN_SEATS, (MAX_SEATS if size == STANDARD_SIZE else MIN_SEATS) + 1)


def dominoes_per_kingdom(size: int) -> int:
    """How many dominoes fill a kingdom, which is also how many each player drafts."""
    return (size * size - 1) // 2


def king_count(seats: int) -> int:
    """How many kings are in play: one for each player, or two each if only two play."""
    return 2 * seats if seats == 2 else seats
