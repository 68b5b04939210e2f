"""All the games in the arena: opening them, running their bots and clocks, and giving advice.

Anything slow runs in a thread, so that the event loop keeps answering.
"""

import asyncio
import logging
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ...common.errors import InputError, LudogenError, ProblemError
from ...common.user_code import blaming_user_code
from ...games.abilities import Recording, Solving, prepare_player
from ...games.game import AnyGame
from ...players.advisers import strongest_adviser
from .catalogue import Catalogue, pin, player_of
from .database import Database, Record
from .models import NewGame, RefusedError, SeatRequest
from .seats import for_a_rematch, revision_of, signed, token_of
from .table import Table

Result = TypeVar("Result")

MAX_OPEN_GAMES = 500
MAX_CACHED_GAMES = 4 * MAX_OPEN_GAMES
"""Any other is replayed from the database when it is asked for."""
IDLE_SECONDS = 6 * 3600
"""After this long a game no longer counts as open, though it can still be taken up again."""
MAX_SOLVES = 2
"""Sets of rules being solved at once."""
MAX_ADVICE = 16
"""Hints, reviews and questions at once."""
THREADS = 64
ID_BYTES, KEY_BYTES = 8, 32
_LOG = logging.getLogger(__name__)


def _rematch_id(record: Record) -> str:
    return signed(record, "rematch")[: 2 * ID_BYTES]


class GameManager:
    def __init__(self, database: Database, runs: Path, games: Sequence[AnyGame] = ()) -> None:
        """`games` are served beside the built-in ones."""
        self.database, self.runs, self.catalogue = database, runs, Catalogue(games)
        self._tables: OrderedDict[str, Table] = OrderedDict()
        self._pool = ThreadPoolExecutor(THREADS, "arena")
        self._advisers: dict[str, asyncio.Future[Any]] = {}
        self._advising = 0

    async def run_in_thread(self, function: Callable[..., Result], *arguments: Any) -> Result:
        job = blaming_user_code()(function)
        return await asyncio.get_running_loop().run_in_executor(self._pool, job, *arguments)

    async def solve(self, game: AnyGame, seats: int = 2) -> None:
        """Wait for the game's adviser. Under new rules that takes seconds, so few may start."""
        key = f"{game.name} {seats} {game.rules.model_dump_json()}"
        if key not in self._advisers:
            if sum(not each.done() for each in self._advisers.values()) >= MAX_SOLVES:
                raise RefusedError(
                    HTTPStatus.TOO_MANY_REQUESTS,
                    "The arena is busy solving other rules. Try again shortly.",
                )
            self._advisers[key] = asyncio.ensure_future(
                self.run_in_thread(strongest_adviser, game, seats, self.runs)
            )
        try:
            await asyncio.shield(self._advisers[key])
        except LudogenError:
            self._advisers.pop(key, None)  # so that the next request tries again
            raise

    async def advise(self, game: AnyGame, job: Callable[[], Result], seats: int = 2) -> Result:
        """Run a job that needs the game's adviser, unless too many are running."""
        if self._advising >= MAX_ADVICE:
            raise RefusedError(
                HTTPStatus.TOO_MANY_REQUESTS, "The arena is busy giving advice. Try again shortly."
            )
        self._advising += 1
        try:
            await self.solve(game, seats)
            return await self.run_in_thread(job)
        finally:
            self._advising -= 1

    async def create(self, asked: NewGame) -> Table:
        """Check a request for a new game, and then store and start it."""
        game = await self.run_in_thread(self.catalogue.game, asked.game, asked.rules)
        game.check_seats(len(asked.seats))
        if all(seat.kind == "computer" for seat in asked.seats):
            raise InputError("Seat a person or a remote program. For computers alone, use `match`.")
        seats = [await self._seat(game, asked.seats, number) for number in range(len(asked.seats))]
        record = Record(
            id=secrets.token_hex(ID_BYTES),
            game=game.name,
            rules=game.rules.model_dump(mode="json"),
            seats=seats,
            key=secrets.token_bytes(KEY_BYTES),
            behaviour=await self.run_in_thread(Recording.of(game).behaviour_digest, len(seats)),
        )
        return self._start(record, game)

    def _start(self, record: Record, game: AnyGame) -> Table:
        if len(self._open_games()) >= MAX_OPEN_GAMES:
            reason = f"{MAX_OPEN_GAMES} games are open. Finish or resign some."
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, reason)
        table = Table(record, game, moves=[])
        self.database.add_game(record, over=table.to_move is None)
        return self._activate(table)

    async def rematch(self, table: Table) -> Table:
        """The game that follows a finished one. The first seat to ask for it starts it."""
        if table.to_move is not None:
            raise RefusedError(HTTPStatus.CONFLICT, "The game is not over yet.")
        if table.has_rematch:
            return await self.table(_rematch_id(table.record))
        record = table.record._replace(
            id=_rematch_id(table.record),
            seats=list(map(for_a_rematch, table.record.seats)),
            key=secrets.token_bytes(KEY_BYTES),
            forfeit=None,
        )
        rematch, table.has_rematch = self._start(record, table.game), True
        return rematch

    def resign(self, table: Table, seat: int) -> None:
        table.forfeit_by(seat, self.database)
        self._activate(table)  # a computer may have taken the seat

    async def _seat(
        self, game: AnyGame, seats: Sequence[SeatRequest], number: int
    ) -> dict[str, Any]:
        """A seat as it is stored. A computer's player is loaded now, to refuse a bad one early."""
        seat = seats[number]
        if (seat.kind == "computer") != (seat.player is not None):
            raise InputError("A computer seat needs a `player`, and no other seat takes one.")
        player = seat.player and await self.run_in_thread(pin, game, seat.player, self.runs)
        if player in Solving.of(game).solving_players:
            await self.solve(game, len(seats))
        if player is not None:
            loaded = await self.run_in_thread(player_of, game, player, self.runs)
            await self.run_in_thread(prepare_player, loaded, len(seats))
        name = seat.name or seat.player or f"Player {number + 1}"
        return seat.model_dump() | {"player": player, "name": name}

    def _open_games(self) -> list[Record]:
        return self.database.running(since=time.time() - IDLE_SECONDS)

    async def table(self, game_id: str) -> Table:
        """The game with this id, from memory or else replayed from the database."""
        if game_id not in self._tables:
            record, _ = self._stored(game_id)
            game = await self.run_in_thread(self._game_of, record)
            # Look again: another request may have loaded it, and moved, in the meantime.
            if game_id not in self._tables:
                record, moves = self._stored(game_id)
                table = self._tables[game_id] = Table(record, game, moves)
                table.has_rematch = self.database.game(_rematch_id(record)) is not None
        return self._activate(self._tables[game_id])

    def _game_of(self, record: Record) -> AnyGame:
        if record.behaviour and not self.catalogue.serves(record.game):
            reason = f"This is a game of {record.game}. Start the arena again with its file."
            raise RefusedError(HTTPStatus.CONFLICT, reason)
        game = self.catalogue.game(record.game, record.rules)
        for reading in (game, Recording.of(game).as_version_0_1_read_it()):
            if record.behaviour == Recording.of(reading).behaviour_digest(len(record.seats)):
                return reading
        reason = f"The rules of {record.game} have been edited since this game began."
        raise RefusedError(HTTPStatus.CONFLICT, reason)

    def _stored(self, game_id: str) -> tuple[Record, list[Any]]:
        if not (stored := self.database.game(game_id)):
            raise RefusedError(HTTPStatus.NOT_FOUND, "There is no such game.")
        return stored

    def _activate(self, table: Table) -> Table:
        """Cache the table as the most recently used, and start its bot task if it needs one."""
        self._tables[table.record.id] = table
        self._tables.move_to_end(table.record.id)
        if len(self._tables) > MAX_CACHED_GAMES:
            _, oldest = self._tables.popitem(last=False)
            if oldest.bot_task:
                oldest.bot_task.cancel()
        needs_task = any(seat["player"] or seat["move_seconds"] for seat in table.record.seats)
        has_task = table.bot_task is not None and not table.bot_task.done()
        if needs_task and not has_task and table.to_move is not None:
            table.bot_task = asyncio.create_task(self._run_bots_and_clocks(table))
        return table

    async def _run_bots_and_clocks(self, table: Table) -> None:
        """Until the game ends, move for each computer seat and time each other seat."""
        while (seat := table.to_move) is not None:
            settings = table.record.seats[seat]
            try:
                if settings["player"]:
                    await self._move_for_bot(table, seat, settings["player"])
                else:
                    await self._time_move(table, seat, settings["move_seconds"])
            except RefusedError:
                return  # someone resigned while the bot was choosing
            except LudogenError as error:
                _LOG.error("%s cannot move. %s", settings["name"], error)
                cause = (
                    "the game's code" if isinstance(error, ProblemError) else "its run or the disk"
                )
                table.trouble = f"{settings['name']} cannot move: {cause} has failed."
                return  # the next request for this game tries again

    async def _move_for_bot(self, table: Table, seat: int, player: str) -> None:
        ply, view = table.ply, table.game.view(table.state, seat)
        revision = revision_of(table.record)
        move = await self.run_in_thread(self._choose, table.game, player, view)
        if revision == revision_of(table.record):  # or the move that it answers was taken back
            table.play(seat, ply, move, self.database)
        table.trouble = None

    async def _time_move(self, table: Table, seat: int, seconds: float | None) -> None:
        """Wait for the seat to move. It forfeits after `seconds`, unless that is None."""
        ply = table.ply

        def is_awaited() -> bool:
            return table.ply == ply and table.may_move(seat)

        try:
            async with asyncio.timeout(seconds):
                while is_awaited():
                    await table.changed.wait()
        except TimeoutError:
            if is_awaited():
                table.forfeit_by(seat, self.database)

    def _choose(self, game: AnyGame, player: str, view: Any) -> Any:
        return player_of(game, player, self.runs).move(view, np.random.default_rng())

    def invitations(self, code: str) -> list[dict[str, Any]]:
        """The seats in open games that have this invite code, with their tokens."""
        return [
            {"id": record.id, "game": record.game, "token": token}
            for record in self._open_games()
            for number, seat in enumerate(record.seats)
            if seat["invite"] == code and (token := token_of(record, number))
        ]

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for table in self._tables.values():
            if table.bot_task:
                table.bot_task.cancel()
