"""Choosing the features to evolve for a game that has none, by what goes with winning at random."""

import numpy as np

from .derived_features import TIMES
from .encoding.encoding import Encoding
from .encoding.inference import GAMES, encoding_of, positions_in
from .model import Model
from .scoring import result_of
from .survey import random_games

MAX_FEATURES, MAX_PRODUCTS = 24, 12
SAMPLED_MOVES = 20_000
HIGH = 0.7
"""A number with many values also counts as whether it is this far up its range, as in an ending."""
MANY_VALUES = 12
ALIKE = 0.97
"""Of two features that correlate this much, one is enough."""


def derived_spreads(game: Model, seats: int) -> dict[str, float]:
    """The features that go most with the result of random games, each with its spread."""
    encoding, positions, chosen, results = encoding_of(game, seats), [], [], []
    for played in random_games(game, seats, GAMES, SAMPLED_MOVES):
        result = result_of(game, played.last)
        merits = result.scores if game.is_for_score(seats) else result.wins
        moves = (each.move for each in played.choices if each.options > 1)
        for position, move in zip(positions_in(game, played), moves, strict=True):
            positions.append(position)
            chosen.append(position.moves.index(move))
            results.append(merits[position.seat])
    encoded = encoding.encode(game, positions)
    counts = (encoded.ids > 0).sum(1, keepdims=True)
    usual = sum(encoded.table[ids] for ids in encoded.ids.T) / counts
    # By how much the move that was played differs from the others.
    moves = np.nan_to_num(encoded.table[encoded.ids[np.arange(len(chosen)), chosen]] - usual)
    names, states = _state_factors(encoding, np.nan_to_num(encoded.states))
    outcomes = np.subtract(results, np.mean(results))
    centred = states - states.mean(0) * (states.std(0) > 0)
    sizes = np.sqrt(np.square(moves).T @ np.square(centred))
    relevance = np.abs((moves.T * outcomes) @ centred) / np.where(sizes > 0, sizes, np.inf)

    spreads, kept = dict[str, float](), list[np.ndarray]()
    # A move's own numbers come first, as a product means little without them.
    order = sorted(np.ndindex(*relevance.shape), key=lambda at: (at[1] > 0, -relevance[at]))
    for move, state in (at for at in order if sizes[at] > 0):
        if len(spreads) >= (MAX_FEATURES if state else MAX_FEATURES - MAX_PRODUCTS):
            continue
        direction = moves[:, move] * centred[:, state] / sizes[move, state]
        if all(abs(direction @ other) < ALIKE for other in kept):
            kept.append(direction)
            name = encoding.move_names[move] + (TIMES + names[state]) * bool(state)
            spreads[name] = float(np.sqrt(np.mean(np.square(moves[:, move] * states[:, state]))))
    return spreads


def _state_factors(encoding: Encoding, states: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The names and the columns: first a 1, and then what varies, but for the seat."""
    factors = {"": np.ones(len(states))}
    seat = states[:, 0]
    for name, values in zip(encoding.state_names, states.T, strict=True):
        if len(distinct := np.unique(values)) > 1 and not np.array_equal(values, seat):
            factors[name] = values
        if len(distinct) > MANY_VALUES:
            high = float(f"{distinct[0] + HIGH * (distinct[-1] - distinct[0]):.2g}")
            factors |= {f"({name} >= {high:g})": values >= high} if high > distinct[0] else {}
    return list(factors), np.stack(list(factors.values()), 1)
