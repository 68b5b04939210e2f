"""Prefect's server, as it runs in a child process."""

import gc

import uvicorn
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ..guard import SameOrigin
from ..ports import LOOPBACK

MISSING_ICONS = ("/favicon.ico", "/ico/undefined.svg")


def _prefect_app(temporary: bool) -> ASGIApp:
    from prefect.server.api.server import create_app
    from prefect.server.database.dependencies import set_database_config
    from prefect.settings import get_current_settings

    from .server_database import WaitingWriters, prepare_database

    database = prepare_database(get_current_settings().home)
    set_database_config(WaitingWriters(f"sqlite+aiosqlite:///{database}"))
    # `final` would only add a slow garbage collection.
    return _with_icons(create_app(ephemeral=temporary))


def _with_icons(app: ASGIApp) -> ASGIApp:
    """Serve the icons that Prefect's UI asks for and lacks, each of which would log an error."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_missing = scope["type"] == "http" and scope["path"] in MISSING_ICONS
        await (RedirectResponse("/ico/favicon.ico") if is_missing else app)(scope, receive, send)

    return serve


def run_server(port: int, temporary: bool) -> None:
    # Loading Prefect makes millions of objects that live on, so searching them is wasted time.
    gc.disable()
    app = SameOrigin(_prefect_app(temporary))
    gc.freeze()
    gc.enable()
    uvicorn.run(app, host=LOOPBACK, port=port, log_level="warning", lifespan="on")
