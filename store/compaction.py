"""Merging small parts into parts of a hundred generations, so that long runs stay quick to read.

A merged part appears in one rename, and from then on hides the parts that it covers. Those are
deleted later. So after a kill at any moment, every generation is live exactly once.
"""

import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any, cast

import polars as pl

from ..common.files import sync, write_synced
from .checksums import checksum
from .parts import SCRATCH, Contents, Part, Table, building, list_parts, tables_in
from .readers import has_readers
from .run import Run

BLOCK = 100
WORTH_MERGING = 20
"""When a run stops, a block that is not full is merged if it has grown by this much."""
GRACE_SECONDS = 10.0
"""How long covered parts stay, for readers outside Ludogen, which do not take the readers' lock."""
CLOSING_GRACE_SECONDS = 0.25
READER_SECONDS = 3.0
"""How long a stopping writer waits for readers. After that, the next writer deletes the parts."""
GENES_PER_ROW_GROUP = 4_000_000


class Compactor:
    """Merges one run's parts. With `prune`, it drops all genomes but parents' and champions'."""

    def __init__(self, run: Run, prune: bool) -> None:
        self._run, self._prune = run, prune
        self._covered_since: dict[Part, float] = {}

    def step(self, length: int) -> None:
        """Merge and delete whatever is due, now that the run holds `length` generations."""
        if length % BLOCK == 1:  # a block has filled, and the newest generation lies beyond it
            self._merge_blocks()
            self._note_covered()
        self._delete_covered(GRACE_SECONDS)

    def merge_rest(self) -> None:
        """Merge what is worth merging as the run stops, and prune what was stored whole."""
        self._merge_blocks()
        for part in self._run.parts()[:-1] if self._prune else ():
            if _has_spare_genomes(part):
                _merge([part], prune=True)
        self._note_covered()

    def close(self) -> None:
        """Delete the covered parts, after a moment's grace that other work may have filled."""
        deadline = time.monotonic() + READER_SECONDS
        while self._covered_since and time.monotonic() < deadline:
            time.sleep(0.02)
            self._delete_covered(CLOSING_GRACE_SECONDS)

    def _merge_blocks(self) -> None:
        parts = self._run.parts()[:-1]  # the newest generation stays apart, and whole
        blocks = [list(block) for _, block in groupby(parts, lambda part: part.first // BLOCK)]
        for block in blocks:
            is_long = block[-1].last - block[0].last + 1 >= WORTH_MERGING
            if len(block) > 1 and (_is_whole(block) or self._prune or is_long):
                # A user's column that turns from numbers into lists cannot be merged with itself.
                with suppress(pl.exceptions.SchemaError, pl.exceptions.InvalidOperationError):
                    _merge(block, self._prune)

    def _note_covered(self) -> None:
        for part in list_parts(self._run.parts_folder)[1]:
            self._covered_since.setdefault(part, time.monotonic())

    def _delete_covered(self, grace: float) -> None:
        now, scratch = time.monotonic(), self._run.folder / SCRATCH
        due = list(takewhile(lambda p: now - self._covered_since[p] > grace, self._covered_since))
        if due and not has_readers(self._run.folder.parent):
            for part in due:
                del self._covered_since[part]
                with suppress(OSError):  # a part that stays is listed again at the next merge
                    part.folder.rename(scratch)  # so that no half-deleted part is ever seen
                shutil.rmtree(scratch, ignore_errors=True)


def _is_whole(block: Sequence[Part]) -> bool:
    """Whether these parts reach the last generation of their block."""
    return block[-1].last % BLOCK == BLOCK - 1


def _has_spare_genomes(part: Part) -> bool:
    tables = tables_in([part])
    spare = tables["genomes"].scan().filter(~pl.col("player_id").is_in(_worth_keeping(tables)))
    return spare.select(pl.len()).collect().item() > 0


def _merge(parts: Sequence[Part], prune: bool) -> None:
    span = range(parts[0].first, parts[-1].last + 1)
    rewrite(parts, parts[0].folder.parent, span, parts[-1].contents().state, prune=prune)


def rewrite(
    parts: Sequence[Part], folder: Path, span: range, state: dict[str, Any], *, prune: bool = False
) -> None:
    """Write these generations of the parts as one new part in `folder`."""
    for part in parts:
        part.verify()  # or damage would pass into a part with fresh checksums
    tables, checksums = tables_in(parts), {}
    with building(folder, span[0], span[-1], replacing=prune) as scratch:
        for name, table in tables.items():
            rows, path, group = table.scan(), scratch / f"{name}.parquet", None
            if (span[0], span[-1]) != (parts[0].first, parts[-1].last):
                rows = rows.filter(pl.col("generation").is_between(span[0], span[-1]))
            if name == "genomes":
                # Small groups keep memory flat here, and let a reader fetch one player cheaply.
                genes = cast(pl.Array, rows.collect_schema()["genes"]).size
                group = max(GENES_PER_ROW_GROUP // genes, 1)
            elif name == "states":
                group = 1
            if prune and name in ("genomes", "recombinations"):
                rows = rows.filter(pl.col("player_id").is_in(_worth_keeping(tables)))
            with path.open("wb") as file:
                rows.sink_parquet(file, compression_level=1, row_group_size=group)
            sync(path)
            checksums[name] = checksum(path)
        contents = Contents(
            checksums=checksums,
            state=state,
            has_added_columns="players" in tables and tables["players"].columns_vary,
        )
        write_synced(scratch / "part.json", contents.encode())


def _worth_keeping(tables: Mapping[str, Table]) -> list[int]:
    """The ids of parents, of champions (and so of every opponent pool), and of a warm start."""
    is_needed = pl.col("selected") | (pl.col("origin") == "settler")
    parents = tables["players"].scan().filter(is_needed).select("player_id")
    champions = tables["generations"].scan().select(player_id="champion_id")
    return pl.concat([parents, champions]).collect()["player_id"].to_list()
