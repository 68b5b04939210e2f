"""A game with nothing but the documented methods works everywhere, built in or not."""

import sys
from contextlib import closing
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import ClassVar

import pytest
from fastapi.testclient import TestClient

import ludogen
from ludogen.app.arena.app import arena_app
from ludogen.app.arena.database import Database
from ludogen.games import catalog
from ludogen.games.playing import AnyMove


class Rules(ludogen.Settings, frozen=True):
    pile: int = 7
    prize: float = 1


@dataclass(frozen=True)
class Move:
    take: int


@dataclass(frozen=True)
class View:
    rules: Rules
    seat: int | None
    to_move: int | None
    pile: int
    scores: tuple[float, ...] = (0, 0)
    events: tuple[ludogen.Event, ...] = ()

    def legal_moves(self):
        is_mine = self.to_move is not None and self.seat == self.to_move
        return [Move(n) for n in (1, 2) if n <= self.pile and is_mine]


class Counting(ludogen.Adviser):
    def rank(self, view, rng):
        advice = [
            ludogen.Advice(m, float((view.pile - m.take) % 3 == 0)) for m in view.legal_moves()
        ]
        return sorted(advice, key=lambda each: -each.value)


class Nim(ludogen.Game):
    name, view_type, move_type, how_to_type, seats = "nim", View, Move, "1 or 2", range(2, 3)
    players: ClassVar = {"random": lambda _: AnyMove(), "counting": lambda _: Counting()}

    def __init__(self, rules=None):
        self.rules = Rules(**rules or {})

    def start(self, seats, luck):
        return View(self.rules, None, 0, self.rules.pile)

    def to_move(self, state):
        return state.to_move

    def view(self, state, seat):
        return replace(state, seat=seat)

    def check(self, view, move):
        if move not in view.legal_moves():
            raise ludogen.InputError("Take 1 or 2.")

    def apply(self, state, move, luck):
        if pile := state.pile - move.take:
            return replace(state, pile=pile, to_move=1 - state.to_move)
        scores = tuple(self.rules.prize * (seat == state.to_move) for seat in (0, 1))
        return replace(state, pile=0, to_move=None, scores=scores)

    def result(self, state):
        return ludogen.Result.ranked_by(state.scores, state.scores)

    def adviser(self):
        return Counting()

    def show(self, view, names):
        return [self.situation(view)]

    def situation(self, view):
        return f"{view.pile} left"

    def read_move(self, view, text):
        return Move(int(text))


class SimpleNim(ludogen.SimpleGame):
    name = "nim"

    def start(self, seats, luck):
        return 7, 0

    def to_move(self, state):
        return state[1] if state[0] else None

    def legal_moves(self, state):
        return [n for n in (1, 2) if n <= state[0]]

    def apply(self, state, move, luck):
        return state[0] - move, 1 - state[1]

    def scores(self, state):
        return (0, 0) if state[0] else (state[1], 1 - state[1])

    def features(self, state, move):
        return {"leaves threes": (state[0] - move) % 3 == 0}

    # The names of abilities are free for a user's own helpers.
    solve = standing = problem = label = moves = None


@pytest.fixture(params=[Nim, SimpleNim])
def built_in(request, monkeypatch):
    monkeypatch.setitem(sys.modules, "ludogen.games.nim", SimpleNamespace(Nim=request.param))
    monkeypatch.setitem(catalog.BUILTIN_GAMES, "nim", catalog.BuiltinGame("Nim"))
    return request.param


def test_a_listed_game_is_in_the_arena(built_in, tmp_path, runs):
    with closing(Database(tmp_path / "arena.sqlite")) as database:
        app = arena_app(database, runs)
        with TestClient(app, base_url="http://127.0.0.1") as client:
            assert "nim" in client.get("/api/lobby").text
            assert "nim" in client.get("/openapi.json").text
            assert client.post("/api/rules", json={"game": "nim"}).status_code == 200


@pytest.mark.slow
def test_a_listed_game_has_the_shared_commands(built_in, cli):
    assert cli("match", "nim", "random", "random", "--games", 4).code == 0
    assert cli("playtest", "nim", "--games", 4, "--direct").code == 0
    assert cli("check", "nim").code == 0
    with pytest.raises(ludogen.InputError, match="no net to train"):
        ludogen.train("nim")
    evolved = cli("evolve", "nim", "--generations", 1, "--run", "a", "--direct", "--no-report")
    if built_in is Nim:
        assert "cannot be evolved as it is" in evolved.refusal
    else:
        assert ludogen.evolve(run="a", more=1, report=False).champion.value == 0.5


def test_scores_keep_their_fractions():
    options = {"rules": {"prize": 0.5}, "games": 4}
    match = ludogen.match(Nim, "counting", "random", fixed_seats=True, run="m", **options)
    assert match.mean_score == [0.5, 0]
    ludogen.tournament(Nim, "counting", "random", run="t", **options)
    assert ludogen.sql("SELECT sum(score) FROM games").item() == 4
