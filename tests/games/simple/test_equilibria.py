"""Simultaneous moves, playing for a score, and exact grades with hidden information."""

import io
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from support import GOOFSPIEL

import ludogen
from ludogen.games.draws import QuickLuck
from ludogen.games.simple.model import model_of
from ludogen.games.simple.openspiel import RESAMPLED

ENDINGS = {"cc": 1, "bc": 2, "cbc": 2, "bf": 1, "cbf": 1}
"""The stake after each series of checks or calls, bets and folds."""
PAYOFFS = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]])


class Kuhn(ludogen.SimpleGame):
    name, objective = "kuhn", "score"

    def start(self, seats, luck):
        return luck.shuffled(range(3))[:2], ""

    def to_move(self, state):
        return None if state[1] in ENDINGS else len(state[1]) % 2

    def legal_moves(self, state):
        return "cf" if state[1].endswith("b") else "cb"

    def apply(self, state, move, luck):
        return state[0], state[1] + move

    def scores(self, state):
        cards, bets = state
        first_wins = bets == "bf" if bets.endswith("f") else cards[0] > cards[1]
        gain = ENDINGS.get(bets, 0) * (1 if first_wins else -1)
        return gain, -gain

    def hide(self, state, seat):
        return state[0][seat], state[1]

    def sample(self, known, seat, luck):
        own, bets = known
        other = luck.choice([card for card in range(3) if card != own])
        return (other, own) if seat else (own, other), bets

    def features(self, state, move):
        return {f"{move} with {state[0][self.to_move(state)]} after {state[1]}": 1}


class Forgetful(Kuhn):
    """A seat is shown its card only until it has moved."""

    def hide(self, state, seat):
        return super().hide(state, seat) if len(state[1]) < 2 else (None, state[1])

    def sample(self, known, seat, luck):
        return super().sample((known[0] if known[0] is not None else 1, known[1]), seat, luck)

    features = ludogen.SimpleGame.features


class Throws(ludogen.SimultaneousGame):
    """Rock, paper and scissors, where rock wins double. The equilibrium is 1/4, 1/2 and 1/4."""

    name, objective = "throws", "score"

    def start(self, seats, luck):
        return ()

    def to_move(self, state):
        return None if state else (0, 1)

    def legal_moves(self, state, seat):
        return range(3)

    def apply(self, state, moves, luck):
        return moves[0], moves[1]

    def scores(self, state):
        return (PAYOFFS[state], -PAYOFFS[state]) if state else (0, 0)


class Gamble(ludogen.SimpleGame):
    """A sure win of 1, or one chance in four of 10 and otherwise a loss of 1."""

    name = "gamble"

    def start(self, seats, luck):
        return 0

    def to_move(self, state):
        return None if state else 0

    def legal_moves(self, state):
        return ["safe", "gamble"]

    def apply(self, state, move, luck):
        return 1 if move == "safe" else luck.choice([10, -1], [1, 3])

    def scores(self, state):
        return state, -state


class GambleForScore(Gamble):
    objective = "score"


class Mixer(ludogen.Player):
    def move(self, view, rng):
        return rng.choice(3, p=self.chances(view))

    def chances(self, view):
        return [0.6, 0.3, 0.1]


@pytest.mark.parametrize(
    ("game", "value", "exploitability"),
    [
        (Kuhn, -1 / 18, 0.458333),
        ("openspiel:kuhn_poker", -1 / 18, 0.458333),
        pytest.param("openspiel:leduc_poker", -0.085606424078, 2.373611, marks=pytest.mark.slow),
    ],
)
def test_poker_has_its_published_values(game, value, exploitability):
    solved = ludogen.solve(game, player="random")
    assert (solved.value, solved.exploitability) == pytest.approx((value, exploitability), abs=1e-6)
    assert ludogen.solve(game, player="perfect").exploitability < 1e-6


def test_a_seat_remembers_what_it_has_seen():
    assert ludogen.solve(Forgetful).value == pytest.approx(-1 / 18)


@pytest.mark.slow
def test_goofspiel_is_fair_and_perfect_play_cannot_be_exploited():
    solved = ludogen.solve(GOOFSPIEL, player="perfect")
    assert solved.value == pytest.approx(0.5, abs=1e-9)
    assert solved.exploitability < 1e-6


def test_perfect_mixes_its_moves_by_the_chances_that_a_hint_gives(cli, monkeypatch):
    played = ludogen.match(Throws, "perfect", Mixer(), games=2000)
    low, high = played.score_interval[0]
    assert low < 0 < high
    Path("games.py").write_text(Path(__file__).read_text().replace("from support", "#"))
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nquit\n"))
    hint = cli("play", "games.py:Throws", "--against", "perfect").out
    assert hint.count("play it 25% of the time") == 2 and "1  (play it 50% of the time)" in hint


def test_a_players_own_chances_are_graded():
    best_reply = (PAYOFFS @ [0.6, 0.3, 0.1]).max()
    assert ludogen.solve(Throws, player=Mixer()).exploitability == pytest.approx(best_reply)


@pytest.mark.parametrize("player", ["greedy", "search"])
def test_the_second_to_choose_cannot_answer_the_first(player):
    played = ludogen.match(Throws, "random", player, games=150, fixed_seats=True)
    assert played.mean_score[1] < 0.7  # one who saw the choice would average 4/3


@pytest.mark.parametrize(("game", "value", "mean"), [(Gamble, 1, 1), (GambleForScore, 1.75, 1.75)])
def test_the_objective_decides_the_best_move(game, value, mean):
    assert ludogen.solve(game).value == pytest.approx(value)
    for player in ("perfect", "search"):
        played = ludogen.match(game, player, "random", games=300, fixed_seats=True)
        low, high = played.score_interval[0]
        assert low <= mean <= high and (low < high) == (game is GambleForScore)


@pytest.mark.slow
def test_evolution_breeds_a_player_that_bluffs_and_grades_it_by_its_exploitability():
    sizes = {"population": 60}
    ludogen.evolve(Kuhn, run="k", generations=40, settings=sizes, report=False, threads=1)
    exploitability = ludogen.solve(Kuhn, player="run:k").exploitability
    assert exploitability == pytest.approx(-ludogen.sql("SELECT value FROM champions").item())
    assert exploitability < 0.1  # no player that never mixes has under 1/6


def test_a_search_tells_apart_positions_that_look_alike():
    model = model_of(ludogen.load_game("openspiel:tic_tac_toe"))
    states = []
    for moves in ([0, 4, 8], [8, 4, 0]):
        state = model.start(2, luck := QuickLuck(0))
        for move in moves:
            state = model.apply(state, move, luck)
        states.append(state)
    assert states[0] == states[1]
    assert model.position_of(states[0], 1) != model.position_of(states[1], 1)


@pytest.mark.parametrize("name", RESAMPLED)
def test_openspiel_really_deals_the_hidden_cards_again(name):
    spiel, rng = pyspiel.load_game(name), np.random.default_rng(0)
    state = spiel.new_initial_state()
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    model, seat = model_of(ludogen.load_game(f"openspiel:{name}")), state.current_player()
    known = model.hide(type(model.start(spiel.num_players(), QuickLuck(0)))(state), seat)
    samples = [model.sample(known, seat, QuickLuck(seed)) for seed in range(12)]
    assert len(set(samples)) > 1
    assert all(model.hide(each, seat) == known for each in samples)
    others = ["random"] * (spiel.num_players() - 1)
    assert ludogen.match(model.game, "search:simulations=2", *others, games=2).games == 2


def test_a_search_is_refused_where_it_could_only_peek():
    assert ludogen.match("openspiel:phantom_ttt", "random", "random", games=2).games == 2
    with pytest.raises(ludogen.InputError, match="cannot guess at what is hidden"):
        ludogen.match("openspiel:phantom_ttt", "search", "random", games=2)
