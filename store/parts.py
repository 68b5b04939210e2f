"""Parts: folders of Parquet tables that each hold a span of generations.

A part is built under a scratch name and then renamed, so it is whole or absent. Its name is its
first and last generation, such as `000100-000199`.
"""

import io
import re
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from ..common.files import rename, sync_folder, write_synced, writing
from .checksums import checksum
from .manifest import Record, damaged, unreadable
from .readers import without_readers
from .tables import PLAYERS

_NAME = re.compile(r"(\d{6,})-(\d{6,})")
SCRATCH = ".scratch"


class Contents(Record):
    """A part's `part.json`."""

    checksums: dict[str, int]
    """CRC-32 by table."""
    state: dict[str, Any]
    """What the loop needs in order to resume after this part."""
    has_added_columns: bool = False
    """Whether `players` has columns beyond the usual, which other parts may lack."""


def _has_checksum(path: Path, expected: int) -> bool:
    return checksum(path) == expected


@dataclass(frozen=True)
class Part:
    folder: Path
    first: int
    last: int

    def file(self, table: str) -> Path:
        return self.folder / f"{table}.parquet"

    def contents(self) -> Contents:
        return Contents.read(self.folder / "part.json", self.advice())

    def advice(self) -> str:
        """What to do if this part is damaged, or the one before it is missing."""
        return (
            f"Restore it from a copy. Or move {self.folder.name} and all later folders out of "
            f"{self.folder.parent}, and resume: the run will make them again."
        )

    def verify(
        self, table: str | None = None, matches: Callable[[Path, int], bool] = _has_checksum
    ) -> None:
        """Raise StoreError unless this table's file, or by default each one, has its checksum."""
        for name, expected in self.contents().checksums.items():
            if table in (None, name):
                path = self.file(name)
                try:
                    if not matches(path, expected):
                        raise damaged(path, "its checksum is wrong", self.advice())
                except OSError as error:
                    raise unreadable(path, error, self.advice()) from None

    def read(self, table: str, where: pl.Expr | None = None) -> pl.DataFrame:
        self.verify(table)
        frame = _scan([self.file(table)])
        return (frame if where is None else frame.filter(where)).collect()


class Table(NamedTuple):
    """One table across the parts that hold it."""

    name: str
    parts: list[Part]
    columns_vary: bool
    """Whether users' code has a say in its columns, which may then change as a run goes on."""

    def files(self) -> list[Path]:
        return [part.file(self.name) for part in self.parts]

    def scan(self) -> pl.LazyFrame:
        if self.columns_vary:
            return pl.concat([_scan([file]) for file in self.files()], how="diagonal_relaxed")
        return _scan(self.files())


def tables_in(parts: Sequence[Part]) -> dict[str, Table]:
    """Each table that any of these parts holds, by its name."""
    holders: dict[str, list[Part]] = {}
    varying = {"strategies"}
    for part in parts:
        contents = part.contents()
        if contents.has_added_columns:
            varying.add("players")
        for table in contents.checksums:
            holders.setdefault(table, []).append(part)
    return {name: Table(name, held, name in varying) for name, held in holders.items()}


def _scan(files: list[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(files, glob=False, hive_partitioning=False)


def list_parts(folder: Path) -> tuple[list[Part], list[Part]]:
    """The live parts in order, and the covered parts, whose generations a live one also holds."""
    try:
        names = [_NAME.fullmatch(path.name) for path in folder.iterdir()]
    except (FileNotFoundError, NotADirectoryError):
        names = []
    except OSError as error:
        raise unreadable(folder, error) from None
    found = [Part(folder / name[0], int(name[1]), int(name[2])) for name in names if name]
    live: list[Part] = []
    merged: list[Part] = []
    for part in sorted(found, key=lambda part: (part.first, -part.last, len(part.folder.name))):
        (merged if live and part.last <= live[-1].last else live).append(part)
    return live, merged


@contextmanager
def building(folder: Path, first: int, last: int, *, replacing: bool = False) -> Iterator[Path]:
    """Yield an empty folder that becomes the part for these generations if all goes well."""
    # Outside `parts/`, so that no reader's glob can see it half written.
    scratch, target = folder.parent / SCRATCH, folder / f"{first:06}-{last:06}"
    with writing(target):
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
            sync_folder(scratch)
            if replacing and target.exists():
                _swap(scratch, target)
            else:
                rename(scratch, target)
            sync_folder(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _swap(new: Path, part: Path) -> None:
    """Put a folder in a part's place, and leave the part in the folder's.

    No rename replaces a folder. So the part steps aside under a name with one more leading zero,
    where it stays live until the new one covers it.
    """
    aside = part.with_name(f"0{part.name}")
    shutil.rmtree(aside, ignore_errors=True)
    with without_readers(part.parents[2]):
        rename(part, aside)
        rename(new, part)
        rename(aside, new)


def _as_parquet(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_parquet(buffer, compression="zstd", compression_level=1)
    return buffer.getvalue()


def write_part(
    folder: Path,
    number: int,
    tables: Mapping[str, pl.DataFrame],
    state: Mapping[str, Any],
    count: int = 1,
) -> None:
    """Store `count` generations, rounds or legs as one part, from this `number` on."""
    files = {table: _as_parquet(frame) for table, frame in tables.items()}
    checksums = {table: zlib.crc32(data) for table, data in files.items()}
    added = "players" in tables and tables["players"].columns != PLAYERS.names()
    contents = Contents(checksums=checksums, state=dict(state), has_added_columns=added)
    with building(folder, number, number + count - 1) as scratch:
        for table, data in files.items():
            write_synced(scratch / f"{table}.parquet", data)
        write_synced(scratch / "part.json", contents.encode())
