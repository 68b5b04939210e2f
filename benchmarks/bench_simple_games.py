"""Games written once: solving Pig, playing it over its table, and the tree search."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from measuring import Ratio, launch, require, seconds

import ludogen
from ludogen.games.playing import game_seeds, play_games, rotations
from ludogen.games.simple.model import model_of
from ludogen.games.simple.playouts import through_rules

PIG = f"{Path(__file__).parents[1]}/examples/pig_game.py:Pig"
KERNEL_GAMES, PYTHON_GAMES = 400_000, 2000
SEARCH_GAMES, SIMULATIONS = 400, 200


class LoadedDie:
    def __init__(self) -> None:
        self.face, self.is_rolled = 1, False

    def roll(self) -> int:
        self.is_rolled = True
        return self.face


def bare_pass(pig: Any) -> int:
    """Visit every state, move and face once, and keep nothing but the states that were seen."""
    die = LoadedDie()
    waiting = [pig.start(2, die)]
    seen = set(waiting)
    while waiting:
        if pig.to_move(state := waiting.pop()) is None:
            continue
        for move in pig.legal_moves(state):
            for die.face in range(1, 7):
                die.is_rolled = False
                if (after := pig.apply(state, move, die)) not in seen:
                    seen.add(after)
                    waiting.append(after)
                if not die.is_rolled:
                    break
    return len(seen)


def solving() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as cache:
        process = launch("solve", PIG, "--cache", cache)  # which also compiles the kernels
        peak = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    yield Ratio("the memory of `solve` for Pig, to 1 GB", peak, 1000, "MB", at_most=1)
    pig, states = ludogen.load_game(PIG), {}
    ours, bare = seconds(
        lambda: states.update(ours=ludogen.solve(type(pig)).states),  # a class is never cached
        lambda: states.update(bare=bare_pass(pig)),
        repeats=1,
    )
    assert states["ours"] == states["bare"]
    yield Ratio("solving Pig, to a bare pass over its states", ours, bare, "s", at_most=3)


def playing() -> Iterator[Ratio]:
    pig: Any = ludogen.load_game(PIG)
    lineups, seeds = rotations(2, 0, KERNEL_GAMES), game_seeds(0, "match", 0, KERNEL_GAMES)
    few = lineups[:PYTHON_GAMES], seeds[:PYTHON_GAMES]
    pig.player("perfect").prepare(2)
    for name in ("perfect", "random"):
        players = [pig.player(name)] * 2
        ours, python = seconds(
            lambda: play_games(pig, players, lineups, seeds),  # noqa: B023
            lambda: through_rules(model_of(pig), players, *few),  # noqa: B023
            repeats=3,
        )
        rates = KERNEL_GAMES / ours, PYTHON_GAMES / python
        what = f"Pig by {name} players on one core, over its table to through its rules"
        yield Ratio(what, *rates, "games a second", at_least=100)


def searching() -> Iterator[Ratio]:
    require("pyspiel")
    import pyspiel

    class TheirSearch(ludogen.Player):
        def move(self, view: Any, rng: np.random.Generator) -> int:
            state, seed = view.state.state, int(rng.integers(2**31))
            evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
            # As in OpenSpiel's own example: an exploration constant of 2, and solving on.
            bot = pyspiel.MCTSBot(
                state.get_game(), evaluator, 2, SIMULATIONS, 1000, True, seed, False
            )
            return bot.step(state)

    ours = f"search:simulations={SIMULATIONS}"
    result = ludogen.match("openspiel:connect_four", ours, TheirSearch(), games=SEARCH_GAMES)
    (low, high), share = result.interval[0], result.win_rate[0]
    what = f"search's share against OpenSpiel's MCTS at Connect Four ({low:.1%} to {high:.1%})"
    yield Ratio(what, share * SEARCH_GAMES, SEARCH_GAMES, "games", at_least=0.45)


def measure() -> Iterator[Ratio]:
    yield from solving()
    yield from playing()
    yield from searching()
