"""The rules of cribbage: those that a user may set, and the numbers that never change."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from ...common.settings import Settings

SEATS = 2
DEAL_SIZE = 6
"""The cards dealt to each seat."""
HAND_SIZE = 4
"""The cards that each seat keeps."""
THROW_SIZE = DEAL_SIZE - HAND_SIZE
"""The cards that each seat discards to the crib."""
CUT_PLACE = SEATS * DEAL_SIZE
"""In the shuffled deck, the cut follows seat 0's cards and then seat 1's."""
MAX_COUNT = 31
"""In the play, the count of the pile may not pass this."""
HEELS_POINTS = 2
"""The dealer's points when the cut is a jack."""
MIN_RUN = 3


class Rules(Settings, frozen=True):
    """Six-card cribbage for two."""

    target: int = Field(default=121, ge=1, le=1000, description="The score that wins.")


RulesLike = Rules | str | Path | Mapping[str, Any]
