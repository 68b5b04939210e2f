"""A whole game as flat arrays."""

from typing import NamedTuple

import numpy as np

OVER = -1
"""The mover of a state in which the game has ended."""


class Table(NamedTuple):
    """State `s` has the moves from `first_move[s]` up to `first_move[s + 1]`, and moves have their
    outcomes in the same way. State 0 is the set-up, whose one move deals.
    """

    mover: np.ndarray
    first_move: np.ndarray
    first_outcome: np.ndarray
    target: np.ndarray
    """By outcome: the state that it leads to."""
    first_chance: np.ndarray
    """By move: where its outcomes' chances begin, in the next two."""
    chance: np.ndarray
    bounds: np.ndarray
    """Where each begins if they are laid end to end, and then infinity."""
    scores: np.ndarray
    """The scores as [state, seat], where the game has ended."""
