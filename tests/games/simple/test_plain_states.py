"""States and rules as a Python programmer writes them."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

import pytest
from support import CANT_STOP, quick

import ludogen
from ludogen.games.catalog import games_in
from ludogen.games.draws import QuickLuck
from ludogen.games.simple.model import model_of


class Die(Enum):
    """Its brains, footprints and shots."""

    GREEN, YELLOW, RED = (3, 2, 1), (2, 2, 2), (1, 2, 3)


class Move(Enum):
    ROLL, STOP = range(2)


@dataclass
class Turn:
    cup: dict = field(default_factory=lambda: {Die.GREEN: 6, Die.YELLOW: 4, Die.RED: 3})
    runners: list = field(default_factory=list)
    tally: Counter = field(default_factory=Counter)
    is_over: bool = False


class ZombieTurn(ludogen.SimpleGame):
    name, seats = "zombie-turn", 1

    def start(self, seats, luck):
        return Turn()

    def to_move(self, turn):
        return None if turn.is_over else 0

    def legal_moves(self, turn):
        return list(Move) if sum(turn.cup.values()) + len(turn.runners) >= 3 else [Move.STOP]

    def apply(self, turn, move, luck):
        if move is Move.STOP:
            return Turn(tally=Counter(brain=turn.tally["brain"]), is_over=True)
        hand, turn.runners = turn.runners, []
        while len(hand) < 3:
            left = [die for die in Die if turn.cup[die]]
            hand.append(luck.choice(left, [turn.cup[die] for die in left]))
            turn.cup[hand[-1]] -= 1
        for die in hand:
            if (face := luck.choice(["brain", "run", "shot"], die.value)) == "run":
                turn.runners.append(die)
            else:
                turn.tally[face] += 1
        turn.runners.sort(key=list(Die).index)
        turn.tally = Counter(brain=turn.tally["brain"], shot=turn.tally["shot"])
        return Turn(is_over=True) if turn.tally["shot"] >= 3 else turn

    def scores(self, turn):
        return [turn.tally["brain"]]


class Race(ludogen.SimpleGame):
    name = "race"

    class Rules(ludogen.Settings):
        faces: tuple[int, ...] = (1, 2, 3)

    def start(self, seats, luck):
        return 0, 0, 0

    def to_move(self, state):
        return None if max(state[1:]) >= 6 else state[0]

    def legal_moves(self, state):
        return [Move.ROLL, Move.STOP]

    def step(self, move, luck):
        return luck.choice(self.rules.faces) if move is Move.ROLL else 2

    def apply(self, state, move, luck):
        places = [
            place + self.step(move, luck) if seat == state[0] else place
            for seat, place in enumerate(state[1:])
        ]
        return 1 - state[0], *places

    def scores(self, state):
        return state[1:]


class RaceInPlace(Race):
    def start(self, seats, luck):
        return {"seat": 0, "places": [0, 0], "moved": set()}

    def to_move(self, state):
        return None if max(state["places"]) >= 6 else state["seat"]

    def apply(self, state, move, luck):
        state["places"][state["seat"]] += self.step(move, luck)
        state["moved"].add(state["seat"])
        state["seat"] ^= 1
        return state

    def scores(self, state):
        return state["places"]


@pytest.mark.quality
def test_a_turn_of_zombie_dice_has_its_known_value():
    assert all(each.ok for each in ludogen.check(ZombieTurn))
    assert ludogen.solve(ZombieTurn).value == pytest.approx(2.25855097, abs=1e-8)


def test_a_state_that_is_changed_in_place_plays_as_one_that_is_not():
    rules = {"faces": "1, 4"}
    values = [ludogen.solve(game, rules=rules) for game in (Race, RaceInPlace)]
    assert values[0].value == pytest.approx(values[1].value)
    assert values[0].value != ludogen.solve(Race).value
    matches = [
        ludogen.match(game, "search:simulations=10", "random", games=20, rules=rules)
        for game in (Race, RaceInPlace)
    ]
    assert matches[0].mean_score == matches[1].mean_score


def test_an_enum_shows_as_its_word():
    model = model_of(RaceInPlace())
    state = model.start(2, QuickLuck(0))
    assert [model.label(state, 0, move) for move in model.moves(state)] == ["roll", "stop"]


def test_a_file_holds_a_game_and_its_subclass_and_check_takes_a_rule(cli):
    text = Path(__file__).read_text().partition("\n\n\n@pytest")[0]
    Path("games.py").write_text(text.replace("from support import CANT_STOP, quick", ""))
    assert games_in("games.py") == ["games.py:ZombieTurn", "games.py:RaceInPlace"]
    assert cli("check", "games.py:Race", "--rule", "faces=1,2", "--json").json["ok"]
    assert "faces" in cli("check", "games.py:Race", "--rule", "faces=1,x").refusal


@pytest.mark.slow
def test_evolve_takes_a_number_of_seats_and_keeps_it():
    sizes = {"population": 6, "top": 2, "trials": 1, "contenders": 0, "holdout_trials": 2}
    quick(CANT_STOP, seats=3, run="three", generations=1, settings=sizes)
    ludogen.evolve(CANT_STOP, run="three", more=1, report=False)
    assert ludogen.sql("SELECT seats FROM runs").item() == 3
    with pytest.raises(ludogen.InputError, match="number of seats"):
        ludogen.evolve(CANT_STOP, run="three", seats=4, more=1)
