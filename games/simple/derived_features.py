"""Features for a game that has none: a move's numbers, alone or times one of the state's."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...common.errors import InputError, quoted
from .encoding.encoding import WHOLE_MOVE, Encoding, Position
from .encoding.inference import encoding_of
from .model import Model

TIMES = " × "
_STEP = re.compile(r"\((.+) >= (\S+)\)")


class _Feature(NamedTuple):
    move: int
    state: int | None = None
    reaches: float | None = None


class DerivedFeatures:
    """Stands in for the game's `features`. A feature's name says how it is worked out."""

    def __init__(self, game: Model) -> None:
        self._game, self._names = game, list[str]()
        self._by_seats: dict[int, list[tuple[str, _Feature]]] = {}
        self._last: tuple[Any, ...] = ()

    def add(self, names: Iterable[str]) -> None:
        if new := [name for name in names if name not in self._names]:
            self._names, self._by_seats, self._last = self._names + new, {}, ()

    def __call__(self, state: Any, move: Any) -> dict[str, float]:
        last = self._last  # it is asked about each move of a state in turn
        if not last or last[0] is not state:
            last = self._last = state, *self._read(state)
        _, encoding, seat, factors = last
        of_move = encoding.move_row(move, seat).data
        return {
            name: value * factor for name, column, factor in factors if (value := of_move[column])
        }

    def _read(self, state: Any) -> tuple[Encoding, int, list[tuple[str, int, float]]]:
        """With each feature's name, its column among the move's numbers, and the state's factor."""
        game = self._game
        seat, encoding = game.to_move(state), encoding_of(game, seats := game.seats_in(state))
        if (features := self._by_seats.get(seats)) is None:
            features = [(name, self._feature(name, encoding)) for name in self._names]
            self._by_seats[seats] = features
        values = encoding.state_row(game, Position.at(game, state, seat, ()))
        return (
            encoding,
            seat,
            [
                (
                    name,
                    move,
                    1.0
                    if at is None
                    else values[at]
                    if step is None
                    else float(values[at] >= step),
                )
                for name, (move, at, step) in features
            ],
        )

    def _feature(self, name: str, encoding: Encoding) -> _Feature:
        if name in encoding.move_names:
            return _Feature(encoding.move_names.index(name))
        of_move, _, of_state = name.rpartition(TIMES)
        step = _STEP.fullmatch(of_state)
        try:
            state = encoding.state_names.index(step[1] if step else of_state)
            return _Feature(encoding.move_names.index(of_move), state, step and float(step[2]))
        except ValueError:
            raise InputError(
                f"This player was bred on {quoted(name)}, which {self._game.name} does not have "
                f"with {encoding.seats} seats. The game, or its features(), may have changed since."
            ) from None


def looks_derived(name: str) -> bool:
    return name.startswith(WHOLE_MOVE) or TIMES in name


def use_features(game: Model, names: Iterable[str]) -> None:
    """Have the model's `features` give these, beside any that other players use."""
    if not isinstance(game.features, DerivedFeatures):
        game.features = DerivedFeatures(game)
    game.features.add(names)
