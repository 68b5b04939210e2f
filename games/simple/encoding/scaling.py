"""From named numbers to a net's inputs: each is scaled, and also given as a few thresholds."""

from functools import cached_property
from typing import Any

import numpy as np
from pydantic import BaseModel

MAX_THRESHOLDS = 12
LARGEST_INPUT = 5
"""A value far outside those that were met counts as only this large."""


class Scaling(BaseModel):
    centres: list[float]
    sizes: list[float]
    thresholds: list[tuple[int, float, float]]
    """Each is an input that says whether a column has reached a value, less how often it does.
    A net learns faster from inputs whose mean is 0."""

    @classmethod
    def of(cls, rows: np.ndarray, thresholds: int = MAX_THRESHOLDS) -> "Scaling":
        rows, steps, sizes = np.nan_to_num(rows, posinf=0, neginf=0), [], []
        for number, column in enumerate(rows.T):
            values = np.unique(column) if len(column) else np.zeros(1)
            sizes.append(float(values[-1] - values[0]) / (1 if len(values) <= 2 else 2) or 1.0)
            if len(values) > 2 and thresholds:
                places = np.linspace(0, len(values), min(thresholds + 1, len(values)) + 1)[1:-1]
                levels = values[places.round().astype(int)].tolist()
                steps += [(number, level, float(np.mean(column >= level))) for level in levels]
        centres = rows.sum(0) / max(len(rows), 1)
        return cls(centres=centres.tolist(), sizes=sizes, thresholds=steps)

    @property
    def width(self) -> int:
        return len(self.centres) + len(self.thresholds)

    @cached_property
    def _arrays(self) -> tuple[Any, ...]:
        columns, levels, shares = np.reshape(self.thresholds, (-1, 3)).T
        factors = 1 / np.array(self.sizes)
        return np.array(self.centres), factors, columns.astype(int), levels, np.float32(shares)

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        """The columns lie along the last axis."""
        centres, factors, columns, levels, shares = self._arrays
        inputs = np.empty((*rows.shape[:-1], self.width), np.float32)
        # These two, unlike `clip`, let no NaN through.
        scaled = np.fmin(np.fmax((rows - centres) * factors, -LARGEST_INPUT), LARGEST_INPUT)
        inputs[..., : len(centres)] = scaled
        inputs[..., len(centres) :] = (rows[..., columns] >= levels) - shares
        return inputs
