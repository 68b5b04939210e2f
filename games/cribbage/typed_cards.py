"""Cards that may be typed without their suits, as in `5 5 5 J 2 9`."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...common.errors import InputError
from .cards import SUITS, Cards, check_distinct, read_cards, words_of

_RANKS_ALONE = re.compile(r"(?:10|[a1-9tjqk])+")


class Typed(NamedTuple):
    groups: list[Cards]
    made_up: frozenset[str]
    """The cards whose suits were not typed. They are spread over the suits, so make no flush."""

    def shown(self, cards: Iterable[str]) -> Cards:
        """The cards as they were typed."""
        return tuple(card[0] if card in self.made_up else card for card in cards)


def read_groups(*groups: str | Iterable[str] | None) -> Typed:
    """Groups of cards from one deck, in which a card may be just a rank."""
    read = [
        [card for word in words_of(group or "") for card in _cards_in(word)] for group in groups
    ]
    taken = [card for group in read for card in group if len(card) > 1]
    check_distinct(taken)
    made_up = set()
    for group in read:
        for place, card in enumerate(group):
            if len(card) == 1:
                used = Counter(each[1:] for each in group)
                if not (free := [suit for suit in SUITS if card + suit not in taken]):
                    raise InputError(f"There are five cards of rank {card}, and the deck has four.")
                group[place] = card + min(free, key=lambda suit: used[suit])
                taken.append(group[place])
                made_up.add(group[place])
    return Typed(list(map(tuple, read)), frozenset(made_up))


def _cards_in(word: str) -> Cards:
    if not _RANKS_ALONE.fullmatch(word):
        return read_cards(word)
    if re.fullmatch(r"1[1-3]", word):
        raise InputError(
            f"{word} is not a card. Write J, Q or K, or put a space between two cards."
        )
    return tuple(word.replace("10", "t").replace("1", "a").upper())
