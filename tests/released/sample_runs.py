"""Small runs of every kind, made through the public API.

`python tests/released/sample_runs.py FILE.zip` stores them for a release.
"""

import json
import shutil
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import ludogen
from ludogen.app.arena.database import Database, Record
from ludogen.app.arena.table import Table
from ludogen.games.abilities import Recording

OWN_PROBLEM = f"{Path(__file__).parents[1]}/fixtures/release-1/blend.py:Blend"
SECOND = f"{Path(__file__).parents[1]}/fixtures/release-2"
OWN_GAME = f"{SECOND}/raffle.py:Raffle"
GRID = {"rounds": [10, 12]}
SPARE_DICE = {"loaded": [{"name": "odd", "seat": 2}]}
FEW = {"population": 24, "trials": 40, "contender_trials": 40, "holdout_trials": 40}
NET = {"games": 60, "layers": 8, "steps": 20, "batch": 32, "exam_games": 20, "rounds": 3}


def evolution(problem, settings, **options):
    options |= {"settings": FEW | settings, "generations": 6, "seed": 7, "report": False}
    return partial(ludogen.evolve, problem, **options)


RUNS = {
    "knime": evolution("farkle-table", {"population": 36, "top": 3}, recipe="knime"),
    "zilch": evolution("farkle-turn", {}, rules="zilch"),
    "islands": evolution(
        "farkle-turn", {"islands": 3, "restart_after": 1, "selection": "tournament"}
    ),
    "cribbage-game": evolution("cribbage-game", {"pool": 2, "pool_every": 2}),
    "kingdomino-board": evolution(
        "kingdomino-board", {"islands": 2, "restart_after": 1, "keep_genomes": "all"}
    ),
    "own": evolution(OWN_PROBLEM, {}),
    "training": partial(ludogen.train, "kingdomino", settings=NET, seed=7),
    "tournament": partial(ludogen.tournament, "farkle", "naive", "random", "max-turn", games=200),
}

MORE_RUNS = {
    "cma": evolution("farkle-turn", {}, recipe="cma"),
    "cma-branch": partial(ludogen.evolve, branch="cma@3", more=2, report=False),
    "separable": evolution(f"{SECOND}/wide.py:Wide", {}, recipe="cma"),
    "eda": evolution(f"{SECOND}/wide.py:Coins", {}, recipe="eda"),
    "raffle": evolution(OWN_GAME, {}),
    "raffle-league": partial(ludogen.tournament, OWN_GAME, "run:raffle", "random", games=200),
    "playtest": partial(ludogen.playtest, OWN_GAME, games=20, player="greedy", grid=GRID),
    "match": partial(ludogen.match, "cribbage", "greedy", "random", games=4),
}
"""The kinds that the first release did not have."""
ARENA_GAMES = {OWN_GAME: {}, "openspiel:quoridor": {"board_size": 5}, "farkle": SPARE_DICE}


def store_arena_games(path):
    """Ten moves of each game, and a file of the views that they lead to."""
    views = {}
    with closing(Database(path / "arena.sqlite")) as database:
        for name, rules in ARENA_GAMES.items():
            game = ludogen.load_game(name, rules)
            seats = [{"kind": "person", "name": "A", "player": None, "move_seconds": None}] * 2
            stored = game.rules.model_dump(mode="json")
            record = Record(game.name, game.name, stored, seats, bytes(32))
            database.add_game(
                record := record._replace(behaviour=Recording.of(game).behaviour_digest(2)),
                over=False,
            )
            table = Table(record, game, [])
            for ply in range(10):
                table.play(table.to_move, ply, game.legal_moves(table.state)[-1], database)
            views[game.name] = game.situation(game.view(table.state, table.to_move))
    (path / "arena.json").write_text(json.dumps(views, indent=1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as store:
        for name, make in (RUNS | MORE_RUNS).items():
            make(run=name, runs=store)
        Path(store, "playtest/report.html").unlink()
        store_arena_games(Path(store))
        shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", store)
