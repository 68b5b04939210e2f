"""A small whist, with hidden hands: follow suit, spades are trumps, and the most tricks wins."""

from typing import NamedTuple

import ludogen

RANKS, SUITS, TRUMPS = "9TJQKA", "♣♦♥♠", "♠"
DECK = [rank + suit for suit in SUITS for rank in RANKS]


class State(NamedTuple):
    hands: tuple[tuple[str, ...], ...]
    leader: int
    trick: tuple[str, ...]
    gone: tuple[str, ...]
    won: tuple[int, ...]


def in_order(cards: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(cards, key=DECK.index))


def winning_card(trick: tuple[str, ...]) -> str:
    return max(trick, key=lambda c: (c[1] == TRUMPS, c[1] == trick[0][1], RANKS.index(c[0])))


class Whist(ludogen.SimpleGame):
    name = "whist"
    seats = range(2, 5)

    class Rules(ludogen.Settings):
        cards: int = 5

    def start(self, seats: int, luck: ludogen.Luck) -> State:
        if not 1 <= self.rules.cards <= len(DECK) // seats:
            raise ludogen.InputError(f"{seats} players can have 1 to {len(DECK) // seats} cards.")
        deck = luck.shuffled(DECK)
        hands = tuple(in_order(deck[seat::seats][: self.rules.cards]) for seat in range(seats))
        return State(hands, leader=0, trick=(), gone=(), won=(0,) * seats)

    def to_move(self, state: State) -> int | None:
        return (state.leader + len(state.trick)) % len(state.hands) if any(state.hands) else None

    def legal_moves(self, state: State) -> tuple[str, ...]:
        hand = state.hands[self.to_move(state)]
        return tuple(card for card in hand if state.trick and card[1] == state.trick[0][1]) or hand

    def apply(self, state: State, move: str, luck: ludogen.Luck) -> State:
        hands = tuple(tuple(card for card in hand if card != move) for hand in state.hands)
        trick = (*state.trick, move)
        if len(trick) < len(hands):
            return state._replace(hands=hands, trick=trick)
        winner = (state.leader + trick.index(winning_card(trick))) % len(hands)
        won = tuple(count + (seat == winner) for seat, count in enumerate(state.won))
        return State(hands, winner, (), in_order(state.gone + trick), won)

    def scores(self, state: State) -> tuple[int, ...]:
        return state.won

    def hide(self, state: State, seat: int) -> State:
        """A seat sees only how many cards the others hold."""
        hands = (hand if n == seat else ("?",) * len(hand) for n, hand in enumerate(state.hands))
        return state._replace(hands=tuple(hands))

    def sample(self, known: State, seat: int, luck: ludogen.Luck) -> State:
        """Deal the others their hands again, from the cards that this seat has not seen."""
        seen = {*known.hands[seat], *known.trick, *known.gone}
        unseen = iter(luck.shuffled([card for card in DECK if card not in seen]))
        hands = (tuple(next(unseen) if card == "?" else card for card in h) for h in known.hands)
        return known._replace(hands=tuple(map(in_order, hands)))

    def show(self, state: State, seat: int) -> list[str]:
        piles = {"Played": state.gone, "On the table": state.trick, "Your hand": state.hands[seat]}
        return [f"{name}: {' '.join(cards)}" for name, cards in piles.items() if cards]

    def announce(self, state: State, move: str, after: State) -> str:
        return f"plays {move}" + (
            "" if after.trick else f": the trick goes to {winning_card((*state.trick, move))}"
        )

    def features(self, state: State, move: str) -> dict[str, float]:
        rank, is_trump = RANKS.index(move[0]), move[1] == TRUMPS
        if not state.trick:
            return {"rank of a lead": rank, "leading trumps": is_trump}
        is_ahead = winning_card((*state.trick, move)) == move
        return {"taking the lead": is_ahead, "rank of a reply": rank, "spending trumps": is_trump}
