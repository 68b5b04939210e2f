"""Putting the lab together."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ...games.catalog import games_to_serve
from ..arena.app import arena_app
from ..arena.database import Database
from . import editor_routes, launch_routes, routes
from .lab import Lab

STATIC = Path(__file__).parent / "static"


def lab_app(lab: Lab, games: Database) -> ASGIApp:
    def extend(app: FastAPI) -> None:
        app.state.lab = lab
        for module in (routes, editor_routes, launch_routes):
            app.include_router(module.api)
        app.add_api_route("/", lambda: FileResponse(STATIC / "index.html"))
        app.mount("/lab", StaticFiles(directory=STATIC))

    return arena_app(games, lab.store, extend=extend, games=games_to_serve(lab.files.games))
