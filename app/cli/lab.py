"""`ludogen lab`."""

from contextlib import closing
from pathlib import Path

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
    """Explore the stored runs in a browser: the workflow, each node's tables, ancestry and SQL.

    Parameters
    ----------
    port
        Default: 8100. 0 takes any free one. Only this machine can reach it.
    allow
        A file of yours that runs need: a game, a problem, a workflow, or a strategy that one
        started from. May be repeated.
    database
        Where games played in the lab are kept (default: lab.sqlite in the folder of runs).
    """
    from ...store.run import store_folder
    from ..arena.database import Database
    from ..lab.app import lab_app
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
        for name in opened.launches.running():
            err.print(f"Stopping run {name}. To carry on: {opened.launches.resume_command(name)}")
    err.print("Stopped.")
