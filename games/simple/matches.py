"""Many games between players that need no search: over the game's table if that is at hand, and
otherwise through its rules. Either way they are the same games.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..luck import TOSSES, Luck
from ..results import Results
from .kernels.blocks import blocks_of
from .kernels.matches import Games, Policies, last_states
from .kernels.table import OVER, Table
from .players import Perfect, PolicyPlayer, RandomPlayer, WeightsPlayer
from .policies import feature_table
from .solution import Solution, solution_at_hand

if TYPE_CHECKING:
    from .game import SimpleGame

CHECKED_GAMES = 20
WORTH_A_FEATURE_TABLE = 0.01
"""A batch with this share of the table's moves in it suggests a match that repays listing all."""


def play_game(game: "SimpleGame", players: Sequence[PolicyPlayer], seed: int) -> Any:
    """The state in which the game ended, or was stopped."""
    luck, seats = Luck(seed), len(players)
    state = game.start(seats, luck)
    for made in range(game.max_moves):
        if (seat := game.to_move(state)) is None:
            break
        moves = game._moves(state)
        move = moves[0]
        if len(moves) > 1:
            seen = game.view(state, seat)._guess if game._hides else state
            move = players[seat]._choose(seen, moves, seats, luck._uniform(TOSSES + made))
        luck._begin_move(seat)
        state = game.apply(state, move, luck)
    return state


def play_by_policy(
    game: "SimpleGame", players: Sequence[PolicyPlayer], lineups: np.ndarray, seeds: np.ndarray
) -> tuple[Results, bool]:
    """The results, and whether every game ended."""
    seats = lineups.shape[1]
    for player in players:
        player._prepare(seats)
    solution = solution_at_hand(game, seats)
    if solution and (policies := _policies(game, solution, players, len(seeds))):
        scores, has_ended = _over_table(
            game, solution.table, solution.blocks, policies, lineups, seeds
        )
    else:
        scores, has_ended = through_rules(game, players, lineups, seeds)
    if not has_ended.all():
        scores[~has_ended] = game._cut_off_scores(seats)
    return Results(scores, game._teams(seats).wins(scores)), bool(has_ended.all())


def through_rules(
    game: "SimpleGame", players: Sequence[PolicyPlayer], lineups: np.ndarray, seeds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each game's scores, and whether it ended."""
    scores, has_ended = np.zeros(lineups.shape), np.zeros(len(seeds), bool)
    for number, (lineup, seed) in enumerate(zip(lineups.tolist(), seeds.tolist(), strict=True)):
        last = play_game(game, [players[index] for index in lineup], seed)
        if game.to_move(last) is None:
            scores[number], has_ended[number] = game._final_scores(last), True
    return scores, has_ended


def _over_table(
    game: "SimpleGame",
    table: Table,
    blocks: np.ndarray,
    policies: Policies,
    lineups: np.ndarray,
    seeds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    lineups, seeds = np.ascontiguousarray(lineups, np.int32), np.ascontiguousarray(seeds, np.uint64)
    last = last_states(blocks, table.bounds, policies, Games(lineups, seeds, game.max_moves))
    return table.scores[last], table.mover[last] == OVER


def _policies(
    game: "SimpleGame", solution: Solution, players: Sequence[PolicyPlayer], games: int
) -> Policies | None:
    """The players as the kernel takes them, or None if the rules are the quicker way."""
    weights = [player.weights if isinstance(player, WeightsPlayer) else {} for player in players]
    names = tuple({name: None for each in weights for name in each})
    features = np.zeros((0, 0))
    if names:
        share = games * game._survey(solution.seats).mean_moves / len(solution.is_best)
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


def agrees_with_rules(game: "SimpleGame", table: Table) -> bool:
    """Whether some random games come out the same over the table as through the rules."""
    lineups = np.zeros((CHECKED_GAMES, table.scores.shape[1]), np.int32)
    seeds = np.arange(CHECKED_GAMES, dtype=np.uint64)
    unused, empty = np.zeros(1, bool), np.zeros((1, 0))
    policies = Policies(np.ones(1), unused, weights=empty, is_best=unused, features=empty)
    blocks = blocks_of(table, np.zeros(len(table.first_chance), bool))
    ours = _over_table(game, table, blocks, policies, lineups, seeds)
    theirs = through_rules(game, [RandomPlayer(game)], lineups, seeds)
    return all(map(np.array_equal, ours, theirs))
