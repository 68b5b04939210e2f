"""A move, and what one seat may know."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from ..game import Event
from ..views import BaseView, ordered
from .cards import Cards, in_order, pips, read_cards
from .rules import DEAL_SIZE, MAX_COUNT, THROW_SIZE, Rules

# These read cards in any spelling when a view is checked. One string may hold several.
TypedCards = Annotated[
    Cards,
    BeforeValidator(lambda cards: [cards] if isinstance(cards, str) else cards),
    AfterValidator(lambda cards: read_cards(cards)),
]
TypedCut = Annotated[str, AfterValidator(lambda card: read_cards(card, 1, "The cut")[0])]


@dataclass(frozen=True)
class Move:
    """Two cards for the crib, or one for the pile. A go is no choice, so it is said for you."""

    cards: Cards

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", in_order(read_cards(self.cards)))

    def __str__(self) -> str:
        return f"{'discard' if len(self.cards) == THROW_SIZE else 'play'} {' '.join(self.cards)}"


@dataclass(frozen=True)
class View(BaseView):
    """What one seat may know."""

    rules: Rules
    seat: int | None
    to_move: int | None
    scores: tuple[int, ...]
    dealer: int
    hand: TypedCards
    """This seat's cards that are still in hand."""
    discards: TypedCards = ()
    """The two cards that this seat threw to the crib."""
    held: tuple[int, ...] = (DEAL_SIZE, DEAL_SIZE)
    """How many cards each seat has in hand."""
    cut: TypedCut | None = None
    """The starter. It is None until both seats have discarded."""
    pile: TypedCards = ()
    """The cards played since the count was last 0."""
    played: tuple[TypedCards, ...] = ((), ())
    """Each seat's cards played so far in this deal."""
    least_pips: tuple[int, ...] = (1, 1)
    """What each seat's go has shown: that it holds no card below this."""
    events: tuple[Event, ...] = ()

    @property
    def count(self) -> int:
        return sum(map(pips, ordered(self, View).pile))

    def legal_moves(self) -> list[Move]:
        view = ordered(self, View)
        if view.to_move is None or view.seat != view.to_move:
            return []
        if view.cut is None:
            # Reversed, the throws are in the order of the kernels' SPLITS.
            throws = reversed(list(combinations(view.hand, THROW_SIZE)))
            return [_cached_move(throw) for throw in throws]
        room = MAX_COUNT - sum(map(pips, view.pile))
        return [_cached_move((card,)) for card in view.hand if pips(card) <= room]

    def in_order(self) -> "View":
        return replace(self, hand=in_order(self.hand), discards=in_order(self.discards))


_cached_move = cache(Move)  # making a Move parses its cards, which is slow
