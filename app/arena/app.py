"""Putting the arena together: the API, the page, and the guards in front of both."""

import asyncio
import mimetypes
import re
import traceback
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...common.errors import InputError, LudogenError
from ...games.game import AnyGame
from ...games.kingdomino import DOMINOES
from ..guard import SameOrigin
from .database import Database
from .manager import GameManager
from .models import RefusedError
from .replies import reply
from .routes import api
from .shapes import add_game_shapes

HERE = Path(__file__).parent
MAX_BODY_BYTES = 16 * 1024
MAX_LOCATION_LENGTH, MAX_DETAIL_LENGTH = 100, 2000
"""A refusal may quote the request, so it is cut short."""
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_REASONS = {
    "missing": "it is missing",
    "extra_forbidden": "there is no such field",
    "int_parsing": "it should be a whole number",
}
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; style-src 'self' 'unsafe-inline'; "
        b"img-src 'self' data:; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class _Arena(FastAPI):
    """Its description has the seats' tokens and the games' shapes, which no route declares."""

    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        parts = description["components"]
        parts["securitySchemes"] = {"seat": {"type": "http", "scheme": "bearer"}}
        add_game_shapes(parts["schemas"])
        return description


class _Limits:
    """Refuses a large body before reading the rest of it, and adds the safety headers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        messages: list[Message] = []
        while not messages or messages[-1].get("more_body"):
            messages.append(await receive())
            if sum(len(message.get("body", b"")) for message in messages) > MAX_BODY_BYTES:
                refusal = {"detail": f"A request's body is at most {MAX_BODY_BYTES // 1024} KB."}
                response = reply(refusal, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
                return await response(scope, receive, send)

        async def replay() -> Message:
            return messages.pop(0) if messages else await receive()

        has_begun = False

        async def send_with_headers(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun = True
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            return await self._app(scope, replay, send_with_headers)
        except asyncio.CancelledError:  # the server is stopping, and this request was waiting
            if has_begun:
                raise
            refusal = {"detail": "The arena is stopping. Nothing is lost: try again."}
            response = reply(refusal, HTTPStatus.SERVICE_UNAVAILABLE)
            response.headers["Retry-After"] = "1"
            return await response(scope, receive, send)


def _refusal_of(faults: Sequence[Any]) -> dict[str, str]:
    """What is wrong with a request, without pydantic's own terms."""
    first = next((each for each in faults if each["type"] == "value_error"), faults[0])
    names = [part for part in first["loc"][1:] if isinstance(part, str) and part.isidentifier()]
    where = (names[0 if len(faults) > 1 else -1] if names else "The request")[:MAX_LOCATION_LENGTH]
    reason = re.sub(r"^(Input|String|List|Value) should", "it should", first["msg"])
    reason = _REASONS.get(first["type"], reason.removeprefix("Value error, "))
    reason = reason.rstrip(".")
    return {"detail": f"{where} cannot be used: {reason}.", "field": where, "reason": reason}


async def _refuse(_: Request, error: Exception) -> Response:
    """The response for an error that a route raised."""
    if isinstance(error, RefusedError):
        return reply({"detail": error.reason}, error.status)
    if isinstance(error, RequestValidationError):
        return reply(_refusal_of(error.errors()), HTTPStatus.UNPROCESSABLE_ENTITY)
    refusal = {"detail": getattr(error, "on_page", str(error))[:MAX_DETAIL_LENGTH]}
    if isinstance(error, InputError):
        return reply(refusal, HTTPStatus.UNPROCESSABLE_ENTITY)
    return reply(refusal, HTTPStatus.SERVICE_UNAVAILABLE)


async def _report_fault(_: Request, error: Exception) -> Response:
    """The response for an error that Ludogen did not expect."""
    traceback.print_exception(error)
    detail = "Ludogen met a fault of its own. The terminal that runs it shows where."
    return reply({"detail": detail}, HTTPStatus.INTERNAL_SERVER_ERROR)


def arena_app(
    database: Database,
    runs: Path,
    names: Collection[str] = (),
    extend: Callable[[FastAPI], None] = lambda _: None,
    games: Sequence[AnyGame] = (),
) -> ASGIApp:
    """`names` are the host names that it answers to, beside localhost and addresses.

    `extend` adds routes, which come before the arena's own page. `games` are served beside the
    built-in ones.
    """

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        app.state.manager.close()

    app = _Arena(
        title="Ludogen arena",
        version=version("ludogen"),
        docs_url=None,
        redoc_url=None,
        description="Tabletop games between people and programs.",
        lifespan=lifespan,
    )
    app.state.manager = GameManager(database, runs, games)
    app.include_router(api)
    for kind in (RefusedError, RequestValidationError, LudogenError):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(Exception, _report_fault)

    @app.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        from ...report.drawing import render

        return HTMLResponse(render("api.html", spec=app.openapi()))

    @app.get("/dominoes.json", include_in_schema=False)
    def dominoes() -> dict[int, Any]:
        return {piece.number: [piece.a, piece.b] for piece in DOMINOES}

    extend(app)
    # The system's own table may call a script plain text, and a browser then refuses to run it.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/", StaticFiles(directory=HERE / "static", html=True))
    return SameOrigin(_Limits(app), names)
