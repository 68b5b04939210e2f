"""Games whose values are known."""

from itertools import combinations

import ludogen


class ShutTheBox(ludogen.SimpleGame):
    """A state is the open tiles and the roll, which is 0 at the end. Only a shut box scores."""

    name, seats = "shut-the-box", 1

    def start(self, seats, luck):
        return self.rolled(tuple(range(1, 10)), luck)

    def rolled(self, tiles, luck):
        state = tiles, luck.roll() + luck.roll()
        return state if self.legal_moves(state) else (tiles, 0)

    def to_move(self, state):
        return 0 if state[1] else None

    def legal_moves(self, state):
        tiles, roll = state
        return [c for n in range(1, 5) for c in combinations(tiles, n) if sum(c) == roll]

    def apply(self, state, move, luck):
        return self.rolled(tuple(tile for tile in state[0] if tile not in move), luck)

    def scores(self, state):
        return [not state[0]]

    def features(self, state, move):
        return {"tiles": len(move), "highest": max(move)}


class TicTacToe(ludogen.SimpleGame):
    name = "tic-tac-toe"

    def start(self, seats, luck):
        return "." * 9

    def to_move(self, state):
        return None if any(self.scores(state)) or "." not in state else 1 - state.count(".") % 2

    def legal_moves(self, state):
        return [place for place, mark in enumerate(state) if mark == "."]

    def apply(self, state, move, luck):
        return state[:move] + "XO"[self.to_move(state)] + state[move + 1 :]

    def scores(self, state):
        lines = [state[:3], state[3:6], state[6:], *(state[n::3] for n in range(3))]
        return [mark * 3 in [*lines, state[::4], state[2:7:2]] for mark in "XO"]


class Stall(ludogen.SimpleGame):
    """Either seat may pass for ever, or end the game with a bet that it wins at these odds."""

    name, max_moves = "stall", 200

    class Rules(ludogen.Settings):
        odds: float = 0.25

    def start(self, seats, luck):
        return 0, None

    def to_move(self, state):
        return state[0] if state[1] is None else None

    def legal_moves(self, state):
        return ["pass", "bet"]

    def apply(self, state, move, luck):
        seat, odds = state[0], self.rules.odds
        return 1 - seat, luck.choice([seat, 1 - seat], [odds, 1 - odds]) if move == "bet" else None

    def scores(self, state):
        return [state[1] == 0, state[1] == 1]
