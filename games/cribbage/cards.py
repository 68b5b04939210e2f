"""Cards: their names and numbers, and reading them as people type them.

The referee names a card, such as `5H`. Arrays hold its number, which is 4 × rank + suit. Ranks run
from 0 (ace) to 12 (king).
"""

import re
from collections.abc import Iterable, Sized

import numpy as np

from ...common.errors import InputError, quoted
from ...common.text import plain

Cards = tuple[str, ...]
"""Each is a rank and a suit, such as `5H` or `TC`."""

RANKS, SUITS = "A23456789TJQK", "CDHS"
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
NUMBER = {card: number for number, card in enumerate(DECK)}
N_RANKS, N_SUITS, DECK_SIZE = len(RANKS), len(SUITS), len(DECK)
SUIT_BITS, SUIT_MASK = 2, 0b11
"""A card's number has its suit in the lowest two bits, and its rank above them."""
JACK = RANKS.index("J")
MAX_PIPS = 10
"""What a ten, jack, queen or king counts."""

_MAX_CHARACTERS = 1000
# Suit symbols become letters, and the invisible marks that come with emoji are dropped.
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤❤", "cdhscdhsh", "\ufe0e\ufe0f\ufeff")
_SEPARATORS = re.compile(r"[\s,;/|+\-–—\[\]()'\"]+")
_CARD = re.compile(r"(10|[a1-9tjqk])([cdhs])|([cdhs])(10|[a1-9tjqk])")


def rank(card: str) -> int:
    return RANKS.index(card[0])


def suit(card: str) -> str:
    return card[1]


def pips(card: str) -> int:
    """What the card counts towards 15 and 31."""
    return min(rank(card) + 1, MAX_PIPS)


def in_order(cards: Iterable[str]) -> Cards:
    return tuple(sorted(cards, key=NUMBER.__getitem__))


def as_numbers(cards: Iterable[str]) -> np.ndarray:
    """The cards' numbers, in rising order."""
    return np.array(sorted(NUMBER[card] for card in cards), np.uint8)


def ranks_of(numbers: np.ndarray) -> np.ndarray:
    return numbers >> SUIT_BITS


def suit_major(numbers: np.ndarray) -> np.ndarray:
    """The cards numbered suit by suit instead: 13 × suit + rank."""
    return (numbers & SUIT_MASK) * N_RANKS + ranks_of(numbers)


def read_cards(
    cards: str | Iterable[str], count: range | int | None = None, what: str = "That"
) -> Cards:
    """Cards from `5H 10h`, `T♠,H5`, `5h-jd`, `5HJD` or a list, in the order given.

    If there are not `count` of them, the error calls them `what`.
    """
    found: list[str] = []
    for word in words_of(cards):
        if word.upper() in NUMBER:
            found.append(word.upper())
            continue
        if _CARD.sub("", word):
            raise InputError(
                f"{quoted(word.upper())} is not a card. Write them like 5H, 10C, JS or A♦."
            )
        for rank_before, suit_after, suit_before, rank_after in _CARD.findall(word):
            typed = rank_before or rank_after
            letter = {"10": "t", "1": "a"}.get(typed, typed)
            found.append((letter + (suit_after or suit_before)).upper())
    check_distinct(found)
    check_count(found, count, what)
    return tuple(found)


def words_of(cards: str | Iterable[str]) -> list[str]:
    text = plain(cards if isinstance(cards, str) else " ".join(map(str, cards)))[:_MAX_CHARACTERS]
    text = re.sub(r"\b(10|[a1-9tjqk]) ([cdhs])\b", r"\1\2", text.translate(_SYMBOLS))
    return list(filter(None, _SEPARATORS.split(text)))


def check_count(found: Sized, count: range | int | None, what: str) -> None:
    allowed = range(count, count + 1) if isinstance(count, int) else count
    if allowed is not None and len(found) not in allowed:
        wanted = allowed[0] if len(allowed) == 1 else f"{allowed[0]} to {allowed[-1]}"
        raise InputError(f"{what} needs {wanted} card{'s' * (wanted != 1)}, not {len(found)}.")


def check_distinct(cards: Iterable[str]) -> None:
    seen: set[str] = set()
    for card in cards:
        if card in seen:
            raise InputError(f"{card} is there twice, and the deck has only one.")
        seen.add(card)
