"""Pig: roll a die as often as you dare, but a 1 loses the turn's points. The first to 100 wins."""

import ludogen


class Pig(ludogen.SimpleGame):
    name = "pig"

    class Rules(ludogen.Settings):
        target: int = 100

    def start(self, seats: int, luck: ludogen.Luck) -> tuple:
        return 0, 0, 0, 0  # the seat to move, its score, the other's score, the points at stake

    def to_move(self, state: tuple) -> int | None:
        return None if state[1] + state[3] >= self.rules.target else state[0]

    def legal_moves(self, state: tuple) -> list[str]:
        return ["roll", "hold"] if state[3] else ["roll"]

    def apply(self, state: tuple, move: str, luck: ludogen.Luck) -> tuple:
        seat, mine, theirs, stake = state
        if move == "roll" and (die := luck.roll()) > 1:
            return seat, mine, theirs, stake + die
        return 1 - seat, theirs, mine + stake * (move == "hold"), 0

    def scores(self, state: tuple) -> tuple[int, int]:
        seat, mine, theirs, stake = state
        return (theirs, mine + stake) if seat else (mine + stake, theirs)

    def show(self, state: tuple, seat: int) -> str:
        return f"{state[3]} at stake"

    def features(self, state: tuple, move: str) -> dict[str, float]:
        _, mine, theirs, stake = state
        race = max(mine, theirs) >= 0.7 * self.rules.target
        rolling = {"rolling": 1, "stake": stake, "lead": mine - theirs, "final race": race}
        return rolling if move == "roll" else {}
