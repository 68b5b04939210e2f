"""A hundred games at once. Each client alternates a move with a call to an empty route."""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from measuring import Ratio

GAMES = 100


class Connection:
    """Bare HTTP, so that the client's own cost does not hide the server's."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def call(self, path: str, body: Any = None, token: str = "") -> tuple[Any, float]:
        data = b"" if body is None else json.dumps(body).encode()
        head = (
            f"{'POST' if data else 'GET'} /api/{path} HTTP/1.1\r\nHost: localhost\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n"
        ) + f"Authorization: Bearer {token}\r\n" * bool(token)
        began = time.perf_counter()
        self._writer.write(f"{head}\r\n".encode() + data)
        headers = await self._reader.readuntil(b"\r\n\r\n")
        answer = await self._reader.readexactly(
            int(headers.split(b"content-length: ")[1].split()[0])
        )
        assert headers[9:10] == b"2", answer
        return json.loads(answer), time.perf_counter() - began


async def play(port: int, game: str, moves: list[float], empties: list[float]) -> None:
    arena = Connection(*await asyncio.open_connection("127.0.0.1", port))
    made, _ = await arena.call("games", {"game": game, "seats": [{}, {}]})
    path, tokens = f"games/{made['id']}", made["tokens"]
    position, _ = await arena.call(path)
    while (seat := position["to_move"]) is not None:
        if position["seat"] != seat:
            position, _ = await arena.call(path, token=tokens[seat])
        move = {"ply": position["ply"], "move": position["moves"][-1]["move"]}
        position, taken = await arena.call(f"{path}/moves", move, tokens[seat])
        moves.append(1000 * taken)
        empties.append(1000 * (await arena.call("health"))[1])


async def load(port: int, games: int) -> tuple[list[float], list[float]]:
    moves, empties, names = [], [], ("farkle", "cribbage", "kingdomino")
    await asyncio.gather(*(play(port, names[n % 3], moves, empties) for n in range(games)))
    return moves, empties


def measure() -> Iterator[Ratio]:
    command = [sys.executable, "-m", "ludogen", "arena", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as arena:
        try:
            port = urlsplit(json.loads(arena.stdout.readline())["url"]).port
            asyncio.run(load(port, 3))
            moves, empties = asyncio.run(load(port, GAMES))
        finally:
            arena.kill()
    what = f"median of {len(moves):,} moves in {GAMES} games with no error, to an empty route"
    yield Ratio(what, median(moves), median(empties), "ms", at_most=5)
