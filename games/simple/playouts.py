"""Whole games, through the rules or over the game's table. Either way they are the same games."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..luck import TOSSES, Luck
from .kernels.blocks import blocks_of
from .kernels.matches import Games, Policies, last_states
from .kernels.table import OVER, Table
from .model import Model
from .players import PolicyPlayer, RandomPlayer
from .view import SimpleView

CHECKED_GAMES = 20


def play_game(game: Model, players: Sequence[PolicyPlayer], seed: int) -> Any:
    """The state in which the game ended, or was stopped."""
    luck, seats = Luck(seed), len(players)
    state = game.start(seats, luck)
    for made in range(game.max_moves):
        if (seat := game.to_move(state)) is None:
            break
        moves = game.moves(state)
        move = moves[0]
        if len(moves) > 1:
            seen = SimpleView(game, state, seat).guess if game.hides else state
            move = players[seat].choose(seen, moves, seats, luck.fraction_at(TOSSES + made))
        luck.begin_move(seat)
        state = game.apply(state, move, luck)
    return state


def through_rules(
    game: Model, players: Sequence[PolicyPlayer], lineups: np.ndarray, seeds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each game's scores, and whether it ended."""
    scores, has_ended = np.zeros(lineups.shape), np.zeros(len(seeds), bool)
    for number, (lineup, seed) in enumerate(zip(lineups.tolist(), seeds.tolist(), strict=True)):
        last = play_game(game, [players[index] for index in lineup], seed)
        if game.to_move(last) is None:
            scores[number], has_ended[number] = game.final_scores(last), True
    return scores, has_ended


def over_table(
    game: Model,
    table: Table,
    blocks: np.ndarray,
    policies: Policies,
    lineups: np.ndarray,
    seeds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    lineups, seeds = np.ascontiguousarray(lineups, np.int32), np.ascontiguousarray(seeds, np.uint64)
    last = last_states(blocks, table.bounds, policies, Games(lineups, seeds, game.max_moves))
    return table.scores[last], table.mover[last] == OVER


def agrees_with_rules(game: Model, table: Table) -> bool:
    """Whether some random games come out the same over the table as through the rules."""
    lineups = np.zeros((CHECKED_GAMES, table.scores.shape[1]), np.int32)
    seeds = np.arange(CHECKED_GAMES, dtype=np.uint64)
    unused, empty = np.zeros(1, bool), np.zeros((1, 0))
    policies = Policies(np.ones(1), unused, weights=empty, is_best=unused, features=empty)
    blocks = blocks_of(table, np.zeros(len(table.first_chance), bool))
    ours = over_table(game, table, blocks, policies, lineups, seeds)
    theirs = through_rules(game, [RandomPlayer(game.game)], lineups, seeds)
    return all(map(np.array_equal, ours, theirs))
