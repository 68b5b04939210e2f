"""Lines, and how they choose. Each in turn narrows down the moves that the earlier ones left."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..encoding.encoding import Encoded

Terms = tuple[tuple[str, float], ...]
"""A sum, as the name and the coefficient of each of its terms."""
ROUNDING = 1e-9


class Rule(NamedTuple):
    """Keeps the moves that have `action`, if there are any, and the sum reaches `bound`."""

    action: str
    terms: Terms = ()
    """They are of the state."""
    bound: float = 0
    is_strict: bool = False
    """Whether the sum has to be above the bound."""


class Preference(NamedTuple):
    """Keeps the moves whose sum is highest."""

    terms: Terms
    """They are of the move."""


Line = Rule | Preference


class Choices:
    """Encoded positions, by the names that lines use. Arrays of moves are [move, position]."""

    def __init__(self, encoded: Encoded) -> None:
        self._encoded, encoding = encoded, encoded.encoding
        self.is_legal = np.ascontiguousarray(encoded.ids.T > 0)
        self.states = dict(zip(encoding.state_names, encoded.states.T.copy(), strict=True))
        self.move_columns = {name: column for column, name in enumerate(encoding.move_names)}
        self.features = encoding.move_names[encoded.table.shape[1] :]
        self._moves: dict[str, np.ndarray] = {}

    def of_moves(self, name: str, *, keep: bool = True) -> np.ndarray:
        if (values := self._moves.get(name)) is None:
            values = np.ascontiguousarray(self._encoded.of_moves(self.move_columns[name]).T)
            self._moves |= {name: values} if keep else {}
        return values

    def total(self, terms: Terms) -> np.ndarray:
        """A sum of the state's numbers, for each position."""
        start = np.zeros(self.is_legal.shape[1])
        return sum((factor * self.states[name] for name, factor in terms), start)

    def left_by(self, lines: Sequence[Line]) -> np.ndarray:
        """The moves among which the lines leave the choice to chance."""
        left = self.is_legal
        for line in lines:
            if isinstance(line, Rule):
                margin = ROUNDING if line.is_strict else -ROUNDING
                holds = self.total(line.terms) >= line.bound + margin
                kept = left & (self.of_moves(line.action) > 0) & holds
            else:
                worths = sum(factor * self.of_moves(name) for name, factor in line.terms)
                worths = np.where(left, worths, -np.inf)
                kept = left & (worths >= worths.max(0) - ROUNDING)
            left = kept | (left & ~kept.any(0))
        return left
