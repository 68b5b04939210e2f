"""`ludogen arena`."""

import socket
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from .options import Json, Runs, Whole
from .output import err, out, print_json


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
