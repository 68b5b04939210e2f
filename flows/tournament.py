"""A round robin of two-player games. Each leg is stored as it ends, so it resumes."""

from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from ..common.user_code import blaming_user_code
from ..games.catalog import GameLike
from ..games.game import AnyPlayer
from ..runtime.arena_client import ArenaClient
from ..runtime.entrants import any_remote
from ..runtime.results import Standings, standings_of
from ..runtime.tournament_plan import TournamentPlan, TournamentRequest, plan_tournament
from ..runtime.watcher import current_watcher
from ..runtime.workers import open_workers
from ..store.writer import write_run
from ..tasks.tournament import play_leg, rate, store_leg


def tournament(
    game: GameLike | None = None,
    *entrants: str | AnyPlayer,
    games: int | None = None,
    seed: int | None = None,
    run: str | None = None,
    rules: Any = None,
    arena: str | None = None,
    move_seconds: float = 10,
    threads: int | None = None,
    runs: str | Path | None = None,
) -> Standings:
    """Play `games` between every pair, and rate them. Naming a stored `run` resumes it."""
    request = TournamentRequest(
        game=game,
        entrants=entrants,
        games=games,
        seed=seed,
        run=run,
        rules=rules,
        arena=arena,
        move_seconds=move_seconds,
        threads=threads,
        runs=runs,
    )
    return run_tournament(plan_tournament(request))


def run_tournament(plan: TournamentPlan) -> Standings:
    """Play and store each leg that the run lacks, and then rate the entrants."""
    run, entrants, games = plan.run, plan.entrants, plan.games_per_pair
    watcher = current_watcher()
    legs = entrants.legs(games)
    arena = ArenaClient(plan.request.arena, plan.request.move_seconds, plan.invite)
    needs_arena = run.length() < len(legs) and any_remote(entrants.players)
    if needs_arena:
        arena.check_health()
        remote = [
            name
            for name, each in zip(entrants.names, entrants.players, strict=True)
            if any_remote([each])
        ]
        watcher.say(
            f"{' and '.join(remote)} must now join the arena, "
            f"or forfeit each game after {plan.request.move_seconds:g} s."
        )
    with (
        closing(arena),
        blaming_user_code(),
        write_run(run) as writer,
        arena.leaving_no_game_open() if needs_arena else nullcontext(),
        open_workers(plan.request.threads) as workers,
    ):
        writer.create(plan.manifest)
        writer.start({}, code=plan.code)
        watcher.start(run.name, writer.length, len(legs))
        for leg in legs[writer.length :]:
            with watcher.tracing(f"leg {writer.length}"):
                rows = play_leg(leg, entrants, workers, arena)
                store_leg(rows, writer)
            pair = " v ".join(entrants.names[n] for n in leg.pair)
            watcher.advance(writer.length, {"note": pair})
        with watcher.tracing("ratings"):
            writer.add_tables({"ratings": lambda: rate(run.history("games"), entrants, games)})
    return standings_of(run)
