"""A player that discards by a neural net, and how cards are encoded for it.

A net has an input for each card of the deck. With the encoding `keep`, it sees four cards and has
one output, their value. With `suit-order` or `rank-order`, it sees the whole deal and has an output
for each card, in that order, which says how much it wants to keep that card.
"""

from functools import cached_property
from math import comb

import numpy as np

from ...common.errors import InputError
from ..fast_paths import FastPath
from ..game import Player
from ..learning.nets import Net
from ..views import checked_to_move
from .cards import DECK_SIZE, as_numbers, suit_major
from .deals import all_four_cards
from .kernels.tables import KEPT_PLACES, THROWN_PLACES
from .players import GREEDY
from .rules import DEAL_SIZE, HAND_SIZE
from .view import Move, View

DISCARD_NET = FastPath("A cribbage discard net", frozenset({"target"}))
ENCODINGS = ("suit-order", "rank-order", "keep")

_TABULATE_ABOVE = 5000
"""For more deals than this at once, it pays to run the net on every four cards beforehand."""
_TABLE_BATCHES = 64
_BINOMIALS = np.array(
    [[comb(card, place + 1) for card in range(DECK_SIZE)] for place in range(HAND_SIZE)], np.int32
)
"""[place, card]"""


def output_count(encoding: str) -> int:
    return 1 if encoding == "keep" else DEAL_SIZE


def one_hot(cards: np.ndarray, encoding: str) -> np.ndarray:
    """[..., input]: a net's inputs for each row of `cards[..., card]`."""
    inputs = np.zeros((*cards.shape[:-1], DECK_SIZE), np.uint8)
    np.put_along_axis(inputs, _input_numbers(cards, encoding), 1, axis=-1)
    return inputs


def output_places(deals: np.ndarray, encoding: str) -> np.ndarray:
    """[deal, output]: for a net with six outputs, the place in the deal that each stands for."""
    return np.argsort(_input_numbers(deals, encoding), axis=1)


def _input_numbers(cards: np.ndarray, encoding: str) -> np.ndarray:
    return suit_major(cards) if encoding == "suit-order" else cards


def _keep_index(keeps: np.ndarray) -> np.ndarray:
    """Four rising cards as a number below 52 choose 4, in the combinatorial number system."""
    a, b, c, d = (_BINOMIALS[place][keeps[..., place]] for place in range(HAND_SIZE))
    return a + b + c + d


class NetPlayer(Player[View, Move]):
    """Discards by a net, and pegs as `greedy` does."""

    thread_safe = True

    def __init__(self, net: Net, source: str = "It") -> None:
        self._net, self._encoding = net, net.purpose.removeprefix("cribbage-")
        fits = (net.sizes[0], net.sizes[-1]) == (DECK_SIZE, output_count(self._encoding))
        if self._encoding not in ENCODINGS or not fits:
            raise InputError(f"{source} holds a net for {net.purpose}, which cannot discard.")

    @cached_property
    def _keep_values(self) -> np.ndarray:
        """The net's value for every four cards, so that grading all deals is only look-ups."""
        values = np.zeros(len(all_four_cards()), np.float32)
        for keeps in np.array_split(all_four_cards(), _TABLE_BATCHES):
            values[_keep_index(keeps)] = self._net(one_hot(keeps, "keep"))[:, 0]
        return values

    def splits(self, deals: np.ndarray, is_dealer: bool) -> np.ndarray:
        """[deal]: the split that it chooses, which is the same whoever deals."""
        if self._encoding == "keep":
            keeps = deals[:, KEPT_PLACES]  # [deal, split, card]
            if len(deals) > _TABULATE_ABOVE or "_keep_values" in vars(self):
                return self._keep_values[_keep_index(keeps)].argmax(axis=1)
            return self._net(one_hot(keeps, "keep"))[..., 0].argmax(axis=1)
        outputs = self._net(one_hot(deals, self._encoding))
        by_place = np.zeros(deals.shape, np.float32)
        np.put_along_axis(by_place, output_places(deals, self._encoding), outputs, axis=1)
        first, second = THROWN_PLACES.T
        return (by_place[:, first] + by_place[:, second]).argmin(axis=1)

    def move(self, view: View, rng: np.random.Generator) -> Move:
        view = checked_to_move(view, View)
        DISCARD_NET.require(view.rules)
        if view.cut:
            return GREEDY.move(view, rng)
        return view.legal_moves()[self.splits(as_numbers(view.hand)[None], is_dealer=False)[0]]
