"""Small random games, against a plain expectimax that shares no code with the solver."""

import random
from itertools import product
from statistics import fmean

import numpy as np
import pytest

import ludogen
from ludogen.games.simple.model import model_of
from ludogen.games.simple.scoring import cut_off_scores

TABLES = [
    [(0,)],
    [(0,), (1,)],
    [(0, 1)],
    [(0, 2), (1,)],
    [(0, 1, 2)],
    [(0, 2), (1, 3)],
    [(0, 3), (1, 2)],
    [(0, 1, 2, 3)],
]
SCORES = [
    [0, 1],
    [-3, -2, -1],
    [-2, 0, 1, 5],
    [0, 0.001, 0.002, 1e12],
    [-1e12, 1, 2, 3],
    [1e9, 1e9 + 1, 1e9 + 2],
    [1e-9, 2e-9, 3e-9],
]


class Graph(ludogen.SimpleGame):
    """A state is a number. The first few are choices, and the rest are ends."""

    name, max_moves = "graph", 3000

    def __init__(self, seed):
        rng = random.Random(seed)
        self.teams, points = rng.choice(TABLES), rng.choice(SCORES)
        self.seats = sum(map(len, self.teams))
        self.side = {seat: n for n, team in enumerate(self.teams) for seat in team}
        size, ends, self.has_loops = rng.randint(2, 7), 4, rng.random() < 0.7
        self.movers = [rng.randrange(self.seats) for _ in range(size)]
        self.ends = [[rng.choice(points) for _ in self.teams] for _ in range(ends)]

        def outcomes(state):
            later = range(0 if self.has_loops else state + 1, size + ends)
            targets = [*later, *later[: -ends or None]]
            return [
                (rng.choice(targets), rng.randint(1, 3)) for _ in range(rng.choice([1, 1, 2, 3]))
            ]

        self.moves = [[outcomes(s) for _ in range(rng.randint(1, 3))] for s in range(size)]
        self.moves[0].append([(rng.randrange(1, size), 5), (size, 1)])  # some game ends

    def start(self, seats, luck):
        return 0

    def to_move(self, state):
        return self.movers[state] if state < len(self.movers) else None

    def legal_moves(self, state):
        return range(len(self.moves[state]))

    def apply(self, state, move, luck):
        return luck.choice(*zip(*self.moves[state][move], strict=True))

    def scores(self, state):
        by_team = self.ends[max(state - len(self.movers), 0)]
        return [by_team[self.side[seat]] for seat in range(self.seats)]


def reachable(game):
    states = [0]
    for state in states:
        moves = game.moves[state] if game.to_move(state) is not None else []
        states += {target for move in moves for target, _ in move} - set(states)
    return states


def result(scores):
    """For the first team: its score, or its share of the win."""
    return scores[0] if len(scores) == 1 else (scores[0] > scores[1]) + (scores[0] == scores[1]) / 2


def expectimax(game, fixed, state=0):
    """The first team's value. In the `fixed` states, a move is drawn from those that are given."""
    if (seat := game.to_move(state)) is None:
        return result(game.ends[state - len(game.movers)])
    moves = [game.moves[state][n] for n in fixed.get(state, game.legal_moves(state))]
    means = [fmean([expectimax(game, fixed, t) for t, _ in m], [w for _, w in m]) for m in moves]
    return (fmean if state in fixed else min if game.side[seat] else max)(means)


def minimax_of_plans(game, fixed, unfinished):
    """The same for a game with loops, by trying every way to pick one move in each state."""
    size = len(game.movers) + len(game.ends)

    def row(move):
        chances = np.bincount([t for t, _ in move], [w for _, w in move], size)
        return chances / chances.sum()

    options = [
        [np.mean([row(moves[n]) for n in fixed[s]], axis=0)] if s in fixed else [*map(row, moves)]
        for s, moves in enumerate(game.moves)
    ]
    steps = np.array([[*plan, *np.eye(size)[len(options) :]] for plan in product(*options)])
    for _ in range(30):  # a billion moves
        steps = steps @ steps
        steps /= steps.sum(axis=2, keepdims=True)
    values = steps[:, 0] @ [*[unfinished] * len(options), *map(result, game.ends)]
    second_teams = tuple(s for s, seat in enumerate(game.movers) if game.side[seat])
    return values.reshape([*map(len, options)]).min(axis=second_teams).max()


def check_game(seed):
    game = Graph(seed)
    model_of(game).is_vetted = True  # random play goes round its loops for a long time
    solved = ludogen.solve(game, seats=game.seats, player="perfect")
    states = reachable(game)
    unfinished = 0.5
    if len(game.teams) == 1:
        unfinished = cut_off_scores(model_of(game), game.seats)[0]
        assert unfinished < min(game.scores(s)[0] for s in states if game.to_move(s) is None)
    may_cancel = np.min(game.ends) < 0 < np.max(game.ends)
    near = {"rel": 1e-12, "abs": 1e-9 if len(game.teams) == 2 else 1e-13 if may_cancel else 1e-21}

    def value_with(fixed):
        return (
            minimax_of_plans(game, fixed, unfinished) if game.has_loops else expectimax(game, fixed)
        )

    value = value_with({})
    assert solved.value == pytest.approx(value, **near)
    assert solved.player_value == pytest.approx(value if len(game.teams) == 1 else 0.5, **near)

    perfect, rng = game.player("perfect"), np.random.default_rng(0)
    for team in game.teams:  # it gets the value even against the best reply, which may be to stall
        views = {s: game.view(s, game.to_move(s)) for s in states if game.to_move(s) in team}
        played = {s: {perfect.move(view, rng) for _ in range(40)} for s, view in views.items()}
        assert value_with(played) == pytest.approx(value, **near)


@pytest.mark.parametrize("first", [0, 100])
def test_the_solver_and_perfect_agree_with_expectimax(first):
    for seed in range(first, first + 100):
        check_game(seed)


def test_a_game_in_which_both_sides_can_stall_is_solved():
    check_game(9904)


@pytest.mark.quality
@pytest.mark.timeout(1800)
def test_they_agree_in_many_more_games():
    for seed in range(200, 10_000):
        check_game(seed)
