"""Scoring, itemised as players count aloud. The kernels are tested against this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from ...common.errors import InputError
from .cards import JACK, Cards, check_count, pips, rank, suit
from .rules import HAND_SIZE, MAX_COUNT, MIN_RUN
from .typed_cards import Typed, read_groups

_LONGEST_PILE = 13
"""Four aces, four twos, four threes and a four. No more cards fit within 31."""


@dataclass(frozen=True)
class Item:
    """One thing that scores, such as `a pair`, with the cards that make it."""

    what: str
    cards: Cards
    points: int


@dataclass(frozen=True)
class Count:
    """All that a hand, a crib or a played card scores."""

    items: tuple[Item, ...]

    @property
    def points(self) -> int:
        return sum(item.points for item in self.items)

    def __str__(self) -> str:
        """Such as `fifteen 2, fifteen 4, a pair is 6`."""
        said, total = [], 0
        for item in self.items:
            total += item.points
            said.append(f"fifteen {total}" if item.what == "fifteen" else f"{item.what} is {total}")
        return ", ".join(said) or "nothing"


def _is_run(cards: Sequence[str]) -> bool:
    ranks = sorted(map(rank, cards))
    return ranks == list(range(ranks[0], ranks[0] + len(cards)))


def _rank_items(cards: Cards) -> Iterator[Item]:
    """Fifteens, pairs and runs: all that does not depend on suits."""
    for size in range(2, len(cards) + 1):
        for subset in combinations(cards, size):
            if sum(map(pips, subset)) == 15:
                yield Item("fifteen", subset, 2)
    for first, second in combinations(cards, 2):
        if rank(first) == rank(second):
            yield Item("a pair", (first, second), 2)
    for size in range(len(cards), MIN_RUN - 1, -1):  # only the longest runs count
        if runs := list(filter(_is_run, combinations(cards, size))):
            yield from (Item(f"a run of {size}", run, size) for run in runs)
            break


def count_hand(hand: Cards, cut: str, *, is_crib: bool) -> Count:
    """What a hand or a crib scores in the show."""
    with_cut = (*hand, cut)
    items = list(_rank_items(with_cut))
    if len(set(map(suit, with_cut))) == 1:
        items.append(Item("a flush", with_cut, len(with_cut)))
    elif len(set(map(suit, hand))) == 1 and not is_crib:
        items.append(Item("a flush", hand, len(hand)))
    nobs = [card for card in hand if rank(card) == JACK and suit(card) == suit(cut)]
    return Count((*items, *(Item("his nobs", (jack,), 1) for jack in nobs)))


def count_play(pile: Cards) -> Count:
    """What the last card of the pile scores, without any go."""
    total, items = sum(map(pips, pile)), []
    if total in (15, MAX_COUNT):
        items.append(Item("fifteen" if total == 15 else "thirty-one", pile, 2))
    for size, name in ((4, "four of a kind"), (3, "three of a kind"), (2, "a pair")):
        if len(pile) >= size and len(set(map(rank, pile[-size:]))) == 1:
            items.append(Item(name, pile[-size:], size * (size - 1)))
            break
    runs = [size for size in range(MIN_RUN, len(pile) + 1) if _is_run(pile[-size:])]
    if runs:
        longest = max(runs)
        items.append(Item(f"a run of {longest}", pile[-longest:], longest))
    return Count(tuple(items))


def score(hand: str | Iterable[str], cut: str | None = None, *, crib: bool = False) -> Count:
    """Count four cards with the cut. With no `cut`, give five cards, of which it is the last.

    Cards with no suits make no flush. A jack in the hand needs its suit and the cut's.
    """
    typed = read_groups(hand, cut)
    held, starter = typed.groups
    if cut is None:
        check_count(held, HAND_SIZE + 1, "With no cut named, a hand (four cards, then the cut)")
        held, starter = held[:HAND_SIZE], held[HAND_SIZE:]
    check_count(held, HAND_SIZE, "A hand")
    check_count(starter, 1, "The cut")
    jacks = [card for card in held if rank(card) == JACK and rank(starter[0]) != JACK]
    if jacks and typed.made_up.intersection([*jacks, *starter]):
        raise InputError("Give the suits of the jack and of the cut, which decide his nobs.")
    count = count_hand(held, starter[0], is_crib=crib)
    if typed.made_up.intersection(starter) and len(set(map(suit, held))) == 1:
        raise InputError("Give the suit of the cut, which decides the flush.")
    return _as_typed(count, typed)


def peg(pile: str | Iterable[str]) -> Count:
    """What the last card of the pile scores, without any go. Suits may be left out."""
    typed = read_groups(pile)
    (cards,) = typed.groups
    check_count(cards, range(1, _LONGEST_PILE + 1), "A pile")
    if (total := sum(map(pips, cards))) > MAX_COUNT:
        raise InputError(f"That pile counts {total}, and the count cannot pass {MAX_COUNT}.")
    return _as_typed(count_play(cards), typed)


def _as_typed(count: Count, typed: Typed) -> Count:
    return Count(tuple(replace(item, cards=typed.shown(item.cards)) for item in count.items))
