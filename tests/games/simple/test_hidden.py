"""No player, search or announcement may know what a seat cannot."""

import numpy as np
import pytest

import ludogen


class HigherLower(ludogen.SimpleGame):
    name, seats = "higher-lower", 1

    def start(self, seats, luck):
        return luck.shuffled(range(4)), 0

    def to_move(self, state):
        return 0 if len(state[0]) > 1 else None

    def legal_moves(self, state):
        return [True, False]

    def apply(self, state, move, luck):
        deck, points = state
        return deck[1:], points + (move == (deck[1] > deck[0]))

    def scores(self, state):
        return state[1:]


class SortedHands(HigherLower):
    def start(self, seats, luck):
        deck = luck.shuffled(range(8))
        return (*sorted(deck[:2]), *sorted(deck[2:4])), 0


class LateShuffle(HigherLower):
    """Random play seldom lasts until the deck is shuffled."""

    def start(self, seats, luck):
        return tuple(range(20)), 0

    def apply(self, state, move, luck):
        deck, points = super().apply(state, move, luck)
        if points == state[1]:
            return (), points
        return luck.shuffled(deck) if len(deck) == 4 else deck, points


class DrawnAhead(HigherLower):
    def start(self, seats, luck):
        return tuple(luck.roll(3) for _ in range(3)), 0

    def show(self, state, seat):
        return f"The card is {state[0][0]}"


class OneCard(HigherLower):
    """A shuffle from which one card is taken hides nothing."""

    def start(self, seats, luck):
        return (luck.shuffled(range(6))[0], 3), 0


@pytest.mark.parametrize("game", [HigherLower, SortedHands, LateShuffle, DrawnAhead])
def test_a_secret_in_the_state_is_refused_with_the_ways_out(game):
    with pytest.raises(ludogen.ProblemError, match=r"hide.*luck\.choice.*perfect_information"):
        ludogen.solve(game)


def test_what_lies_face_up_may_be_read():
    assert ludogen.solve(type("Open", (HigherLower,), {"perfect_information": True})).value == 3
    assert ludogen.solve(OneCard).value == 1


class Dare(ludogen.SimpleGame):
    """Seat 0 holds one of four cards. It may settle for a tie, or dare seat 1 to name the card."""

    name = "dare"

    def start(self, seats, luck):
        return luck.roll(4), ()

    def to_move(self, state):
        return {(): 0, ("dare",): 1}.get(state[1])

    def legal_moves(self, state):
        return [1, 2, 3, 4] if state[1] else ["settle", "dare"]

    def apply(self, state, move, luck):
        return state[0], (*state[1], move)

    def scores(self, state):
        card, moves = state
        return (moves[1] != card, moves[1] == card) if moves[1:] else (0, 0)

    def hide(self, state, seat):
        return (None, state[1]) if seat else state

    def sample(self, known, seat, luck):
        return known[0] or luck.roll(4), known[1]


class CannotMiss(Dare):
    """Seat 1 wins by naming 4, whatever the card."""

    def scores(self, state):
        return (state[1][1] != 4, state[1][1] == 4) if state[1][1:] else (0, 0)


@pytest.mark.parametrize(
    ("kind", "move", "value"), [(Dare, "dare", 0.75), (CannotMiss, "settle", 0)]
)
def test_the_imagined_opponent_plays_well_on_what_it_knows_and_no_more(kind, move, value):
    game = kind()
    search, view = game.player("search:simulations=1000"), game.view((2, ()), 0)
    assert {search.move(view, np.random.default_rng(seed)) for seed in range(10)} == {move}
    dares = [
        each.value
        for seed in range(20)
        for each in search.rank(view, np.random.default_rng(seed))
        if each.move == "dare"
    ]
    assert np.mean(dares) == pytest.approx(value, abs=0.12)


class Bids(ludogen.SimpleGame):
    """Seat 0 bids in secret, and draws a card that only it sees. Seat 1 then bids openly."""

    name = "bids"

    def start(self, seats, luck):
        return 0, luck.roll(), 0, 0  # the turn, seat 0's card, and the two bids

    def to_move(self, state):
        return state[0] % 2 if state[0] < 3 else None

    def legal_moves(self, state):
        return [1, 2, 3]

    def apply(self, state, move, luck):
        turn, card, bid, _ = state
        return (2, card, bid, move) if turn == 1 else (turn + 1, luck.roll(), move, state[3])

    def scores(self, state):
        return (state[1] + state[2], 2 * state[3]) if state[0] == 3 else (0, 0)

    def hide(self, state, seat):
        return (state[0], 0, 0, state[3]) if seat else state

    def sample(self, known, seat, luck):
        return (known[0], luck.roll(), luck.roll(3), known[3]) if seat else known


@pytest.mark.parametrize(
    ("announce", "leaks"),
    [
        (lambda _, state, move, after: f"bids {move}" if state[0] == 1 else "bids", False),
        (lambda _, state, move, after: f"bids {move}", True),
        (lambda _, state, move, after: f"draws a {after[1]}" if not state[0] else "bids", True),
        (lambda _, state, move, after: f"faces a {state[2]}" if state[0] == 1 else "bids", True),
    ],
)
def test_check_finds_an_announcement_that_tells_a_secret(announce, leaks):
    findings = ludogen.check(type("Game", (Bids,), {"announce": announce}))
    assert [each.name for each in findings if not each.ok] == ["secrets unannounced"] * leaks
