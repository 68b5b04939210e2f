"""The arena's record. A game is its secret key and its moves; everything else is replayed."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from ...common.errors import StoreError
from ...common.files import writing

FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    id TEXT PRIMARY KEY, game TEXT NOT NULL, rules TEXT NOT NULL, seats TEXT NOT NULL,
    key BLOB NOT NULL, forfeit INTEGER, over INTEGER NOT NULL DEFAULT 0, moved REAL NOT NULL
);
CREATE INDEX running ON games (moved) WHERE NOT over;
CREATE TABLE moves (
    game TEXT NOT NULL REFERENCES games, ply INTEGER NOT NULL, move TEXT NOT NULL,
    PRIMARY KEY (game, ply)
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


# A table apart, which a file in format 1 can gain without any change to what it holds.
_OWN_GAMES = """
CREATE TABLE IF NOT EXISTS own_games (id TEXT PRIMARY KEY REFERENCES games, behaviour TEXT NOT NULL)
"""


class Record(NamedTuple):
    """A row of the `games` table."""

    id: str
    game: str
    rules: dict[str, Any]
    seats: list[dict[str, Any]]
    key: bytes
    """The secret behind the game's luck and its seats' tokens."""
    forfeit: int | None = None
    behaviour: str | None = None
    """For a game that is not built in: a digest of how its rules played when it began."""


class Database:
    def __init__(self, path: Path) -> None:
        if path.is_dir():
            raise StoreError(f"{path} is a folder. Give --database the name of a file.")
        self._path = path
        self._lock = FileLock(f"{path}.lock", thread_local=False)
        try:
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(0o600)  # private, because a game's key predicts its dice and deals
                self._lock.acquire(timeout=0.5)
        except StoreError as error:
            if isinstance(error.__cause__, Timeout):
                raise StoreError(
                    f"Another arena is using {path}. Stop it, or pick another --database."
                ) from None
            raise
        self._db = sqlite3.connect(path, check_same_thread=False)
        try:
            self._open()
        except StoreError:
            self.close()
            raise

    def _open(self) -> None:
        """Refuse a file that is not an arena's, or is too new. An empty one gets the tables."""
        with self._transaction() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise StoreError(
                    f"{self._path} is in format {version}. Upgrade Ludogen to open it."
                )
            if not version and db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                raise StoreError(f"{self._path} is not an arena's. Pick another --database.")
            # A commit then survives a killed process, without waiting for the disk.
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            if not version:
                db.executescript(_SCHEMA)
            db.execute(_OWN_GAMES)

    def close(self) -> None:
        self._db.close()
        self._lock.release()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._db:
                yield self._db
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use {self._path.name}: {error}.") from None

    def add_game(self, record: Record, over: bool) -> None:
        row = record.id, record.game, json.dumps(record.rules), json.dumps(record.seats), record.key
        with self._transaction() as db:
            db.execute(
                "INSERT INTO games VALUES (?, ?, ?, ?, ?, NULL, ?, ?)", (*row, over, time.time())
            )
            if record.behaviour:
                db.execute("INSERT INTO own_games VALUES (?, ?)", (record.id, record.behaviour))

    def add_move(self, game: str, ply: int, move: Any, over: bool) -> None:
        with self._transaction() as db:
            db.execute("INSERT INTO moves VALUES (?, ?, ?)", (game, ply, json.dumps(move)))
            db.execute(
                "UPDATE games SET over = ?, moved = ? WHERE id = ?", (over, time.time(), game)
            )

    def forfeit(self, game: str, seat: int) -> None:
        with self._transaction() as db:
            db.execute("UPDATE games SET over = 1, forfeit = ? WHERE id = ?", (seat, game))

    def set_seats(self, game: str, seats: list[dict[str, Any]], back_to: int | None) -> None:
        """With `back_to`, every move past that ply is dropped too."""
        with self._transaction() as db:
            db.execute("UPDATE games SET seats = ? WHERE id = ?", (json.dumps(seats), game))
            if back_to is not None:
                db.execute("DELETE FROM moves WHERE game = ? AND ply >= ?", (game, back_to))

    def moves(self, game: str) -> list[Any]:
        with self._transaction() as db:
            moves = db.execute("SELECT move FROM moves WHERE game = ? ORDER BY ply", (game,))
            return [json.loads(move) for (move,) in moves]

    def running(self, since: float) -> list[Record]:
        """Unfinished games in which someone has moved since then, oldest first."""
        return self._records("NOT over AND moved > ? ORDER BY moved", since)

    def game(self, game: str) -> tuple[Record, list[Any]] | None:
        """The record and the moves of the game with this id, if there is one."""
        found = self._records("id = ?", game)
        return (found[0], self.moves(game)) if found else None

    def _records(self, where: str, value: object) -> list[Record]:
        with self._transaction() as db:
            rows = db.execute(
                "SELECT id, game, rules, seats, key, forfeit, behaviour "
                f"FROM games LEFT JOIN own_games USING (id) WHERE {where}",
                (value,),
            )
            return [
                Record(game_id, game, json.loads(rules), json.loads(seats), *rest)
                for game_id, game, rules, seats, *rest in rows
            ]
