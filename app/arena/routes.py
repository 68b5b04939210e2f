"""The REST API. Each docstring is its route's description."""

import asyncio
import json
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response

from ...games import cribbage
from ...games.farkle.positions import position
from ...games.game import AnyGame
from ...games.review import ranked, review
from . import models
from .catalogue import standings
from .manager import GameManager
from .models import RefusedError
from .table import Table, token_of

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": models.Refusal, "description": why}
    for status, why in {
        400: "The body is not JSON.",
        401: "It needs a seat's token.",
        403: "The token, Host or Origin is wrong.",
        404: "There is no such game.",
        409: "Stale, out of turn, or the game is over.",
        413: "The body is over 16 KB.",
        422: "Illegal or malformed.",
        429: "A limit is reached. Try again.",
    }.items()
}
api = APIRouter(prefix="/api", responses=_REFUSALS)

GameId = Annotated[str, Path(pattern="^[0-9a-f]{1,32}$")]
SEATED: dict[str, Any] = {"security": [{"seat": []}]}
MAYBE_SEATED: dict[str, Any] = {"security": [{"seat": []}, {}]}


def reply(content: Any, status: int = HTTPStatus.OK) -> Response:
    """A JSON response. The content is plain data already, so FastAPI need not validate it."""
    return Response(json.dumps(content), status, media_type="application/json")


def _manager(request: Request) -> GameManager:
    return request.app.state.manager


async def _table_and_seat(request: Request, game_id: str) -> tuple[Table, int | None]:
    """The game, and the seat of the request's token. With no token, the seat is None."""
    table = await _manager(request).table(game_id)
    words = request.headers.get("authorization", "").split()
    return table, table.seat_of(words[-1]) if words else None


async def _seated(request: Request, game_id: str) -> tuple[Table, int]:
    """As `_table_and_seat`, for a route that onlookers may not use."""
    table, seat = await _table_and_seat(request, game_id)
    if seat is None:
        reason = "Send your seat's token as `Authorization: Bearer TOKEN`."
        raise RefusedError(HTTPStatus.UNAUTHORIZED, reason)
    return table, seat


def _ranking(game: AnyGame, state: Any, view: Any) -> dict[str, Any]:
    """The adviser's values for the legal moves, as a `models.Ranking`."""
    adviser = game._adviser_for(len(view.scores))
    moves = [
        {
            "move": game._encoded_move(state, each.move),
            "text": game.describe(view, each.move),
            "value": each.value,
        }
        for each in ranked(adviser, view)
    ]
    return {"unit": adviser.unit, "note": adviser.caveat(view), "moves": moves}


@api.get("/health")
async def health() -> Response:
    """Answers with an empty object, to show that the arena is up."""
    return reply({})


@api.get("/lobby", response_model=list[models.Offering])
async def lobby(request: Request) -> Response:
    """The games, their rules, and who can be seated."""
    manager = _manager(request)
    return reply(await manager.run_in_thread(manager.catalogue.offerings, manager.runs))


@api.post("/games", response_model=models.Created, status_code=201)
async def create_game(request: Request, asked: models.NewGame) -> Response:
    """Start a game. The server rolls and deals. Hand each token only to its seat."""
    record = (await _manager(request).create(asked)).record
    tokens = [token_of(record, seat) for seat in range(len(record.seats))]
    return reply({"id": record.id, "tokens": tokens}, HTTPStatus.CREATED)


@api.get("/games/{game_id}", response_model=models.Position, openapi_extra=MAYBE_SEATED)
async def read_game(request: Request, game_id: GameId) -> Response:
    """The seat's view and its legal moves."""
    table, seat = await _table_and_seat(request, game_id)
    return reply(table.position(seat))


@api.get("/games/{game_id}/wait", response_model=models.Position, openapi_extra=MAYBE_SEATED)
async def wait(
    request: Request,
    game_id: GameId,
    after: Annotated[
        int | None, Query(ge=0, description="Wait for any move past this ply.")
    ] = None,
    seconds: Annotated[float, Query(ge=0, le=60, description="Then answer anyway.")] = 20,
) -> Response:
    """Wait until it is the seat's turn or the game is over, or with `after` until anyone moves."""
    table, seat = await _table_and_seat(request, game_id)

    def ready() -> bool:
        if table.to_move is None:
            return True
        return table.to_move == seat if after is None else table.ply > after

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not ready():
                await table.changed.wait()
    return reply(table.position(seat))


@api.post("/games/{game_id}/moves", response_model=models.Position, openapi_extra=SEATED)
async def move(request: Request, game_id: GameId, made: models.NewMove) -> Response:
    """Make a move. It is stored before this answers, and the same request again changes nothing."""
    table, seat = await _seated(request, game_id)
    table.play(seat, made.ply, table.game.decode_move(made.move), _manager(request).database)
    return reply(table.position(seat))


@api.post("/games/{game_id}/resign", response_model=models.Position, openapi_extra=SEATED)
async def resign(request: Request, game_id: GameId) -> Response:
    """Forfeit, which ends the game."""
    table, seat = await _seated(request, game_id)
    table.forfeit_by(seat, _manager(request).database)
    return reply(table.position(seat))


@api.get("/games/{game_id}/hint", response_model=models.Ranking, openapi_extra=SEATED)
async def hint(request: Request, game_id: GameId) -> Response:
    """The seat's moves, ranked from its view alone."""
    table, seat = await _seated(request, game_id)
    table.check_turn(seat)
    game, state = table.game, table.state
    job = partial(_ranking, game, state, game.view(state, seat))
    return reply(await _manager(request).advise(game, job, len(table.record.seats)))


@api.get("/games/{game_id}/history", response_model=list[models.Ply], openapi_extra=MAYBE_SEATED)
async def history(request: Request, game_id: GameId) -> Response:
    """Every move so far, with what everyone saw happen."""
    table, seat = await _table_and_seat(request, game_id)
    return reply(table.plies(seat))


@api.get("/games/{game_id}/review", response_model=models.Review, openapi_extra=SEATED)
async def review_game(request: Request, game_id: GameId) -> Response:
    """Once the game is over: what each of the seat's mistakes cost."""
    table, seat = await _seated(request, game_id)
    if table.to_move is not None:
        raise RefusedError(HTTPStatus.CONFLICT, "The game is not over yet.")
    game, seats = table.game, len(table.record.seats)
    own = [entry for entry in table.history if entry.seat == seat]
    choices = [(game.view(entry.before, seat), entry.move) for entry in own]

    def job() -> dict[str, Any]:
        adviser = game._adviser_for(seats)
        mistakes = [
            {
                "situation": game.situation(each.view),
                "cost": each.cost,
                "played": game.describe(each.view, each.played),
                "better": game.describe(each.view, each.better),
            }
            for each in review(game, choices)
        ]
        note = adviser.caveat(game.view(table.state, seat))
        return {"unit": adviser.unit, "note": note, "choices": len(choices), "mistakes": mistakes}

    return reply(await _manager(request).advise(game, job, seats))


@api.get("/invitations", response_model=list[models.Invitation])
async def invitations(request: Request, code: Annotated[str, Query(max_length=100)]) -> Response:
    """The open seats that have this invite code. A tournament's remote entrants ask here."""
    return reply(_manager(request).invitations(code))


@api.post("/advice/farkle", response_model=models.Ranking)
async def advise_farkle(request: Request, asked: models.FarkleQuestion) -> Response:
    """Rank the moves for a roll at a real table. A farkle has none."""
    manager = _manager(request)
    game: Any = await manager.run_in_thread(manager.catalogue.game, "farkle", asked.rules)
    view = position(game.rules, asked.score, asked.opponent, asked.dice, asked.turn)
    return reply(await manager.advise(game, lambda: _ranking(game, view, view)))


@api.post("/advice/cribbage", response_model=list[cribbage.Keep])
async def advise_cribbage(request: Request, asked: models.CribbageQuestion) -> Response:
    """Rank the 15 keeps of six cards."""

    def job() -> list[cribbage.Keep]:
        return cribbage.discard(asked.cards, dealer=asked.dealer, opponent=asked.opponent)

    manager = _manager(request)
    keeps = await manager.advise(manager.catalogue.game("cribbage", "standard"), job)
    return reply([asdict(keep) for keep in keeps])


@api.get("/tournaments", response_model=list[models.Standings])
async def tournaments(request: Request) -> Response:
    """The finished tournaments in the store, newest first."""
    return reply(await _manager(request).run_in_thread(standings, _manager(request).runs))
