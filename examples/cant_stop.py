"""Can't Stop: pair up four dice to climb columns 2 to 12. The first to top three columns wins."""

from collections import namedtuple
from functools import cache
from itertools import product

import ludogen

TOP = {column: 13 - 2 * abs(7 - column) for column in range(2, 13)}
# `heights` is by seat and column. `runners` is this turn's (column, height) pairs.
State = namedtuple("State", "seat heights runners dice closed")


def after(state: State) -> int:
    return (state.seat + 1) % len(state.heights)


def pairings(a: int, b: int, c: int, d: int) -> list[tuple[int, int]]:
    return [(a + b, c + d), (a + c, b + d), (a + d, b + c)]


@cache
def chance_of(columns: frozenset) -> float:
    rolls = product(range(1, 7), repeat=4)
    return sum(not columns.isdisjoint(sum(pairings(*roll), ())) for roll in rolls) / 6**4


def climbed(state: State, columns: tuple) -> tuple[dict, tuple]:
    """The runners after climbing as many of these columns as may be, and which those were."""
    runners, done = dict(state.runners), ()
    for column in columns:
        height = runners.get(column, state.heights[state.seat][column]) + 1
        has_runner = column in runners or len(runners) < 3
        if has_runner and height <= TOP[column] and column not in state.closed:
            runners[column], done = height, (*done, column)
    return runners, tuple(sorted(done))


class Move(namedtuple("Move", "columns action")):
    def __str__(self) -> str:
        return f"climb {' and '.join(map(str, self.columns))}, then {self.action}"


class CantStop(ludogen.SimpleGame):
    name, seats = "cant-stop", range(2, 5)

    def start(self, seats: int, luck: ludogen.Luck) -> State:
        return self.rolled(State(0, ((0,) * 13,) * seats, (), (), frozenset()), luck)

    def rolled(self, state: State, luck: ludogen.Luck) -> State:
        state = state._replace(dice=tuple(sorted(luck.roll() for _ in range(4))))
        if any(climbed(state, pair)[1] for pair in pairings(*state.dice)):
            return state
        return self.rolled(state._replace(seat=after(state), runners=()), luck)

    def to_move(self, state: State) -> int | None:
        return state.seat if state.dice else None

    def legal_moves(self, state: State) -> list[Move]:
        climbs = {climbed(state, two[::way])[1] for two in pairings(*state.dice) for way in (1, -1)}
        return [Move(each, action) for each in sorted(climbs - {()}) for action in ("roll", "stop")]

    def apply(self, state: State, move: Move, luck: ludogen.Luck) -> State:
        runners, heights = climbed(state, move.columns)[0], list(state.heights)
        if move.action == "roll":
            return self.rolled(state._replace(runners=tuple(sorted(runners.items()))), luck)
        heights[state.seat] = tuple(runners.get(*saved) for saved in enumerate(heights[state.seat]))
        closed = state.closed | {column for column in runners if runners[column] == TOP[column]}
        state = State(after(state), tuple(heights), (), (), closed)
        return state if max(self.scores(state)) >= 3 else self.rolled(state, luck)

    def scores(self, state: State) -> list[int]:
        return [sum(own[c] == TOP[c] for c in state.closed) for own in state.heights]

    def show(self, state: State, seat: int) -> list[str]:
        runners = dict(state.runners)
        cells = {c: [*(own[c] or "." for own in state.heights), runners.get(c, "")] for c in TOP}
        rows = [["column", "top", *(f"P{n + 1}" for n in range(len(state.heights))), "runner"]]
        rows += [[column, TOP[column], *cells[column]] for column in TOP]
        return [*(" ".join(f"{cell:>6}" for cell in row) for row in rows), f"Dice: {state.dice}"]

    def features(self, state: State, move: Move) -> dict[str, float]:
        runners, saved = climbed(state, move.columns)[0], state.heights[state.seat]
        climbing = frozenset(c for c in runners if runners[c] < TOP[c])
        safe = chance_of(climbing) if move.action == "roll" and len(runners) == 3 else 1
        gain = sum((runners[c] / TOP[c]) ** 1.5 - (saved[c] / TOP[c]) ** 1.5 for c in runners)
        kept = {"progress": safe * gain, "columns": safe * (len(runners) - len(climbing))}
        more = {"rolling": 1, "safety": safe, "stake": gain, "spare runners": 3 - len(runners)}
        return kept | more if move.action == "roll" else kept
