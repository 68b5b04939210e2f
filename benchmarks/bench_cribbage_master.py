"""`master` beside `expert`: its wins, its time, and how true its stated chances are."""

from collections.abc import Iterator

import numpy as np
from measuring import Ratio, seconds

import ludogen
from ludogen.games.playing import steps

GAMES, TIMED_GAMES, WATCHED_GAMES, SEED = 40_000, 500, 5000, 2027


def stated_and_won(rival: str) -> np.ndarray:
    """A row for each of master's moves: its stated chance, and whether it won."""
    game, rng, rows = ludogen.load_game("cribbage"), np.random.default_rng(0), []
    master, other = game.player("master"), game.player(rival)

    class Recorder(ludogen.Player):
        def move(self, view: object, rng: np.random.Generator) -> object:
            best = master.rank(view, rng)[0]
            stated.append((view.seat, best.value))
            return best.move

    for number in range(WATCHED_GAMES):
        stated, luck = [], ludogen.Luck(SEED + number)
        players = [Recorder(), Recorder() if rival == "master" else other][:: 1 - 2 * (number % 2)]
        *_, last = steps(game, game.start(2, luck), players, luck, int(rng.integers(2**63)))
        rows += [(chance, game.result(last.state).wins[seat]) for seat, chance in stated]
    return np.array(rows)


def measure() -> Iterator[Ratio]:
    master, expert = seconds(
        lambda: ludogen.match("cribbage", "master", "master", games=TIMED_GAMES, threads=1),
        lambda: ludogen.match("cribbage", "expert", "expert", games=TIMED_GAMES, threads=1),
        repeats=3,
    )
    each = 1000 / TIMED_GAMES
    yield Ratio("a game by master, to one by expert", master * each, expert * each, "ms", at_most=5)
    result = ludogen.match("cribbage", "master", "expert", games=GAMES, seed=SEED)
    (low, high), share = result.interval[0], result.win_rate[0]
    what = f"master's wins against expert ({low:.1%} to {high:.1%})"
    yield Ratio(what, share * GAMES, GAMES, "games", at_least=0.515)
    for rival in ("expert", "master"):
        stated, won = stated_and_won(rival).T
        tenth = np.minimum(stated * 10, 9).astype(int)
        gaps = 100 * np.bincount(tenth, won - stated) / np.bincount(tenth)
        what = f"its largest error in a tenth against {rival}, of {gaps.round(1).tolist()}"
        yield Ratio(what, np.abs(gaps).max(), 2, "points", at_most=1 if rival == "expert" else None)
