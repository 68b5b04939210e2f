"""Checking a match's arguments, seating its players, and cutting its games into batches."""

from dataclasses import dataclass
from pathlib import Path

from ...common.errors import InputError
from ...common.user_code import CodeFile, blaming_user_code, code_files
from ...evolution.streams import check_seed
from ...games.abilities import Refereeing, prepare_player, teams_of
from ...games.game import AnyGame, AnyPlayer
from ...players.loading import caveats, labels_of, load_player
from ...scoring.pools import check_workers
from ...store.export import output_path
from ...store.finding import open_run
from ...store.manifest import Manifest
from ...store.run import Run
from ..job import requested_game
from ..resuming import rules_name
from .request import MatchRequest

MAX_GAMES = 1_000_000_000
MAX_STORED_GAMES = 10_000_000


@dataclass(frozen=True)
class _Match:
    run: Run | None
    """Where the games are stored, if anywhere."""
    picture: Path | None

    @property
    def name(self) -> str:
        return self.run.name if self.run else "match"

    @property
    def stored_in(self) -> list[Run]:
        return [self.run] if self.run else []


@dataclass(frozen=True)
class StoredMatch(_Match):
    """A match is stored whole when it ends, so all that is left to do is to add it up."""

    run: Run


@dataclass(frozen=True)
class MatchPlan(_Match):
    game: AnyGame
    players: list[AnyPlayer]
    names: list[str]
    games: int
    seed: int
    fixed_seats: bool
    threads: int | None
    dask: str | None
    files: list[CodeFile]

    def notes(self) -> list[str]:
        """Who are partners, and which players are not as exact as their names say."""
        partners = [
            f"{' and '.join(self.names[seat] for seat in team)} are a team."
            for team in teams_of(self.game, len(self.players))
            if len(team) > 1
        ]
        return [*partners, *caveats(self.game, len(self.players), self.names)]

    def manifest(self) -> Manifest:
        return Manifest(
            kind="match",
            problem=self.game.name,
            recipe={
                "players": self.names,
                "games": self.games,
                "fixed_seats": self.fixed_seats,
                "teams": list(teams_of(self.game, len(self.players))),
                "notes": self.notes(),
                "objective": Refereeing.of(self.game).objective(),
            },
            seed=self.seed,
            rules_name=rules_name(self.game.rules, self.game.name),
            rules=self.game.rules.model_dump(mode="json"),
        )


def plan_match(request: MatchRequest) -> MatchPlan | StoredMatch:
    """The players load last, because some take seconds to."""
    games, players, runs = request.games, request.players, request.runs
    picture = None if request.plot is None else output_path(request.plot, (".png", ".svg"))
    run = None if request.run is None else Run(request.run, runs)
    if run and run.exists():
        if run.manifest.kind != "match" or request.given(local=False).keys() != {"run"}:
            raise InputError(f"There is already a run named {run.name}. Pick another --run.")
        if not run.length():
            raise InputError(f"Run {run.name} stored no game. Play the match under another --run.")
        return StoredMatch(open_run(run.name, runs, "match"), picture)
    most = MAX_GAMES if run is None else MAX_STORED_GAMES
    if not 1 <= games <= most:
        raise InputError(f"games must be from 1 to {most:,}, not {games:,}.")
    game = requested_game(request, players)
    seed = check_seed(request.seed)
    check_workers(request.threads, request.dask)
    game.check_seats(len(players))
    with blaming_user_code():
        seated = [load_player(game, player, runs=runs) for player in players]
        for player in seated:
            prepare_player(player, len(seated))
    return MatchPlan(
        game=game,
        players=seated,
        names=labels_of(players),
        games=games,
        seed=seed,
        fixed_seats=request.fixed_seats,
        threads=request.threads,
        dask=request.dask,
        files=code_files(request.game, *players),
        run=run,
        picture=picture,
    )
