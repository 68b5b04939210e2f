"""Checking a match's arguments, seating its players, and cutting its games into batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from ..common.errors import InputError
from ..common.threads import thread_count
from ..common.user_code import blaming_user_code
from ..evolution.streams import check_seed
from ..games.catalog import GameLike
from ..games.game import AnyGame, AnyPlayer
from ..store.export import output_path
from ..store.manifest import Manifest
from ..store.run import Run
from .players import caveats, game_for, labels_of, load_player, shares_threads
from .resuming import rules_name

MAX_GAMES = 1_000_000_000
MAX_STORED_GAMES = 10_000_000
BATCHES = 100
"""How many a match has, unless its games are too few or too many for that."""
MAX_BATCH = 200_000


@dataclass(frozen=True)
class MatchPlan:
    game: AnyGame
    players: list[AnyPlayer]
    names: list[str]
    games: int
    seed: int
    fixed_seats: bool
    threads: int
    run: Run | None
    """Where to store the games."""
    picture: Path | None

    def batches(self) -> list[range]:
        """The numbers of each batch's games. Each begins with a fresh rotation of the seats."""
        seats = len(self.players)
        cycles = ceil(self.games / seats)
        count = max(min(BATCHES, cycles), ceil(self.games / MAX_BATCH))
        edges = [min(cycles * n // count * seats, self.games) for n in range(count + 1)]
        return [range(first, end) for first, end in pairwise(edges)]

    def lineups(self, batch: range) -> np.ndarray:
        """The player in each seat, as [game, seat]."""
        seats = len(self.players)
        if self.fixed_seats:
            return np.tile(np.arange(seats), (len(batch), 1))
        return self.game._teams(seats).seatings(batch.start, len(batch))

    def notes(self) -> list[str]:
        """Who are partners, and which players are not as exact as their names say."""
        partners = [
            f"{' and '.join(self.names[seat] for seat in team)} are a team."
            for team in self.game._teams(len(self.players))
            if len(team) > 1
        ]
        return [*partners, *caveats(self.game, len(self.players), self.names)]

    def manifest(self) -> Manifest:
        return Manifest(
            kind="match",
            problem=self.game.name,
            recipe={"players": self.names, "games": self.games, "fixed_seats": self.fixed_seats},
            seed=self.seed,
            rules_name=rules_name(self.game.rules, self.game.name),
            rules=self.game.rules.model_dump(mode="json"),
        )


def plan_match(
    game: GameLike,
    players: Sequence[str | AnyPlayer],
    *,
    games: int,
    seed: int,
    fixed_seats: bool,
    rules: Any,
    threads: int | None,
    run: str | None,
    plot: str | Path | None,
    runs: str | Path | None,
) -> MatchPlan:
    """Check the arguments of `match`. The players load last, because some take seconds to."""
    most = MAX_GAMES if run is None else MAX_STORED_GAMES
    if not 1 <= games <= most:
        raise InputError(f"games must be from 1 to {most:,}, not {games:,}.")
    game = game_for(game, rules, players, runs)
    seed = check_seed(seed)
    threads = thread_count(threads)
    game.check_seats(len(players))
    picture = None if plot is None else output_path(plot, (".png", ".svg"))
    new_run = None if run is None else Run(run, runs)
    if new_run and new_run.exists():
        raise InputError(f"There is already a run named {new_run.name}. Pick another --run.")
    with blaming_user_code():
        seated = [load_player(game, player, runs=runs) for player in players]
        for player in seated:
            player._prepare(len(seated))
    return MatchPlan(
        game=game,
        players=seated,
        names=labels_of(players),
        games=games,
        seed=seed,
        fixed_seats=fixed_seats,
        threads=threads if all(map(shares_threads, seated)) else 1,
        run=new_run,
        picture=picture,
    )
