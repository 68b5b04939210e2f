"""`ludogen arena` and `ludogen tournament`."""

import socket
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from .options import Direct, GameRules, Json, MaybeWhole, Real, RunName, Runs, Seed, Threads, Whole
from .output import err, out, print_json, print_table

if TYPE_CHECKING:
    from ...runtime.results import Standings


def arena(
    *game: str,
    allow: Annotated[list[str] | None, Parameter(name=["--allow", "--game"])] = None,
    port: Whole = 8000,
    host: str = "127.0.0.1",
    database: Path | None = None,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """Serve the games: a page to play on, and a REST engine for programs.

    Parameters
    ----------
    game
        Games to serve beside the built-in and installed ones: FILE.py, FILE.py:Name or
        openspiel:NAME.
    allow
        The same as a GAME, spelt as for lab and serve. May be repeated.
    port
        Default: 8000. 0 takes any free one.
    host
        Default: 127.0.0.1, this machine alone. 0.0.0.0 opens it to your network, with no password.
    database
        Where games are kept (default: arena.sqlite in the folder of runs).
    """
    from ...games.catalog import games_to_serve
    from ...store.run import store_folder
    from ..arena.app import arena_app
    from ..arena.database import Database
    from ..ports import LOOPBACK, listen, serve_until_stopped

    store, own_games = store_folder(runs), games_to_serve([*game, *(allow or ())])
    on_network = host in ("0.0.0.0", "::")
    if on_network:
        machine = socket.gethostname()
        shown, host_names = LOOPBACK, [machine, f"{machine}.local"]
    else:
        shown = f"[{host}]" if ":" in host else host  # a URL puts an IPv6 address in brackets
        host_names = [host]
    with (
        listen(port, host) as listener,
        closing(Database(database or store / "arena.sqlite")) as games,
    ):
        port = listener.getsockname()[1]
        url = f"http://{shown}:{port}"
        app = arena_app(games, store, host_names, games=own_games)
        if json:
            print_json({"url": url, "docs": f"{url}/docs"})
        else:
            out.print(f"Play     {url}\nAPI      {url}/docs")
            if on_network:
                for address in _network_addresses():
                    out.print(f"Network  http://{address}:{port}")
        serve_until_stopped(app, listener)
    err.print("Stopped. Every game is stored.")


def _network_addresses() -> list[str]:
    """This machine's IPv4 addresses, other than loopback."""
    import psutil

    return [
        each.address
        for interface in psutil.net_if_addrs().values()
        for each in interface
        if each.family == socket.AF_INET and not ip_address(each.address).is_loopback
    ]


def tournament(
    game: str | None = None,
    /,
    *entrant: str,
    games: MaybeWhole = None,
    seed: Seed = None,
    run: RunName = None,
    house: GameRules = GameRules(),  # noqa: B008
    arena: str | None = None,
    move_seconds: Real = 10,
    threads: Threads = None,
    direct: Direct = False,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """A round robin with rotated seats and shared luck, rated by Bradley–Terry.

    Parameters
    ----------
    game
        Named as for match.
    entrant
        A player as for match; run:NAME@GENERATION; or remote:NAME, a program that joins the arena.
    games
        For each pair (default: 1,000, or 20 if anyone is remote).
    arena
        The running arena that remote entrants join (default: http://127.0.0.1:8000).
    move_seconds
        A remote entrant that takes longer over a move forfeits that game (default: 10).
    """
    from ...flows.tournament import run_tournament
    from ...runtime.results import standings_document
    from ...runtime.tournament_plan import TournamentRequest, plan_tournament
    from .jobs import run_job

    request = TournamentRequest(
        game=game,
        entrants=entrant,
        games=games,
        seed=seed,
        run=run,
        rules=house.rules,
        arena=arena,
        move_seconds=move_seconds,
        threads=threads,
        runs=runs,
        changes=house.changes(),
    )
    plan = plan_tournament(request)
    advice = "run the same command again" + ("." if run else f", with --run {plan.run.name}")
    standings = run_job(
        "tournament",
        plan.run.name,
        lambda: run_tournament(plan),
        direct=direct,
        resume=lambda: advice if plan.run.exists() else None,
    )
    if json:
        print_json(standings_document(standings))
    else:
        _print_standings(standings)


def _print_standings(standings: "Standings") -> None:
    """The ratings, with a column of win rates against each entrant."""
    import polars as pl

    def percent(rate: float | None) -> str:
        return "" if rate is None else f"{rate:.1%}"

    against = [
        pl.Series(f"v {place}", list(map(percent, rates)))
        for place, rates in enumerate(zip(*standings.win_matrix, strict=True), 1)
    ]
    rounded = pl.col("rating", "low", "high").round().cast(int)
    table = standings.ratings.drop("win_rate").with_columns(rounded, *against)
    out.print(f"Tournament {standings.run}. A lead of 100 wins 64% of games; intervals are 95%.\n")
    print_table(table.with_row_index("", 1))
    for note in standings.notes:
        out.print(note)
