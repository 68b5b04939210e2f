"""The Trainer interface: all that the training flow sees of a net and how it learns."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import numpy as np
import polars as pl
from pydantic import BeforeValidator, Field

from ...common.settings import Settings
from ..game import AnyGame
from .nets import MAX_WIDTH, Net, as_table, from_table

Experience = tuple[np.ndarray, ...]
"""Arrays with one row for each example."""

Rounds = Annotated[int, Field(ge=1, le=100_000)]
Rate = Annotated[float, Field(gt=0, le=1)]
HalfLife = Annotated[float, Field(gt=0)]


class TrainingSettings(Settings, frozen=True):
    """A trainer's settings. Only `rounds` may change when a run resumes."""

    rounds: Rounds
    rate: Rate
    half_life: HalfLife

    def rate_in(self, number: int) -> float:
        """Adam's learning rate in that round. It halves every `half_life` rounds."""
        return self.rate * 0.5 ** (number / self.half_life)


@dataclass(frozen=True)
class Checkpoint:
    """All that one round hands on to the next."""

    net: Net
    memory: Mapping[str, np.ndarray] = field(default_factory=dict)
    """The optimiser's state, such as Adam's moments."""

    def table(self) -> pl.DataFrame:
        memory = [as_table(self.memory)] if self.memory else []
        return pl.concat([self.net.table(), *memory], how="diagonal")

    @classmethod
    def from_table(cls, table: pl.DataFrame, source: str) -> "Checkpoint":
        memory = table.filter(pl.col("design").is_null())
        return cls(Net.from_table(table, source), from_table(memory))


class Trainer(ABC):
    """How one game's net learns. Each method is pure, so resuming needs only the stored rounds."""

    name: str
    unit: str
    settings_type: ClassVar[type[TrainingSettings]]
    game: AnyGame
    settings: Any
    replay: int = 1
    """How many rounds of experience it learns from."""
    plays_in_python: ClassVar[bool] = False
    """If so, the flow replaces its `spread` with one that uses a process for each core."""

    @abstractmethod
    def __init__(self, game: AnyGame, settings: TrainingSettings) -> None: ...

    def spread(self, function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> list[Any]:
        """`function(game, *arguments)` for each of `calls`."""
        return [function(self.game, *arguments) for arguments in calls]

    def sizes_for(self, seconds: float, fixed: Collection[str]) -> dict[str, Any]:
        """Settings for a run of about this long, other than those that are `fixed`."""
        return {}

    def optimum(self) -> float | None:
        """The best value that a net could have, if it is known."""
        return None

    @abstractmethod
    def begin(self, rng: np.random.Generator) -> Net:
        """The untrained net."""

    @abstractmethod
    def collect(self, net: Net, seed: int, number: int) -> Experience:
        """The new examples of round `number`, such as this net's games against itself."""

    @abstractmethod
    def learn(
        self, checkpoint: Checkpoint, experience: Experience, rng: np.random.Generator, number: int
    ) -> tuple[Checkpoint, float]:
        """The next checkpoint, and the loss on the way there."""

    @abstractmethod
    def evaluate(self, net: Net, seed: int) -> tuple[float, float]:
        """The net's value, which picks the best round, and a baseline's on the same luck."""


def joined(rounds: Sequence[Experience]) -> Experience:
    """Several rounds' examples as one set."""
    return tuple(np.concatenate(arrays) for arrays in zip(*rounds, strict=True))


def _read_layers(text: object) -> object:
    """Hidden layers as `64-64`, `64x64`, `64 64`, one number or a list."""
    if isinstance(text, int | str):
        return [size for size in re.split(r"[\s,;xX×\-\[\]()]+", str(text)) if size]
    return text


Width = Annotated[int, Field(ge=1, le=MAX_WIDTH)]
Layers = Annotated[
    tuple[Width, ...], BeforeValidator(_read_layers), Field(min_length=1, max_length=8)
]
