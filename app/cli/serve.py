"""`ludogen serve`."""

import os
import shlex
import shutil
import sys
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...common.commands import command as lab_command
from ...common.errors import InputError
from ...flows.evolve.request import EvolveRequest
from ...orchestration.settings import NIGHTLY_CRON, NIGHTLY_GENERATIONS, apply_defaults
from .flags import takes
from .options import Json, MaybeWhole, Whole
from .output import err, out, print_json

UNTIL_THE_LIMIT = 1_000_000


@takes(EvolveRequest, leave_out=["generations", "budget", "branch"], only_flags=True)
def serve(
    request: EvolveRequest,
    *,
    port: Whole = 4200,
    cron: str = NIGHTLY_CRON,
    timezone: str | None = None,
    run: str = "nightly",
    more: MaybeWhole = None,
    allow: list[str] | None = None,
    arena: str | None = None,
    json: Json = False,
) -> None:
    """Start Prefect's server and UI, deploy the flows, and extend a run every night.

    The flags that it shares with evolve describe the nightly run.

    Parameters
    ----------
    port
        The server's port on 127.0.0.1 (default: 4200). Unused if PREFECT_API_URL is set.
    cron
        When the nightly run starts (default: "0 2 * * *", which is 02:00), or off.
    timezone
        The schedule's time zone, such as Europe/Berlin (default: this machine's).
    run
        The run that each night extends (default: nightly).
    more
        Generations to add each night (default: 100, or as many as --time-limit allows).
    allow
        A file of yours that launched runs may name. May be repeated.
    arena
        The arena that a tournament's remote entrants join (default: http://127.0.0.1:8000).
    """
    apply_defaults()
    from ...common.user_code import file_named
    from ...flows.evolve.flow import JOB
    from ...flows.job import named_files
    from ...orchestration.served import noting
    from ...orchestration.serving import Serving
    from ...scoring.pools import check_workers
    from ...store.run import store_folder
    from ..ports import free_port
    from ..serve import deployer
    from ..serve.schedule import nightly
    from ..serve.server import configured_url, own_server

    if more is None:
        more = UNTIL_THE_LIMIT if request.time_limit else NIGHTLY_GENERATIONS
    store, dask = store_folder(request.runs), request.dask
    request = replace(request, run=run, more=more, runs=store, allow=allow)
    each_night = request.given(local=False)
    check_workers(None, dask)
    if schedule := nightly(cron, timezone, each_night):
        JOB.plan(request)  # a mistake should not wait until 2 a.m.
    files = list(named_files(request).values())
    for name in allow or ():
        files.append(file_named(name) or Path(name))
        if not files[-1].is_file():
            raise InputError(f"Cannot allow {name}: there is no such file.")
    if not (configured := configured_url()):
        port = free_port(port)
    with deployer.only_serve() as lock, ExitStack() as until_stopped:
        Serving(runs=store, files=files, dask=dask, arena=arena, lock=lock).hand_down()
        err.print(f"Using Prefect at {configured}." if configured else "Starting Prefect.")
        with nullcontext(configured) if configured else own_server(port) as api:

            def ready(killed: list[Any]) -> None:
                for flow_run in killed:
                    err.print(f"{flow_run.name} had been killed. Launch it again to carry on.")
                night = schedule and {"cron": schedule.cron, "timezone": schedule.timezone}
                ui = _ui_of(api)
                until_stopped.enter_context(noting(store, api, ui, files))
                _announce(api, ui, store, night and night | each_night, json)
                os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what runs say is progress

            deployer.serve(schedule, shared=bool(configured), ready=ready, say=err.print)
    err.print("Stopped. Finished generations are stored.")
    # A background thread that is inside native code would abort the interpreter's shutdown.
    os._exit(0)


def _ui_of(api: str) -> str:
    from prefect.settings import get_current_settings

    return get_current_settings().ui_url or api.removesuffix("/api")


def _announce(api: str, ui: str, store: Path, night: dict[str, Any] | None, as_json: bool) -> None:
    # A second terminal may not have this virtual environment on its path.
    prefect = shutil.which("prefect", path=Path(sys.executable).parent) or "prefect"
    launch = f"PREFECT_API_URL={shlex.quote(api)} {shlex.quote(prefect)} deployment run"
    if as_json:
        command = f"{launch} evolve/evolve"
        print_json({"ui": ui, "api": api, "runs": store, "nightly": night, "command": command})
    else:
        plan = "off"
        if night:
            limits = [f"{night['more']:,} more generations"] * (night["more"] != UNTIL_THE_LIMIT)
            limits += [f"up to {night['time_limit']}"] if "time_limit" in night else []
            plan = f"{night['cron']} ({night['timezone']}), run {night['run']}, {', '.join(limits)}"
        out.print(f"UI       {ui}\nStore    {store}\nNightly  {plan}\n")
        out.print(f"To launch a run from another terminal:\n  {launch} evolve/evolve")
        out.print("Add, say, -p generations=200 -p run=mine. Ctrl-C here stops everything.")
        out.print(f"\nTo watch and explore the runs:\n  {lab_command('lab', runs=store)}")
    sys.stdout.flush()
