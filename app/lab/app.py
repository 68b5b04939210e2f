"""Putting the lab together."""

from functools import cache
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ...games.catalog import games_to_serve
from ...report.renderer import vega_script, warm_up
from ..arena.app import arena_app
from ..arena.database import Database
from .lab import Lab
from .routes import api

STATIC = Path(__file__).parent / "static"


def lab_app(lab: Lab, games: Database) -> ASGIApp:
    warm_up()
    vega = cache(vega_script)

    def extend(app: FastAPI) -> None:
        app.state.lab = lab
        app.include_router(api)
        app.add_api_route("/", lambda: FileResponse(STATIC / "index.html"))
        app.add_api_route("/lab/vega.js", lambda: Response(vega(), media_type="text/javascript"))
        app.mount("/lab", StaticFiles(directory=STATIC))

    return arena_app(games, lab.store, extend=extend, games=games_to_serve(lab.files.games))
