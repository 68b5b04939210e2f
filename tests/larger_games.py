"""Two games with no features, for the quality tests: one of dice, and one of hidden cards."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

import ludogen

BOXES = {
    "fours": lambda dice: 4 * dice.count(4),
    "pair": lambda dice: sum(dice) * (len(set(dice)) < 3),
    "run": lambda dice: 10 * (dice in ((1, 2, 3), (2, 3, 4))),
    "yacht": lambda dice: 20 * (len(set(dice)) == 1),
}


class Sheet(NamedTuple):
    open_boxes: frozenset
    total: int
    dice: tuple
    rerolls: int


class Yacht(ludogen.SimpleGame):
    """Alone, fill four boxes with three four-sided dice. A move is a box, or the dice to keep."""

    name, seats = "small-yacht", 1

    def thrown(self, kept, luck):
        return tuple(sorted([*kept, *(luck.roll(4) for _ in range(3 - len(kept)))]))

    def start(self, seats, luck):
        return Sheet(frozenset(BOXES), 0, self.thrown((), luck), 2)

    def to_move(self, sheet):
        return 0 if sheet.open_boxes else None

    def legal_moves(self, sheet):
        keeps = [keep for size in range(3) for keep in combinations(sheet.dice, size)]
        return [*sorted(sheet.open_boxes), *dict.fromkeys(keeps if sheet.rerolls else ())]

    def apply(self, sheet, move, luck):
        if move not in BOXES:
            return sheet._replace(dice=self.thrown(move, luck), rerolls=sheet.rerolls - 1)
        left = sheet.open_boxes - {move}
        dice = self.thrown((), luck) if left else ()
        return Sheet(left, sheet.total + BOXES[move](sheet.dice), dice, 2)

    def scores(self, sheet):
        return [sheet.total]


GUARD, PRIEST, BARON, HANDMAID, PRINCE, KING, COUNTESS, PRINCESS = range(1, 9)
DECK = Counter(dict(zip(range(1, 9), (5, 2, 2, 2, 2, 1, 1, 1), strict=True)))
UNKNOWN = 0


class Letter(NamedTuple):
    card: int
    target: int | None = None
    guess: int | None = None


@dataclass
class Round:
    hands: list
    pile: list
    """Its first card is the one that was set aside."""
    shielded: list
    turn: int | None = 0
    discards: list = field(default_factory=list)
    glimpses: list = field(default_factory=list)
    """Each is who has seen a card that is still held, whose it is, and the card."""


class LoveLetter(ludogen.SimpleGame):
    """One round for three."""

    name, seats = "letters", 3

    def start(self, seats, luck):
        pile = list(luck.shuffled(DECK.elements()))
        hands = [[pile.pop() for _ in range(1 + (seat == 0))] for seat in range(seats)]
        return Round(hands, pile, [False] * seats)

    def to_move(self, now):
        return now.turn

    def legal_moves(self, now):
        hand, moves = now.hands[now.turn], []
        if COUNTESS in hand and (PRINCE in hand or KING in hand):
            return [Letter(COUNTESS)]
        rivals = [n for n in range(3) if n != now.turn and now.hands[n] and not now.shielded[n]]
        for card in sorted(dict.fromkeys(hand)):
            targets = rivals * (card not in (HANDMAID, COUNTESS, PRINCESS))
            targets = targets + [now.turn] * (card == PRINCE)
            guesses = range(PRIEST, PRINCESS + 1) if card == GUARD else [None]
            moves += [Letter(card, n, guess) for n in targets for guess in guesses] or [
                Letter(card)
            ]
        return moves

    def apply(self, now, move, luck):
        seat = now.turn
        now.hands[seat].remove(move.card)
        now.discards.append(move.card)
        now.glimpses = [each for each in now.glimpses if each[1:] != (seat, move.card)]
        now.shielded[seat] = move.card == HANDMAID
        if move.card == PRINCESS:
            self.discard(now, seat)
        elif move.target is not None:
            self.act(now, seat, move)
        now.discards.sort()
        alive = [n % 3 for n in range(seat + 1, seat + 4) if now.hands[n % 3]]
        now.turn = alive[0] if len(alive) > 1 and len(now.pile) > 1 else None
        if now.turn is not None:
            now.shielded[now.turn] = False
            now.hands[now.turn].append(now.pile.pop())
        return now

    def discard(self, now, seat):
        now.discards.append(now.hands[seat].pop())
        now.glimpses = [each for each in now.glimpses if each[1] != seat]

    def act(self, now, seat, move):
        target, (mine,), (theirs,) = move.target, now.hands[seat], now.hands[move.target]
        if move.card == PRINCE or move.guess == theirs:
            self.discard(now, target)
        if move.card == PRINCE and theirs != PRINCESS:
            now.hands[target].append(now.pile.pop())
        elif move.card == PRIEST:
            now.glimpses.append((seat, target, theirs))
        elif move.card == BARON and mine != theirs:
            self.discard(now, seat if mine < theirs else target)
        elif move.card == KING:
            now.hands[seat], now.hands[target] = [theirs], [mine]
            now.glimpses = [each for each in now.glimpses if each[1] not in (seat, target)]
            now.glimpses += [(seat, target, mine), (target, seat, theirs)]

    def scores(self, now):
        return [sum(hand) * (now.turn is None) for hand in now.hands]

    def hide(self, now, seat):
        if now.turn is None:
            return now
        hands = [hand if n == seat else [UNKNOWN] * len(hand) for n, hand in enumerate(now.hands)]
        own = [each for each in now.glimpses if each[0] == seat]
        return replace(now, hands=hands, pile=[UNKNOWN] * len(now.pile), glimpses=own)

    def sample(self, known, seat, luck):
        if known.turn is None:
            return known
        certain = {whose: [card] for _, whose, card in known.glimpses} | {seat: known.hands[seat]}
        placed = Counter([*known.discards, *(card for each in certain.values() for card in each)])
        pile, hands = list(luck.shuffled((DECK - placed).elements())), []
        for n, hand in enumerate(known.hands):
            held = certain.get(n, [])
            hands.append(held + [pile.pop() for _ in hand[len(held) :]])
        return replace(known, hands=hands, pile=pile)
