"""An equilibrium of a game with hidden information, by the sequence-form linear programme."""

import hashlib
import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...common.notices import notify
from .. import cache
from .histories import has_far_too_many_histories, list_histories
from .model import Model
from .outcomes import UnsolvableError, cannot_be_solved
from .sequence_form import Policies, Side, Tree

CACHE_NAME, CACHE_VERSION, CACHE_BYTES = "equilibrium", 1, 1 << 28
KEPT = 3
MAX_SECONDS = 300
SLOW_SEQUENCES = 10_000
TOLERANCE = 1e-9
"""Of the solver, in payoffs that are scaled to at most 1."""
MAX_EXPLOITABILITY = 1e-7
"""In the same scale. Any solution is held to this by a best response."""
TREMBLE = 1e-7
"""How often the other seat is taken to slip, so that a move has a value even after a mistake."""
_lock = threading.RLock()


class Equilibrium(NamedTuple):
    tree: Tree
    policy: Policies
    values: Policies
    """By seat and sequence: what that move is worth against the other seat's policy."""


def _why_of_another_kind(game: Model, seats: int) -> str | None:
    if seats == 2 == len(game.teams(seats)):
        return None
    return "with hidden information, exact play is for two seats that are rivals"


def is_far_too_large(game: Model, seats: int) -> bool:
    """Whether it is known without listing any histories that there will be no equilibrium."""
    return bool(_why_of_another_kind(game, seats)) or has_far_too_many_histories(game)


@lru_cache(maxsize=KEPT)
def _tree_or_reason(game: Model, seats: int) -> Tree | str:
    try:
        return _why_of_another_kind(game, seats) or list_histories(game)
    except UnsolvableError as reason:
        return str(reason)


@lru_cache(maxsize=KEPT)
def _equilibrium_or_reason(game: Model, seats: int) -> Equilibrium | str:
    if isinstance(tree := _tree_or_reason(game, seats), str):
        return tree

    def compute() -> cache.Tables:
        if tree.sides[0].size + tree.sides[1].size > SLOW_SEQUENCES:
            notify(f"Solving {game.name}. This is done once for these rules.")
        return {str(side.seat): _safest_policy(tree, side.seat) for side in tree.sides}

    shapes = [each for side in tree.sides for each in (side.firsts, side.parents)]
    arrays = (*shapes, tree.endings, tree.chances, tree.payoffs)
    inputs = hashlib.sha256(b" ".join(each.tobytes() for each in arrays)).hexdigest()
    try:
        tables = cache.cached(CACHE_NAME, compute, version=CACHE_VERSION, inputs=inputs)
    except UnsolvableError as reason:
        return str(reason)
    cache.trim(CACHE_NAME, CACHE_BYTES)
    policies = _completed(tree, [tables["0"], tables["1"]])
    if tree.exploitability(policies) > MAX_EXPLOITABILITY * _scale(tree):
        return "its chances or its scores differ too widely for the linear programme to be exact"
    return Equilibrium(tree, policies, [_move_values(tree, n, policies[1 - n]) for n in (0, 1)])


def tree_if_any(game: Model, seats: int) -> Tree | None:
    with _lock:
        return None if isinstance(found := _tree_or_reason(game, seats), str) else found


def has_equilibrium(game: Model, seats: int) -> bool:
    with _lock:
        return not isinstance(_equilibrium_or_reason(game, seats), str)


def equilibrium_of(game: Model, seats: int) -> Equilibrium:
    """Raise InputError, with the reason, if the game cannot be solved."""
    with _lock:
        if isinstance(found := _equilibrium_or_reason(game, seats), str):
            raise cannot_be_solved(game.name, found)
        return found


def _scale(tree: Tree) -> float:
    return float(np.abs(tree.payoffs).max()) or 1.0


def _flow(side: Side) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The matrix of (information set, sequence, entry) that holds a plan together.

    Row 0 has the empty sequence. Each other has one set's sequences, less the one that leads to it.
    """
    sets = np.arange(1, len(side.sets) + 1)
    return (
        np.concatenate([side.by_sequence(sets), sets]).astype(np.int64),
        np.concatenate([np.arange(side.size), side.parents]),
        np.concatenate([np.ones(side.size), -np.ones(len(sets))]),
    )


def _safest_policy(tree: Tree, seat: int) -> np.ndarray:
    """Of the policies with the best worst case, the one that does best against random play.

    The variables are the seat's plan, and then the other seat's value in each of its information
    sets. No sequence of the other seat may hold this one to less than that value.
    """
    import highspy

    own, other = tree.sides[seat], tree.sides[1 - seat]
    own_sets, own_sequences, own_entries = _flow(own)
    other_sets, other_sequences, other_entries = _flow(other)
    rows = np.concatenate([other_sequences, tree.endings[1 - seat], other.size + own_sets])
    columns = np.concatenate([own.size + other_sets, tree.endings[seat], own_sequences])
    gains = tree.chances * tree.payoffs[seat] / _scale(tree)
    height, width = other.size + len(own.sets) + 1, own.size + len(other.sets) + 1
    cells, cell_of = np.unique(columns * height + rows, return_inverse=True)
    value, upper = own.size, np.zeros(height)
    upper[other.size] = 1  # the empty sequence is always played

    programme = highspy.HighsLp()
    programme.num_row_, programme.num_col_ = height, width
    programme.sense_ = highspy.ObjSense.kMaximize
    programme.col_cost_ = (np.arange(width) == value).astype(float)
    programme.col_lower_ = np.where(np.arange(width) < own.size, 0, -np.inf)
    programme.col_upper_ = np.full(width, np.inf)
    programme.row_lower_ = np.where(np.arange(height) < other.size, -np.inf, upper)
    programme.row_upper_ = upper
    programme.a_matrix_.start_ = np.searchsorted(cells // height, np.arange(width + 1))
    programme.a_matrix_.index_ = cells % height
    programme.a_matrix_.value_ = np.bincount(
        cell_of, np.concatenate([other_entries, -gains, own_entries])
    ).astype(float)
    solver = highspy.Highs()
    for option, setting in {
        "output_flag": False,
        "threads": 1,
        "time_limit": float(MAX_SECONDS),
        "small_matrix_value": 1e-12,
        "primal_feasibility_tolerance": TOLERANCE,
        "dual_feasibility_tolerance": TOLERANCE,
    }.items():
        solver.setOptionValue(option, setting)
    solver.passModel(programme)

    def solved() -> np.ndarray:
        solver.run()
        if (status := solver.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
            raise UnsolvableError(
                f"its linear programme ended as {solver.modelStatusToString(status)!r}"
            )
        return np.array(solver.getSolution().col_value)

    solver.changeColBounds(value, solved()[value] - TOLERANCE, np.inf)
    against_random = tree.gains(seat, other.normalised(np.zeros(other.size))) / _scale(tree)
    solver.changeColsCost(own.size + 1, np.arange(own.size + 1), np.append(against_random, 0))
    plan = solved()[: own.size]
    return own.normalised(np.where(plan > 100 * TOLERANCE, plan, 0))


def _move_values(tree: Tree, seat: int, other_policy: np.ndarray) -> np.ndarray:
    """By sequence: the move's value to the seat that makes it, if it plays its best from there."""
    own, other = tree.sides[seat], tree.sides[1 - seat]
    trembling = other.normalised(other_policy + TREMBLE)
    firsts, others, chances = np.reshape(own.visits, (-1, 3)).T
    reached = other.plan(trembling)[others.astype(np.int64)] * chances
    reach = own.by_sequence(np.bincount(firsts.astype(np.int64), reached, own.size)[own.firsts], 1)
    return own.with_best_replies(tree.gains(seat, trembling)) / np.maximum(
        reach, np.finfo(float).tiny
    )


def _completed(tree: Tree, policies: list[np.ndarray]) -> Policies:
    """With the best moves wherever a seat's own policy never leads, as a person's moves may."""
    for side in tree.sides * 2:
        policy, values = policies[side.seat], _move_values(tree, side.seat, policies[1 - side.seat])
        is_best = values >= side.by_sequence(side.highest(values), values[0]) - TOLERANCE * _scale(
            tree
        )
        is_reached = side.by_sequence(side.plan(policy)[side.parents], 1) > 0
        policies[side.seat] = np.where(is_reached, policy, side.normalised(is_best.astype(float)))
    return policies
