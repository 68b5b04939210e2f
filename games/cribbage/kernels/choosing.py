"""How each kind of built-in player chooses, in the referee's games and the kernel's alike.

A random player reads the stream of `seed` at the index `toss`. The other kinds ignore both.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...compiling import as_int64, inline, kernel, routine
from ...luck import below
from ..cards import DECK_SIZE, N_RANKS
from ..rules import HAND_SIZE
from .master_discards import master_discards
from .master_pegging import master_plays
from .master_tables import RECORD
from .pegging import PeggingState, face_at, is_playable, play_points
from .pegging_heuristic import heuristic_play_value
from .pegging_search import WIN_BONUS, search_plays
from .play_features import PLAY_FEATURES
from .tables import (
    N_CUTS,
    N_KEEP_KINDS,
    SPLITS,
    HandTables,
    keep_kind,
    kept_cards,
    rank_of,
    show_points,
    sum_over_cuts,
    thrown_cards,
)

# How `expert` discards near the end of a game. Distances are in points still needed.
_ENDGAME_WITHIN = 30
_LIKELY_PEGGING, _LIKELY_CRIB = 2, 4
_SURE_SHOW = 6  # a non-dealer this near will win before the dealer counts
_PEGGING_REACH = 8  # a dealer this near may win in the play
_CARD_NUMBERS_PER_POINT = 8  # how much that dealer then prefers low cards
_NON_DEALER_THREAT, _DEALER_THREAT = 12, 20  # an opponent this near may well win in this deal
_URGENT_BONUS, _UNHURRIED_BONUS = WIN_BONUS / 2, 2.0

_WINNING_PLAY = 1000
"""More than any weighted sum, so that an evolved player never passes up a win."""
_FACES_PER_POINT = 100
"""So many that, for `greedy`, a higher face only breaks a tie."""
_RANDOM_VALUES = 65536


class PlayerKind(IntEnum):
    RANDOM = 0
    GREEDY = 1
    HEURISTIC = 2
    EXPERT = 3
    MASTER = 4


class KernelPlayer(NamedTuple):
    """A built-in player, as the numbers that the kernels read."""

    discarding: PlayerKind
    pegging: PlayerKind
    keep_values: np.ndarray = np.zeros(N_KEEP_KINDS)
    """[keep kind]: what a heuristic player thinks that the four kept cards are worth."""
    throw_values: np.ndarray = np.zeros((2, N_RANKS, N_RANKS))
    """[is the dealer, rank, rank]: what the two thrown cards add to that."""
    play_weights: np.ndarray = np.zeros(len(PLAY_FEATURES))
    """[feature]: a heuristic player's weights in the play."""
    master: np.ndarray = np.zeros(0, RECORD)
    """The one record of `master`'s tables, if this is that player."""


class KernelPlayers(NamedTuple):
    """The fields of `KernelPlayer`, each with a first axis for the player."""

    discarding: np.ndarray
    pegging: np.ndarray
    keep_values: np.ndarray
    throw_values: np.ndarray
    play_weights: np.ndarray
    master: np.ndarray
    """This one is shared."""


class DiscardState(NamedTuple):
    """What a player knows when it discards, besides its cards."""

    is_dealer: bool
    needed: int
    """The points that this player still needs to win."""
    other_needed: int


def stack_players(players: Sequence[KernelPlayer]) -> KernelPlayers:
    *fields, masters = zip(*players, strict=True)
    return KernelPlayers(*map(np.array, fields), master=max(masters, key=len))


@routine
def _endgame_bonus(tables: HandTables, deal: np.ndarray, split: int, state: DiscardState) -> float:
    """What `expert` adds to a keep near the end, for its chance of winning in this deal."""
    hand = kept_cards(deal, split)
    if state.is_dealer and state.other_needed <= _SURE_SHOW:
        # The opponent counts first and will win, so only the play can help. Low cards peg best.
        height = hand[0] + hand[1] + hand[2] + hand[3]
        return -height / _CARD_NUMBERS_PER_POINT * (state.needed <= _PEGGING_REACH)
    dealt_bits, winning_cuts = 0, 0
    for card in deal:
        dealt_bits |= 1 << card
    show_needed = state.needed - _LIKELY_PEGGING - _LIKELY_CRIB * state.is_dealer
    for cut in range(DECK_SIZE):
        if not dealt_bits >> cut & 1:
            winning_cuts += show_points(tables, hand, cut, is_crib=False) >= show_needed
    threat = _NON_DEALER_THREAT if state.is_dealer else _DEALER_THREAT
    bonus = _URGENT_BONUS if state.other_needed <= threat else _UNHURRIED_BONUS
    return winning_cuts / N_CUTS * bonus


@routine
def choose_split(
    tables: HandTables,
    players: KernelPlayers,
    player: int,
    deal: np.ndarray,
    state: DiscardState,
    seed: np.uint64,
    toss: int,
    values: np.ndarray,
) -> int:
    """Fill `values[split]` with this player's values, and return the first of the best splits."""
    kind, best = players.discarding[player], 0
    if kind == PlayerKind.MASTER:
        master_discards(
            tables, players.master, deal, state.is_dealer, state.needed, state.other_needed, values
        )
        for split in range(len(SPLITS)):
            best = split if values[split] > values[best] else best
        return best
    for split in range(len(SPLITS)):
        hand, (low, high) = kept_cards(deal, split), thrown_cards(deal, split)
        value = players.throw_values[player, as_int64(state.is_dealer), rank_of(low), rank_of(high)]
        if kind == PlayerKind.HEURISTIC:
            value += players.keep_values[player, keep_kind(tables, hand)]
        elif kind == PlayerKind.RANDOM:
            value = split == below(seed, toss, len(SPLITS))
        else:
            value += sum_over_cuts(tables, hand, deal, is_crib=False) / N_CUTS
        if kind == PlayerKind.EXPERT and state.needed <= _ENDGAME_WITHIN:
            value += _endgame_bonus(tables, deal, split, state)
        values[split] = value
        best = split if value > values[best] else best
    return best


@inline
def _has_a_choice(state: PeggingState) -> bool:
    """A hand is sorted, so its lowest card fits if any does."""
    for place in range(1, HAND_SIZE):
        face = face_at(state.hand, place)
        if face != face_at(state.hand, 0) and is_playable(face, state.count):
            return True
    return False


@routine
def choose_play(
    tables: HandTables,
    players: KernelPlayers,
    player: int,
    state: PeggingState,
    seed: np.uint64,
    toss: int,
    values: np.ndarray,
) -> int:
    """Fill `values[place]` for each playable card, and return the first of the best places."""
    kind, best = players.pegging[player], -1
    if kind == PlayerKind.EXPERT:
        search_plays(tables, state, values)
    elif kind == PlayerKind.MASTER and _has_a_choice(state):
        master_plays(tables, players.master, state, values)
    elif kind == PlayerKind.MASTER:
        values[:] = 0
    for place in range(HAND_SIZE):
        face = face_at(state.hand, place)
        if is_playable(face, state.count):
            if kind == PlayerKind.HEURISTIC:
                wins = play_points(state.pile, state.count, face) >= state.needed
                value = heuristic_play_value(state, place, players.play_weights[player])
                values[place] = value + _WINNING_PLAY * wins
            elif kind == PlayerKind.GREEDY:
                values[place] = play_points(state.pile, state.count, face) + face / _FACES_PER_POINT
            elif kind == PlayerKind.RANDOM:
                values[place] = below(seed, toss + place, _RANDOM_VALUES)
            best = place if best < 0 or values[place] > values[best] else best
    return best


@kernel
def choose_splits(
    tables: HandTables,
    players: KernelPlayers,
    deals: np.ndarray,
    state: DiscardState,
    seed: np.uint64,
) -> tuple[np.ndarray, np.ndarray]:
    """Player 0's split for each deal, and its value for each split of the last deal."""
    chosen, values = np.zeros(len(deals), np.int64), np.zeros(len(SPLITS))
    for index in range(len(deals)):
        chosen[index] = choose_split(
            tables,
            players,
            player=0,
            deal=deals[index],
            state=state,
            seed=seed,
            toss=index,
            values=values,
        )
    return chosen, values


@kernel
def play_values(
    tables: HandTables, players: KernelPlayers, state: PeggingState, seed: np.uint64
) -> np.ndarray:
    """[place]: player 0's value for each playable card of its hand."""
    values = np.zeros(HAND_SIZE)
    choose_play(tables, players, player=0, state=state, seed=seed, toss=0, values=values)
    return values
