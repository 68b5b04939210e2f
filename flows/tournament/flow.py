"""A round robin of two-player games. Each leg is stored as it ends, so it resumes."""

from contextlib import closing, nullcontext

from ...common.user_code import blaming_user_code
from ...engine.watcher import current_watcher
from ...players.arena_client import ArenaClient, any_remote
from ...scoring.game_workers import open_game_workers
from ...store.writer import write_run
from ..job import Job
from .entrants import local_players
from .nodes import play_leg, rate, store_leg
from .plan import TournamentPlan, plan_tournament
from .request import TournamentRequest
from .standings import Standings, standings_of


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
        open_game_workers(
            plan.request.threads,
            plan.request.dask,
            games=sum(leg.games for leg in legs[run.length() :]),
            rules=[entrants.game],
            players=local_players(entrants.players),
            files=plan.files,
        ) as workers,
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


JOB = Job("tournament", TournamentRequest, plan_tournament, run_tournament)
tournament = JOB.function()
