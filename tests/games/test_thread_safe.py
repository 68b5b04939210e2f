"""Threads share a player only if its own class says that they may."""

import threading

import pytest

import ludogen
from ludogen.games.catalog import GAMES
from ludogen.games.playing import shares_threads

FLOWS = [ludogen.match, ludogen.tournament]
SHORT = {"target": 500}


class Undeclared(ludogen.Player):
    """Notes the threads that it moves in. Each waits there until `expected` have arrived."""

    def __init__(self, expected):
        self.threads = set()
        self.barrier = threading.Barrier(expected, timeout=60)

    def move(self, view, rng):
        if threading.get_ident() not in self.threads:
            self.threads.add(threading.get_ident())
            self.barrier.wait()
        return view.legal_moves()[-1]


class Declared(Undeclared):
    thread_safe = True


class Inheriting(Declared):
    pass


def play(flow, player):
    return flow("farkle", player, "naive", games=40, rules=SHORT, threads=2)


@pytest.mark.parametrize("flow", FLOWS)
def test_a_thread_safe_player_moves_in_two_threads_at_once(flow):
    play(flow, player := Declared(expected=2))
    assert len(player.threads) == 2


@pytest.mark.parametrize("flow", FLOWS)
@pytest.mark.parametrize("kind", [Undeclared, Inheriting])
def test_any_other_player_moves_in_one_thread(flow, kind):
    play(flow, player := kind(expected=1))
    assert len(player.threads) == 1


def test_threads_change_no_result():
    shared, alone = (play(ludogen.match, player) for player in (Declared(2), Undeclared(1)))
    assert (shared.win_rate, shared.mean_score) == (alone.win_rate, alone.mean_score)


@pytest.mark.parametrize("name", GAMES)
def test_every_built_in_player_declares_that_it_is_thread_safe(name):
    game = ludogen.load_game(name, SHORT if name == "farkle" else None)
    assert [each for each in game.players if not shares_threads(game.player(each))] == []
