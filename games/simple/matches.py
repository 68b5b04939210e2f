"""Many games between players that need no search: over the game's table if that is at hand, and
otherwise through its rules.
"""

from collections.abc import Sequence

import numpy as np

from ..abilities import prepare_player
from ..results import Results
from .kernels.matches import Policies
from .model import Model
from .perfect import Perfect
from .players import PolicyPlayer, WeightsPlayer
from .playouts import over_table, through_rules
from .policies import feature_table
from .scoring import cut_off_scores
from .solution import Solution, solution_at_hand
from .survey import survey_of

WORTH_A_FEATURE_TABLE = 0.01
"""A batch with this share of the table's moves in it suggests a match that repays listing all."""


def play_by_policy(
    game: Model, players: Sequence[PolicyPlayer], lineups: np.ndarray, seeds: np.ndarray
) -> tuple[Results, bool]:
    """The results, and whether every game ended."""
    seats = lineups.shape[1]
    for player in players:
        prepare_player(player, seats)
    solution = solution_at_hand(game, seats)
    if solution and (policies := _policies(game, solution, players, len(seeds))):
        scores, has_ended = over_table(
            game, solution.table, solution.blocks, policies, lineups, seeds
        )
    else:
        scores, has_ended = through_rules(game, players, lineups, seeds)
    if not has_ended.all():
        scores[~has_ended] = cut_off_scores(game, seats)
    return Results(scores, game.teams(seats).wins(scores)), bool(has_ended.all())


def _policies(
    game: Model, solution: Solution, players: Sequence[PolicyPlayer], games: int
) -> Policies | None:
    """The players as the kernel takes them, or None if the rules are the quicker way."""
    weights = [player.weights if isinstance(player, WeightsPlayer) else {} for player in players]
    names = tuple({name: None for each in weights for name in each})
    features = np.zeros((0, 0))
    if names:
        share = games * survey_of(game, solution.seats).mean_moves / len(solution.is_best)
        if names not in solution.features and share < WORTH_A_FEATURE_TABLE:
            return None
        if (features := feature_table(game, solution, names)) is None:
            return None
    return Policies(
        slip=np.array([player.slip for player in players], float),
        is_perfect=np.array([isinstance(player, Perfect) for player in players]),
        weights=np.array([[each.get(name, 0) for name in names] for each in weights], float),
        is_best=solution.is_best,
        features=features,
    )
