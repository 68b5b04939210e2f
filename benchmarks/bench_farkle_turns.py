"""Simulated turns a second, for an evolving population of 400."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np
from measuring import Ratio, ask_peer, seconds

import ludogen
from ludogen.games.farkle import TableProblem, TurnProblem
from ludogen.scoring.scorer import Scorer
from ludogen.scoring.workers import Threads, just_wait

TURNS = 200_000


def measure() -> Iterator[Ratio]:
    peer = ask_peer("naive_farkle.py")["turns"]
    for problem in (TurnProblem(), TableProblem()):
        # From the middle of a run, where players differ and their turns last.
        run = ludogen.evolve(problem.name, generations=31, report=False).run
        stored = ludogen.sql("SELECT genes FROM genomes WHERE generation = 30", run=run)
        yield from compare(problem, np.array(stored["genes"].to_list()), peer)


def compare(problem: ludogen.Problem, genomes: np.ndarray, peer: float) -> Iterator[Ratio]:
    recipe = ludogen.Context(problem).recipe

    def play(threads: Threads, players: np.ndarray) -> object:
        return Scorer(problem, recipe, threads).scores(players, 1, TURNS, None)  # as a run does

    with closing(Threads(1)) as single, closing(Threads(2)) as pair:
        one, two, twice, alone = seconds(
            lambda: play(single, genomes),
            lambda: play(pair, genomes),
            lambda: pair.run(problem.score, [(genomes, 1, TURNS)] * 2, just_wait),
            lambda: play(single, genomes[:1]),
            repeats=25,  # on shared cores, one round's ratio swings by a third
        )
    turns, name, unit = len(genomes) * TURNS, problem.name, "turns a second"
    yield Ratio(f"{name}, one core, to farkle-simulation", turns / one, peer, unit, at_least=3000)
    yield Ratio(f"{name}, one player alone, to farkle-simulation", TURNS / alone, peer, unit)
    yield Ratio(f"{name}, two threads to one", turns / two, turns / one, unit, at_least=1.7)
    # Nothing is split or joined here, so this is the most that the machine's cores allow.
    yield Ratio(f"{name}, two whole jobs at once, to one", 2 * turns / twice, turns / one, unit)
