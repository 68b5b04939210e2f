"""`ludogen lab`."""

from contextlib import closing, suppress
from pathlib import Path

from ...common.errors import LudogenError
from .options import Json, Runs, Whole
from .output import err, out, print_json


def lab(
    *,
    port: Whole = 8100,
    allow: list[str] | None = None,
    database: Path | None = None,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """Build workflows, run and compare them, and explore the stored runs, in a browser.

    Parameters
    ----------
    port
        Default: 8100. 0 takes any free one. Only this machine can reach it.
    allow
        A file of yours that runs need: a game, a problem, a workflow, nodes, or a strategy that
        one started from. May be repeated.
    database
        Where games played in the lab are kept (default: lab.sqlite in the folder of runs).
    """
    from ...store.run import store_folder
    from ..arena.database import Database
    from ..lab.app import lab_app
    from ..lab.job_pages import command_of, resuming_request
    from ..lab.lab import Lab
    from ..lab.own_files import OwnFiles
    from ..ports import LOOPBACK, listen, serve_until_stopped

    store, files = store_folder(runs), OwnFiles(allow or [])
    with (
        listen(port) as listener,
        closing(Database(database or store / "lab.sqlite")) as games,
        closing(Lab(store, files)) as opened,
    ):
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        app = lab_app(opened, games)
        if json:
            print_json({"url": url, "runs": store})
        else:
            out.print(f"Lab    {url}\nStore  {store}")
        serve_until_stopped(app, listener)
        for name in opened.launches.running_here():
            err.print(f"Stopping {name}.")
            with suppress(LudogenError):  # it may have stored nothing yet
                err.print(f"To carry on: {command_of(resuming_request(opened, name), opened)}")
    err.print("Stopped.")
