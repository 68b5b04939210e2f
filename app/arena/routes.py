"""The REST API. Each docstring is its route's description."""

import asyncio
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response

from ...games.game import AnyGame
from ...games.review import Mistake, review
from ...players.advisers import strongest_adviser
from . import models
from .advice_routes import advice, ranking_document
from .catalogue import standings
from .documents import option_of, plies_of, position_of, steps_of
from .models import RefusedError
from .replies import manager_of, reply
from .seats import is_still_held, token_of
from .table import Table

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
        503: "The arena is stopping, or has failed. Try again.",
        429: "A limit is reached. Try again.",
    }.items()
}
api = APIRouter(prefix="/api", responses=_REFUSALS)
api.include_router(advice)

GameId = Annotated[str, Path(pattern="^[0-9a-f]{1,32}$")]
SEATED: dict[str, Any] = {"security": [{"seat": []}]}
MAYBE_SEATED: dict[str, Any] = {"security": [{"seat": []}, {}]}


async def _table_and_seat(request: Request, game_id: str) -> tuple[Table, int | None]:
    """The game, and the seat of the request's token. With no token, the seat is None."""
    table = await manager_of(request).table(game_id)
    words = request.headers.get("authorization", "").split()
    return table, table.seat_of(words[-1]) if words else None


async def _seated(request: Request, game_id: str) -> tuple[Table, int]:
    """As `_table_and_seat`, for a route that onlookers may not use."""
    table, seat = await _table_and_seat(request, game_id)
    if seat is None:
        reason = "Send your seat's token as `Authorization: Bearer TOKEN`."
        raise RefusedError(HTTPStatus.UNAUTHORIZED, reason)
    return table, seat


@api.get("/health")
async def health() -> Response:
    """Answers with an empty object, to show that the arena is up."""
    return reply({})


@api.get("/lobby", response_model=list[models.Offering])
async def lobby(request: Request) -> Response:
    """The games, their rules, and who can be seated."""
    manager = manager_of(request)
    return reply(await manager.run_in_thread(manager.catalogue.offerings, manager.runs))


@api.post("/rules", response_model=models.RulesAnswer)
async def read_rules(request: Request, asked: models.RulesQuestion) -> Response:
    """Check some rules, and list who can play them and what scores."""
    manager = manager_of(request)
    return reply(
        await manager.run_in_thread(
            manager.catalogue.under_rules, asked.game, asked.rules, manager.runs
        )
    )


@api.post("/games", response_model=models.Created, status_code=201)
async def create_game(request: Request, asked: models.NewGame) -> Response:
    """Start a game. The server rolls and deals. Hand each token only to its seat."""
    record = (await manager_of(request).create(asked)).record
    tokens = [token_of(record, seat) for seat in range(len(record.seats))]
    return reply({"id": record.id, "tokens": tokens}, HTTPStatus.CREATED)


@api.get("/games/{game_id}", response_model=models.Position, openapi_extra=MAYBE_SEATED)
async def read_game(request: Request, game_id: GameId) -> Response:
    """The seat's view and its legal moves."""
    table, seat = await _table_and_seat(request, game_id)
    return reply(position_of(table, seat))


@api.get("/games/{game_id}/wait", response_model=models.Position, openapi_extra=MAYBE_SEATED)
async def wait(
    request: Request,
    game_id: GameId,
    after: Annotated[
        int | None, Query(ge=0, description="Wait until the game is at another ply than this.")
    ] = None,
    seconds: Annotated[float, Query(ge=0, le=60, description="Then answer anyway.")] = 20,
) -> Response:
    """Wait until it is the seat's turn or the game is over, or with `after` until anyone moves."""
    table, seat = await _table_and_seat(request, game_id)
    seats = table.record.seats

    def ready() -> bool:
        if table.to_move is None or table.record.seats is not seats:
            return True
        return table.may_move(seat) if after is None else table.ply != after

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not ready():
                await table.changed.wait()
    _, seat = await _table_and_seat(request, game_id)  # the seat may have been claimed meanwhile
    return reply(position_of(table, seat))


@api.post("/games/{game_id}/moves", response_model=models.Position, openapi_extra=SEATED)
async def move(request: Request, game_id: GameId, made: models.NewMove) -> Response:
    """Make a move. It is stored before this answers, and the same request again changes nothing."""
    table, seat = await _seated(request, game_id)
    table.check_not_resigned(seat)
    table.play(seat, made.ply, table.game.decode_move(made.move), manager_of(request).database)
    return reply(position_of(table, seat))


@api.get("/games/{game_id}/steps", response_model=list[models.Step], openapi_extra=MAYBE_SEATED)
async def steps(
    request: Request, game_id: GameId, after: Annotated[int, Query(ge=-1)] = -1
) -> Response:
    """The moves past a ply, up to the last 200, for showing them one at a time."""
    table, seat = await _table_and_seat(request, game_id)
    return reply(steps_of(table, seat, after))


@api.post("/games/{game_id}/claim", response_model=models.Claimed, openapi_extra=SEATED)
async def claim(request: Request, game_id: GameId, asked: models.Claim) -> Response:
    """Take a seat that was shared with you. Its old token stops working."""
    manager, token = (
        manager_of(request),
        "".join(request.headers.get("authorization", "").split()[-1:]),
    )
    table = await manager.table(game_id)
    return reply({"token": table.claim(token, asked.name, asked.secret, manager.database)})


@api.post("/games/{game_id}/resign", response_model=models.Position, openapi_extra=SEATED)
async def resign(request: Request, game_id: GameId) -> Response:
    """Forfeit. If two rivals are left, and not only computers, they play on."""
    table, seat = await _seated(request, game_id)
    manager_of(request).resign(table, seat)
    return reply(position_of(table, seat))


@api.post("/games/{game_id}/take-back", response_model=models.Position, openapi_extra=SEATED)
async def take_back(request: Request, game_id: GameId, asked: models.TakeBack) -> Response:
    """Against computers: undo your last move, and their replies, if those showed nothing new."""
    table, seat = await _seated(request, game_id)
    table.take_back(seat, asked.ply, manager_of(request).database)
    return reply(position_of(table, seat))


@api.post("/games/{game_id}/new-link", response_model=models.Position, openapi_extra=SEATED)
async def new_link(request: Request, game_id: GameId, asked: models.NewLink) -> Response:
    """For the host: free a friend's seat that has not moved. The game starts afresh."""
    table, seat = await _seated(request, game_id)
    table.new_link(seat, asked.seat, manager_of(request).database)
    return reply(position_of(table, seat))


@api.post("/games/{game_id}/rematch", response_model=models.Invitation, openapi_extra=SEATED)
async def rematch(request: Request, game_id: GameId) -> Response:
    """Once the game is over: your seat in the next one. Every seat that asks gets the same game."""
    table, seat = await _seated(request, game_id)
    record = (await manager_of(request).rematch(table)).record
    if not is_still_held(table.record.seats[seat], record.seats[seat]):
        raise RefusedError(HTTPStatus.CONFLICT, "Your seat in the rematch went to someone else.")
    return reply({"id": record.id, "game": record.game, "token": token_of(record, seat)})


@api.get("/games/{game_id}/hint", response_model=models.Ranking, openapi_extra=SEATED)
async def hint(request: Request, game_id: GameId) -> Response:
    """The seat's moves, ranked from its view alone."""
    table, seat = await _seated(request, game_id)
    table.check_not_resigned(seat)
    table.check_turn(seat)
    game, state = table.game, table.state_for(seat)
    job = partial(ranking_document, game, state, game.view(state, seat), manager_of(request).runs)
    return reply(await manager_of(request).advise(game, job, len(table.record.seats)))


@api.get("/games/{game_id}/history", response_model=list[models.Ply], openapi_extra=MAYBE_SEATED)
async def history(request: Request, game_id: GameId) -> Response:
    """Every move so far, with what everyone saw happen."""
    table, seat = await _table_and_seat(request, game_id)
    return reply(plies_of(table, seat))


def _slip_of(game: AnyGame, state: Any, mistake: Mistake) -> dict[str, Any]:
    view = mistake.view
    slip = {"situation": game.situation(view), "cost": mistake.cost, "view": game.encode(view)}
    for name, move in {"played": mistake.played, "better": mistake.better}.items():
        option = option_of(game, state, view, move)
        slip |= {name: option["text"], f"{name}_move": option["move"]}
        slip[f"{name}_facts"] = option["facts"]
    return slip


@api.get("/games/{game_id}/review", response_model=models.Review, openapi_extra=SEATED)
async def review_game(request: Request, game_id: GameId) -> Response:
    """Once the game is over: what each of the seat's mistakes cost."""
    table, seat = await _seated(request, game_id)
    if table.to_move is not None:
        raise RefusedError(HTTPStatus.CONFLICT, "The game is not over yet.")
    game, seats = table.game, len(table.record.seats)
    # A computer has made the later moves of a seat that resigned.
    last = table.record.seats[seat].get("resigned", table.ply)
    own = [entry for entry in table.history[: last + 1] if entry.seat == seat]
    choices = [(game.view(entry.before, seat), entry.move) for entry in own]

    def job() -> dict[str, Any]:
        adviser = strongest_adviser(game, seats, manager_of(request).runs)
        reviewed = review(game, choices, adviser)
        mistakes = [_slip_of(game, own[each.choice - 1].before, each) for each in reviewed.mistakes]
        note = adviser.caveat(game.view(table.state, seat))
        return {
            "unit": adviser.unit,
            "note": note,
            "choices": reviewed.choices,
            "mistakes": mistakes,
        }

    return reply(await manager_of(request).advise(game, job, seats))


@api.get("/invitations", response_model=list[models.Invitation])
async def invitations(request: Request, code: Annotated[str, Query(max_length=100)]) -> Response:
    """The open seats that have this invite code. A tournament's remote entrants ask here."""
    return reply(manager_of(request).invitations(code))


@api.get("/tournaments", response_model=list[models.Standings])
async def tournaments(request: Request) -> Response:
    """The finished tournaments in the store, newest first."""
    return reply(await manager_of(request).run_in_thread(standings, manager_of(request).runs))
