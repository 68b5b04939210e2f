"""Reading a run's folder. Nothing here writes to it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from filelock import FileLock, Timeout

from ..common.errors import InputError, StoreError, quoted
from ..common.text import as_path
from .checksums import VerifiedFiles
from .manifest import FORMAT_VERSION, Manifest, Progress, Status, Versioned, damaged
from .parts import Part, list_parts
from .readers import reading
from .run_tables import RUN_TABLES, verified_run_table
from .tables import NODES, STATES, generation_of

RUN_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
RUN_NAME_RULE = "Use 1 to 64 letters, digits, - and _."
_PROGRESS_ADVICE = (
    "Restore it from a copy, or resume the run. To read what is stored without resuming, write {} "
    "in progress.json."
)


def store_folder(runs: str | Path | None = None) -> Path:
    return as_path(runs or os.environ.get("LUDOGEN_RUNS") or "data/runs").resolve()


class Run:
    def __init__(self, name: str, runs: str | Path | None = None) -> None:
        self.name = name.strip()
        if not RUN_NAME.fullmatch(self.name):
            raise InputError(f"{quoted(name)} cannot name a run. {RUN_NAME_RULE}")
        self.folder = store_folder(runs) / self.name
        self.parts_folder = self.folder / "parts"
        self.manifest_file = self.folder / "manifest.json"
        self.progress_file = self.folder / "progress.json"
        self.lock_file = self.folder / ".lock"

    def exists(self) -> bool:
        """Whether a run is stored under this name, whole or damaged."""
        dead_link = os.path.lexists(self.folder) and not self.folder.exists()
        return dead_link or os.path.lexists(self.manifest_file) or bool(self.parts())

    @cached_property
    def manifest(self) -> Manifest:
        if not self.folder.exists() and self.folder.is_symlink():
            raise damaged(self.folder, "it is a link to nothing", "Mend the link, or delete it.")
        found = Versioned.read(self.manifest_file, verify=False).format_version
        if found > FORMAT_VERSION:
            raise StoreError(
                f"Run {self.name} is stored in format {found}, and this Ludogen reads up to "
                f"{FORMAT_VERSION}. Upgrade Ludogen to open it."
            )
        return Manifest.read(self.manifest_file)

    def progress(self) -> Progress:
        """As stored, or else the defaults, so that a damaged file does not prevent resuming."""
        try:
            return self.verified_progress()
        except StoreError:
            return Progress()

    def verified_progress(self) -> Progress:
        """As stored. Raise StoreError if the file is damaged, or missing although parts exist."""
        if not self.parts() and not os.path.lexists(self.progress_file):
            return Progress()  # its first writer has not got that far
        return Progress.read(self.progress_file, _PROGRESS_ADVICE)

    def busy(self) -> bool:
        """Whether a live process is writing this run. A killed one's lock dies with it."""
        try:
            with FileLock(self.lock_file, timeout=0.05):
                return False
        except Timeout:
            return True
        except OSError:
            return False  # a read-only copy

    def status(self) -> Status:
        status = self.progress().status
        if status == "running" and not self.busy():
            # Read again: the writer may have finished properly since the first look.
            status = self.progress().status
            return "interrupted" if status == "running" else status
        return status

    def parts(self) -> list[Part]:
        return list_parts(self.parts_folder)[0]

    def length(self) -> int:
        """How many generations are stored."""
        parts = self.parts()
        return parts[-1].last + 1 if parts else 0

    def verify(self, *, trust_cache: bool = True) -> None:
        """Raise StoreError, naming the file, if anything in the run is damaged or missing.

        With `trust_cache`, a large file that has passed before and is unchanged is not read again.
        """
        kind = self.manifest.kind
        progress = self.verified_progress()  # before the parts, which a writer may be adding to
        self.verify_parts(trust_cache=trust_cache)
        if (length := self.length()) < _least_length(progress):
            raise damaged(self.parts_folder, f"{self._step} {length} is missing", _PROGRESS_ADVICE)
        required = {
            "evolution": ("genes", "alleles"),
            "tournament": ("ratings",) if progress.status == "finished" else (),
        }
        for name in RUN_TABLES:
            if name in required.get(kind, ()) or os.path.lexists(self.table_file(name)):
                verified_run_table(self.table_file(name))

    def verify_parts(self, *, trust_cache: bool) -> None:
        """Raise StoreError if a part is damaged, or if there is a gap before one."""
        verified = VerifiedFiles(self.folder)
        if trust_cache:
            verified.load()
        try:
            with reading(self.folder.parent):
                for part in self._gapless_parts():
                    part.verify(matches=verified.matches)
        except StoreError:
            verified.forget()
            raise
        verified.save()

    def _gapless_parts(self) -> list[Part]:
        parts, expected = self.parts(), 0
        for part in parts:
            if part.first != expected:
                reason = f"{self._step} {expected} is missing"
                raise damaged(self.parts_folder, reason, part.advice())
            expected = part.last + 1
        return parts

    @property
    def _step(self) -> str:
        """What the numbers in its parts' names count."""
        steps = {
            "evolution": "generation",
            "training": "round",
            "tournament": "leg",
            "playtest": "variant",
        }
        return steps.get(self.manifest.kind, "part")

    def size(self) -> int:
        """Bytes on the disk."""
        total = 0
        with reading(self.folder.parent):
            parts = chain(*list_parts(self.parts_folder))
            for folder in [self.folder, *(part.folder for part in parts)]:
                for path in folder.glob("[!.]*.*"):
                    with suppress(OSError):  # a link to nothing
                        total += path.stat().st_size
        return total

    def part(self, generation: int) -> Part:
        for part in self.parts():
            if part.first <= generation <= part.last:
                return part
        if not self.parts():
            raise InputError(f"Run {self.name} has not finished its first generation yet.")
        raise damaged(self.parts_folder, f"generation {generation} is missing")

    def read(
        self, table: str, generation: int, key: str = "generation", **equal: int
    ) -> pl.DataFrame:
        """One generation's or round's rows, or only those with the given values."""
        where = [pl.col(name) == value for name, value in {key: generation, **equal}.items()]
        with reading(self.folder.parent):
            return self.part(generation).read(table, pl.all_horizontal(where))

    def table_file(self, name: str) -> Path:
        return self.folder / f"{name}.parquet"

    def table(self, name: str) -> pl.DataFrame:
        """A table that belongs to the whole run, such as `genes`."""
        return pl.read_parquet(verified_run_table(self.table_file(name)))

    def history(self, table: str = "generations", since: int = 0) -> pl.DataFrame:
        """A table's rows from the part that holds generation `since` onwards."""
        with reading(self.folder.parent):
            parts = self._gapless_parts()
            tables = [part.read(table) for part in parts if part.last >= since]
            return pl.concat(tables, how="vertical_relaxed")  # scores may gain fractions

    def state(self) -> dict[str, Any]:
        """The loop's state, as committed with the newest generation."""
        with reading(self.folder.parent):
            return self.part(self.length() - 1).contents().state

    def workflow_state(self, generation: int) -> pl.DataFrame:
        """The rows of `states` that were stored with this generation, or none before the first."""
        stored = generation >= 0 and self._holds("states", generation)
        return self.read("states", generation) if stored else pl.DataFrame(schema=STATES)

    def nodes(self, generation: int) -> pl.DataFrame:
        """This generation's rows of `nodes`.

        Ludogen 0.1 listed a part's nodes only for its last generation, with no times. Where that is
        all there is, the rows are of that generation, or else of the next that has any.
        """
        with reading(self.folder.parent):
            part = self.part(generation)
            if "nodes" in (contents := part.contents()).checksums:
                later = part.read("nodes", pl.col("generation") >= generation)
                if len(later):
                    return later.filter(pl.col("generation") == later["generation"].min())
        rows = [
            {"generation": part.last, "step": step, "node": node["node"]}
            | {"inputs": [{"node": source, "rows": count} for source, count in node["inputs"]]}
            for step, node in enumerate(contents.state["workflow"])
        ]
        return pl.DataFrame(rows, NODES)

    def generation(self, number: int | None = None) -> int:
        """The given generation, checked, or else the newest."""
        length = self.length()
        if not length:
            raise InputError(f"Run {self.name} has not finished its first generation yet.")
        if number is not None and not 0 <= number < length:
            raise InputError(f"Run {self.name} holds generations 0 to {length - 1}, not {number}.")
        return length - 1 if number is None else number

    def current_manifest(self) -> Manifest:
        """The manifest, with the recipe's adjustable settings as they were last asked for."""
        recipe = self.manifest.recipe | self.progress().settings
        return self.manifest.model_copy(update={"recipe": recipe})

    def _holds(self, table: str, generation: int) -> bool:
        with reading(self.folder.parent):
            return table in self.part(generation).contents().checksums

    def summary(self, generation: int | None = None) -> dict[str, Any]:
        """A row of `generations`: by default, the last."""
        number = self.length() - 1 if generation is None else generation
        return self.read("generations", number).row(0, named=True)

    def player_id(self, player: int | None = None) -> int:
        """The given player, checked, or else the champion: the last generation's best."""
        champion = self.summary()["champion_id"]
        if player is None:
            return champion
        stored = 0 <= generation_of(player) <= generation_of(champion)
        if not stored or player not in self.read("players", generation_of(player))["player_id"]:
            raise InputError(
                f"Run {self.name} has no player {player}. Its champion is {champion}, and the "
                "`players` view lists the rest."
            )
        return player

    def has_pedigree(self) -> bool:
        """False if the newest players were neither bred from parents nor are founders."""
        players = self.read("players", self.length() - 1)
        founders = players["origin"].is_in(["founder", "settler"]) & (players["generation"] == 0)
        return bool(players["parent_a"].count() or founders.any())

    def round(self, number: int | None = None) -> int:
        """In a training run: the given round, checked, or else the one that plays.

        That is the one with the best evaluation. A simple game's is the last, as its exams are too
        short to choose by.
        """
        if not 0 <= (number or 0) < self.length():
            raise InputError(
                f"Run {self.name} has finished {self.length()} rounds, counted from 0."
            )
        if number is not None or self.manifest.game:
            return self.length() - 1 if number is None else number
        return self.history("training")["value"].arg_max() or 0

    def weights(self, number: int) -> pl.DataFrame:
        return self.read("weights", number, key="round").drop("round")

    def strategy(self, player_id: int) -> pl.DataFrame | None:
        """The player's stored strategy. Only champions have one, and only in some problems."""
        generation = generation_of(player_id)
        if not self._holds("strategies", generation):
            return None
        rows = self.read("strategies", generation, player_id=player_id)
        return None if rows.is_empty() else rows.drop("generation", "player_id")

    def genome(self, player_id: int) -> np.ndarray:
        return self._genome_row(player_id)["genes"].to_numpy()[0]

    def players_with_genes(self, player_ids: Sequence[int]) -> pl.DataFrame:
        rows = [self._genome_row(player).select("player_id", "genes") for player in player_ids]
        return pl.concat(rows, rechunk=True)

    def _genome_row(self, player_id: int) -> pl.DataFrame:
        rows = self.read("genomes", generation_of(player_id), player_id=player_id)
        if rows.is_empty():
            raise InputError(
                f"Run {self.name} did not keep the genome of player {player_id}: it keeps only "
                "parents, champions and the newest generation."
            )
        return rows


def _least_length(progress: Progress) -> int:
    """How many generations, rounds or legs a run with this progress has to hold."""
    if progress.length is not None:
        return progress.length
    if progress.status != "finished":
        return 0
    # An older file does not record the length, but a finished run holds all that was asked for.
    asked = progress.settings.get("generations") or progress.settings.get("rounds")
    return asked if isinstance(asked, int) else 1
