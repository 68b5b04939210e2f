"""Checking a tournament's arguments, and completing them from the stored run that it resumes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import comb

from ...common.errors import InputError
from ...common.text import as_name
from ...common.user_code import CodeFile, blaming_user_code, code_files
from ...evolution.streams import check_seed
from ...games.abilities import Refereeing, prepare_player, teams_of
from ...games.game import AnyGame, seat_counts
from ...players.arena_client import (
    MAX_MOVE_SECONDS,
    MIN_MOVE_SECONDS,
    Entrant,
    RemoteEntrant,
    any_remote,
    remote_named,
)
from ...players.loading import (
    Runs,
    code_of,
    fingerprints_of,
    is_stored,
    labels_of,
    load_player,
    names_a_file,
    pinned,
)
from ...scoring.pools import check_workers
from ...store.manifest import Manifest
from ...store.run import Run
from ..job import requested_game
from ..resuming import RunPlan, find_run, refuse_changes, refuse_edits, rules_name, stored_game
from .entrants import Entrants
from .request import TournamentRequest

MAX_ENTRANTS = 50
MAX_GAMES = 10_000_000
"""The most games in the whole tournament."""
DEFAULT_GAMES, DEFAULT_REMOTE_GAMES = 1000, 20
"""The default number of games for each pair."""


@dataclass(frozen=True, kw_only=True)
class TournamentPlan(RunPlan):
    request: TournamentRequest
    entrants: Entrants
    files: list[CodeFile]

    @property
    def games_per_pair(self) -> int:
        return self.manifest.recipe["games"]

    @property
    def invite(self) -> str:
        """The invite code of our own seats in the arena. It is the same when the run resumes."""
        return sha256(f"{self.run.folder}{self.manifest.started}".encode()).hexdigest()


def plan_tournament(request: TournamentRequest) -> TournamentPlan:
    runs = request.runs
    run, stored = find_run(request.run, runs, "tournament", title="tournament")
    if stored:
        played = {"entrants": _stored_entrants(run), "games": stored.recipe["games"]}
        request = request.filled_from(played | stored_game(run, request.game))
    if not request.game or not 2 <= len(request.entrants) <= MAX_ENTRANTS:
        raise InputError(f"A tournament needs a game, and 2 to {MAX_ENTRANTS} entrants.")
    entrants = [remote_named(each) or each for each in request.entrants]
    names = labels_of([e.label if isinstance(e, RemoteEntrant) else e for e in entrants])

    # A champion is pinned once, and stays the same player however its run grows.
    if stored and names == stored.recipe["entrants"]:
        pins = stored.recipe["players"]
    else:
        pins = [_pin(entrant, runs) for entrant in entrants]
    game = requested_game(request, pins)
    seats = _seats_for_two(game)
    games = _games_per_pair(request.games, entrants)
    check_workers(request.threads, request.dask)
    _check_options(request)
    if seats > 2 and any_remote(entrants):
        raise InputError(f"A remote entrant cannot play a whole team of {game.name}.")
    if not Refereeing.of(game).decodes_views and any_remote(entrants):
        _check_arena_can_seat(game, entrants, pins)
    seed = check_seed(0 if request.seed is None else request.seed)

    sources = {name: pin or each for name, pin, each in zip(names, pins, entrants, strict=True)}
    with blaming_user_code():
        files = fingerprints_of(game, seats, sources, runs)
        code = code_of(game, sources)
    manifest = Manifest(
        kind="tournament",
        problem=game.name,
        unit="rating",
        seed=seed,
        rules_name=rules_name(game.rules, game.name, request.rules),
        rules=game.rules.model_dump(mode="json"),
        recipe={"entrants": names, "players": pins, "games": games, "files": files}
        | ({"objective": "score"} if Refereeing.of(game).objective() == "score" else {}),
    )
    if stored:
        refuse_changes(run, manifest, rules=game.rules, adjustable={"files"})
        refuse_edits(run, files, code)

    with blaming_user_code():
        players = [_load(game, seats, each, runs) for each in sources.values()]
    return TournamentPlan(
        files=code_files(request.game, *(e for e in entrants if not isinstance(e, RemoteEntrant))),
        request=request,
        run=run,
        entrants=Entrants(game, seats, names, players, seed, pins),
        code=code,
        manifest=stored or manifest,
    )


def _seats_for_two(game: AnyGame) -> int:
    """The smallest table with two sides. Each entrant plays all the seats of one."""
    seats = next((n for n in seat_counts(game) if len(teams_of(game, n)) == 2), 2)
    if len(teams_of(game, most := seat_counts(game)[-1])) == 1 < most:
        raise InputError(f"{game.name} is co-operative, so it has no rivals to rate. Use `match`.")
    game.check_seats(seats)
    return seats


def _stored_entrants(run: Run) -> list[str] | InputError:
    """The names as they were typed, without the ` #2` that tells duplicates apart."""
    stored = run.manifest
    if not all(stored.recipe["players"]):
        return InputError(
            f"Name the entrants of {run.name} again: no file or secret is read from a run."
        )
    return [re.sub(r" #\d+$", "", name) for name in stored.recipe["entrants"]]


def _pin(entrant: str | Entrant, runs: Runs) -> str | None:
    """A lasting name for a built-in or stored player. Any other has none that may be stored."""
    if isinstance(entrant, str) and not names_a_file(entrant):
        return pinned(entrant, runs)
    return None


def _games_per_pair(games: int | None, entrants: Sequence[str | Entrant]) -> int:
    if games is None:
        games = DEFAULT_REMOTE_GAMES if any_remote(entrants) else DEFAULT_GAMES
    pairs = comb(len(entrants), 2)
    if games < 2 or games % 2 or games * pairs > MAX_GAMES:
        raise InputError(
            f"games must be even, so that seats rotate, and at most {MAX_GAMES:,} in all."
        )
    return games


def _check_options(request: TournamentRequest) -> None:
    """Check what may change from one start of a run to the next."""
    if not MIN_MOVE_SECONDS <= request.move_seconds <= MAX_MOVE_SECONDS:
        raise InputError(
            f"move_seconds must be from {MIN_MOVE_SECONDS} to {MAX_MOVE_SECONDS:,}, "
            f"not {request.move_seconds}."
        )


def _check_arena_can_seat(
    game: AnyGame, entrants: Sequence[object], pins: Sequence[str | None]
) -> None:
    for entrant, pin in zip(entrants, pins, strict=True):
        is_known = pin and (is_stored(pin) or as_name(pin) in game.players)
        if not (is_known or isinstance(entrant, RemoteEntrant)):
            raise InputError(
                f"In {game.name}, a remote entrant meets only players that the arena can seat: "
                f"{', '.join(game.players)} or run:NAME. Leave out {labels_of([entrant])[0]}."
            )


def _load(game: AnyGame, seats: int, entrant: str | Entrant, runs: Runs) -> Entrant:
    if isinstance(entrant, RemoteEntrant):
        return entrant
    player = load_player(game, entrant, runs=runs)
    prepare_player(player, seats)
    return player
