"""A player's chances in every information set of a game's tree, by which it is graded."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...common.errors import InputError, quoted
from ..game import AnyPlayer
from .model import Model
from .players import MixingPlayer, WeightsPlayer
from .policies import SteadyMoves
from .sequence_form import Policies, Side, Tree
from .view import SimpleView

ROUNDING = 1e-6


def policy_of(game: Model, tree: Tree, player: AnyPlayer) -> Policies:
    if isinstance(player, WeightsPlayer) and not player.slip:
        return [_bred_policy(game, side, player) for side in tree.sides]
    steady = SteadyMoves(game, player)
    return [
        side.normalised(
            np.concatenate([[1], *(_chances(player, view, steady) for view in side.views(game))])
        )
        for side in tree.sides
    ]


def _chances(player: AnyPlayer, view: SimpleView, steady: SteadyMoves) -> Sequence[float]:
    if len(view.moves) == 1:
        return [1]
    if (given := player.chances(view)) is None:
        place = steady.place_in(view)
        return [number == place for number in range(len(view.moves))]
    listed = list(given)
    if len(listed) != len(view.moves) or not (min(listed) >= 0 and abs(sum(listed) - 1) < ROUNDING):
        raise InputError(
            f"{type(player).__name__}'s chances() gave {quoted(given)}. It needs a chance for each "
            f"of the {len(view.moves)} legal moves, and they have to add up to 1."
        )
    return listed


@lru_cache(maxsize=4)
def _features(game: Model, side: Side, names: tuple[str, ...]) -> np.ndarray:
    """As [sequence, name]."""
    table = np.zeros((side.size, len(names)))
    for each in side.sets.values():
        for row, move in enumerate(each.moves if len(each.moves) > 1 else (), each.first):
            found = game.checked_features(each.state, move)
            table[row] = [found.get(name, 0) for name in names]
    return table


def _bred_policy(game: Model, side: Side, player: WeightsPlayer) -> np.ndarray:
    worths = np.zeros(side.size)
    features = _features(game, side, tuple(player.weights))
    for column, weight in zip(features.T, player.weights.values(), strict=True):
        worths += weight * column
    behind = worths - side.by_sequence(side.highest(worths))
    if isinstance(player, MixingPlayer):
        return side.normalised(np.exp(behind / player.mixing))
    return side.normalised((behind == 0).astype(float))
